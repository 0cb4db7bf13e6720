"""This rule gives a shared relation its own stage where computing it twice could differ, or move its rows twice.

Shared(x), Shared(x)  →  Shared(Once(x)), Shared(Once(x))

Any other shared relation in a database is computed again by each query that needs it, from one snapshot.
"""

from collections import defaultdict

from planner.expressions.nodes import WindowCall, walk
from planner.expressions.properties import is_volatile
from planner.placement.homes import Placement, is_constant
from planner.relations import Assertion, Filter, Limit, Once, Project, Relation, Shared, Sort, nodes
from planner.rules.context import Roots, RuleContext

_DEPEND_ON_TIES = {"row_number", "ntile", "lag", "lead", "nth_value", "first_value", "last_value", "first", "last"}


def compute_once(roots: Roots, context: RuleContext) -> Roots:
    placement = context.placement
    readers: defaultdict[Relation, list[Relation]] = defaultdict(list)
    for node in nodes(*roots):
        for child in node.inputs:
            readers[child].append(node)
    if not any(isinstance(node, Shared) for node in readers):
        return roots
    reach = {root: set(nodes(root)) for root in roots}
    targets = {placement.target(root) for root in roots}
    done: dict[Relation, Relation] = {}
    for node in nodes(*roots):
        new = done[node] = node.with_inputs(*(done[child] for child in node.inputs))
        if isinstance(new, Shared) and len(readers[node.inputs[0]]) == 1:
            done[node] = Project(new.input, new.definitions)
        if len(readers[node]) < 2:
            continue
        users = [root for root in roots if node in reach[root]]
        writers = [root for root in users if not isinstance(root, Assertion)]
        in_one_query = len(writers) == 1 and placement.home(writers[0].inputs[0]) is not None
        if _is_volatile(new) or (_depends_on_ties(new) and not in_one_query):
            home = placement.home(new)
            done[node] = Once(new, kept=bool(home and home in targets and home.dialect.capabilities.temporary_tables))
        elif placement.in_database(new):
            if _leaves_whole_twice(node, readers, placement):
                done[node] = Once(new)
        elif len(users) > 1 and not is_constant(new):
            done[node] = Once(new)
    return tuple(done[root] for root in roots)


def is_repeatable(node: Relation) -> bool:
    """Tells whether computing the node twice, from one snapshot, gives the same rows."""
    return not (_is_volatile(node) or _depends_on_ties(node))


def _own_nodes(node: Relation) -> list[Relation]:
    """Returns the node and those below it, down to the relations that are computed once already."""
    found, pending = {node}, [node]
    while pending:
        for child in pending.pop().inputs:
            if child not in found and not isinstance(child, Once):
                found.add(child)
                pending.append(child)
    return list(found)


def _is_volatile(node: Relation) -> bool:
    return any(is_volatile(expr) for below in _own_nodes(node) for expr in below.expressions)


def _depends_on_ties(node: Relation) -> bool:
    below = _own_nodes(node)
    windows = (call for each in below for expr in each.expressions for call in walk(expr))
    return any(isinstance(each, Limit) for each in below) or any(
        isinstance(call, WindowCall)
        and (call.function in _DEPEND_ON_TIES or (call.frame and call.frame.unit == "rows"))
        for call in windows
    )


def _leaves_whole_twice(node: Relation, readers: dict[Relation, list[Relation]], placement: Placement) -> bool:
    """Tells whether one use takes all of the node's rows out of the database, and another takes them again."""
    whole = filtered = 0
    for use in readers[node]:
        is_filtered = False
        while len(readers[use]) == 1 and isinstance(readers[use][0], Project | Filter | Sort):
            if not placement.home(readers[use][0]):
                break
            use = readers[use][0]
            is_filtered |= isinstance(use, Filter)
        reader = readers[use][0]
        is_root = not readers[reader]
        stays = placement.target(reader) == placement.home(node) if is_root else placement.home(reader) is not None
        if not (stays or isinstance(reader, Assertion) or (not is_root and len(reader.inputs) > 1)):
            filtered += is_filtered
            whole += not is_filtered
    return whole > 0 and whole + filtered > 1
