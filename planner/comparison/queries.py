"""This module builds the queries with which one side of a comparison sums, and then gives, the rows of a region."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from sqlglot import exp

from planner.columns.column import Column
from planner.comparison.pairs import ColumnPair
from planner.comparison.ranges import Region, Split, bounds
from planner.comparison.texts import row_text, value_text
from planner.sql.checksums import Checksums, Tree
from planner.sql.expressions.render import to_sql
from planner.sql.native_types import function
from planner.sql.queries.names import qualified_column, table_alias
from planner.types import STRING

_ALIAS = "compared"
_MOST_BOUNDS = 200  # With more ranges than this, an index is no help.


@dataclass(frozen=True)
class SideQueries:
    rows: exp.Query  # This query gives the side's rows.
    columns: Sequence[tuple[str, Column, ColumnPair]]  # Each has its name in that query, and its pair.
    key: Sequence[ColumnPair]
    forms: Checksums

    @property
    def fetched(self) -> list[Column]:
        """Returns the columns of `texts`."""
        return [Column(f"c{at}", STRING) for at in range(len(self.columns))]

    def span(self) -> str:
        return self._sql([function("MIN", self._first), function("MAX", self._first)], Region())

    def count(self) -> str:
        return self._sql([exp.Count(this=exp.Star())], Region())

    def checksums(self, region: Region, split: Split) -> str:
        """Returns the query for each part's number, its count of rows and the sum of their hashes."""
        measures = [exp.Count(this=exp.Star()), self.forms.total(row_text(self._values, self.forms))]
        if not any(split):
            return self._sql([exp.convert(0), *measures], region)
        part = self.forms.quotient(self._first, split.width) if split.width else self._remainder(split.modulus)
        return self._sql([part, *measures], region, is_grouped=True)

    def texts(self, region: Region, most: int | None = None) -> str:
        texts = (value_text(*each, self.forms) for each in self._values)
        named = [text.as_(column.name) for text, column in zip(texts, self.fetched, strict=True)]
        return self._sql(named, region, most=most)

    @cached_property
    def _values(self) -> list[tuple[Tree, Column, ColumnPair]]:
        return [(qualified_column(_ALIAS, name), column, pair) for name, column, pair in self.columns]

    @property
    def _first(self) -> Tree:
        return next(value.copy() for value, _, pair in self._values if pair is self.key[0])

    def _remainder(self, modulus: int) -> Tree:
        """Without a key, the whole row stands for it."""
        key = [each for each in self._values if not self.key or each[2] in self.key]
        return exp.Mod(this=self.forms.hashed(row_text(key, self.forms)), expression=exp.convert(modulus))

    def _conditions(self, region: Region) -> list[exp.Expr]:
        conditions: list[exp.Expr] = []
        if region.width:
            quotients = [each for each in region.quotients if each is not None]
            ranges: list[exp.Expr] = [self._first.between(*each) for each in bounds(region.width, quotients)]
            if len(ranges) > _MOST_BOUNDS:
                ranges = [self.forms.quotient(self._first, region.width).isin(*quotients)]
            nulls = [self._first.is_(exp.null())] * (None in region.quotients)
            conditions.append(exp.Paren(this=_any_of([*ranges, *nulls])))
        if region.remainders:
            conditions.append(self._remainder(region.modulus).isin(*region.remainders))
        return conditions

    def _sql(
        self, values: Sequence[exp.Expr], region: Region, is_grouped: bool = False, most: int | None = None
    ) -> str:
        source = exp.Subquery(this=self.rows.copy(), alias=table_alias(_ALIAS))
        query = exp.Select(expressions=list(values), from_=exp.From(this=source))
        query.where(*self._conditions(region), copy=False)
        if is_grouped:
            query.group_by(exp.convert(1), copy=False)
        return to_sql(query if most is None else query.limit(most, copy=False), self.forms.dialect)


def _any_of(conditions: Sequence[exp.Expr]) -> exp.Expr:
    first, *others = conditions
    for other in others:
        first = exp.Or(this=first, expression=other)
    return first
