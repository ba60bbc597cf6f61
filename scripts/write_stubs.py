"""Writes the signatures of the commands as the stub files that editors and mypy read.

Run `python -m scripts.write_stubs` after a change to a command's options.
"""

import inspect
import textwrap
from pathlib import Path

import ductda.api
from ductda.commands.declaring import COMMANDS, Command
from ductda.commands.keywords import type_name
from ductda.commands.parameters import REQUIRED

PACKAGE = Path(ductda.api.__file__).parent
_HEAD = """# Written by scripts/write_stubs.py from the signatures in ductda/commands.
import os
from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa
"""


def stubs() -> dict[Path, str]:
    top = [command for command in COMMANDS.values() if "." not in command.python_name]
    graph = [command for command in COMMANDS.values() if command not in top]
    names = [command.python_name for command in top]
    imports = [_import(name) for name in ductda.api.__all__ if name not in names]
    workspace = [
        "class _GraphCommands:",
        *map(_method, graph),
        "",
        "class _Commands:",
        "    graph: _GraphCommands",
        *map(_method, top),
    ]
    exported = _wrapped("__all__ = [", [repr(name) for name in ductda.api.__all__], "]")
    api = [_HEAD, "\n".join(imports), exported, *map(_function, top), "\n".join(workspace)]
    return {
        PACKAGE / "api.pyi": "\n\n".join(api) + "\n",
        PACKAGE / "graph.pyi": "\n\n".join([_HEAD, *map(_function, graph)]) + "\n",
    }


def _import(name: str) -> str:
    value = getattr(ductda.api, name)
    module = "ductda" if inspect.ismodule(value) else getattr(value, "__module__", "ductda.version")
    return f"from {module} import {name} as {name}"


def _method(command: Command) -> str:
    return f"    {command.function.__name__} = staticmethod({command.python_name})"


def _function(command: Command) -> str:
    written = []
    for parameter in command.parameters.values():
        if parameter.is_keyword_only and "*" not in written:
            written.append("*")
        default = "" if parameter.default is REQUIRED else f" = {parameter.default!r}"
        written.append(f"{parameter.name}: {type_name(parameter)}{default}")
    signature = _wrapped(f"def {command.function.__name__}(", written, ") -> pa.Table:")
    purpose = textwrap.indent(f'"""{inspect.cleandoc(command.purpose)}\n"""', "    ")
    return f"{signature}\n{purpose}"


def _wrapped(start: str, items: list[str], end: str) -> str:
    unbreakable = ", ".join(item.replace(" ", "\0") for item in items)
    lines = textwrap.indent(textwrap.fill(unbreakable, 96, break_on_hyphens=False), "    ")
    return f"{start}\n{lines}\n{end}".replace("\0", " ")


if __name__ == "__main__":
    for path, text in stubs().items():
        path.write_text(text, encoding="utf-8")
