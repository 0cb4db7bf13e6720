"""This package plans change data capture by triggers: a journal's model, its statements and its relations."""
