"""This package gives an editor what only the jobs know: the fields of steps and feeds, and the problems of drafts."""
