"""The vertices of OFF, OBJ and PLY meshes."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, TextIO

import numpy as np
from numpy.typing import NDArray

from ductda.errors import InputError
from ductda.io.column_names import XYZ
from ductda.io.files import Files, format_library, open_bytes, parsing
from ductda.io.formats.arrays import read_array_files
from ductda.io.limits import check_coordinates, check_holds
from ductda.io.source import Source
from ductda.io.text.reader import Body, counted_lines, read_bodies, spaced_layout

# Texture, colour and normal add values after the coordinates; 4 and n change their number.
_OFF_KEYWORD = re.compile(r"(?P<extras>(?:ST)?C?N?)(?P<four>4?)(?P<n>n?)OFF(?P<rest>.*)")
_PLY_HEADER_BYTES = 1 << 20


def read_off(files: Files) -> Source:
    source = read_bodies(files, _off_body)
    return replace(source, coordinates=[column.name for column in source.columns])


def read_obj(files: Files) -> Source:
    layout = spaced_layout(files, XYZ, ignores_extra_cells=True)
    source = read_bodies(files, lambda _files, _path, text: (layout, 0, _vertex_lines(text)))
    return replace(source, coordinates=XYZ)


def read_ply(files: Files) -> Source:
    loads = [_ply_vertices(path).view for path in files.paths]
    return replace(read_array_files(files, loads), coordinates=XYZ)


def _vertex_lines(lines: Iterable[str]) -> Iterator[str]:
    """An OBJ file's lines that start with the word v, without it. The others stay, blank."""
    for words in (line.split(maxsplit=1) for line in lines):
        yield words[1] if len(words) == 2 and words[0] == "v" else "\n"


def _off_body(files: Files, path: Path, text: TextIO) -> Body:
    filled = (
        (number, content)
        for number, line in enumerate(text, start=1)
        if number > files.options.skip and (content := line.partition("#")[0].strip())
    )
    number, line = next(filled, (1, ""))
    keyword = _OFF_KEYWORD.fullmatch(line)
    if not keyword:
        raise InputError(
            f"{path}, line {number}: an OFF file starts with OFF or nOFF; "
            "if it is a plain table, give it the ending .txt"
        )
    counts = keyword["rest"].split()
    while len(counts) <= len(keyword["n"]):
        number, line = next(filled, (number, "?"))
        counts += line.split()
    dimension, vertices, *others = counts if keyword["n"] else ["3", *counts]
    if not all(re.fullmatch("[0-9]{1,18}", count) for count in counts) or not int(dimension):
        raise InputError(
            f"{path}, line {number}: expected the {'dimension and the ' if keyword['n'] else ''}"
            "numbers of vertices, faces and edges; correct the header"
        )
    check_coordinates(str(path), int(dimension))
    names = ("",) * (int(dimension) + len(keyword["four"]))
    layout = spaced_layout(files, names, ignores_extra_cells=bool(keyword["extras"]))
    has_faces = any(map(int, others))
    return layout, number, counted_lines(path, text, int(vertices), "vertices", has_faces)


def _ply_vertices(path: Path) -> NDArray[Any]:
    plyfile = format_library("plyfile", path)
    failures = (plyfile.PlyParseError, KeyError, ValueError)
    with parsing(path, "PLY", *failures), open_bytes(path) as raw:
        # plyfile makes room for all the declared rows before it reads one.
        header = raw.read(_PLY_HEADER_BYTES).partition(b"end_header")[0]
        rows = sum(map(int, re.findall(rb"[\r\n]\s*element\s+\S+\s+([0-9]+)", header)))
        check_holds(path, raw, f"{rows:,} elements", least_bytes=rows)
        return np.asarray(plyfile.PlyData.read(raw, mmap=False)["vertex"].data)
