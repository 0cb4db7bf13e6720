"""This package is the `workbench` command. `commands.py` lists the subcommands, and `common.py` is what they share."""
