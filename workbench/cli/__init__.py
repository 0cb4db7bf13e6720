"""The `workbench` command. `commands.py` is its table, and `common.py` what every command shares."""
