"""This module spells and hashes the values of MySQL and MariaDB for a comparison."""

from sqlglot import exp

from planner.columns.column import Column
from planner.sql.checksums import HASH_DIGITS, Checksums, Tree
from planner.sql.native_types import cast, function
from planner.types import DATE


class MySqlChecksums(Checksums):
    text_type = "CHAR"  # The cast gives the session's character set, which is UTF-8, and its binary collation.
    integer_type = "SIGNED"

    def sha256(self, data: Tree) -> Tree:
        return function("SHA2", data, 256)

    def hashed(self, text: Tree) -> Tree:
        return cast(function("CONV", function("LEFT", self.sha256(text), HASH_DIGITS), 16, 10), "SIGNED")

    def utf8(self, text: Tree) -> Tree:
        return cast(text.copy(), "BINARY")

    def characters(self, text: Tree) -> Tree:
        return function("CHAR_LENGTH", text)

    def concat(self, *parts: Tree | str) -> Tree:
        return function("CONCAT", *parts)

    def string(self, value: Tree) -> Tree:
        return self.text(value)

    def boolean(self, value: Tree) -> Tree:
        return self.text(value)

    def number(self, value: Tree, column: Column) -> Tree:
        may_be_zerofill = column.native and column.native.name.endswith("unsigned")
        return self.text(value + 0 if may_be_zerofill else value)

    def moment(self, value: Tree, column: Column) -> Tree:
        # A cast to DATETIME would turn a zero date into a null.
        has_fraction = column.type != DATE and not (column.native and column.native.precision == 0)
        return self.without_zeros(self.text(value)) if has_fraction else self.text(value)

    def trimmed(self, text: Tree, character: str) -> Tree:
        return exp.Trim(this=text.copy(), expression=exp.convert(character), position="TRAILING")
