from dataclasses import dataclass

import pyarrow.parquet as pq
import pytest

from tests.planner.placement.shop import CUSTOMERS, fill


@pytest.fixture(scope="module")
def pg(module_scratch):
    return fill(module_scratch("postgres"))


@pytest.fixture(scope="module")
def my(module_scratch):
    return fill(module_scratch("mysql"))


@dataclass
class Ran:
    result: object
    rows: list | None  # of out.parquet

    def engine_of(self, operator):
        return self.result.plan.places[operator].dialect.name

    def stages_on(self, engine):
        return [stage for stage in self.result.plan.stages if stage.place.dialect.name == engine]

    def rows_from(self, engine):
        return sum(self.result.measures[stage.name].rows for stage in self.stages_on(engine))


@pytest.fixture
def run(project, pg, my):
    project.connect(pg=pg, my=my, files={"type": "files", "path": "."})
    project.write("customers.csv", "customer_id,segment\n" + "".join(f"{id},{name}\n" for id, name in CUSTOMERS))

    def run(operators, **call):
        result = project.flow("flow", operators).open().run("flow", **call)
        path = project.root / "out.parquet"
        return Ran(result, [tuple(row.values()) for row in pq.read_table(path).to_pylist()] if path.exists() else None)

    return run
