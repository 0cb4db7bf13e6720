"""This module prints an expression as a person would write it, for plans and messages."""

from datetime import date, datetime

from planner.expressions.nodes import AggregateCall, Call, Expr, Frame, Literal, Ref, SortKey, WindowCall
from planner.types import Kind, quoted

_STRENGTHS = (
    {"or": 1, "and": 2, "not": 3, "|": 5, "^": 6, "&": 7, "+": 8, "-": 8}
    | dict.fromkeys(("=", "<>", "<=>", "<", "<=", ">", ">=", "like", "ilike", "rlike", "in", "isnull", "isnotnull"), 4)
    | dict.fromkeys(("*", "/", "%", "div"), 9)
)


def spark_text(expr: Expr) -> str:
    if isinstance(expr, Ref):
        return quoted(expr.column.name)
    if isinstance(expr, Literal):
        return _constant(expr)
    name = expr.function.rpartition(":")[2]
    if isinstance(expr, Call):
        return _operator(name, expr) or f"{name}({_listed(expr.args)})"
    arguments = _listed(expr.args) or ("*" if name == "count" else "")
    order = "ORDER BY " + ", ".join(map(_sort_key, expr.order)) if expr.order else ""
    if isinstance(expr, AggregateCall):
        text = f"{name}({'DISTINCT ' * expr.distinct}{arguments})" + (order and f" WITHIN GROUP ({order})")
        return f"{text} FILTER (WHERE {spark_text(expr.where)})" if expr.where else text
    return f"{name}({arguments}){' IGNORE NULLS' * expr.ignore_nulls} OVER ({_window(expr, order)})"


def _listed(exprs: tuple[Expr, ...]) -> str:
    return ", ".join(map(spark_text, exprs))


def _constant(literal: Literal) -> str:
    value = literal.value
    if value is None or isinstance(value, bool):
        return "NULL" if value is None else str(value).upper()
    if isinstance(value, str):
        return "'" + value.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n") + "'"
    if isinstance(value, bytes):
        return f"X'{value.hex()}'"
    if isinstance(value, date):
        return f"{literal.type.kind.upper()} '{value.replace(tzinfo=None) if isinstance(value, datetime) else value}'"
    return f"{value:f}" if literal.type.kind is Kind.DECIMAL else str(value)


def _operator(name: str, call: Call) -> str | None:
    def operand(at: int, tighter: bool = True) -> str:
        arg = call.args[at]
        inner = _STRENGTHS.get(arg.function.rpartition(":")[2], 11) if isinstance(arg, Call) else 11
        return f"({spark_text(arg)})" if inner < _STRENGTHS.get(name, 10) + tighter else spark_text(arg)

    match name, call.args:
        case "cast" | "try_cast", (value,):
            return f"{name}({spark_text(value)} AS {call.type})"
        case "not", (Call("=", sides),):
            return _operator("<>", Call("<>", sides, call.type))
        case "elapsed", sides:
            return f"({_operator('-', Call('-', sides, call.type))})"
        case "not", _:
            return f"NOT {operand(0)}"
        case "isnull" | "isnotnull", _:
            return f"{operand(0)} IS {'NULL' if name == 'isnull' else 'NOT NULL'}"
        case "in", _:
            return f"{operand(0)} IN ({_listed(call.args[1:])})"
        case "case", (*branches, otherwise):
            pairs = zip(map(spark_text, branches[::2]), map(spark_text, branches[1::2]), strict=True)
            return f"CASE {' '.join(f'WHEN {a} THEN {b}' for a, b in pairs)} ELSE {spark_text(otherwise)} END"
        case "interval" | "variable", (Literal(words),):
            return f"INTERVAL '{words}'" if name == "interval" else str(words)
        case "lambda", (body, *variables):
            return f"({_listed(tuple(variables))}) -> {spark_text(body)}"
        case "field", (value, Literal(field)):
            return f"{operand(0)}.{quoted(field)}"
        case "item", (_, index):
            return f"{operand(0)}[{spark_text(index)}]"
    if name not in _STRENGTHS or (name.endswith("like") and len(call.args) > 2):
        return None
    return f" {name.upper()} ".join(operand(at, at > 0 or _STRENGTHS[name] == 4) for at in range(len(call.args)))


def _sort_key(key: SortKey) -> str:
    nulls = "" if key.nulls_first != key.descending else " NULLS FIRST" if key.nulls_first else " NULLS LAST"
    return spark_text(key.expr) + " DESC" * key.descending + nulls


def _window(call: WindowCall, order: str) -> str:
    parts = (call.partition and f"PARTITION BY {_listed(call.partition)}", order, call.frame and _frame(call.frame))
    return " ".join(part for part in parts if part)


def _frame(frame: Frame) -> str:
    def edge(offset: int | None, unbounded: str) -> str:
        if offset is None:
            return f"UNBOUNDED {unbounded}"
        return f"{abs(offset)} {'PRECEDING' if offset < 0 else 'FOLLOWING'}" if offset else "CURRENT ROW"

    return f"{frame.unit.upper()} BETWEEN {edge(frame.start, 'PRECEDING')} AND {edge(frame.end, 'FOLLOWING')}"
