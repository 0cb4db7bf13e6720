"""Giving a database's columns the types that a source declares, or the whole of its locked shape."""

from collections.abc import Mapping

from planner.columns.column import Column
from planner.diagnostics import Problem, suggest
from planner.expressions.build import call, cast
from planner.expressions.nodes import Expr, Ref
from planner.operators.base import Output
from planner.operators.computing import column_for
from planner.operators.context import Context
from planner.relations import Filter, extend
from planner.types import TIMESTAMP_NTZ, DataType, Kind, decimal

_EXACT_DIGITS = {Kind.FLOAT: 6, Kind.DOUBLE: 15}
_INTEGER_DIGITS = {Kind.TINYINT: 3, Kind.SMALLINT: 5, Kind.INT: 10, Kind.BIGINT: 19}


def conform(context: Context, rows: Output, declared: Mapping[str, DataType], locked: bool) -> Output:
    present: dict[Column, tuple[str, DataType]] = {}
    for name, type in declared.items():
        with context.attempt("schema", name):
            if column := rows.scope.get(name):
                present[column] = (name, type)
                cast(Ref(column), type)
            elif locked:
                fix = f"{suggest(name, rows.scope.names, 'columns')} If it is gone for good, remove it from `schema`."
                raise Problem(f"the locked shape has the column '{name}', and the source has not", fix)
            else:
                fix = suggest(name, rows.scope.names, "columns")
                context.warn(f"the source has no column '{name}'", fix, ("schema", name))
    context.settle()
    retyped = {column: type for column, (_, type) in present.items() if type != column.type}
    rows = _refuse_changed_values(context, rows, retyped)
    aliases = rows.scope.successors if any(_changed(column, type) for column, type in retyped.items()) else {}
    present = {aliases.get(column, column): entry for column, entry in present.items()}
    casts = {column: cast(Ref(column), type) for column, (_, type) in present.items() if type != column.type}
    successors = {column: column_for(column.name, expr) for column, expr in casts.items()}
    relation = rows.relation
    if casts:
        relation = extend(relation, ((successors[column], expr) for column, expr in casts.items()), context.name)
    names = {column: name for column, (name, _) in present.items()} if locked else {}
    columns = (successors.get(old, old).renamed(names.get(old, old.name)) for old in names or rows.scope.columns)
    return Output(relation, rows.scope.then(columns, successors))


def _refuse_changed_values(context: Context, rows: Output, retyped: Mapping[Column, DataType]) -> Output:
    """A cast rounds and cuts without a word, and a declared type must never do so."""
    risky = {column: type for column, type in retyped.items() if _changed(column, type)}
    for column, type in risky.items():
        use = rows.shared()
        alias = use.scope.successors[column].renamed(column.name)
        changed = Filter(use.relation, _changed(alias, type) or Ref(alias), operator=context.name)
        message = f"a value of '{column.name}' does not fit its declared type, {type}"
        fix = "Declare a wider type, or convert it on purpose in an expression."
        context.forbid(changed, [alias], message, fix)
    return rows.shared() if risky else rows


def _changed(column: Column, type: DataType) -> Expr | None:
    """True for a value that the cast would alter. None where a cast is exact or fails by itself."""
    value, source = Ref(column), column.type
    if source.kind is Kind.STRING and type.kind is Kind.DECIMAL:
        wide = decimal(38, max(type.scale, min(38 - type.precision + type.scale, 18)))
        return call("not", call("=", cast(value, wide), cast(cast(value, type), wide)))
    if source.kind is Kind.STRING and type.kind is Kind.DATE:
        return call("not", call("=", cast(value, TIMESTAMP_NTZ), cast(cast(value, type), TIMESTAMP_NTZ)))
    if source.is_numeric and type.is_floating:
        digits = _INTEGER_DIGITS.get(source.kind) or _EXACT_DIGITS.get(source.kind) or source.precision
        is_lossy = digits > _EXACT_DIGITS[type.kind]
    elif source.is_numeric and type.is_numeric:
        is_lossy = source.is_floating or source.scale > type.scale
    else:
        is_lossy = (source.is_temporal and type.kind is Kind.DATE) or (source.is_numeric and type.kind is Kind.BOOLEAN)
    return call("not", call("=", cast(cast(value, type), source), value)) if is_lossy else None
