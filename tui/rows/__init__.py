"""This package holds the grid of rows that the browser, the Data tab and the SQL pad share, and its dialogs."""
