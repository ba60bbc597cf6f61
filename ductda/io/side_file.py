"""A Parquet file of any name that a command writes beside its result."""

import os
from pathlib import Path

from ductda.errors import InputError
from ductda.io.output import STANDARD_OUTPUT, Output
from ductda.options import PathLike, is_folder_name, is_url


class SideFile(Output):
    def __init__(self, target: PathLike) -> None:
        if not isinstance(target, str | os.PathLike) or target == STANDARD_OUTPUT or is_url(target):
            raise InputError(f"save must be the path of a file; got {target!r}")
        super().__init__(STANDARD_OUTPUT)
        self.summary["output"] = os.fspath(target)
        self.path = path = Path(target).expanduser().resolve()
        self._ending = ".parquet"
        writable = os.access(path if path.exists() else path.parent, os.W_OK)
        if is_folder_name(target) or not (
            path.is_file() if path.exists() else path.parent.is_dir()
        ):
            raise InputError(f"cannot write {target}: name a file in a folder that exists")
        if not writable:
            raise InputError(f"cannot write {target}: no permission")
