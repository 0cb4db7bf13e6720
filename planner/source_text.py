"""A value that goes unchanged from a text file to a text column arrives as it was spelt: `2` and `1e3`, not `2.00`.

The flow still sees the inferred number or date. Beside it travels a second column, with the file's own text.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from planner.columns.column import Column
from planner.expressions.build import aggregate, call, cast, literal
from planner.expressions.nodes import Call, Expr, Literal, Ref, columns_of, map_children, walk
from planner.facts import TableColumn
from planner.formats import AS_JSON, AS_WRITTEN
from planner.relations import Aggregate, Project, Relation, Scan, SetOperation, Shared, Write, nodes
from planner.sql.meanings import TypeTrait
from planner.sql.queries.sets import by_grouping
from planner.types import DATE, STRING

TextColumns = dict[Column, Column]


def keep_spellings(roots: Sequence[Relation]) -> dict[Relation, Relation]:
    """Returns the nodes that must change, each with its replacement."""
    writes = {root.input: set(_made_text(root)) for root in roots if isinstance(root, Write)}
    wanted = set[Column]().union(*writes.values())
    ordered = list(nodes(*roots)) if wanted else []
    for node in reversed(ordered):
        wanted |= {source for column, source in _copies(node) if column in wanted}
    done: dict[Relation, Relation] = {}
    originals: dict[Relation, TextColumns] = {}
    for node in ordered:
        new = node.with_inputs(*(done[child] for child in node.inputs))
        below = {column: text for child in node.inputs for column, text in originals[child].items()}
        if isinstance(new, Project) and node in writes:
            spelt = {_printed(column): Ref(below[column]) for column in writes[node] & below.keys()}
            new = replace(new, definitions=tuple((each, _swapped(expr, spelt)) for each, expr in new.definitions))
        if isinstance(new, SetOperation):
            done[node], originals[node] = _combined(new, [originals[part.inputs[0]] for part in node.inputs], wanted)
        else:
            done[node], originals[node] = _carried(new, below, wanted)
    return done


def comes_from_json(column: Column, rows: Relation) -> bool:
    """Tells whether a source holds all of the column's values as JSON text. Plain text is not JSON."""
    ordered = list(nodes(rows))
    scanned = {each: node.table for node in ordered if isinstance(node, Scan) for each in node.output}
    if not any(each.from_json for node in ordered if isinstance(node, Scan) for each in node.table.columns):
        return False
    origins = {column}
    for node in reversed(ordered):
        copies = [(made, source) for made, source in _copies(node) if made in origins]
        counts = Counter(made for made, _ in copies)
        if (
            isinstance(node, SetOperation)
            and column.type == STRING
            and set(counts.values()) - {len(_row_sources(node))}
        ):
            return False
        origins = (origins - counts.keys()) | {source for _, source in copies}
    found = (
        origin in scanned and any(each.from_json and each.name == origin.name for each in scanned[origin].columns)
        for origin in origins
    )
    return any(found) if column.type.is_nested else all(found)


def to_json(column: Column) -> Expr:
    return Call("spark:to_json", (Ref(column),), STRING)


def _printed(column: Column) -> Expr:
    """Returns the expression that the column's source text takes the place of."""
    return to_json(column) if _is_json(column) else cast(Ref(column), STRING)


def _is_json(column: Column) -> bool:
    """Tells whether the column's source text, if it has any, is JSON."""
    return column.type.is_nested or column.type == STRING


def _made_text(write: Write) -> Iterator[Column]:
    # A loosely typed database keeps a date as text, and compares dates rightly in one spelling alone.
    dialect = write.load.dialect
    own = DATE if dialect and TypeTrait.LOOSELY_TYPED in dialect.types.common_traits else None
    for field, expr in zip(write.load.fields, write.input.expressions, strict=False):
        yield from (each for each in columns_of(expr) if _is_json(each) and to_json(each) in walk(expr))
        if _is_text(field.target) and (column := _source(expr)) and column.type not in (expr.type, own):
            yield column


def _is_text(column: TableColumn) -> bool:
    """A long number or a time of day travels as a string too."""
    name = column.native.name if column.native else "text"
    return column.type == STRING and any(word in name for word in ("char", "text", "clob"))


def _source(expr: Expr) -> Column | None:
    """Returns the column whose values these are, in their own type or another."""
    match expr:
        case Ref(column) | Call("cast", (Ref(column),)):
            return column
    return None


def _choices(expr: Expr) -> list[Column]:
    """Returns the columns whose values an expression passes on. A full join's key picks among several."""
    match expr:
        case Ref(column):
            return [column]
        case Call("coalesce", values) if all(sources := list(map(_source, values))):
            return list(filter(None, sources))
    return []


def _copies(node: Relation) -> Iterator[tuple[Column, Column]]:
    """Yields each new column that holds the values of another, with that one. A union may widen their type."""
    match node:
        case Project():
            yield from ((column, source) for column, expr in node.computed.items() for source in _choices(expr))
        case Shared():
            yield from node.aliases
        case SetOperation():
            for part in _row_sources(node):
                sources = zip(node.columns, map(_source, part.expressions), strict=True)
                yield from ((column, source) for column, source in sources if source)


def _carried(node: Relation, below: TextColumns, wanted: set[Column]) -> tuple[Relation, TextColumns]:
    if isinstance(node, Scan):
        inferred = {column.name for column in node.table.columns if column.inferred or column.from_json}
        own = {column: _text_column(column) for column in node.output if column in wanted and column.name in inferred}
        return replace(node, output=(*node.output, *own.values())) if own else node, own
    if isinstance(node, Project):
        copied = {column: _choices(expr) for column, expr in node.definitions if column in wanted}
        own = {column: _text_column(column) for column, choices in copied.items() if below.keys() & choices}
        added = [(text, _first_text(copied[column], below)) for column, text in own.items()]
        return replace(node, definitions=(*node.definitions, *added)) if own else node, own
    sources = {column: column for column in node.columns} | dict(_copies(node))
    kept = {column: below[source] for column, source in sources.items() if column in wanted and source in below}
    own = {column: _text_column(column) for column in kept}
    match node:
        case Shared() if kept:
            return replace(node, aliases=(*node.aliases, *((own[column], text) for column, text in kept.items()))), own
        case Aggregate() if kept:  # `2` and `2.0` are one key, which takes the text that sorts first.
            least = ((own[column], aggregate("min", Ref(text))) for column, text in kept.items())
            return replace(node, measures=(*node.measures, *least)), own
    return node, kept


def _combined(node: SetOperation, below: Sequence[TextColumns], wanted: set[Column]) -> tuple[Relation, TextColumns]:
    with_text = set[Column]().union(*below)
    own = {column: _text_column(column) for column, source in _copies(node) if column in wanted and source in with_text}
    if not own:
        return node, own
    parts = []
    for part, originals in zip(node.parts, below, strict=True):
        assert isinstance(part, Project)
        values = dict(zip(node.columns, part.expressions, strict=True))
        texts = (
            _text(values[column], originals) if part in _row_sources(node) else literal(None, STRING) for column in own
        )
        added = zip(map(Column.fresh, own.values()), texts, strict=True)
        parts.append(replace(part, definitions=(*part.definitions, *added)))
    whole = replace(node, parts=tuple(parts), output=(*node.output, *own.values()))
    if node.kind != "union":
        return by_grouping(whole, own.values()), own
    if node.all:
        return whole, own
    return _carried(Aggregate(replace(whole, all=True), node.output, (), operator=node.operator), own, wanted)


def _row_sources(node: SetOperation) -> Sequence[Relation]:
    """Returns the parts whose rows a set operation gives. The others only pick among those rows."""
    return node.parts if node.kind == "union" else node.parts[:1]


def _text(expr: Expr, originals: TextColumns) -> Expr:
    source = _source(expr)
    if expr.type.is_nested and source not in originals and not isinstance(expr, Literal):
        return Call("spark:to_json", (expr,), STRING)
    return cast(Ref(originals.get(source, source)) if source else expr, STRING)


def _first_text(columns: Sequence[Column], originals: TextColumns) -> Expr:
    first, *others = (_text(Ref(column), originals) for column in columns)
    return call("coalesce", first, *others) if others else first


def _swapped(expr: Expr, spelt: dict[Expr, Ref]) -> Expr:
    return spelt.get(expr) or map_children(expr, lambda child: _swapped(child, spelt))


def _text_column(column: Column) -> Column:
    return Column(column.name + (AS_JSON if _is_json(column) else AS_WRITTEN), STRING)
