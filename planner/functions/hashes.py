"""Digests and encodings. Text is hashed as UTF-8."""

from collections.abc import Callable

from planner.expressions.coercion import cast
from planner.expressions.nodes import Call, Expr
from planner.functions.entry import Family, Unsupported, require
from planner.sql.expressions.call_context import CallContext
from planner.sql.expressions.templates import Tree
from planner.types import BIGINT, BINARY, STRING

define = Family("Hashes and encodings")


def _before_9_6(template: str) -> Callable[[CallContext], str]:
    def form(site: CallContext) -> str:
        require(
            site.mariadb or site.dialect.version < (9, 6), "it has no MD5 or SHA1 since version 9.6", "sha2(x, 256)"
        )
        return template

    return form


def _sha2(site: CallContext) -> str:
    bits = site.constant("bits") or 256
    require(bits == 256 or (bits in (224, 384, 512) and site.on != "duckdb"), f"it has no SHA-{bits}")
    return {
        "duckdb": "sha256(:value)",
        "postgres": f"encode(sha{bits}(:value), 'hex')",
        "mysql": f"SHA2(:value, {bits})",
    }[site.on]


def _crc32(site: CallContext) -> str:
    require(site.dialect.version >= (18,), "it has no crc32 before version 18")
    return "crc32(:value)"


def _base64(site: CallContext) -> Tree:
    """Spark ends a line with CR LF after every 76 characters."""
    lines = {
        "duckdb": r"regexp_replace(to_base64(:value), '.{76}', '\0' || chr(10), 'g')",
        "postgres": "encode(:value, 'base64')",
    }
    if site.on == "mysql":
        return site.sql("REPLACE(TO_BASE64(:value), :feed, :both)", feed="\n", both="\r\n")
    return site.sql(f"replace(rtrim({lines[site.on]}, chr(10)), chr(10), chr(13) || chr(10))")


def _typed_hex(value: Expr) -> Expr:
    type = BIGINT if value.type.is_numeric else BINARY if value.type == BINARY else STRING
    return Call("hex", (cast(value, type),), STRING)


def _hex(site: CallContext) -> Tree:
    value = site["value"]
    if site.on == "postgres":
        template = "upper(to_hex(:value))" if value.type == BIGINT else "upper(encode(:value, 'hex'))"
        return site.sql(template, value=site.typed(value, BIGINT) if value.type == BIGINT else cast(value, BINARY))
    if site.on == "sqlite":
        digits = "printf('%X', :value)" if value.type == BIGINT else "HEX(:value)"
        return site.sql(f"CASE WHEN :value IS NOT NULL THEN {digits} END")
    return site.sql("HEX(:value)")


define(
    "md5(value: binary) -> string",
    "The MD5 digest, in hexadecimal.",
    duckdb="md5(:value)",
    postgres="md5(:value)",
    mysql=_before_9_6("MD5(:value)"),
)
define(
    "sha1(value: binary) -> string",
    "The SHA-1 digest, in hexadecimal.",
    aliases="sha",
    duckdb="sha1(:value)",
    mysql=_before_9_6("SHA1(:value)"),
)
define(
    "sha2(value: binary, bits: int) -> string",
    "The SHA-2 digest of 224, 256, 384 or 512 bits, in hexadecimal.",
    example="sha2(s, 256)",
    nulls="also otherwise",
    duckdb=_sha2,
    postgres=_sha2,
    mysql=_sha2,
)
define(
    "crc32(value: binary) -> bigint", "The CRC-32 checksum.", within=(0, 2**32), postgres=_crc32, mysql="CRC32(:value)"
)
for _signature, _help in {"hash(*values: any) -> int": "Murmur3", "xxhash64(*values: any) -> bigint": "xxHash"}.items():
    define(
        _signature,
        f"Spark's own {_help} hash.",
        nulls="never",
        sql=Unsupported("only Spark has this hash", "sha2(x, 256)"),
    )
define("base64(value: binary) -> string", "The bytes in Base64.", duckdb=_base64, postgres=_base64, mysql=_base64)
define("unbase64(text: string) -> binary", "The bytes that Base64 text stands for.", raises=True)
define("hex(value: any) -> string", "A number, or the bytes of a text, in hexadecimal.", typed=_typed_hex, sql=_hex)
define("unhex(text: string) -> binary", "The bytes that hexadecimal text stands for.", nulls="also otherwise")
