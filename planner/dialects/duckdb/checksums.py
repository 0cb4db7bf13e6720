"""This module spells and hashes DuckDB's values for a comparison."""

from planner.columns.column import Column
from planner.sql.checksums import HASH_DIGITS, Checksums, Tree
from planner.sql.native_types import cast, function
from planner.types import Kind


class DuckDbChecksums(Checksums):
    has_nan = True

    def sha256(self, data: Tree) -> Tree:
        return function("SHA256", data)

    def hashed(self, text: Tree) -> Tree:
        return cast(self.concat("0x", function("LEFT", self.sha256(text), HASH_DIGITS)), "BIGINT")

    def utf8(self, text: Tree) -> Tree:
        return function("ENCODE", text)

    def number(self, value: Tree, column: Column) -> Tree:
        lacks_zero = column.type.kind is Kind.DECIMAL and column.type.precision == column.type.scale  # It prints `.5`.
        return function("REGEXP_REPLACE", self.text(value), r"^(-?)\.", r"\10.") if lacks_zero else self.text(value)

    def nested(self, value: Tree, column: Column) -> Tree:
        return self.text(function("TO_JSON", value))
