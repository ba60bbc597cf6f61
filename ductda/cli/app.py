"""Runs the command line, and turns each failure into one line and an exit status."""

import io
import os
import sys
from typing import NoReturn

import typer

from ductda.cli import INTERRUPTED
from ductda.cli.commands import make_app
from ductda.errors import Error, InputError
from ductda.runtime.text import printable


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
