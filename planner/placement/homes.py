"""This module finds a relation's home: the database that can compute it whole. Rules and stages both ask here."""

from functools import cached_property

from planner.facts import Facts, SystemOf
from planner.plan import ON_DUCKDB, Place
from planner.relations import Assertion, Once, Relation, Result, Scan, Stored, Values, Write
from planner.settings import EngineSettings
from planner.sql.dialect import Refusal
from planner.sql.queries.builder import QueryBuilder


class Placement:
    def __init__(self, facts: Facts, settings: EngineSettings, has_java: bool = True, in_place: bool = True) -> None:
        self._in_place = in_place
        self.facts = facts
        self.settings = settings
        self.has_spark = settings.use != "duckdb" and has_java
        self._builders: dict[Place, QueryBuilder] = {}
        self._homes: dict[Relation, Place | None] = {}

    @cached_property
    def prefers_spark(self) -> bool:
        return self.settings.use == "spark" or (self.has_spark and self.settings.spark.is_cluster)

    def database(self, connection: str) -> Place | None:
        system = self.facts[SystemOf(connection)]
        return Place(system.dialect, f"{system.dialect.name}:{system.identity}", connection) if system.dialect else None

    def target(self, root: Relation) -> Place | None:
        """Returns the database in which a write may compute its own rows."""
        if isinstance(root, Write) and (self._in_place or root.load.mode == "view"):
            return self.database(root.load.connection)
        return None

    def home(self, node: Relation) -> Place | None:
        """Returns the one place that holds all of the node's sources and computes all of it. For files it is DuckDB."""
        if node not in self._homes:
            place = self.common_home(node)
            self._homes[node] = place if place and not self.refusal(node, place) else None
        return self._homes[node]

    def in_database(self, node: Relation) -> bool:
        return self.home(node) not in (None, ON_DUCKDB)

    def common_home(self, node: Relation) -> Place | None:
        """Returns the place of the node's inputs, if they are all in one."""
        match node:
            case Scan() if not node.pushdown:
                return None
            case Scan():
                return self.database(node.entity.connection) or (None if self.prefers_spark else ON_DUCKDB)
            case Write() | Assertion() | Result():
                return None
            case Stored():
                return ON_DUCKDB
            case Once() if not node.kept:
                return None
        homes = {self.home(child) for child in node.inputs if not is_constant(child)}
        return homes.pop() if len(homes) == 1 else None

    def refusal(self, node: Relation, place: Place) -> Refusal | None:
        if place not in self._builders:
            self._builders[place] = QueryBuilder(place.dialect)
        try:
            self._builders[place].block(node)
        except Refusal as refusal:
            return refusal
        return None


class OptimisticPlacement(Placement):
    """Assumes that no engine refuses anything, and so builds no SQL. Building the stages then tests that."""

    def refusal(self, node: Relation, place: Place) -> Refusal | None:
        return None


def is_constant(node: Relation) -> bool:
    """Tells whether the node reads no source, so that it can be computed wherever it is needed."""
    while len(node.inputs) == 1 and not isinstance(node, Once):
        node = node.inputs[0]
    return isinstance(node, Values)
