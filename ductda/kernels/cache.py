"""numba's cache of compiled kernels, made to notice changed helpers and to survive damage."""

import ast
import functools
import sys
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from numba.core.caching import FunctionCache, IndexDataCacheFile

_KERNELS = Path(__file__).parent
_CHECKSUM_BYTES = 4


class _CheckedFiles(IndexDataCacheFile):  # type: ignore[misc]
    """Damaged machine code would crash the process, so each file ends in a checksum."""

    def _dump(self, value: Any) -> bytes:
        data: bytes = super()._dump(value)
        return data + _checksum_of(data)

    def _load_data(self, name: str) -> Any:
        data = Path(self._data_path(name)).read_bytes()
        is_whole = _checksum_of(data[:-_CHECKSUM_BYTES]) == data[-_CHECKSUM_BYTES:]
        return super()._load_data(name) if is_whole else None

    def _load_index(self) -> Any:
        try:
            return super()._load_index()
        except Exception:  # Unpickling damaged bytes can raise anything.
            return {}


class KernelCache(FunctionCache):  # type: ignore[misc]
    """What cannot be read is compiled again, and what cannot be written is not kept."""

    def __init__(self, function: Any) -> None:
        super().__init__(function)
        locator, base = self._impl.locator, self._impl.filename_base
        stamp = locator.get_source_stamp(), _sources_checksum(function.__module__)
        self._cache_file = _CheckedFiles(self.cache_path, base, stamp)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):
            super().save_overload(signature, compiled)


def _checksum_of(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(_CHECKSUM_BYTES)


@functools.cache
def _sources_checksum(module: str) -> bytes:
    """Of a module and all that it imports from the kernels or its own folder, at any depth."""
    files = [_file_of(module)]
    for file in files:
        files += [
            imported
            for imported in dict.fromkeys(map(_file_of, _imports(file)))
            if imported not in files and {_KERNELS, files[0].parent} & {*imported.parents}
        ]
    return _checksum_of(b"".join(file.read_bytes() for file in files))


def _file_of(module: str) -> Path:
    return Path(getattr(sys.modules.get(module), "__file__", None) or "")


@functools.cache
def _imports(file: Path) -> list[str]:
    """The names that a file imports at its top level; those that are not modules do no harm."""
    names = []
    for statement in ast.parse(file.read_bytes()).body:
        if isinstance(statement, ast.Import):
            names += [alias.name for alias in statement.names]
        elif isinstance(statement, ast.ImportFrom) and (module := statement.module):
            names += [module, *(f"{module}.{alias.name}" for alias in statement.names)]
    return names
