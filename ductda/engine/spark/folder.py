"""Files that the driver and the executors share, through Hadoop's file systems."""

import uuid
from pathlib import Path
from typing import Any

from ductda.engine.spark.session import Session
from ductda.options import PathLike, is_url


def url_of(path: PathLike) -> str:
    """Hadoop would look for a bare path on the cluster's default file system."""
    return str(path) if is_url(path) else f"file://{Path(path).absolute().as_posix()}"


def is_mounted(url: str) -> bool:
    """Whether it is in this machine's own tree of folders."""
    return url.startswith("file:")


def read_folder(session: Session, folder: str, schema: Any) -> Any:
    return session.read.schema(schema).option("__globPaths__", "false").parquet(folder)


def name_order(url: str) -> tuple[int, str]:
    """Sorts the files that Spark wrote by their numbers, which may outgrow their padding."""
    return len(url), url


def _path_of(url: str) -> Path:
    """Hadoop's URLs hold their paths as they are, with no escapes."""
    return Path(url.removeprefix("file://"))


class Storage:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._hadoop = session._jvm.org.apache.hadoop.fs
        self._path = self._hadoop.Path
        self._conf = session._jsparkSession.sessionState().newHadoopConf()

    def exists(self, url: str) -> bool:
        system, path = self._open(url)
        return bool(system.exists(path))

    def matches(self, pattern: str) -> bool:
        system, path = self._open(pattern)
        return bool(system.globStatus(path))

    def pandas_note(self, file: str) -> tuple[str | None, int]:
        """What pandas noted in a Parquet file's footer, and the file's number of rows.

        `file` is a URL with escapes, as Spark lists its input files.
        """
        java = self._session._jvm
        path = self._path(java.java.net.URI(file))
        footer = java.org.apache.parquet.hadoop.ParquetFileReader.readFooter(self._conf, path)
        note = footer.getFileMetaData().getKeyValueMetaData().get("pandas")
        return note, sum(group.getRowCount() for group in footer.getBlocks()) if note else 0

    def make_folder(self, url: str) -> None:
        system, path = self._open(url)
        system.mkdirs(path)

    def remove(self, url: str) -> None:
        system, path = self._open(url)
        system.delete(path, True)

    def free_bytes(self, url: str) -> int:
        system, path = self._open(url)
        system, path = self._open(system.resolvePath(path).toString())  # Through any mount table.
        return int(system.getStatus(path).getRemaining())

    def size(self, url: str) -> int:
        system, path = self._open(url)
        return int(system.getContentSummary(path).getLength())

    def count_rows(self, folder: str) -> int:
        """From the files' footers; read here if they can be, which saves a job."""
        import pyarrow.parquet as pq

        if not is_mounted(folder):
            return int(read_folder(self._session, folder, "unread INT").count())
        return sum(pq.read_metadata(_path_of(file)).num_rows for file in self.parquet_files(folder))

    def parquet_files(self, folder: str) -> list[str]:
        system, path = self._open(folder)
        names = [status.getPath().getName() for status in system.listStatus(path)]
        return sorted((f"{folder}/{n}" for n in names if n.endswith(".parquet")), key=name_order)

    def rename(self, source: str, target: str) -> bool:
        system, path = self._open(source)
        return bool(system.rename(path, self._path(target)))

    def move(self, source: str, target: str) -> None:
        """Across file systems the bytes stream through this machine."""
        origin, destination = self._open(source), self._open(target)
        if not (origin[0].getUri().equals(destination[0].getUri()) and self.rename(source, target)):
            self._hadoop.FileUtil.copy(*origin, *destination, True, self._conf)

    def _open(self, url: str) -> tuple[Any, Any]:
        path = self._path(url)
        system = path.getFileSystem(self._conf)
        # The usual local file system leaves a hidden checksum file beside each file.
        return system.getRawFileSystem() if is_mounted(url) else system, path


def work_folder(temp_dir: PathLike | None, scratch: Path) -> str:
    """A new name. In `scratch`, the folder is cleared away even after its process was killed."""
    parent = str(temp_dir).removesuffix("/") if is_url(temp_dir) else url_of(scratch)
    return f"{parent}/ductda-spark-{uuid.uuid4().hex[:12]}"
