"""What the stores that are not on this machine have in common."""

import hashlib
from collections.abc import Callable
from pathlib import Path

from pydantic import SecretStr

from workbench.connectors.files.stores.local import single_slashes

SECOND = 10**9
PATIENCE_SECONDS = 2.0  # After a cancel, a call that takes longer than this is cut off.


class RemoteStore:
    is_object_store = False
    identity: str

    def _identify(self, identity: str, state: Path) -> None:
        """The identity tells this folder from every other, and holds no secret."""
        self.identity = identity
        self.scratch = state / "uploads" / hashlib.sha256(identity.encode()).hexdigest()[:16] / "staging"

    def local(self, path: str) -> Path | None:
        return None

    def make_way(self, path: str) -> None:
        """Keys never stand in each other's way."""

    def close(self) -> None:
        """Most clients need no closing."""

    @staticmethod
    def _is_reached(path: str, folder: str, enter: Callable[[str], bool] | None) -> bool:
        """Whether a walk would enter all the folders down to a file that a flat listing gave."""
        parts, depth = single_slashes(path).split("/"), len(list(filter(None, folder.split("/"))))
        between = ["/".join(parts[:end]) for end in range(depth + 1, len(parts))]
        return all(map(enter, between)) if enter else not between


def revealed(secret: SecretStr | None) -> str | None:
    return secret.get_secret_value() if secret else None
