"""Values that are carried as text, such as wide decimals, times and enums, go by their own meaning or are refused.

`tracing` finds the meaning of an expression, `keys` compares and orders by it, and `calls` adapts a call's arguments.
"""
