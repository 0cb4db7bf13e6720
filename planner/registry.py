"""This module finds the plug-ins that installed packages declare as entry points."""

from contextlib import suppress
from functools import cache, cached_property
from typing import Any, Generic, TypeVar

from planner.diagnostics import Problem, suggest

T = TypeVar("T")


class BrokenPlugin(Problem):
    """A plug-in is installed, but cannot be loaded."""


class Registry(Generic[T]):
    """The plug-ins of one entry point group. Each is imported only when it is asked for."""

    def __init__(self, group: str, interface: type[T], noun: str) -> None:
        self.group = group
        self._interface = interface
        self._noun = noun
        self._loaded: dict[str, T] = {}

    @cached_property
    def references(self) -> dict[str, set[str]]:
        """Returns each installed name, in alphabetical order, with the `module:object` that packages give for it."""
        found: dict[str, set[str]] = {}
        for entry_point in sorted(_entry_points().select(group=self.group), key=lambda each: each.name):
            found.setdefault(entry_point.name, set()).add(entry_point.value)
        return found

    def __getitem__(self, name: str) -> T:
        if name not in self._loaded:
            self._loaded[name] = self._load(name)
        return self._loaded[name]

    def working(self) -> dict[str, T]:
        """Loads every plug-in, and returns those that are not broken."""
        found = {}
        for name in self.references:
            with suppress(BrokenPlugin):
                found[name] = self[name]
        return found

    def _load(self, name: str) -> T:
        from pkgutil import resolve_name

        if name not in self.references:
            fix = f"The installed {self._noun}s are: {', '.join(self.references)}."
            nearest = suggest(name, self.references)
            raise Problem(f"unknown {self._noun} '{name}'", f"{nearest} {fix}" if nearest.endswith("?") else fix)
        reference, *rivals = sorted(self.references[name])
        subject = f"the plug-in for the {self._noun} '{name}'"
        if rivals:
            raise BrokenPlugin(f"{subject} is both {reference} and {' and '.join(rivals)}", "Uninstall all but one.")
        try:
            plugin = resolve_name(reference)
            if not isinstance(plugin, self._interface):
                raise TypeError(f"it is not a {self._interface.__name__}")
        except Exception as error:
            raise BrokenPlugin(f"{subject}, {reference}, does not load: {error}", "Reinstall its package.") from error
        return plugin


@cache
def _entry_points() -> Any:
    """Reads the metadata of every installed package, once for all groups."""
    from importlib.metadata import entry_points

    return entry_points()
