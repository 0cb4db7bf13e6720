"""This module holds the base class of a connector whose server proves what it computes."""

import threading
from collections.abc import Sequence
from typing import Any, Generic

from workbench.base.cancellation import Cancellation
from workbench.base.errors import RunError
from workbench.plugin.connector import DatabaseError
from workbench.plugin.probing.verdicts import D, ServerVerdicts
from workbench.plugin.sql.connector import S, SqlConnector


class ProbedConnector(SqlConnector[S], Generic[S, D]):
    _verdicts: ServerVerdicts[D] | None = None
    _making_verdicts = threading.Lock()

    @property
    def verdicts(self) -> ServerVerdicts[D]:
        self.system()
        assert self._verdicts
        return self._verdicts

    def _probed(self, dialect: D, server: str) -> D:
        """Returns the one dialect that all sessions share. `server` is as `ServerVerdicts` takes it."""
        with self._making_verdicts:
            self._verdicts = self._verdicts or ServerVerdicts(dialect, server, self._run_probe, self._ping)
        return self._verdicts.dialect

    def _run_probe(self, sql: str) -> Sequence[Sequence[Any]]:
        try:
            with self._borrow(Cancellation()) as session:
                return session.fetch(sql)
        except DatabaseError as error:
            if error.code in ("connect", "lost"):  # That is no verdict on the query.
                raise RunError(error.diagnostics[0].message, error.diagnostics[0].fix) from None
            raise

    def _ping(self) -> None:
        with self._borrow(Cancellation()) as session:
            session.ping()
