"""This module makes a statement raise on purpose, where Spark raises and the system would not.

`FAIL('why')` in a template stops the statement once a row reaches it, and `FAIL('why', :text)` quotes the text too. A
system that has no function for that is made to commit an error which quotes the reason, between marks.
"""

import re

from planner.sql.dialect import Dialect
from planner.types import DataType

_FAIL = re.compile(r"FAIL\('((?:[^']|'')*)'(?:, (:\w+))?\)")
_UNSAFE = r"[^\w .-]"
_MARKED = re.compile(r"~~(.*)~~", re.S)


def with_failures(template: str, type: DataType, dialect: Dialect) -> str:
    def failure(found: re.Match[str]) -> str:
        reason, text = found.groups()
        message = f"""{reason}"' || {text} || '\"""" if text else reason
        return dialect.literals.failure(reason, message, type)

    return _FAIL.sub(failure, template)


def marked(message: str) -> str:
    """Returns the message as a quoted string that `reason_in` finds within an error."""
    return f"'~~{message}~~'"


def reason_in(message: str) -> str:
    """Returns what a database's error message says, without the error that only carried it."""
    found = _MARKED.search(message)
    return found[1].replace("\\'", "'") if found else message


def column_in_reason(name: str) -> str:
    """Returns `column 'name'` for the reason of a FAIL. Characters that a template or SQL could read are replaced."""
    return f"column ''{re.sub(_UNSAFE, '?', name)[:64]}''"
