"""Each database's native types, with values at their edges. A type's kind tells the oracle how to read its values."""

from typing import NamedTuple


class Native(NamedTuple):
    declaration: str
    kind: str
    literals: tuple[str, ...]


def native(declaration, kind, *values):
    """A value is quoted, unless it is given in a list of one."""
    literals = (value[0] if isinstance(value, list) else "'" + str(value).replace("'", "''") + "'" for value in values)
    return Native(declaration, kind, tuple(literals))


UUID = "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"
WIDE = "12345678901234567890123456789012345.123456789012345678901234567891"
TINY = "0.000000000000000000000000000001"
DOCUMENTS = ('{"a": [1, 2.5, "x:y"]}', '{"n": 1234567890123456.78}', "0.30000000000000004", "1", '"x"')
DOUBLES = (1, 0.1, -2.5, 2.0**63, 1e300, 1e-40)
CLOCKS = ("2024-02-29 00:00:00", "2024-02-29 23:59:59.999999", "9999-12-31 23:59:59")
FEW_TEXTS = ("1", "low", "é ")
TEXTS = (
    *FEW_TEXTS,
    *("", "LOW", "hello", "😀", "x" * 70, "y,x", "x,y", "0010", "24", "-1", "2.50", "1e-40", "1e3", "9007199254740993"),
    *("1d", "true", "NaN", "2024", "2024-02-29", "2024-02-29 x", "2024-02-29 10:00:00+02:00", "10:00", "25:30:00"),
    *("10:00:00.1234567", "10:00:00+02", "1 day", UUID.upper(), '{"a": 1, "a": 2}', "[1e400]", "10.0.0.1", "[1,5]"),
    "[2024-01-01 10:00,2024-01-02)",
)

POSTGRES_TYPES = "CREATE TYPE level AS ENUM ('low', 'high', '1'); CREATE DOMAIN positive AS int CHECK (VALUE > 0)"
POSTGRES = [
    native("boolean", "boolean", "true", "false"),
    native("smallint", "number", 0, 10, -32768),
    native("integer", "number", 1, 2024, 2**31 - 1),
    native("bigint", "number", 1, 2**53 + 1, 2**63 - 1, -(2**63)),
    native("oid", "number", 1, 2**32 - 1),
    native("positive", "number", 24),
    native("numeric", "number", 1, "0.1234567890123456789012345"),
    native("numeric(8,2)", "number", 1, "-999999.99", "NaN"),
    native("numeric(65,30)", "number", 1, "-0.5", WIDE, TINY),
    native("numeric(45,-2)", "number", 100),
    native("money", "number", 1, "-92233720368547758.08"),
    native("real", "single", 1, 0.1, 3.4e38, "NaN"),
    native("double precision", "double", *DOUBLES, "-Infinity"),
    native("text", "text", *TEXTS),
    native("varchar(3)", "text", *FEW_TEXTS),
    native("char(3)", "padded", "1", "low"),
    native('"char"', "text", "1"),
    native("name", "text", "low"),
    native("bytea", "bytes", r"\x00ff", r"\x31", ""),
    native("date", "moment", "2024-02-29", "0001-01-01", "infinity", "0044-03-15 BC"),
    native("timestamp", "moment", *CLOCKS, "-infinity"),
    native("timestamp(0)", "moment", CLOCKS[0]),
    native("timestamptz", "moment", "1969-12-31 23:00:00.5-01", "2040-01-01 00:00:00+00"),
    native("time", "time", "00:00:05", "23:59:59.999999", "24:00:00"),
    native("time(0)", "time", "10:00:00"),
    native("timetz", "zoned time", "10:00:00.5+02"),
    native("interval", "interval", "01:30:00", "-100:00:00.000001", "1 year -2 days 3 seconds"),
    native("interval day", "interval", "3 days"),
    native("uuid", "uuid", UUID),
    native("json", "json", *DOCUMENTS[:2], '{"a":1,"a":2}'),
    native("jsonb", "json", *DOCUMENTS),
    native("xml", "text", "<a>1</a>"),
    native("bit(4)", "bits", "0010", "1111"),
    native("varbit", "bits", "1", "0010", "1" * 64),
    native("inet", "address", "10.0.0.1", "10.0.0.1/24", "::1"),
    native("cidr", "address", "10.0.0.0/8", "10.0.0.1/32"),
    native("macaddr", "other", "08:00:2b:01:02:03"),
    native("macaddr8", "other", "08:00:2b:01:02:03:04:05"),
    native("level", "text", "high", "1"),
    native("int4range", "integers", "[1,5)"),
    native("numrange", "other", "[1,5]"),
    native("daterange", "period", "[2024-01-01,2024-01-03)"),
    native("tsrange", "period", "[2024-01-01 10:00,2024-01-03)"),
    native("point", "other", "(1,2.5)"),
    native("tsvector", "other", "a b"),
    native("integer[]", "list", "{1,NULL}", "{}", "{{1},{2}}"),
    native("text[]", "list", '{"a b",1}', "{10:00:00.5}"),
    native("time(0)[]", "list", "{10:00:00}"),
    native("timestamp[]", "list", "{2024-02-29 10:00:00.5}"),
    native("timestamp(0)[]", "list", "{2024-02-29 10:00:00}"),
]
MYSQL = [
    native("tinyint(1)", "number", 1, 4),
    native("tinyint unsigned", "number", 0, 255),
    native("smallint", "number", 10, -32768),
    native("mediumint", "number", 2024, -(2**23)),
    native("int", "number", 1, 2**31 - 1),
    native("int unsigned", "number", 24, 2**32 - 1),
    native("bigint", "number", 2**53 + 1, -(2**63)),
    native("bigint unsigned", "number", 1, 2**64 - 1),
    native("decimal(8,2)", "number", 1, "-999999.99"),
    native("decimal(65,30)", "number", 1, "-0.5", WIDE, TINY),
    native("decimal(50,0) unsigned", "number", 24, 10**49),
    native("float", "single", 1, 0.1, 1234567.875),
    native("double", "double", *DOUBLES),
    native("double(10,2)", "double", 0.1),
    native("bit(1)", "bit field", ["1"], ["0"]),
    native("bit(4)", "bit field", ["2"], ["10"]),
    native("bit(64)", "bit field", ["1"], [str(2**64 - 1)]),
    native("year", "number", "0000", 2024),
    native("char(3)", "text", "1", "low"),
    native("varchar(3) character set latin1", "text", *FEW_TEXTS),
    native("tinytext", "text", "0010"),
    native("longtext", "text", "", "😀", "2024-02-29", "10:00"),
    native("binary(2)", "bytes", ["x'00ff'"]),
    native("varbinary(2)", "bytes", ["x'31'"], ""),
    native("blob", "bytes", ["x'00ff00'"]),
    native("date", "moment", "2024-02-29", "0000-00-00"),
    native("datetime", "moment", CLOCKS[0], "1000-01-01 00:00:01"),
    native("datetime(6)", "moment", *CLOCKS[1:]),
    native("timestamp(3) null", "moment", "2038-01-19 03:14:07.999"),
    native("time", "time", "00:00:05", "25:30:00", "-838:59:59"),
    native("time(6)", "time", "23:59:59.999999", "-00:00:00.5"),
    native("enum('low','high','24')", "text", "low", "24"),
    native("set('x','y')", "text", "x,y", ""),
    native("json", "json", *DOCUMENTS[:1], *DOCUMENTS[2:]),
    native("point", "bytes", ["POINT(1, 2)"]),
]
MARIADB = [
    *(each._replace(kind="text") if each.declaration == "json" else each for each in MYSQL),  # Its JSON is text.
    native("uuid", "uuid", UUID),
    native("inet4", "address", "10.0.0.1"),
    native("inet6", "address", "::1"),
]
SQLITE = [
    native("integer", "number", 1, 2**53 + 1, -(2**63)),
    native("int4", "number", 24, -(2**31)),
    native("boolean", "number", 1, 0),
    native("real", "double", *DOUBLES),
    native("numeric", "double", 1, 0.1),
    native("decimal(8,2)", "double", 1, -999999.99),
    native("decimal(30,2)", "double", 0.1, 2**53 + 1),
    native("decimal_blob(30,2)", "double", ["0.5"], "1234567890123456789012345678.91"),
    native("decimal(65,30)", "double", 1, -0.5, 1e-20),
    native("text", "text", *FEW_TEXTS, "", "2024-02-29", "10:00", ["'a' || char(0) || 'b'"]),
    native("uuid", "text", UUID),
    native("blob", "bytes", ["x'00ff'"], ["x''"]),
    native("date", "moment", "2024-02-29"),
    native("datetime", "moment", *CLOCKS),
    native("timestamptz", "moment", "2024-02-29 01:00:00.5+02:00"),
]
DUCKDB = [
    native("boolean", "boolean", "true", "false"),
    native("tinyint", "number", 1, -128),
    native("utinyint", "number", 0, 255),
    native("integer", "number", 24, 2**31 - 1),
    native("bigint", "number", 2**53 + 1, 2**63 - 1),
    native("ubigint", "number", 1, 2**64 - 1),
    native("hugeint", "number", -(10**37), 2**127 - 1),
    native("uhugeint", "number", 1),
    native("bignum", "number", 1, -(10**45)),
    native("decimal(8,2)", "number", 1, "-999999.99"),
    native("decimal(38,37)", "number", 1, "0." + "1" * 37),
    native("float", "single", 1, 0.1, "inf"),
    native("double", "double", *DOUBLES, "nan"),
    native("varchar", "text", *TEXTS, ["'a' || chr(0) || 'b'"]),
    native("blob", "bytes", r"\x00\xff", "1"),
    native("date", "moment", "2024-02-29", "10000-01-01", "infinity", "0044-03-15 (BC)"),
    native("timestamp", "moment", *CLOCKS),
    native("timestamp_s", "moment", CLOCKS[0]),
    native("timestamp_ns", "moment", CLOCKS[1], "2024-02-29 00:00:00.000000001"),
    native("timestamptz", "moment", "1969-12-31 23:00:00.5-01"),
    native("time", "time", "00:00:05", "23:59:59.999999", "24:00:00"),
    native("time_ns", "time", "10:00:00", "10:00:00.123456789"),
    native("timetz", "zoned time", "10:00:00.5+02"),
    native("interval", "interval", "01:30:00", "-100:00:00.000001", "1 year -2 days 3 seconds"),
    native("uuid", "uuid", UUID),
    native("json", "json", *DOCUMENTS[:2], '{"a":1,"a":2}'),
    native("bit", "bits", "1", "0010"),
    native("enum('low','high','1')", "text", "high", "1"),
    native("integer[]", "list", "[1, NULL]", "[]"),
    native("varchar[]", "list", "[a b, 1]", "[10:00:00.1234567]"),
    native("time[]", "list", "[10:00:00.5]"),
    native("timestamp_s[]", "list", "[2024-02-29 10:00:00]"),
    native("struct(a integer)", "list", "{a: 1}"),
]
NATIVES = {"postgres": POSTGRES, "mysql": MYSQL, "mariadb": MARIADB, "sqlite": SQLITE, "duckdb": DUCKDB}
