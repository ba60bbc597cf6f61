"""Makes a typer command of each public function, and turns failures into one line and a status."""

import inspect
import io
import os
import sys
from collections.abc import Callable
from inspect import Parameter
from typing import Annotated, Any, NoReturn

import typer

import ductda.api
from ductda.cli import INTERRUPTED
from ductda.cli.printing import print_result, printable
from ductda.commands.declaring import COMMANDS, Command
from ductda.errors import Error, InputError
from ductda.options import Help, flag, help_of

_FIRST = "report"
_GROUP_HELP = {"graph": "Analyse the neighbour graph of points, or any edge list."}
_JSON = Parameter(
    "json",
    Parameter.KEYWORD_ONLY,
    default=False,
    annotation=Annotated[bool, Help("Print the summary as one JSON object.")],
)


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
        # Given outright, the first line is wrapped in the list of commands, and not cut short.
        purpose = (command.function.__doc__ or "").partition("\n")[0]
        groups[group].command(name, short_help=purpose, epilog=example)(_callback(command))
    app.command("macros", epilog=_example("ductda macros > ductda.sql"))(_macros)
    return app


def run() -> NoReturn:
    if isinstance(sys.stdout, io.TextIOWrapper):  # For people; data is written as UTF-8 bytes.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = make_app()(prog_name="ductda", standalone_mode=False)
        if status == INTERRUPTED:
            raise KeyboardInterrupt
        sys.stdout.flush()
    except (KeyboardInterrupt, typer.Abort):
        _fail("interrupted", INTERRUPTED)
    except (BrokenPipeError, SystemExit) as error:  # typer turns the first into the second.
        if isinstance(error, SystemExit) and not isinstance(error.__context__, BrokenPipeError):
            raise
        # The reader, such as `head`, has all it wants.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(0)
    except Error as error:
        _fail(str(error), error.exit_status)
    except Exception as error:
        if hasattr(error, "format_message"):  # One of typer's complaints about the usage.
            message = error.format_message()
            if message.startswith("Usage:"):
                print(message)
                sys.exit(InputError.exit_status)
            _fail(f"{message} See --help.", InputError.exit_status)
        if os.environ.get("DUCTDA_TRACEBACK"):
            raise
        _fail(f"unexpected {type(error).__name__}: {error} (DUCTDA_TRACEBACK=1 shows where)", 1)
    sys.exit(status)


def _fail(message: str, status: int) -> NoReturn:
    print(f"ductda: {printable(message)}", file=sys.stderr)
    sys.exit(status)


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


def _macros() -> None:
    """Print the SQL macros for a plain DuckDB shell."""
    sys.stdout.buffer.write(f"{ductda.macros()}\n".encode())


def _example(line: str) -> str:
    return f"\b\nExample:\n  {line}"


def _callback(command: Command) -> Callable[..., None]:
    parameters = [*inspect.signature(command.function).parameters.values(), _JSON]
    offered = {p.name: (p, help_) for p in parameters if (help_ := help_of(p))}

    def callback(json: bool, **texts: Any) -> None:
        given = {
            name: _parse(name, text, offered[name][1]) if isinstance(text, str) else text
            for name, text in texts.items()
            if text is not None
        }
        result = command.function(**given, fetch="none")
        print_result(result, as_json=json, quiet=given["quiet"], piped=given.get("output") == "-")

    signature = inspect.Signature([_typer_parameter(*pair) for pair in offered.values()])
    callback.__signature__ = signature  # type: ignore[attr-defined]
    callback.__annotations__ = {p.name: p.annotation for p in signature.parameters.values()}
    callback.__doc__ = command.function.__doc__
    return callback


def _typer_parameter(parameter: Parameter, help_: Help) -> Parameter:
    """Typer gets flags and text. The function has the defaults, and checks the values."""
    name, default = parameter.name, parameter.default
    required = default is Parameter.empty
    declared: Any
    if help_.positional:
        declared = typer.Argument(... if required else None, help=help_.text, metavar=help_.metavar)
    else:
        declared = typer.Option(
            ... if required else False if default is False else None,
            *filter(None, [help_.short, flag(name)]),
            help=help_.text
            if required or default is None or default is False
            else f"{help_.text} Default: {default}.",
            metavar=help_.metavar,
            show_default=False,
        )
    several = help_.positional and (help_.metavar or "").endswith("...")
    kind = bool if default is False else list[str] if several else str
    return Parameter(name, Parameter.KEYWORD_ONLY, default=declared, annotation=kind)


def _parse(name: str, text: str, help_: Help) -> Any:
    try:
        return help_.parse(text)
    except (ValueError, OverflowError):
        raise InputError(f"{flag(name)} takes {help_.metavar}; got {text!r}") from None
