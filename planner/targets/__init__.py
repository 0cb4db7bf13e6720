"""This package lowers a target operator to a load. Unlike `planner.writes` below it, it knows the operators."""
