"""Turns an analysis into a public function, from which the command line is made in its turn."""

import dataclasses
import functools
import inspect
import os
from collections.abc import Callable
from dataclasses import dataclass
from inspect import Parameter
from typing import Any

import numpy as np
import pyarrow as pa

from ductda.engine.failures import explained_failures
from ductda.errors import InputError
from ductda.options import RunOptions, help_of
from ductda.runtime.run import Run

PublicFunction = Callable[..., pa.Table]


@dataclass(frozen=True)
class Command:
    function: PublicFunction
    example: str


COMMANDS: dict[str, Command] = {}
"""By the words that follow `ductda` on the command line."""


def command(
    *, example: str, group: str | None = None, stores: bool = True
) -> Callable[[Callable[..., None]], PublicFunction]:
    """Declare `analysis(run, ...)` as a command.

    A parameter whose type is a dataclass stands for that class's fields: callers give them one by
    one, and the analysis gets them together. Every command also takes the `RunOptions`, but for any
    that it declares, and then handles, itself.
    """

    def declare(analysis: Callable[..., None]) -> PublicFunction:
        name = " ".join(filter(None, [group, analysis.__name__.replace("_", "-")]))
        _, *declared = inspect.signature(analysis).parameters.values()
        bundles: dict[str, Any] = {
            p.name: p.annotation for p in declared if dataclasses.is_dataclass(p.annotation)
        }
        own = [p for p in declared if p.name not in bundles]
        run_options = [p for p in _parameters_of(RunOptions) if p.name not in {o.name for o in own}]
        shared = [p for bundle in bundles.values() for p in _parameters_of(bundle)] + run_options
        signature = inspect.Signature([*own, *shared], return_annotation=pa.Table)
        files = [p.name for p in [*own, *shared] if _may_name_files(p) and p.name != "output"]

        @functools.wraps(analysis)
        def function(*args: Any, **named: Any) -> pa.Table:
            try:
                bound = signature.bind(*args, **named)
            except TypeError as error:
                raise InputError(f"{name}: {error}") from None
            bound.apply_defaults()
            given = bound.arguments
            arguments = {p.name: given[p.name] for p in own}
            arguments |= {key: _gather(bundle, given) for key, bundle in bundles.items()}
            options = RunOptions(**{p.name: given[p.name] for p in run_options})
            with (
                explained_failures(),
                Run(name, options, stores=stores and not given.get("dry_run")) as run,
            ):
                if run.output:
                    run.protect(run.output, *(given[key] for key in files))
                analysis(run, **arguments)
                return run.finish({key: _recorded(value) for key, value in given.items()})

        function.__signature__ = signature  # type: ignore[attr-defined]
        COMMANDS[name] = Command(function, example)
        return function

    return declare


def _parameters_of(bundle: Any) -> list[Parameter]:
    return [
        Parameter(field.name, Parameter.KEYWORD_ONLY, default=field.default, annotation=field.type)
        for field in dataclasses.fields(bundle)
    ]


def _may_name_files(parameter: Parameter) -> bool:
    help_ = help_of(parameter)
    return help_ is not None and any(
        word in (help_.metavar or "") for word in ("INPUT", "FILE", "SQL")
    )


def _gather(bundle: Any, given: dict[str, Any]) -> Any:
    return bundle(**{field.name: given[field.name] for field in dataclasses.fields(bundle)})


def _recorded(value: Any) -> Any:
    """An argument as the run record holds it: data in memory only by its type."""
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, list | tuple) and all(isinstance(item, str | int) for item in value):
        return list(value)
    return value if isinstance(value, str | int | float | None) else f"<{type(value).__name__}>"
