"""Snapshots, models and passing results, as folders under an fsspec URL that all workers share."""

import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import fsspec
from fsspec.implementations.local import LocalFileSystem

from workers.errors import JobError
from workers.settings import Settings

#: Written last. Object stores cannot rename a folder, so a folder without this file does not count.
COMPLETE = ".complete"


class Storage:
    def __init__(self, settings: Settings) -> None:
        try:
            self._fs, root = fsspec.core.url_to_fs(settings.storage)
        except (ImportError, ValueError) as error:
            raise JobError(f"cannot use the storage setting: {error}") from error
        self._root = root.rstrip("/")
        self._remote = not isinstance(self._fs, LocalFileSystem)
        self._local = settings.home / "mirror" if self._remote else Path(self._root)

    def local(self, name: str) -> Path:
        """Where ``name`` lies on this machine: in the storage if that is a folder, else in a mirror."""
        return self._local / name

    def has(self, name: str) -> bool:
        self._fs.invalidate_cache()
        return bool(self._fs.exists(f"{self._root}/{name}/{COMPLETE}"))

    @contextmanager
    def writing(self, name: str) -> Iterator[Path]:
        """An empty folder, whose files become ``name`` when the block ends. The first writer wins."""
        with self._draft(name) as folder:
            yield folder
            beaten = self._remote and self.has(name)
            if self._remote and not beaten:
                self._upload(folder, name)
        if beaten:
            shutil.rmtree(self.local(name))

    def folder(self, name: str) -> Path:
        """The files of ``name``, downloaded if need be."""
        if not (self.local(name) / COMPLETE).exists():
            if not self.has(name):
                raise JobError(
                    f"{name} is not in the storage: all workers must have the same WHIPGRAPH_STORAGE"
                )
            with self._draft(name) as folder:
                self._download(name, folder)
        return self.local(name)

    def names(self, parent: str) -> set[str]:
        """What lies directly under ``parent``, complete or not."""
        self._fs.invalidate_cache()
        found = {path.name for path in self.local(parent).glob("*")}
        with suppress(FileNotFoundError):
            listed = self._fs.ls(f"{self._root}/{parent}", detail=False)
            found |= {path.rstrip("/").rpartition("/")[2] for path in listed}
        return found

    def remove(self, name: str) -> None:
        for path in (f"{name}/{COMPLETE}", name):
            with suppress(FileNotFoundError):
                self._fs.rm(f"{self._root}/{path}", recursive=True)
        shutil.rmtree(self.local(name), ignore_errors=True)

    @contextmanager
    def _draft(self, name: str) -> Iterator[Path]:
        target = self.local(name)
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=f"{target.name}.partial-") as scratch:
            folder = Path(scratch) / "files"
            folder.mkdir()
            yield folder
            (folder / COMPLETE).touch()
            if not (target / COMPLETE).exists():
                shutil.rmtree(target, ignore_errors=True)
            try:
                folder.rename(target)
            except OSError:
                if not (target / COMPLETE).exists():
                    raise

    def _upload(self, folder: Path, name: str) -> None:
        for path in filter(Path.is_file, folder.rglob("*")):
            target = f"{self._root}/{name}/{path.relative_to(folder).as_posix()}"
            self._fs.makedirs(target.rpartition("/")[0], exist_ok=True)
            partial = f"{target}.partial-{uuid.uuid4().hex}"
            self._fs.put_file(str(path), partial)
            self._fs.cp_file(partial, target)  # `mv` would read the names as patterns
            self._fs.rm_file(partial)
        self._fs.pipe_file(f"{self._root}/{name}/{COMPLETE}", b"")

    def _download(self, name: str, folder: Path) -> None:
        source = f"{self._root}/{name}"
        for path in self._fs.find(source):
            if ".partial-" not in path:
                target = folder / path.lstrip("/").removeprefix(source.lstrip("/")).lstrip("/")
                target.parent.mkdir(parents=True, exist_ok=True)
                self._fs.get_file(path, str(target))
