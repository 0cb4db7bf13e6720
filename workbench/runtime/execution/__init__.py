"""This package plans a flow with the facts that it needs, and then runs, measures or previews the plan."""
