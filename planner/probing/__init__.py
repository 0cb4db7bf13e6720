"""A server that the tests have never met computes only what it has been seen to compute as Spark does.

    signatures   The names of the things that are proven one by one, such as `+(int, int)` or `left join`.
    dialect      The dialect that asks for a verdict on each of them, as one more fact.
    candidates   The forms that any SQL database may be offered.
    definitions  Functions in terms of others, which need no proof beyond that of their parts.
    probes       The awkward values, the expressions and queries over them, and Spark's answers.
    trials       The SQL that tries one candidate on its probes.

`workbench.plugin.probing` runs the trials, and caches the verdicts.
"""
