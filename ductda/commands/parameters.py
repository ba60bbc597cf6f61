"""The parameters of a command, read from its signature."""

import dataclasses
import inspect
import os
from collections.abc import Iterator
from dataclasses import dataclass
from types import NoneType
from typing import Any, get_args

from ductda.options import FileUse, Option, Values

REQUIRED = inspect.Parameter.empty


@dataclass(frozen=True)
class Parameter:
    name: str
    type: Any
    default: Any
    option: Option
    values: Values
    is_input: bool
    """Whether it may lead to files that the command reads."""
    is_keyword_only: bool
    heading: str
    """Of its group in `--help`; empty for a command's own parameters."""

    def checked(self, value: Any) -> Any:
        if value is None and NoneType in get_args(self.type):
            return None
        return self.values.check(self.name, value)

    def for_python(self) -> inspect.Parameter:
        kinds = inspect.Parameter
        kind = kinds.KEYWORD_ONLY if self.is_keyword_only else kinds.POSITIONAL_OR_KEYWORD
        return inspect.Parameter(self.name, kind, default=self.default)


def parameters_of(declared: inspect.Parameter) -> Iterator[Parameter]:
    """The parameter itself or, if its type is a dataclass of options, one for each field."""
    bundle: Any = declared.annotation
    if not dataclasses.is_dataclass(bundle):
        is_keyword_only = declared.kind is declared.KEYWORD_ONLY
        yield _parameter(declared.name, bundle, declared.default, is_keyword_only, "")
    else:
        yield from parameters_of_options(bundle)


def parameters_of_options(bundle: Any) -> Iterator[Parameter]:
    for field in dataclasses.fields(bundle):
        owner = next(each for each in bundle.__mro__ if field.name in inspect.get_annotations(each))
        heading = owner.__doc__.partition("\n")[0].rstrip(".")
        yield _parameter(field.name, field.type, field.default, True, heading)


def _parameter(name: str, of: Any, default: Any, is_keyword_only: bool, heading: str) -> Parameter:
    plain, *notes = get_args(of)
    [option] = (note for note in notes if isinstance(note, Option))
    if os.PathLike[str] in get_args(plain) and not any(use in notes for use in FileUse):
        raise TypeError(f"{name} names a file: give it the type InputFile or OutputFile")
    values = Values(option.values) if isinstance(option.values, str) else option.values
    is_input = FileUse.READ in notes
    return Parameter(name, plain, default, option, values, is_input, is_keyword_only, heading)
