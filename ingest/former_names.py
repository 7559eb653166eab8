"""Keeps the names under which the first release offered modules, such as ``ingest.tabular``."""

import sys
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType

_FOLDERS = {
    **dict.fromkeys(("archives", "dates", "decoding", "files", "markup", "structured", "tabular"), "formats"),
    **dict.fromkeys(("tables", "uk", "us"), "sources"),
}


class FormerNames(MetaPathFinder, Loader):
    """A former name gives the very module that has the present one."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        package, _, rest = name.partition(".")
        folder = package == "ingest" and _FOLDERS.get(rest.partition(".")[0])
        present = f"ingest.{folder}.{rest}"
        return ModuleSpec(name, self, loader_state=present) if folder and find_spec(present) else None

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__
        sys.modules[module.__name__] = import_module(module.__spec__.loader_state)
