"""This module tells a CSV row of nulls from a spreadsheet's blank row, which is spelt alike.

A file that we write with such a row has needless quotes around one name of its header: `"id",name`. No other program
reads it differently for that, and none writes it so.
"""

import re


def marked(header: str, delimiter: str) -> str:
    """Returns the header with its first plain name quoted, or unchanged if no name is a plain word."""
    word = _word(header, delimiter, "")
    return f'{header[: word.start(1)]}"{word[1]}"{header[word.end(1) :]}' if word else header


def is_marked(header: str, delimiter: str) -> bool:
    """Programs that quote all names, or all text, quote every plain word."""
    word = _word(header, delimiter, '"')
    if not word or marked(header[: word.start(1) - 1] + word[1] + header[word.end(1) + 1 :], delimiter) != header:
        return False
    return header == f'"{word[1]}"\n' or bool(re.search(r"[^\W\d]", re.sub('"[^"]*"', "", header)))


def _word(header: str, delimiter: str, quote: str) -> re.Match[str] | None:
    """Returns the first name that is a plain word within these quotes."""
    between = re.escape(delimiter)
    return re.match(rf'(?:(?:"[^"]*")*[^"{between}]*{between})*?{quote}([^\W\d]\w*){quote}[{between}\n]', header)
