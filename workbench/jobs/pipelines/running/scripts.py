"""This module classifies the statements of a SQL script. Their text reaches the database as it was written."""

from dataclasses import dataclass
from itertools import groupby

from planner.sql.dialect import Dialect
from workbench.plugin.discovery import PLUGINS

WRITING = {"insert": "inserts", "update": "updates", "delete": "deletes", "merge": "rows"}  # Each verb has its count.
_CONTROL = {"begin", "start", "commit", "rollback", "vacuum", "pragma"}
_PLAIN = {"select", "with", "truncate", *WRITING}
_DEFINING = {"create", "alter", "drop", "refresh"}
_NO_LIMIT_AFTER = {"limit", "fetch", "offset", "for", "lock", "into", "using", *WRITING}


@dataclass(frozen=True)
class Statement:
    text: str
    words: tuple[str, ...]  # The words are in lower case.

    @property
    def verb(self) -> str:
        return self.words[0]

    @property
    def is_plain(self) -> bool:
        """Returns whether it is sure to be allowed in a transaction. A call or CREATE DATABASE is not."""
        is_on_table = self.verb in _DEFINING and not {"table", "view", "index"}.isdisjoint(self.words[1:5])
        return self.verb in _PLAIN or (is_on_table and "concurrently" not in self.words)


class SqlScript:
    def __init__(self, text: str, engine: Dialect) -> None:
        self.text, self._engine, self._rules = text, engine, PLUGINS[engine.name].scripts
        self.statements = _statements(text, engine)
        self.verbs = {statement.verb for statement in self.statements}

    @property
    def is_counted(self) -> bool:
        """Returns whether its count of rows tells all that it has changed. That of a call or of DDL does not."""
        return self.verbs <= {*WRITING, "select"}

    @property
    def suits_transaction(self) -> bool:
        """Returns whether to run it in a transaction. Even one write gains, as it could commit during a cancel."""
        return _CONTROL.isdisjoint(self.verbs) and (
            len(self.statements) > 1 or any(each.is_plain for each in self.statements)
        )

    @property
    def only_reads(self) -> bool:
        """Returns whether it is sure to change nothing. On a server, a query may call a function that writes."""
        return self.verbs <= {"select"} and self._rules.queries_only_read

    @property
    def rolls_back(self) -> bool:
        """Returns whether a rollback undoes it all, because nothing in it can commit the transaction."""
        writes = self._engine.writes
        return bool(writes and writes.rolls_back_ddl) or self.verbs <= {"select", "with", *WRITING}

    def parts(self, in_transaction: bool) -> list[tuple[str, str]]:
        """Returns the texts to send one after another, each with its verb."""
        if self.is_counted and len(self.verbs) > 1:  # Each kind of change gets its own count.
            alike = groupby(self.statements, lambda statement: statement.verb)
            return [(verb, "\n;".join(statement.text for statement in some)) for verb, some in alike]
        # Such a body has semicolons of its own.
        has_body = any("atomic" in statement.words for statement in self.statements)
        if self._rules.one_transaction_per_text and not (in_transaction or has_body):
            return [(statement.verb, statement.text) for statement in self.statements]
        return [(next(iter(self.verbs)) if len(self.verbs) == 1 else "", self.text)]

    def limited(self, rows: int) -> str:
        """Returns a plain query with a limit, so that far too many rows are refused without being fetched."""
        match self.statements:
            case [query] if query.verb in ("select", "with") and _NO_LIMIT_AFTER.isdisjoint(query.words):
                return f"{query.text}\nLIMIT {rows}" if self._rules.has_limit_clause else self.text
        return self.text


def _statements(script: str, engine: Dialect) -> list[Statement]:
    from sqlglot import TokenType, tokenize
    from sqlglot.errors import TokenError

    try:
        tokens = tokenize(script, read=engine.sqlglot)
    except TokenError:
        return [Statement(script, ("",))]  # The database will say what is wrong.
    found, start, words = [], 0, list[str]()
    for token in tokens:
        if token.token_type is not TokenType.SEMICOLON:
            words.append(token.text.lower())
        else:
            found.append(Statement(script[start : token.start], tuple(words)))
            start, words = token.end + 1, []
    return [statement for statement in (*found, Statement(script[start:], tuple(words))) if statement.words]
