"""This module spells and hashes PostgreSQL's values for a comparison."""

from sqlglot import exp

from planner.columns.column import Column
from planner.sql.checksums import HASH_DIGITS, Checksums, Tree
from planner.sql.native_types import cast, function
from planner.types import BINARY, TIMESTAMP, TIMESTAMP_NTZ, element_type


class PostgresChecksums(Checksums):
    double_type = "DOUBLE PRECISION"
    has_nan = True

    def sha256(self, data: Tree) -> Tree:
        return self.hex(function("SHA256", data))

    def hashed(self, text: Tree) -> Tree:
        digits = self.concat("x", self.hex(function("SUBSTR", function("SHA256", self.utf8(text)), 1, 8)))
        return cast(cast(digits, f"bit({4 * HASH_DIGITS})"), "BIGINT")

    def utf8(self, text: Tree) -> Tree:
        return function("CONVERT_TO", text, "UTF8")

    def hex(self, data: Tree) -> Tree:
        return function("ENCODE", data, "hex")

    def quotient(self, value: Tree, divisor: int) -> Tree:
        return exp.Div(this=value, expression=exp.convert(divisor), typed=True)

    def string(self, value: Tree) -> Tree:
        return exp.Paren(this=exp.Collate(this=self.text(value), expression=exp.var('"C"')))

    def nested(self, value: Tree, column: Column) -> Tree:
        if element_type(column.type) in (BINARY, TIMESTAMP, TIMESTAMP_NTZ):  # Its JSON spells these in its own way.
            return super().nested(value, column)
        return self.string(function("TO_JSON", value))
