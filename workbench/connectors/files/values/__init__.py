"""What the text of a cell means: its spellings, and the type that a whole column of them has."""
