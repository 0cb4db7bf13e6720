"""This package holds everything that has an effect. `Workspace` is its Python API."""

from typing import TYPE_CHECKING, Any

from workbench.base.errors import Canceled, DefinitionError, RunError, WorkbenchError
from workbench.base.imports import serialize_imports

if TYPE_CHECKING:
    from workbench.api import Workspace

__all__ = ["Canceled", "DefinitionError", "RunError", "WorkbenchError", "Workspace"]

serialize_imports()


def __getattr__(name: str) -> Any:
    # Every command imports this package, and `--help` should not wait for what a workspace needs.
    if name == "Workspace":
        from workbench.api import Workspace

        return Workspace
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
