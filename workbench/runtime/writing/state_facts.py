"""This module answers an incremental source's questions about its own system, and about its targets' ledgers."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, cast

from planner.facts import Question
from planner.incremental.identity.migration import Format1MarkOf, Format1StreamsOf
from planner.incremental.identity.streams import StreamsOf
from planner.incremental.origin import FilesOf, LastIdOf, OriginOf, StorageOf
from planner.incremental.state import CATALOGUE, IncrementalStateOf, LedgerOf
from planner.operators.questions import LogicOf
from workbench.plugin.files import FileSystem
from workbench.plugin.origins import HasSequences, origin_of
from workbench.runtime.writing.ledger import Ledger

if TYPE_CHECKING:
    from workbench.plugin.registry import Connectors


def answer(question: Question[Any], connectors: Connectors, ledger: Callable[..., Ledger]) -> Any:
    match question:
        case OriginOf(connection):
            return origin_of(connectors[connection], connectors.root)
        case LastIdOf(connection, path, column):
            connector = connectors[connection]
            return connector.last_id(path, column) if isinstance(connector, HasSequences) else None
        case StorageOf(connection, path):
            connector = connectors[connection]
            return connector.storage_of(path) if isinstance(connector, HasSequences) else ""
        case FilesOf(entity):
            files = cast(FileSystem, connectors[entity.connection]).files_of(entity)
            return {file.path: f"{file.size} {file.modified} {file.version}" for file in files}
        case LedgerOf(connection):
            return ledger(connection).in_database.planned
        case StreamsOf(connection, table):
            return ledger(connection, table).read(CATALOGUE)
        case Format1StreamsOf(connection):
            return ledger(connection).released_streams()
        case Format1MarkOf(connection, keys):
            return ledger(connection).released_mark(keys)
        case IncrementalStateOf(connection, stream, table):
            return ledger(connection, table).state(stream)
        case LogicOf(connection, stream, table):
            return ledger(connection, table).read(stream)
    raise AssertionError(question)
