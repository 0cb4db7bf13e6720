"""This package starts, stops and consumes the journals of a database."""

from workbench.runtime.cdc.journals import Journals, SubscriberStatus

__all__ = ["Journals", "SubscriberStatus"]
