"""Which relations each engine can compute. Its functions are in the catalogue, its types in `native`."""

from collections.abc import Callable
from dataclasses import dataclass

from sqlglot import exp

from planner.sql.dialect import Dialect


def _offset_zero(query: exp.Select) -> None:
    if not query.args.get("offset"):
        query.offset(0, copy=False)


def _endless_limit(query: exp.Select) -> None:
    if not query.args.get("limit"):
        query.limit(2**62, copy=False)
    _offset_zero(query)


def _unmovable_filter(value: exp.Expression) -> Callable[[exp.Select], None]:
    def fence(query: exp.Select) -> None:
        query.where(exp.GTE(this=value.copy(), expression=exp.Literal.number(0)), copy=False)

    return fence


@dataclass(frozen=True, slots=True)
class Capabilities:
    fence: Callable[[exp.Select], None]  # stops the optimizer from moving conditions into a query, or inlining it
    name_bytes: int = 63  # PostgreSQL's, since any stage's rows may become a table there
    columns: int = 100_000
    joined_tables: int = 1000
    nesting: int = 10_000  # of queries that read from queries
    set_parts: int = 10_000
    full_join: bool = True
    full_join_needs_equality: bool = False
    minus: bool = True  # and intersect
    minus_all: bool = True
    explode: bool = False
    lists_values: bool = False  # as a table with named columns, of any length
    indexes_subqueries: bool = True  # or it scans a subquery's first table for each outer row
    inlines_on_request: bool = False  # knows NOT MATERIALIZED, without which a query read twice loses its indexes
    rereads_temporary: bool = True  # a statement may name a temporary table twice
    temporary_tables: bool = True
    key_allowance: int = 1  # how many times the usual cap on sent keys it takes with ease


def capabilities(dialect: Dialect) -> Capabilities:
    match dialect.name:
        case "postgres":
            return Capabilities(
                _offset_zero,
                columns=1600,
                full_join_needs_equality=True,
                lists_values=True,
                inlines_on_request=dialect.version >= (12,),
                key_allowance=10 if dialect.version >= (14,) else 1,  # which hashes an array
            )
        case "mysql":
            return Capabilities(
                _endless_limit,
                columns=4096,
                joined_tables=61,
                nesting=28,  # the server allows 63 levels, and an expression may add its own
                full_join=False,
                minus=False,  # its INTERSECT turns null into 0 where the other side has no nulls
                minus_all=False,
                rereads_temporary=False,
            )
        case "sqlite":
            return Capabilities(
                _endless_limit,
                columns=2000,
                joined_tables=64,
                nesting=100,
                set_parts=500,
                full_join=dialect.version >= (3, 39),
                minus_all=False,
                indexes_subqueries=False,
                inlines_on_request=dialect.version >= (3, 35),
            )
        case "oracle":
            return Capabilities(
                _unmovable_filter(exp.var("ROWNUM")),
                name_bytes=30,
                columns=1000,
                minus=dialect.version >= (21,),  # before that, EXCEPT has another name
                minus_all=dialect.version >= (21,),
                temporary_tables=False,  # creating one is DDL, which commits
            )
        case "duckdb":
            return Capabilities(_offset_zero, explode=True, lists_values=True)
        case _:
            # Spark moves no condition past one that is not deterministic.
            fence = _unmovable_filter(exp.Anonymous(this="spark_partition_id"))
            return Capabilities(fence, explode=True, lists_values=True)
