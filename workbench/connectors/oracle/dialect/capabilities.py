"""This module declares which relations Oracle computes."""

from dataclasses import replace

from sqlglot import exp

from planner.sql.capabilities import STANDARD, Capabilities, unmovable_filter
from planner.sql.dialect import Dialect


def capabilities(dialect: Dialect) -> Capabilities:
    return replace(
        STANDARD,
        name_bytes=30,
        columns=1000,
        list_items=1000,
        boolean_values=False,
        minus=dialect.version >= (21,),  # Before that version, EXCEPT has another name.
        minus_all=dialect.version >= (21,),
        dummy_table="dual",
        temporary_tables=False,  # Creating one is DDL, which commits.
        fence=unmovable_filter(exp.var("ROWNUM")),
    )
