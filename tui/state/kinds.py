"""Each type of node has a glyph, and the colour of its family."""

# The key is one of the hues that `tui.widgets.painting` has.
_FAMILIES = {
    "blue": {"source": "▤", "table": "▤", "column": "▏", "copy": "⇉", "journal": "≣", "refresh_schema": "↻"},
    "green": {"target": "▣", "flow": "»", "pipeline": "≫", "run": "▷"},
    "yellow": {"filter": "▽", "distinct": "≠", "sort": "⇅", "split": "⋔", "check": "◈", "decision": "◇", "wait": "◷"},
    "purple": {"join": "⋈", "lookup": "⊳", "union": "∪", "minus": "−", "intersect": "∩", "merge": "∧"},
    "pink": {
        "aggregate": "Σ",
        "pivot": "⊞",
        "unpivot": "⊟",
        "flatten": "≡",
        "group": "▢",
        "for_each": "∀",
        "repeat": "↺",
    },
    "teal": {"expression": "ƒ", "variable": "=", "sql": "§", "python": "λ", "command": "$", "rest": "⇄", "spark": "✶"},
    "muted": {"start": "○", "end": "●"},
}
_LOOKS = {type: (glyph, hue) for hue, glyphs in _FAMILIES.items() for type, glyph in glyphs.items()}


def look_of(type: str) -> tuple[str, str]:
    """Returns a type's glyph, and the role that colours it."""
    return _LOOKS.get(type, ("▪", "muted"))
