"""Random expressions of a given type, as text. `<int>` in a shape is filled with another expression of that type."""

import re

LEAVES = {
    "int": "i; j; id; i; j; 0; 1; 2; 7; -3; 100; 2147483647",
    "small": "j; j; id % 7 - 2; 0; 1; 2; 3; 5; -1; -2; -9; 12",
    "bigint": "big; big; 3L; -5000000000; 9223372036854775807",
    "decimal": "d; e; d; e; 0.5; 1.19; -2.25; 0.001; 100.0; 3BD",
    "double": "f; f; f; 2.5e0; -1e-3; 0D",
    "string": r"""s; s; u; u; n; ds; 'a'; ''; ' '; 'apple'; 'Apple '; 'é'; 'O''B'; '%'; '\\'; ','; '😀'; 'p'""",
    "part": r"'a'; 'p'; 'pp'; ' '; ','; ''; 'é'; 'E'; '-'; '_'; '%'; '\\'; 'ss'; '.'; u",
    "date": "dt; dt; dt; DATE '2024-02-29'; DATE '2023-12-31'",
    "time": "ts; ts; ts; TIMESTAMP_NTZ '2024-01-31 12:00:00.5'; TIMESTAMP '2024-03-10 07:00:00'",
    "boolean": "b; b; (i > j); (s < u)",
    "texts": "split(s, ','); split(s, ' '); array(s, u); array(u, 'a', s); split(ds, '-')",
    "numbers": "array(i, j); array(j, 2, i, j)",
    "places": "0; 1; 2; 2; 3; -1; -2; 5",
    "count": "1; 2; 3; -1; -2",
    "order": "<; <=; >; >=; =; <>; <=>",
    "sum": "+; -; *",
    "like": r"""'a%'; '%e'; '%p_l%'; '_'; '%'; ''; 'caf_'; '%\\%%'; 'a\\_b'; '%\\\\%'; 'APP%'; '%É%'; '%ss%'; '%!%';
        '%[a]%'; '%*'; 'i%'; 'k%'; '%σ'; 'apple'; 'stra_e'; '%line_'""",
    "regex": r"""'a'; '^a'; 'e$'; '[aeiou]'; '\\d+'; '\\s+'; '[^a-z]'; '\\W+'; 'p{2}'; '(?i)APP'; '.'; '^.{5}$';
        'a|ap'; '\\s+$'; '^\\s+|\\s+$'; '[0-9]*'; 'l.+?e'; '\\.'; '[,;-]'; '^0+'; '(?:pl)+'; '\\w+\\z';
        '[^\\x00-\\x7F]'; '\\S'; '2$'; '(?i)[^a-e]+'; '\\bapple'; '\\p{Alpha}+'; 'é'""",
    "groups": r"""'(\\d+)-(\\d+)'; '(a)(p*)'; '^(\\w)(.*)$'; '([A-Z])|(e)'; '(\\d)(\\d)?'; '(.+) (.+)'; '(.*?)(p)'""",
    "unit": "YEAR; QUARTER; MONTH; WEEK; DAY; HOUR; MINUTE; SECOND; MILLISECOND; MICROSECOND",
    "field": "YEAR; QUARTER; MONTH; WEEK; DAY; DOW; DOY; HOUR; MINUTE; YEAROFWEEK; DAYOFWEEK_ISO",
    "cut": "'YEAR'; 'quarter'; 'MM'; 'month'; 'week'; 'DAY'; 'hour'; 'minute'; 'second'; 'millisecond'; 'yy'; 'nope'",
    "interval": """INTERVAL 1 DAY; INTERVAL 2 WEEKS; INTERVAL 1 MONTH; INTERVAL -13 MONTHS; INTERVAL '1' YEAR;
        INTERVAL 1 YEAR 6 MONTHS; INTERVAL '45 days'""",
    "span": "INTERVAL 90 MINUTES; INTERVAL 24 HOURS; INTERVAL 1 DAY 2 HOURS; INTERVAL 0.5 SECONDS; j * INTERVAL 1 DAY",
    "pattern": """'yyyy-MM-dd'; 'dd/MM/yy'; 'yyyyMMddHHmmss'; 'd MMM yyyy'; 'EEEE, MMMM d'; 'E'; 'hh:mm a'; 'H:m:s';
        'HH:mm:ss.SSSSSS'; 'ss.SS'; "yyyy-'Q'Q"; 'D'; 'DDD'; 'M/d/y'; "yyyy'%'MM"; 'h a'; 'HHXXX Z';
        'ssSSS'; 'yyyy年MM月'""",
    "reads": """'yyyy-MM-dd'; 'dd/MM/yyyy'; 'yyyyMMdd'; 'yyyy-M-d'; 'd MMM yyyy'; 'yyyy-MM-dd HH:mm:ss'; 'yyyy-MM';
        "yyyy-MM-dd'T'HH:mm:ss"; 'yyyy-MM-dd HH:mm:ss.SSSSSS'; 'MM/dd/yy'; 'MMMM d, yyyy'""",
    "zone": "'America/New_York'; 'Europe/Berlin'; 'Asia/Kolkata'; 'UTC'; '+05:30'; '-08:00'; 'Australia/Sydney'",
    "cast": "cast; try_cast; try_cast",
    "frame": """ ; ROWS BETWEEN 2 PRECEDING AND CURRENT ROW; ROWS BETWEEN 1 FOLLOWING AND 2 FOLLOWING;
        ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING; ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING""",
    "partition": " ; ; PARTITION BY b; PARTITION BY s; PARTITION BY j % 2, b; PARTITION BY length(u) > 3",
    "key": "i; s; u; d; f; dt; ts; b; j; 1",
    "direction": " ; DESC; NULLS LAST; DESC NULLS FIRST",
    "column": "i; j; big; d; e; f; s; u; dt; ts; b; i + j; d * e; length(s); s || u",
    "measure": "i; j; d; e; f; big div 4; i - j; d * e; d / 3",
    "filter": " ; ; ; FILTER (WHERE i > 0); FILTER (WHERE s < 'b')",
    "distinct": " ; ; DISTINCT",
}
_OF_ANY_TYPE = """if(<boolean>, <T>, <T>); coalesce(<T>, <T>); nullif(<T>, <T>);
        greatest(<T>, <T>); least(<T>, <T>, <T>);
    CASE WHEN <boolean> THEN <T> END; nvl2(<string>, <T>, <T>); CASE <string> WHEN <string> THEN <T> ELSE <T> END;
    decode(<int>, <int>, <T>, <T>)"""
SHAPES = {
    "number": "<int>; <int>; <bigint>; <decimal>; <decimal>; <double>",
    "exact": "<int>; <bigint>; <decimal>; <decimal>",
    "moment": "<date>; <time>",
    "any": "<exact>; f; <string>; <string>; <moment>; <boolean>",
    "int": """<int> <sum> <int>; <int> % <int>; pmod(<int>, <int>); abs(<int>); -(<int>); <cast>(<number> AS int);
        <cast>(<string> AS int); int(<boolean>); round(<int>, <places>); bround(<int>, <places>); length(<string>);
        octet_length(<string>); bit_length(<string>); instr(<string>, <part>); locate(<part>, <string>, <small>);
        position(<part> IN <string>); ascii(<string>); regexp_count(<string>, <regex>);
        datediff(<moment>, <moment>); extract(<field> FROM <moment>); weekday(<date>); second(<time>);
        unix_date(<date>); size(<texts>); <int> & <int>; <int> | <int> ^ <int>; ~(<int>); <int> << <small>;
        <int> >> <small>; <int> >>> <count>; try_add(<int>, <int>); try_multiply(<int>, <int>);
        try_mod(<int>, <int>); array_max(<numbers>); <cast>(<number> AS smallint) <sum> <cast>(<int> AS smallint);
        <cast>(<int> AS tinyint) + 100Y; element_at(<numbers>, <small>);
        named_struct('a', <int>, 'b c', s).a; zeroifnull(<int>)""",
    "bigint": """bigint(<time> - <moment>); size(sequence(<small>, <small>));
        <bigint> <sum> <int>; <bigint> % <bigint>; <exact> div <exact>; <cast>(<number> AS bigint);
        -(<bigint>); <cast>(<string> AS bigint); floor(<double>); ceil(<double>); unix_timestamp(<moment>);
        abs(<bigint>); unix_seconds(timestamp(<time>)); unix_millis(timestamp(<time>));
        unix_micros(timestamp(<time>)); timestampdiff(<unit>, <moment>, <moment>); crc32(<string>);
        round(<bigint>, <places>); <bigint> & <bigint>; <bigint> ^ <int>; <bigint> >> <small>;
        try_subtract(<bigint>, <bigint>); try_multiply(<bigint>, <bigint>); array_position(<texts>, <string>);
        bigint(timestamp(<time>)); pmod(<bigint>, <int>)""",
    "decimal": """<decimal> <sum> <exact>; <exact> <sum> <decimal>; <decimal> / <exact>; <exact> / <decimal>;
        <decimal> % <exact>; round(<decimal>, <places>); bround(<decimal>, <places>); floor(<decimal>);
        ceil(<decimal>); abs(<decimal>); -(<decimal>); <cast>(<number> AS decimal(9,2));
        <cast>(<number> AS decimal(5,0)); <cast>(<string> AS decimal(12,3)); <cast>(<number> AS decimal(38,10));
        <cast>(<decimal> AS decimal(3,3)); extract(SECOND FROM <time>); try_divide(<decimal>, <exact>);
        coalesce(<decimal>, <exact>); pmod(<decimal>, e)""",
    "double": """<double> <sum> <number>; <int> / <int>; <number> / <double>; <double> % <number>; double(<exact>);
        <cast>(<string> AS double); round(<double>, <places>); bround(<double>, <places>); sqrt(<number>);
        ln(<number>); sqrt(abs(<number>)); log10(<number>); log2(<number>); log(2, <number>); exp(<small>);
        power(<number>, <small>); power(<number>, 2); power(<number>, <decimal>); sign(<number>); cbrt(<number>);
        atan(<number>); cos(<small>); asin(<number>); atan2(<number>, <number>); degrees(<number>);
        months_between(<moment>, <moment>); rint(<double>); try_divide(<int>, <int>); nanvl(<double>, <double>);
        double(float(<decimal>)); abs(<double>); exp(<number>)""",
    "string": r"""<string> || <any>; concat_ws(<part>, <any>, <string>); concat_ws('-', <texts>, <string>);
        substring(<string>, <small>, <small>); substr(<string>, <small>); left(<string>, <small>); trim(<string>);
        right(<string>, <small>); ltrim(<string>); rtrim(<string>); trim(BOTH <part> FROM <string>);
        upper(<string>); trim(LEADING 'a0 ' FROM <string>); btrim(<string>, 'e]^'); lower(<string>);
        initcap(<string>); reverse(<string>); lpad(<string>, <small>, <part>); rpad(<string>, <small>);
        replace(<string>, <part>, <string>); space(<small>); translate(<string>, 'aépa', 'X😀');
        translate(<string>, <part>, <part>); repeat(<string>, <small>);
        overlay(<string> PLACING <part> FROM <small> FOR <small>); overlay(<string>, <part>, <count>);
        split_part(<string>, <part>, <count>); split_part(<string>, ' ', <small>); string(<any>); string(f);
        substring_index(<string>, <part>, <count>); regexp_replace(<string>, <regex>, '<\\$>'); chr(<small> + 200);
        regexp_replace(<string>, <groups>, '$2\\\\$1'); regexp_extract(<string>, <groups>, 2); hex(<string>);
        hex(<exact>); regexp_extract(<string>, <regex>, 0); regexp_substr(<string>, <regex>);
        date_format(<moment>, <pattern>); format_number(<exact>, <places>);
        format_string('%s-%04d|%-3d%%', <string>, <int>, <bigint>); md5(<string>); sha1(<string>);
        sha2(<string>, 256); sha2(<string>, 512); base64(repeat(<string>, 19)); <texts>[<small>];
        try_element_at(<texts>, <small>); get(<texts>, <small>); array_join(<texts>, '|'); array_min(<texts>);
        array_join(<texts>, '', '?'); dayname(<date>); monthname(<date>); from_unixtime(<int>);
        string(float(<decimal>)); elt(<small>, <string>, <string>); to_char(<moment>, <pattern>)""",
    "date": """date_add(<date>, <small>); date_sub(<moment>, <small>); <date> - <small>;
        add_months(<date>, <small>); <date> + <interval>; <date> - <interval>; last_day(<moment>);
        next_day(<date>, 'Tue'); trunc(<date>, <cut>); date(<time>); <cast>(<string> AS date); <cast>(ds AS date);
        make_date(2023 + <small>, <small>, 20 + <small>); to_date(ds, <reads>); try_to_date(ds, <reads>);
        date_from_unix_date(<small>); to_date(ds)""",
    "time": """<time> + <interval>; <moment> - <span>; timestampadd(<unit>, <small>, <moment>); timestamp(<moment>);
        date_trunc(<cut>, <moment>); cast(<moment> AS timestamp_ntz); <cast>(ds AS timestamp_ntz);
        to_timestamp(ds, <reads>); <cast>(ds AS timestamp); try_to_timestamp(ds, <reads>);
        from_utc_timestamp(<time>, <zone>); timestamp_seconds(<int>); to_utc_timestamp(<time>, <zone>);
        convert_timezone(<zone>, <zone>, ts); timestamp_millis(<int>)""",
    "boolean": """<moment> - <moment> <order> INTERVAL 36 HOURS;
        <number> <order> <number>; <string> <order> <string>; <moment> <order> <moment>; NOT (<boolean>);
        (<boolean>) AND (<boolean>); (<boolean>) OR (<boolean>); (<any>) IS NULL; (<any>) IS NOT NULL; <int> = '7';
        (<boolean>) IS NOT FALSE; (<boolean>) <order> (<boolean>); <exact> IN (1, 2.5, 7, NULL);
        <date> >= '2024-01-01'; <string> IN ('apple', 'cafe', '', u); <string> NOT IN ('apple', 'É');
        <string> BETWEEN 'a' AND 'c'; <number> NOT BETWEEN <number> AND <number>; <string> LIKE <like>;
        <string> NOT ILIKE <like>; <string> LIKE u; <string> RLIKE <regex>; contains(<string>, <part>);
        startswith(<string>, <part>); endswith(<string>, <part>); <cast>(<string> AS boolean); boolean(<number>);
        isnan(<double>); array_contains(<texts>, <string>); <string> IS DISTINCT FROM <string>;
        lower(<string>) = 'apple'; upper(<string>) IN ('STRASSE', 'CAFÉ')""",
    "texts": """split(<string>, <regex>); sort_array(<texts>); sort_array(<texts>, false); array_distinct(<texts>);
        array_compact(<texts>); regexp_extract_all(<string>, <groups>, 2); array_remove(<texts>, 'a');
        array(<string>)""",
    "aggregate": """count(<distinct> <column>) <filter>; count(*) <filter>; sum(<distinct> <measure>) <filter>;
        avg(<distinct> <measure>) <filter>; min(<column>) <filter>; max(<column>); count_if(i > j); bool_and(b);
        bool_or(b); stddev(<measure>); stddev_pop(<measure>); variance(<measure>) <filter>; var_pop(<measure>);
        corr(i, id); covar_samp(<measure>, j); covar_pop(d, e); median(<measure>); percentile(<measure>, 0.25);
        bit_or(i); bit_xor(j); max_by(<column>, id) <filter>; min_by(<column>, -id);
        sort_array(collect_list(<column>)); size(collect_set(s));
        listagg(s, ', ') WITHIN GROUP (ORDER BY <key> <direction>, id); round(sum(d) / count(*), 2);
        max(d) - min(e); listagg(DISTINCT u) WITHIN GROUP (ORDER BY u);
        percentile_cont(0.5) WITHIN GROUP (ORDER BY <measure>)""",
    "over": "OVER (<partition> ORDER BY <key> <direction>, id)",
    "framed": "OVER (<partition> ORDER BY <key> <direction>, id <frame>)",
    "tied": "OVER (<partition> ORDER BY <key> <direction>)",
    "window": """row_number() <over>; rank() <tied>; dense_rank() <tied>; percent_rank() <tied>; cume_dist() <tied>;
        ntile(3) <over>; lag(<column>) <over>; lead(<column>, <count>) <over>; lag(d, 2, 0) <over>;
        lead(s, 1, u) <over>; lag(<column>) IGNORE NULLS <over>; first_value(<column>) <framed>;
        last_value(<column>) <framed>; first(<column>, true) <framed>; nth_value(<column>, 2) <framed>;
        nth_value(i, 2) IGNORE NULLS <framed>; sum(<measure>) <framed>; sum(<measure>) <tied>;
        avg(<measure>) <framed>; count(<column>) <framed>; count(*) <tied>; min(<column>) <framed>;
        max(<column>) OVER (<partition>); stddev(j) <framed>; bool_or(b) <framed>;
        sum(d) OVER (ORDER BY j <direction> RANGE BETWEEN 2 PRECEDING AND 1 FOLLOWING); row_number() <over> - 5;
        count_if(b) <framed>; sum(i) OVER (); median(i) OVER (<partition>); d / sum(abs(d) + 1) OVER (<partition>)""",
}
TYPES = ("int", "bigint", "decimal", "double", "string", "date", "time", "boolean")
_HOLE = re.compile(r"<([a-z]+)>")


def _split(text):
    return [choice.strip() for choice in re.split(r";\s", text)]


def choices(type):
    return _split(LEAVES[type])


def shapes(type):
    general = _split(_OF_ANY_TYPE.replace("<T>", f"<{type}>")) if type in TYPES else []
    return _split(SHAPES[type]) + general


def filled(shape, random, depth):
    return _HOLE.sub(lambda hole: expression(hole[1], random, depth), shape)


def expression(type, random, depth):
    if type not in LEAVES:
        return filled(random.choice(shapes(type)), random, depth)
    if type in SHAPES and depth > 0 and random.random() < 0.6:
        return f"({filled(random.choice(shapes(type)), random, depth - 1)})"
    leaf = random.choice(choices(type))
    return f"({leaf})" if type == "small" and " " in leaf else leaf


def scalars(random, rounds, depth):
    """Every shape, that many times."""
    every = [shape for type in (*TYPES, "texts") for shape in shapes(type)]
    return [filled(shape, random, depth) for _ in range(rounds) for shape in every]
