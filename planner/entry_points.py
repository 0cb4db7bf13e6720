"""This module finds the plug-ins that installed packages declare. It imports none of them."""

from functools import cache
from importlib.metadata import EntryPoint, distributions


@cache
def _scan() -> list[EntryPoint]:
    """Reads the metadata of every installed package, once for all groups."""
    return [point for package in distributions() for point in package.entry_points]


def entry_points_in(group: str) -> dict[str, EntryPoint]:
    """Returns a group's entry points by name. Of two with one name, the first on the import path counts."""
    return {point.name: point for point in reversed(_scan()) if point.group == group}
