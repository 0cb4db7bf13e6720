"""What a value stands for when Spark has no type for it, so that it is carried as text."""

from enum import StrEnum

from planner.columns.column import NativeType


class Meaning(StrEnum):
    NUMBER = "number"  # It may have more than 38 digits.
    TIME = "time"  # MySQL's can be negative, or longer than a day.
    INTERVAL = "interval"
    UUID = "uuid"
    BITS = "bit string"
    ADDRESS = "network address"
    JSON = "json"  # The database sorts its keys and spaces it evenly.
    JSON_TEXT = "json text"  # The database keeps it as it was written.
    LABEL = "label"  # Users write it just as the database prints it, as they do the label of an enum.
    CANONICAL = "canonical"  # The database prints each value in one way, but reads other spellings too.
    OPAQUE = "opaque"  # Equal values may be printed differently.


def computed(meaning: Meaning) -> NativeType:
    """Returns the type of a computed value that keeps a meaning, but belongs to no database."""
    return NativeType("spark", meaning.value, meaning.value)
