"""Makes a typer command of each of ours."""

import inspect
import sys
from collections.abc import Callable
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

import ductda.api
from ductda.cli.printing import print_json, print_text
from ductda.cli.shell import shell
from ductda.commands.declaring import COMMANDS, Command
from ductda.commands.parameters import REQUIRED, Parameter
from ductda.errors import InputError
from ductda.options import flag

_FIRST = "report"
_GROUP_HELP = {"graph": "Analyse the neighbour graph of points, or any edge list."}
# These stand with a command's own options, at the top of its help.
_MAIN_OPTIONS = ("output", "eps")
_PRINTING = {
    "json": "Print the summary as one JSON object.",
    "verbose": "Also print the plan, the pairs tested and the time of each phase.",
}


class _GroupedHelp(TyperCommand):
    def format_options(self, ctx: Any, formatter: Any) -> None:
        groups: dict[str, list[tuple[str, str]]] = {}
        for parameter in self.params:
            if record := parameter.get_help_record(ctx):
                groups.setdefault(vars(parameter)["rich_help_panel"], []).append(record)
        for heading in sorted(groups, key=lambda heading: heading not in ("Input", "Options")):
            with formatter.section(heading):
                formatter.write_dl(groups[heading])


def make_app() -> typer.Typer:
    settings: dict[str, Any] = {"no_args_is_help": True, "rich_markup_mode": None}
    app = typer.Typer(
        help=ductda.__doc__,
        epilog=_example(COMMANDS[_FIRST].example),
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
        **settings,
    )
    app.callback()(_options)
    groups: dict[str, typer.Typer] = {"": app}
    for words, command in {_FIRST: COMMANDS[_FIRST], **COMMANDS}.items():
        group, _, name = words.rpartition(" ")
        example = _example(command.example)
        if group not in groups:
            groups[group] = typer.Typer(help=_GROUP_HELP[group], epilog=example, **settings)
            app.add_typer(groups[group], name=group)
        purpose = inspect.cleandoc(command.purpose)
        groups[group].command(
            name,
            cls=_GroupedHelp,
            help=f"{purpose}\n\n{example}",
            short_help=purpose.split("\n")[0],
        )(_callback(command))
    app.command("shell", epilog=_example("ductda shell results.duckdb"))(shell)
    app.command("macros", epilog=_example("ductda macros > ductda.sql"))(_macros)
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"ductda {ductda.__version__}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_show_version)
    ] = False,
) -> None:
    pass


def _macros(
    temporary: Annotated[
        bool, typer.Option("--temporary", help="For one session only, as in a read-only shell.")
    ] = False,
) -> None:
    """Print the SQL macros for a plain DuckDB shell."""
    sys.stdout.buffer.write(f"{ductda.macros(temporary)}\n".encode())


def _example(line: str) -> str:
    return f"\b\nExample:\n  {line}"


def _callback(command: Command) -> Callable[..., None]:
    def callback(json: bool, verbose: bool, **texts: Any) -> None:
        given = {
            name: _parse(command.parameters[name], text) if isinstance(text, str) else text
            for name, text in texts.items()
            if text is not None
        }
        rows, result = command.run((), given | {"fetch": "none"})
        stream = sys.stderr if given.get("output") == "-" else sys.stdout
        if json:
            print_json(rows, stream)
        else:
            print_text(rows, result, stream, quiet=given["quiet"], verbose=verbose)

    offered = [_declared(p) for p in command.parameters.values() if not p.option.python_only]
    beside = command.parameters["quiet"].heading
    for name, text in _PRINTING.items():
        offered.append(
            (name, bool, typer.Option(False, flag(name), help=text, rich_help_panel=beside))
        )
    keyword = inspect.Parameter.KEYWORD_ONLY
    callback.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [inspect.Parameter(name, keyword, default=how, annotation=of) for name, of, how in offered]
    )
    callback.__annotations__ = {name: of for name, of, _ in offered}
    return callback


def _declared(parameter: Parameter) -> tuple[str, Any, Any]:
    """Typer gets only flags and text. The command has the defaults, and checks the values."""
    name, default, option = parameter.name, parameter.default, parameter.option
    is_flag, metavar = isinstance(default, bool), parameter.values.metavar or None
    unset = ... if default is REQUIRED else default if is_flag else None
    if option.positional:
        declared = typer.Argument(unset, help=option.help, metavar=metavar, rich_help_panel="Input")
        return name, list[str] if str(metavar).endswith("...") else str, declared
    has_default = unset is None and default is not None
    spelling = f"{flag(name)}/{flag(f'no_{name}')}" if default is True else flag(name)
    declared = typer.Option(
        unset,
        *filter(None, [option.short, spelling]),
        help=f"{option.help} Default: {default}." if has_default else option.help,
        metavar=metavar,
        show_default=False,
        rich_help_panel="Options" if name in _MAIN_OPTIONS else parameter.heading or "Options",
    )
    return name, bool if is_flag else str, declared


def _parse(parameter: Parameter, text: str) -> Any:
    try:
        return parameter.values.parse(text)
    except (ValueError, OverflowError):
        expected = parameter.values.metavar
        raise InputError(f"{flag(parameter.name)} takes {expected}; got {text!r}") from None
