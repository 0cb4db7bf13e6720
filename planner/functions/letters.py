"""Upper and lower case. Spark follows all of Unicode's rules; most engines map one letter to one.

So a text with one of the exceptions, such as ß, İ or a final Σ, takes a slower way that knows them.
"""

from functools import cache
from itertools import chain

from planner.expressions.nodes import Expr
from planner.expressions.regex import character_class
from planner.functions.entry import Family, Unsupported, call, require
from planner.sql.expressions.call_context import CallContext
from planner.sql.expressions.matching import contains
from planner.sql.expressions.templates import Tree
from planner.types import STRING

define = Family("Text")

_CASED = r"\p{Lu}\p{Ll}\p{Lt}ªº"
_IGNORED = r"\p{Mn}\p{Me}\p{Cf}\p{Lm}\p{Sk}'.:·‘’"
_FINAL_SIGMA = rf"([{_CASED}][{_IGNORED}]*)Σ([{_IGNORED}]*(?:[^{_CASED}{_IGNORED}]|\z))"
_GEORGIAN = (*range(0x10D0, 0x1100), *range(0x1C90, 0x1CC0))  # whose capitals MySQL does not know


@cache
def _exceptions(change: str, on_mysql: bool) -> dict[str, str]:
    """The letters that the engine's own UPPER or LOWER gets wrong. MySQL also cuts off a result that grows."""
    letters = map(chr, chain(range(0x80, 0x2000), range(0xFB00, 0xFB18)))
    changed = ((letter, getattr(letter, change)()) for letter in letters)
    return {
        old: new
        for old, new in changed
        if len(new) > 1
        or (change == "title" and new != old.upper())
        or (on_mysql and new != old and (ord(old) in _GEORGIAN or len(new.encode()) > len(old.encode())))
    }


def _postgres(site: CallContext) -> str:
    require(
        "icu" in site.dialect.traits or site.dialect.version >= (18,), "without ICU it changes case letter for letter"
    )
    collation = '"und-x-icu"' if "icu" in site.dialect.traits else '"pg_unicode_fast"'
    return f'{site.name}(:text COLLATE {collation}) COLLATE "C"'


def _duckdb_letter(site: CallContext, change: str, letter: str) -> Tree:
    exceptions = _exceptions(change, False)
    known = f"string_split(:new, ' ')[nullif(instr(:old, {letter}), 0)]"
    return site.sql(f"coalesce({known}, upper({letter}))", old="".join(exceptions), new=" ".join(exceptions.values()))


def _duckdb_upper(site: CallContext) -> Tree:
    by_letter = "array_to_string(list_transform(string_split(:text, ''), lambda c: :letter), '')"
    return site.sql(
        f"CASE WHEN strlen(:text) = length(:text) THEN upper(:text) "
        f"WHEN :is_special THEN {by_letter} ELSE upper(:text) END",
        is_special=contains(site, site["text"], character_class("".join(_exceptions("upper", False)), site.on)),
        letter=_duckdb_letter(site, "upper", "c"),
    )


def _duckdb_lower(site: CallContext) -> Tree:
    special = r"replace(regexp_replace(:text, :sigma, '\1ς\2', 'g'), 'İ', 'i̇')"
    template = f"lower(CASE WHEN contains(:text, 'Σ') OR contains(:text, 'İ') THEN {special} ELSE :text END)"
    return site.sql(template, sigma=_FINAL_SIGMA)


def _duckdb_initcap(site: CallContext) -> Tree:
    first = "CASE WHEN unicode(w) < 128 THEN upper(left(w, 1)) ELSE :first END"
    rest = "substr(:lower, CASE WHEN starts_with(w, 'İ') THEN 3 ELSE 2 END)"
    return site.sql(
        f"array_to_string(list_transform(string_split(:text, ' '), lambda w: {first} || {rest}), ' ')",
        lower=call("lower", site.expr(site.sql("w"), STRING)),
        first=_duckdb_letter(site, "title", "left(w, 1)"),
    )


def _mysql(site: CallContext) -> Tree:
    """It has no translate, so the table of exceptions is put behind the text, for a pattern to look them up in."""
    require(not site.mariadb or site.dialect.version >= (10, 10), "it knows too few letters before version 10.10")
    name = site.name
    exceptions = dict(_exceptions(name, not site.mariadb))
    first, second = (r"\1", r"\2") if site.mariadb else ("$1", "$2")
    usual = "ß" if name == "upper" else "İ"
    text = site.sql("REPLACE(:text, :old, :new)", old=usual, new=exceptions.pop(usual))
    special, letters = text, character_class("".join(exceptions) + "Σ" * (name == "lower"), site.on)
    if name == "lower":
        special = site.sql(
            "REGEXP_REPLACE(:text, :sigma, :final)", text=text, sigma=_FINAL_SIGMA, final=f"{first}ς{second}"
        )
    if exceptions:
        table = "".join(f"|{old}{new}" for old, new in exceptions.items())
        letter = rf"({character_class(''.join(exceptions), site.on)})(?=.*\|\1([^|]+))"
        lookup = rf"(?s)\|.{{{len(table) - 1}}}\z|{letter}"  # the first branch drops the table
        template = "REGEXP_REPLACE(CONCAT(:text, :table), :lookup, :found)"
        special = site.sql(template, text=special, table=table, lookup=lookup, found=second)
    mended = site.sql(
        "IF(:is_special, :special, :text)", is_special=contains(site, site["text"], letters), special=special, text=text
    )
    own = ":text COLLATE utf8mb4_uca1400_as_cs" if site.mariadb else ":text"
    return site.sql(f"{name}({own}) COLLATE {site.dialect.collation.binary}", text=mended)


def lowered_to_meet(site: CallContext, text: Expr, other: str) -> Tree:
    """In lower case, as far as a comparison with this text, which is in lower case, can tell."""
    if site.on != "sqlite" or not other.isascii():
        return site.tree(call("lower", text))
    return site.sql("LOWER(REPLACE(REPLACE(:text, 'İ', 'i̇'), '\u212a', 'k'))", text=text)  # these two become ASCII


_ASCII_ONLY = Unsupported("it changes the case of ASCII letters only")
define(
    "upper(text: string) -> string",
    "In upper case.",
    aliases="ucase",
    duckdb=_duckdb_upper,
    postgres=_postgres,
    mysql=_mysql,
    sqlite=_ASCII_ONLY,
)
define(
    "lower(text: string) -> string",
    "In lower case.",
    aliases="lcase",
    duckdb=_duckdb_lower,
    postgres=_postgres,
    mysql=_mysql,
    sqlite=Unsupported(_ASCII_ONLY.reason, "ILIKE with an ASCII pattern"),
)
define(
    "initcap(text: string) -> string",
    "In lower case, but for the first letter and each letter after a space.",
    duckdb=_duckdb_initcap,
    sql=Unsupported("it starts a word after any punctuation, and Spark only after a space"),
)
