"""These are the extreme values of each type, which a database must give back as they were."""

import random
import struct
from datetime import UTC, date, datetime
from decimal import Decimal
from typing import Any

_random = random.Random(7)
_DOUBLES = [x for x in (struct.unpack("d", _random.randbytes(8))[0] for _ in range(200)) if x - x == 0]

VALUES: dict[str, list[Any]] = {
    "boolean": [True, False],
    "tinyint": [-128, 127],
    "smallint": [-32768, 32767],
    "int": [-(2**31), 2**31 - 1],
    "bigint": [-(2**63), 2**63 - 1, 0],
    "decimal(10,2)": [Decimal("-99999999.99"), Decimal("0.10"), Decimal("1.15"), Decimal(0)],
    "decimal(15,9)": [Decimal("999999.999999999"), Decimal("-0.000000001")],
    "decimal(22,2)": [Decimal("12345678901234567.89"), Decimal("9.30"), Decimal(100), Decimal("-0.01")],
    "decimal(38,0)": [Decimal("9" * 38), Decimal("-" + "9" * 38), Decimal(10**18), Decimal(0)],
    "decimal(38,18)": [Decimal("9" * 20 + "." + "9" * 18), Decimal("-1e-18"), Decimal("9.3"), Decimal("0.00001")],
    "float": [struct.unpack("f", struct.pack("f", x))[0] for x in (0.1, 1234567.875, 3.4e38, -1e-30)],
    "double": [0.1 + 0.2, 1.7976931348623157e308, 5e-324, 1.0, *_DOUBLES],
    "string": [
        *("\ufeffmark", "", " ", "NULL", "\\N", "\\.", "a,b", 'say "hi"', '"', '",', '"\n', "it's", "back\\slash\\"),
        *("line\nbreak\r\n", "tab\t", "trailing ", "50% _", "ß😀é", "x" * 251, "y" * 70_000),
    ],
    "binary": [b"", b'\x00\xff\\x\n,"', bytes(range(256))],
    "date": [date(1000, 1, 1), date(1582, 10, 10), date(1969, 12, 31), date(9999, 12, 31)],
    "timestamp_ntz": [datetime(2024, 3, 10, 2, 30), datetime(1900, 1, 1, 0, 0, 0, 1), datetime.max],
    "timestamp": [datetime(2024, 11, 3, 5, 30, 0, 999999, UTC), datetime(2100, 1, 1, tzinfo=UTC)],
}
