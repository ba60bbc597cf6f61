"""Help and errors are written once, for the command line. This respells them for Python or SQL."""

import difflib
import inspect
import re
import shlex
from collections.abc import Mapping
from typing import NamedTuple

from ductda.commands.parameters import REQUIRED, Parameter
from ductda.options import Choice, Count, Number, flag

# The keywords of ripser.py, GUDHI and scikit-learn, each with ours in the order of preference.
_PEERS_KEYWORDS = {
    "maxdim": ("--homology", "--max-dim"),
    "max_dimension": ("--max-dim", "--homology"),
    "max_dim": ("--homology",),
    "thresh": ("--eps",),
    "max_edge_length": ("--eps",),
    "coeff": ("--field",),
    "homology_coeff_field": ("--field",),
    "distance_matrix": ("--kind matrix",),
    "do_cocycles": ("--cycles",),
    "n_perm": ("--landmarks",),
    "n_jobs": ("--threads",),
    "random_state": ("--seed",),
}
# Quoted text is the user's, and stays as a whole command line does. After a flag may come
# its value, or just the next word.
_FLAG = re.compile(
    r"""(?<!\w)'[^']*'|ductda [a-z]+ -[^;]*|"""
    r"""(?<![\w-])(?P<flag>--[a-z][a-z-]*|-[ok])(?![\w/-]|\.\w)"""
    r"""(?: (?!-[-a-z])(?P<word>"[^"]*"|'[^']*'|[^\s;()]*[^\s;(),.:]|[.,](?= )))?"""
)
_VALUE = re.compile(r"""["'].*|[A-Z][A-Z,_]*|[-\d.]+[A-Za-z]*|\S+[,.]\S+|yes|none|no|[.,]""")


class Language(NamedTuple):
    assign: str
    true: str
    quote: str


PYTHON, SQL = Language("=", "True", '"'), Language(" := ", "true", "'")


def respelled(text: str, parameters: Mapping[str, Parameter], language: Language = PYTHON) -> str:
    """`add --kind matrix or --skip 1` as `add kind="matrix" or skip=1`."""

    def respell(match: re.Match[str]) -> str:
        parameter = _find(match["flag"], parameters) if match["flag"] else None
        if parameter is None:
            return match[0]
        name, word = parameter.name + language.assign, match["word"]
        rest = f" {word}" if word else ""
        if parameter.default is False:
            return f"{name}{language.true}{rest}"
        is_choice = isinstance(parameter.values, Choice) and word in parameter.values.names
        if word and (is_choice or _VALUE.fullmatch(word)):
            return name + _literal(parameter, word, language.quote)
        return name.rstrip() + rest

    text = _FLAG.sub(respell, text)
    return re.sub(r"`ductda ([a-z]+)`", r"\1()" if language is SQL else r"ductda.\1()", text)


def unknown_keyword(command: str, keyword: str, parameters: Mapping[str, Parameter]) -> str:
    known = [f for f in _PEERS_KEYWORDS.get(keyword, ()) if _find(f.split()[0], parameters)]
    known += map(flag, difflib.get_close_matches(keyword, parameters, 1, 0.75))
    advice = f"use {known[0]}" if known else f"help(ductda.{command}) lists its options"
    return f"{command} has no option {keyword}; {advice}"


def docstring(purpose: str, command: str, example: str, parameters: Mapping[str, Parameter]) -> str:
    lines = [inspect.cleandoc(purpose), "", "Parameters", "----------"]
    for parameter in parameters.values():
        default = "" if parameter.default is REQUIRED else f", default {parameter.default!r}"
        lines.append(f"{parameter.name} : {type_name(parameter)}{default}")
        lines.append(f"    {parameter.option.help}")
    lines += ["", "Examples", "--------", f">>> {_call(command, example, parameters)}"]
    return respelled("\n".join(lines), parameters)


def type_name(parameter: Parameter) -> str:
    written = inspect.formatannotation(parameter.type)
    return re.sub(r"\b(collections\.abc|typing)\.", "", written)


def _call(command: str, example: str, parameters: Mapping[str, Parameter]) -> str:
    words = iter(shlex.split(example)[2 + command.count(".") :])
    inputs, keywords = [], []
    for word in words:
        if parameter := _find(word, parameters):
            value = True if parameter.default is False else _literal(parameter, next(words))
            keywords.append(f"{parameter.name}={value}")
        else:
            inputs.append(f'"{word}"')
    data = f"[{', '.join(inputs)}]" if len(inputs) > 1 else inputs[0]
    return f"result = ductda.{command}({', '.join([data, *keywords])})"


def _find(written: str, parameters: Mapping[str, Parameter]) -> Parameter | None:
    if written.startswith("--"):
        return parameters.get(written[2:].replace("-", "_"))
    return next((each for each in parameters.values() if each.option.short == written), None)


def _literal(parameter: Parameter, word: str, quote: str = '"') -> str:
    if isinstance(parameter.values, Count | Number) or word[0] == "'" or word.isupper():
        return word
    text = word.strip('"')
    return quote + text.replace(quote, quote * 2) + quote
