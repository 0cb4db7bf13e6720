"""What the words of a SQL script tell about it. Its text reaches the database as it was written."""

from dataclasses import dataclass
from itertools import groupby

from planner.sql.dialect import Dialect
from workbench.plugin.discovery import PLUGINS

WRITING = {"insert": "inserts", "update": "updates", "delete": "deletes", "merge": "rows"}  # with what each counts as
_CONTROL = {"begin", "start", "commit", "rollback", "vacuum", "pragma"}
_PLAIN = {"select", "with", "truncate", *WRITING}
_DEFINING = {"create", "alter", "drop", "refresh"}
_NO_LIMIT_AFTER = {"limit", "fetch", "offset", "for", "lock", "into", "using", *WRITING}


@dataclass(frozen=True)
class Statement:
    text: str
    words: tuple[str, ...]  # in lower case

    @property
    def verb(self) -> str:
        return self.words[0]

    @property
    def is_plain(self) -> bool:
        """Whether it is sure to be allowed in a transaction, as a call or CREATE DATABASE is not."""
        is_on_table = self.verb in _DEFINING and not {"table", "view", "index"}.isdisjoint(self.words[1:5])
        return self.verb in _PLAIN or (is_on_table and "concurrently" not in self.words)


class SqlScript:
    def __init__(self, text: str, engine: Dialect) -> None:
        self.text, self._engine, self._rules = text, engine, PLUGINS[engine.name].scripts
        self.statements = _statements(text, engine)
        self.verbs = {statement.verb for statement in self.statements}

    @property
    def is_counted(self) -> bool:
        """Whether its count of rows tells all that it has changed, as that of a call or of DDL does not."""
        return self.verbs <= {*WRITING, "select"}

    @property
    def suits_transaction(self) -> bool:
        """Even one write gains by it: a statement that is being canceled may still end well, and commit."""
        return _CONTROL.isdisjoint(self.verbs) and (
            len(self.statements) > 1 or any(each.is_plain for each in self.statements)
        )

    @property
    def only_reads(self) -> bool:
        """On a server, a query may call a function that writes."""
        return self.verbs <= {"select"} and self._rules.queries_only_read

    @property
    def rolls_back(self) -> bool:
        """Whether nothing in it can commit the transaction that it is in."""
        from planner.writes.tables import rolls_back_ddl

        return rolls_back_ddl(self._engine) or self.verbs <= {"select", "with", *WRITING}

    def parts(self, in_transaction: bool) -> list[tuple[str, str]]:
        """The texts to send one after another, each with its verb."""
        if self.is_counted and len(self.verbs) > 1:  # so that each kind of change has its own count
            alike = groupby(self.statements, lambda statement: statement.verb)
            return [(verb, "\n;".join(statement.text for statement in some)) for verb, some in alike]
        has_body = any("atomic" in statement.words for statement in self.statements)  # with semicolons of its own
        if self._rules.one_transaction_per_text and not (in_transaction or has_body):
            return [(statement.verb, statement.text) for statement in self.statements]
        return [(next(iter(self.verbs)) if len(self.verbs) == 1 else "", self.text)]

    def limited(self, rows: int) -> str:
        """A plain query gets a limit, so that one of far too many rows is refused without being fetched."""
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
        return [Statement(script, ("",))]  # the database will say what is wrong
    found, start, words = [], 0, list[str]()
    for token in tokens:
        if token.token_type is not TokenType.SEMICOLON:
            words.append(token.text.lower())
        else:
            found.append(Statement(script[start : token.start], tuple(words)))
            start, words = token.end + 1, []
    return [statement for statement in (*found, Statement(script[start:], tuple(words))) if statement.words]
