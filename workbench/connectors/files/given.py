"""The files that pipelines were given as `file` parameters. Any local files connection may read them, by full path."""

GIVEN: set[str] = set()
