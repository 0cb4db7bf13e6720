"""This package works out what each target must be sent when some of a flow's sources give only their changes.

A flow is lowered over all rows of its sources. `rewriting` then has `deltas` derive each relation's delta from those of
its inputs, and `modes` chooses for each target the least work that leaves it as a full run would.
"""
