"""Folders of files, on disk or in an object store."""
