"""This module defines the digests and encodings. Text is hashed as UTF-8."""

from planner.expressions.coercion import cast
from planner.expressions.nodes import Call, Expr
from planner.functions.entry import Family
from planner.types import BIGINT, BINARY, STRING

define = Family("Hashes and encodings")


def _typed_hex(value: Expr) -> Expr:
    type = BIGINT if value.type.is_numeric else BINARY if value.type == BINARY else STRING
    return Call("hex", (cast(value, type),), STRING)


define("md5(value: binary) -> string", "The MD5 digest, in hexadecimal.")
define("sha1(value: binary) -> string", "The SHA-1 digest, in hexadecimal.", aliases="sha")
define(
    "sha2(value: binary, bits: int) -> string",
    "The SHA-2 digest of 224, 256, 384 or 512 bits, in hexadecimal.",
    example="sha2(s, 256)",
    nulls="also otherwise",
)
define("crc32(value: binary) -> bigint", "The CRC-32 checksum.", within=(0, 2**32))
for _signature, _help in {"hash(*values: any) -> int": "Murmur3", "xxhash64(*values: any) -> bigint": "xxHash"}.items():
    define(_signature, f"Spark's own {_help} hash.", nulls="never")
define("base64(value: binary) -> string", "The bytes in Base64.")
define("unbase64(text: string) -> binary", "The bytes that Base64 text stands for.", raises=True)
define("hex(value: any) -> string", "A number, or the bytes of a text, in hexadecimal.", typed=_typed_hex)
define("unhex(text: string) -> binary", "The bytes that hexadecimal text stands for.", nulls="also otherwise")
