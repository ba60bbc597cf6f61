"""The atoms of XYZ, extended XYZ and PDB files."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

import pyarrow as pa

from ductda.errors import InputError
from ductda.io.column_names import XYZ
from ductda.io.files import Files
from ductda.io.formats.tables import read_arrow_table
from ductda.io.limits import check_coordinates
from ductda.io.source import Source
from ductda.io.text.reader import Body, counted_lines, read_bodies, spaced_layout, table_body

_PROPERTIES = re.compile(r"""(?i)(?:^|\s)"?properties"?\s*=\s*["']?([^\s"']*)""")
_PROPERTY = re.compile(r"(?i)([^:]+):[SRIL]:([0-9]{1,18})(?::|$)")
# Where an ATOM or HETATM record holds each value. They may touch, with no space between them.
_PDB_FIELDS: dict[str, tuple[slice, type]] = {
    "serial": (slice(6, 11), int),
    "atom": (slice(12, 16), str),
    "residue": (slice(17, 21), str),
    "chain": (slice(21, 22), str),
    "residue_number": (slice(22, 26), int),
    "insertion": (slice(26, 27), str),
    "x": (slice(30, 38), float),
    "y": (slice(38, 46), float),
    "z": (slice(46, 54), float),
    "occupancy": (slice(54, 60), float),
    "b_factor": (slice(60, 66), float),
    "element": (slice(76, 78), str),
}


def read_xyz(files: Files) -> Source:
    """A molecule starts with its number of atoms. Scanners write plain tables with this ending."""
    molecules = []

    def body(files: Files, path: Path, text: TextIO) -> Body:
        top = list(islice(text, 2))
        if not (top and re.fullmatch(r"[0-9]{1,18}", top[0].strip())):
            return table_body(files, path, text, top)
        molecules.append(path)
        extended = _PROPERTIES.search(top[-1])
        names = _property_names(path, extended[1]) if extended else ("element", *XYZ)
        layout = spaced_layout(files, names, ignores_extra_cells=not extended)
        return layout, 2, counted_lines(path, text, int(top[0]), "atoms", more_may_follow=False)

    source = read_bodies(files, body)
    return replace(source, coordinates=XYZ) if molecules else source


def read_pdb(files: Files) -> Source:
    columns: dict[str, list[Any]] = {name: [] for name in ("record", "model", *_PDB_FIELDS)}
    places = []
    for path in files.paths:
        with files.text(path) as text:
            for number, model, line in _atom_records(path, text):
                places.append((path, number))
                columns["record"].append("ATOM" if line.startswith("ATOM") else "HETATM")
                columns["model"].append(model)
                for name, (place, kind) in _PDB_FIELDS.items():
                    columns[name].append(_parsed(line[place], kind))
    if not places:
        raise InputError(f"{files.name} has no ATOM or HETATM record; give a PDB file of atoms")
    models = len(set(columns["model"]))
    if models > 1 and not re.search(r"(?i)\bmodel\b", files.options.where or ""):
        raise InputError(
            f'{files.name} holds {models} models of its atoms; take one with --where "model = 1", '
            'or each apart with --by model --where "model > 0"'
        )
    # Past 99,999 atoms, programs write stars or letters as serial numbers, or start again.
    serials = columns["serial"]
    keys = set(zip(columns["model"], serials, strict=True))
    if None not in serials and len(keys) == len(serials):
        columns = {"id": columns.pop("serial"), **columns}
    source = read_arrow_table(files.engine.local, files.name, pa.table(columns))
    return replace(
        source,
        coordinates=XYZ,
        locate=lambda row: "{}, line {}".format(*places[row]),
        files=len(files.paths),
    )


def _property_names(path: Path, properties: str) -> tuple[str, ...]:
    """The columns that a list such as species:S:1:pos:R:3 describes."""
    widths = [(name, int(width)) for name, width in _PROPERTY.findall(properties)]
    if _PROPERTY.sub("", properties) or ("pos", 3) not in [(n.lower(), w) for n, w in widths]:
        raise InputError(
            f"{path}, line 2: expected Properties such as species:S:1:pos:R:3, with pos for the "
            f"coordinates; got {properties[:60]!r}"
        )
    check_coordinates(str(path), sum(width for _, width in widths))
    names: list[str] = []
    for name, width in widths:
        if name.lower() == "pos":
            names += XYZ
        elif width == 1 and name.lower() not in XYZ:  # Z is the atomic number.
            names.append("element" if name.lower() == "species" else name)
        else:
            names += [f"{name}_{number}" for number in range(1, width + 1)]
    return tuple(names)


def _atom_records(path: Path, text: TextIO) -> Iterator[tuple[int, int, str]]:
    """Each atom's line number, model from 1 and line. Of alternate locations, only the first."""
    model, has_atoms = 1, False
    first_seen: dict[str, str] = {}
    for number, line in enumerate(text, start=1):
        if line.startswith(("MODEL", "END")) and has_atoms:  # Some trajectories only write END.
            model, has_atoms, first_seen = model + 1, False, {}
        elif line.startswith("_atom_site."):
            raise InputError(f"{path} is an mmCIF file, which is not read; convert it to PDB")
        elif line.lstrip().startswith(("ATOM", "HETATM")):
            fields = (line[_PDB_FIELDS[axis][0]] for axis in XYZ)
            if len(line.rstrip("\n")) < 54 or any(_parsed(f, float) is None for f in fields):
                raise InputError(
                    f"{path}, line {number}: expected x, y and z in the columns 31 to 54; "
                    "correct the line, and keep its spaces"
                )
            has_atoms = True
            atom, location, residue, position = line[12:16], line[16], line[17:21], line[21:27]
            if location == " " or (
                first_seen.setdefault(position, residue) == residue
                and first_seen.setdefault(position + atom, location) == location
            ):
                yield number, model, line


def _parsed(field: str, kind: type) -> Any:
    try:
        return kind(field.strip())
    except ValueError:
        return None
