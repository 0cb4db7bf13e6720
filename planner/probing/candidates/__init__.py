"""These forms are offered to any SQL database, in their order. None is tied to a system, since the probes choose.

A function's candidates are its standard form, what sqlglot makes of Spark's spelling, and other common spellings.
"""

from collections.abc import Mapping, Sequence

from planner.probing.candidates import aggregates, arithmetic, casts, conditions, dates, patterns, text
from planner.sql.forms import Form

CANDIDATES: Mapping[str, Sequence[Form]] = {
    name: forms
    for module in (conditions, arithmetic, casts, aggregates, text, patterns, dates)
    for name, forms in module.CANDIDATES.items()
}
