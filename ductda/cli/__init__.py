"""The command line: parse, call the Python function, print."""

import os
import signal
from typing import NoReturn

INTERRUPTED = 130


def main() -> NoReturn:
    # While the libraries load there is nothing to clean up, and an exception would upset them.
    _on_interrupt(_stop_at_once)
    from ductda.cli.app import run

    _on_interrupt(signal.default_int_handler)
    run()


def _on_interrupt(handler: "signal._HANDLER") -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, handler)


def _stop_at_once(*_: object) -> NoReturn:
    os.write(2, b"ductda: interrupted\n")
    os._exit(INTERRUPTED)
