"""This module names a join's columns. A name that both sides have is prefixed on both, so neither hides the other."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace

from planner.columns.column import Column
from planner.columns.scope import Scope
from planner.expressions.carried.keys import beneath
from planner.expressions.logic import conjuncts
from planner.expressions.nodes import Call, Expr, Ref


class JoinNames:
    def __init__(self, left: Scope, right: Scope, left_link: str, right_link: str) -> None:
        if left_link == right_link:
            left, right = left.named("left", left_link), right.named("right", right_link)
            left_link, right_link = "left", "right"
        self.left, self.right = left, right
        self.keys: dict[Column, Column] = {}  # This maps each right key to the left key that it is merged with.
        self._prefixes = (left_link.replace(".", "_"), right_link.replace(".", "_"))
        self._sides = dict.fromkeys(left.columns, 0) | dict.fromkeys(right.columns, 1)
        self._name(())
        # In the condition, a name that only one side has is that column, even if a prefix makes another like it.
        uses = Counter(column.name.casefold() for column in self._sides)
        for column in self._sides:
            if uses[name := column.name.casefold()] == 1 and not (left.choices(name) or right.choices(name)):
                self._names[column] = column.name

    def equate(self, condition: Expr | None) -> None:
        """Lets keys of one name that the condition equates appear once."""
        pairs = []
        for part in conjuncts(condition):
            if isinstance(part, Call) and part.function in ("=", "<=>"):
                columns = [column for column in map(_bare_column, part.args) if column in self._sides]
                if sorted(self._sides[column] for column in columns) == [0, 1]:
                    pairs.append(sorted(columns, key=self._sides.__getitem__))
        self._name([(left, right) for left, right in pairs])

    def scope(self, joined: Iterable[Column] = (), keys: Mapping[Column, Column] = {}) -> Scope:
        """`joined` are the join's columns, which know whether they are nullable. `keys` stand for the left keys."""
        present = {column: column for column in (*self.left.reachable, *self.right.reachable)}
        present.update((column, column) for column in joined)

        def named(column: Column, name: str) -> Column:
            return column if column.name == name else replace(column, name=name)

        columns = tuple(
            named(keys.get(column) or present[column], name)
            for column, name in self._names.items()
            if column not in self.keys
        )
        visible = set(columns)
        unseen = (column for column in (*self.left.reachable, *self.right.reachable) if column not in visible)
        hidden = tuple(named(present[column], column.name) for column in unseen)
        qualifiers = self.left.known_qualifiers | self.right.known_qualifiers
        return Scope(columns, hidden, self._prefixed, (self.left, self.right), known_qualifiers=qualifiers)

    def _name(self, equated: Iterable[tuple[Column, Column]]) -> None:
        self.keys, self._names = {}, {column: column.name for column in self._sides}
        self._prefixed: dict[str, tuple[str, ...]] = {}
        claimed: dict[str, set[int]] = {}  # An earlier join made these bare names ambiguous, on these sides.
        made_of: dict[str, list[str]] = {}  # This maps a prefixed name to the bare names that it stands for.
        for side, scope in enumerate((self.left, self.right)):
            for bare in scope.prefixed:
                if choices := scope.choices(bare):
                    self._prefixed[bare] = (*self._prefixed.get(bare, ()), *choices)
                    claimed.setdefault(bare, set()).add(side)
                    for choice in choices:
                        made_of.setdefault(choice, []).append(bare)
        # A prefixed name can clash in its turn: `customer.id` with the `customer_id` that it is joined to.
        while True:
            for left, right in equated:
                is_free = right not in self.keys and left not in self.keys.values()
                if is_free and self._names[left].casefold() == self._names[right].casefold():
                    self.keys[right] = left
            if not (clashes := self._clashes(claimed)):
                return
            for column in clashes:
                old = self._names[column]
                new = self._names[column] = f"{self._prefixes[self._sides[column]]}_{old}"
                made_of[new] = [old.casefold(), *made_of.get(old, ())]
                for bare in made_of[new]:
                    self._prefixed[bare] = (*self._prefixed.get(bare, ()), new)

    def _clashes(self, claimed: Mapping[str, set[int]]) -> list[Column]:
        holders: dict[str, list[Column]] = {}
        for column, name in self._names.items():
            if column not in self.keys:
                holders.setdefault(name.casefold(), []).append(column)
        keys, clashes = set(self.keys.values()), list[Column]()
        for name, columns in holders.items():
            if len(columns) > 1 or (name in claimed and columns[0] not in keys):
                sides = {self._sides[column] for column in columns} | claimed.get(name, set())
                plain = [column for column in columns if self._names[column] == column.name]
                if len(sides) > 1:
                    clashes += columns
                elif len(plain) < len(columns):  # A prefixed name meets a column of that name on the same side.
                    clashes += plain or columns[1:]
        return clashes


def _bare_column(expr: Expr) -> Column | None:
    if isinstance(expr, Call) and expr.function == "cast":
        expr = expr.args[0]
    return value.column if isinstance(value := beneath(expr), Ref) else None
