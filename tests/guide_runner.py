"""Follows a guide as its reader would: each block in a real shell, Python or DuckDB process."""

import os
import re
import subprocess
import sys
import sysconfig
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

# What the extras and the tests install, but a reader has only if the guide asks for it.
OPTIONAL = {"matplotlib", "pandas", "polars", "pyspark", "pytz", "scipy", "sklearn"}
BROUGHT_BY = {"scikit-learn": {"scipy", "sklearn"}}
HIDING = """
from importlib.machinery import PathFinder
find = PathFinder.find_spec
PathFinder.find_spec = lambda name, *rest: None if name in {absent} else find(name, *rest)
"""
COMPILING = "Compiling for this machine; later runs skip this step.\n"
END = "-- end of step --"


@dataclass
class Step:
    language: str
    code: str
    shown: str = ""
    program: str = ""
    """For SQL, the command that started the shell."""


def steps_of(text):
    """A `console` block holds its own output; that of any other is the `text` block after it."""
    steps, program = [], ""
    for prose, language, body in re.findall(r"(.*?)^```(\w*)\n(.*?)^```$", text, re.S | re.M):
        program = [program, *re.findall(r"Start `((?:duckdb|ductda shell)[^`]*)`", prose)][-1]
        if language == "console":
            before, *commands = re.split(r'^\$ ((?:[^"\n]|"[^"]*")*)\n', body, flags=re.M)
            assert commands and not before, body
            pairs = zip(commands[::2], commands[1::2], strict=True)
            steps += [Step(language, code, shown) for code, shown in pairs]
        elif language == "text":
            assert not steps[-1].shown, body
            steps[-1].shown = body
        else:
            assert language in ("python", "sql"), f"a {language!r} block would not be run"
            steps.append(Step(language, body, program=program * (language == "sql")))
    return steps


def follow(text, folder: Path, site: Path):
    """Each step with what it printed. Blocks that follow one another share their session."""
    environment = _reader_environment(text, site)
    done = []
    for (language, program), group in groupby(steps_of(text), lambda s: (s.language, s.program)):
        steps = list(group)
        command, end = {
            "console": (["bash", "-e", "-o", "pipefail"], f"echo '{END}'"),
            "python": ([sys.executable, "-W", "default", "-"], f"print('{END}')"),
            "sql": ([*program.split(), "-bail", "-init", os.devnull], f".print {END}"),
        }[language]
        if program.startswith("ductda"):
            command, end = program.split(), f"SELECT '' AS \"{END}\";"
        process = subprocess.run(
            command,
            input="".join(f"{step.code}\n{end}\n" for step in steps),
            cwd=folder,
            env=environment,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        assert (process.returncode, process.stderr.replace(COMPILING, "")) == (0, ""), (
            process.stderr
        )
        printed = process.stdout.replace(f"{END}\n\n(1 row)\n", f"{END}\n")
        done += zip(steps, printed.split(f"{END}\n")[:-1], strict=True)
    return done


def _reader_environment(text, site):
    installed = re.search(r"`pip install -e \.([^`]*)`", text)[1]
    assert ("Start `duckdb" in text) == ("duckdb-cli" in installed)
    absent = OPTIONAL.difference(*(BROUGHT_BY.get(name, ()) for name in installed.split()))
    (site / "sitecustomize.py").write_text(HIDING.format(absent=absent))
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    return os.environ | {"PATH": path, "PYTHONPATH": str(site)}


def matches(shown, printed):
    """Whether a guide shows this output. A line `...` stands for any lines.

    Times, the folder of the database, the padding of columns and a float's last digits may differ.
    """

    def plain(text):
        text = re.sub(r"^(time) +\d.*", r"\1", text, flags=re.M)
        text = re.sub(r"^(database +).*[/\\]", r"\1", text, flags=re.M)
        text = re.sub(r"\d+\.\d{10,}", lambda number: f"{float(number[0]):.10g}", text)
        return [" ".join(line.split()) + "\n" for line in text.splitlines()]

    pattern = "".join("(?:.*\n)*" if line == "...\n" else re.escape(line) for line in plain(shown))
    return re.fullmatch(pattern, "".join(plain(printed))) is not None
