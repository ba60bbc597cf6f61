"""`@command` makes a Python function, a command line and a SQL table function of one signature."""

import dataclasses
import inspect
import os
from collections.abc import Callable, Collection
from typing import Any

import numpy as np
import pyarrow as pa

from ductda.commands import macros
from ductda.commands.keywords import docstring, respelled, unknown_keyword
from ductda.commands.parameters import Parameter, parameters_of
from ductda.engine.failures import explained_failures
from ductda.errors import Error, InputError
from ductda.io.clouds import with_clouds_as_table
from ductda.options import is_page_name
from ductda.runtime.options import RunOptions
from ductda.runtime.result import Result, attach_page
from ductda.runtime.run import Run

Analysis = Callable[..., Result]
PublicFunction = Callable[..., pa.Table]

COMMANDS: dict[str, "Command"] = {}
"""By the words that follow `ductda` on the command line."""


def command(
    *, example: str, group: str = "", without: Collection[str] = (), writes_rows_too: bool = False
) -> Callable[[Analysis], PublicFunction]:
    """Declare `analysis(run, ...) -> Result` as a command.

    A parameter whose type is a dataclass stands for that class's fields: callers give them one by
    one, and the analysis gets them together. Every command also takes the `RunOptions`. `without`
    names the shared options that do not apply to it; those keep their defaults.

    An analysis with its own `output` writes a page there. With `writes_rows_too`, it gets only a
    page's name, and any other file takes the rows as usual.
    """

    def declare(analysis: Analysis) -> PublicFunction:
        declared = Command(analysis, example, group, without, writes_rows_too)
        COMMANDS[declared.words] = declared
        return declared.function

    return declare


class Command:
    def __init__(
        self,
        analysis: Analysis,
        example: str,
        group: str,
        without: Collection[str],
        writes_rows_too: bool,
    ) -> None:
        self.words = f"{group} {analysis.__name__.replace('_', '-')}".strip()
        self.python_name = self.words.replace(" ", ".").replace("-", "_")
        self.purpose = analysis.__doc__ or ""
        self.example = example
        self._analysis, self._writes_rows_too = analysis, writes_rows_too
        run, *self._declared = inspect.signature(analysis).parameters.values()
        found = [*self._declared, run.replace(annotation=RunOptions)]
        every = sorted((p for d in found for p in parameters_of(d)), key=lambda p: bool(p.heading))
        self._own = {p.name for p in every if not p.heading}
        self.parameters = {
            p.name: p for p in every if not p.heading or p.name not in {*without, *self._own}
        }
        self.inputs = [name for name, p in self.parameters.items() if p.is_input]
        self._signature = inspect.Signature([p.for_python() for p in self.parameters.values()])
        self.function = self._public_function()

    @property
    def known_parameters(self) -> dict[str, Parameter]:
        """Advice may also name the option of another command."""
        return {n: p for each in (*COMMANDS.values(), self) for n, p in each.parameters.items()}

    def run(
        self, args: tuple[Any, ...], named: dict[str, Any], into: str | None = None
    ) -> tuple[pa.Table, Result]:
        """The table for the caller, and the result behind it, whose summary is then complete.

        With `into`, the rows go to a new temporary table of that name, and nothing else is stored.
        """
        given = self._checked_arguments(args, named)
        arguments = {
            p.name: given[p.name] if p.name in self._own else self._gather(p.annotation, given)
            for p in self._declared
        }
        files = [given[name] for name in self.inputs]
        inputs = [path for each in files for path in (each if _is_names(each) else [each])]
        stores = "name" in given and not given.get("dry_run") and not into
        options = self._gather(RunOptions, given)
        if self._writes_rows_too and not is_page_name(given["output"]):
            options = dataclasses.replace(options, output=arguments["output"])
            arguments["output"] = None
        with (
            explained_failures(),
            Run(self.words, options, inputs, stores=stores, into=into) as run,
        ):
            result = self._analysis(run, **arguments)
            recorded = {name: _recorded(value) for name, value in given.items()}
            return run.finish(
                result, recorded, macros.definitions(False) if run.keeps_result else {}
            )

    def _checked_arguments(self, args: tuple[Any, ...], named: dict[str, Any]) -> dict[str, Any]:
        for keyword in sorted(named.keys() - self.parameters.keys()):
            raise InputError(unknown_keyword(self.python_name, keyword, self.parameters))
        try:
            bound = self._signature.bind(*args, **named)
        except TypeError as error:
            raise InputError(f"{self.python_name}: {error}") from None
        bound.apply_defaults()
        checked = {name: self.parameters[name].checked(v) for name, v in bound.arguments.items()}
        return with_clouds_as_table(checked)

    def _gather(self, bundle: Any, given: dict[str, Any]) -> Any:
        names = {field.name for field in dataclasses.fields(bundle)} - self._own
        return bundle(**{name: given[name] for name in names & given.keys()})

    def _public_function(self) -> PublicFunction:
        def function(*args: Any, **named: Any) -> pa.Table:
            try:
                table, result = self.run(args, named)
            except Error as error:
                error.args = (respelled(str(error), self.known_parameters),)
                raise
            if result.page:
                attach_page(table, result.page)
            return table

        function.__module__, _, name = f"ductda.{self.python_name}".rpartition(".")
        function.__name__ = function.__qualname__ = name
        function.__doc__ = docstring(self.purpose, self.python_name, self.example, self.parameters)
        function.__annotations__ = {name: p.type for name, p in self.parameters.items()}
        function.__signature__ = self._signature  # type: ignore[attr-defined]
        return function


def _recorded(value: Any) -> Any:
    """An argument as the run record holds it: data in memory only by its type."""
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if _is_names(value):
        return list(map(_recorded, value))
    return value if isinstance(value, str | int | float | None) else f"<{type(value).__name__}>"


def _is_names(value: Any) -> bool:
    """Whether it is a list of paths, columns or ids, and not of rows."""
    is_list = isinstance(value, list | tuple)
    return is_list and all(isinstance(item, str | int | os.PathLike) for item in value)
