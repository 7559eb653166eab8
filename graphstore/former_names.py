"""Keeps the names under which the first release offered modules, such as ``ingest.tabular``."""

import sys
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType


def keep(package: str, **folders: tuple[str, ...]) -> None:
    """These modules once lay directly in ``package``, and now lie in these folders of it."""
    moves = {name: folder for folder, names in folders.items() for name in names}
    sys.meta_path.insert(0, _FormerNames(package, moves))


class _FormerNames(MetaPathFinder, Loader):
    """A former name gives the very module that has the present one."""

    def __init__(self, package: str, moves: dict[str, str]) -> None:
        self._package, self._moves = package, moves

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        package, _, rest = name.partition(".")
        folder = package == self._package and self._moves.get(rest.partition(".")[0])
        present = f"{package}.{folder}.{rest}"
        return ModuleSpec(name, self, loader_state=present) if folder and find_spec(present) else None

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__
        sys.modules[module.__name__] = import_module(module.__spec__.loader_state)
