"""The `workbench` command. `commands.py` is its table, and `frame.py` what every command shares."""
