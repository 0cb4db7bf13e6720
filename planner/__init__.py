"""Turns a flow and facts about its systems into a plan. Pure: no files, sockets, threads or drivers."""
