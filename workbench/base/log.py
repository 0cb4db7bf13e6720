"""This module logs what happens around runs, through Python's `logging`. Each record names its run as `run`."""

import logging

from workbench.base.secrets import redact

LOGGER = logging.getLogger("workbench")


def log(text: str, run: str | None = None, level: int = logging.INFO, **fields: object) -> None:
    if LOGGER.isEnabledFor(level):
        LOGGER.log(level, "%s", redact(text), extra={"run": run, "fields": fields})


def warn(text: str, run: str | None = None) -> None:
    log(text, run, logging.WARNING)
