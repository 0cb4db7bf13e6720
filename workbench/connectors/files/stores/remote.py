"""This module holds what the stores on other machines have in common."""

import hashlib
from collections.abc import Callable
from pathlib import Path

from workbench.connectors.files.stores.base import Store
from workbench.plugin.files import single_slashes

SECOND = 10**9
PATIENCE_SECONDS = 2.0  # After a cancel, a call that takes longer than this is cut off.


class RemoteStore(Store):
    def _identify(self, identity: str, state: Path) -> None:
        """The identity tells this folder from every other, and holds no secret."""
        self.identity = identity
        self.scratch = state / "uploads" / hashlib.sha256(identity.encode()).hexdigest()[:16] / "staging"

    @staticmethod
    def _is_reached(path: str, folder: str, enter: Callable[[str], bool] | None) -> bool:
        """Returns whether a walk would enter all the folders down to a file that a flat listing gave."""
        parts, depth = single_slashes(path).split("/"), len(list(filter(None, folder.split("/"))))
        between = ["/".join(parts[:end]) for end in range(depth + 1, len(parts))]
        return all(map(enter, between)) if enter else not between
