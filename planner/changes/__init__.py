"""Works out what each target must be sent when some of a flow's sources give only their changes.

A flow is lowered over all rows of its sources. `deriver` then says how each relation's change follows from its
inputs' changes, and `refresh` chooses for each target the least work that leaves it as a full run would.
"""
