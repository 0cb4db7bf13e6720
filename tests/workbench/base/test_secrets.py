import json
from base64 import b64encode
from urllib.parse import quote, quote_plus

import pytest

from planner.diagnostics import Problem
from planner.templates import SETTINGS_SYNTAX
from workbench.base.secrets import expand, hide_in_url, redact, remember


def test_a_secret_is_hidden_plain_and_url_encoded(tmp_path, monkeypatch):
    monkeypatch.setenv("ONE", "p@ss w/rd-1")
    monkeypatch.setenv("TWO", "warehouse-host")
    assert expand("${env.ONE}", tmp_path, "password") == "p@ss w/rd-1"
    assert expand("${env.TWO}", tmp_path, "host") == "warehouse-host"
    assert redact(f"p@ss w/rd-1 {quote('p@ss w/rd-1', safe='')} warehouse-host") == "*** *** warehouse-host"


def test_the_password_inside_a_url_is_a_secret(tmp_path, monkeypatch):
    monkeypatch.setenv("SHOP", "postgresql://etl:s3%40cret@db/shop")
    assert redact(expand("${env.SHOP}", tmp_path, "url") + " s3@cret") == "postgresql://etl:***@db/shop ***"


@pytest.mark.parametrize(
    "url", ["https://example.com:8443/users/ann@example.com", "http://localhost:80?to=a@b", "http://h/?sort_key=id"]
)
def test_a_url_that_only_resembles_one_with_a_password(tmp_path, url):
    assert hide_in_url(url) == redact(expand(url, tmp_path)) == url


@pytest.mark.parametrize("url", ["https://etl:{}@h/a", "mysql://etl:{}/x@h/a"])
def test_a_password_may_look_like_a_port(url):
    assert "8443" not in hide_in_url(url.format(8443))


def test_a_file_gives_its_text_without_the_last_line_break(tmp_path):
    (tmp_path / "key").write_bytes(b"\xef\xbb\xbf from a file \r\n")
    assert expand("${file.key}", tmp_path, "token") == " from a file "
    with pytest.raises(Problem, match="cannot read none: No such file"):
        expand("${file.none}", tmp_path)


def test_a_reference_can_be_escaped(tmp_path):
    for text in ("${env.HOME}", "a$${file.x}b ${other}"):
        assert expand(SETTINGS_SYNTAX.escape(text), tmp_path) == text


@pytest.mark.parametrize("before", ["", "a", "etl:", "12"])
def test_base64_hides_it_wherever_it_begins(before):
    remember(secret := "correct horse battery")
    shown = redact(b64encode(f"{before}{secret}\n".encode()).decode())
    assert len(shown.replace("***", "")) <= 2 * len(before) + 6


@pytest.mark.parametrize(
    "spell",
    [
        json.dumps,
        lambda text: json.dumps(text).replace("/", r"\/"),
        lambda text: repr(text.encode()),
        lambda text: quote_plus(text).replace("%2F", "%2f").replace("%C3%A9", "%c3%a9"),
        repr,
    ],
)
def test_other_spellings(spell):
    remember(secret := "qqq/é 'zzz\"")
    assert redact(spell(secret)).strip("b'\"") == "***"


def test_a_secret_that_is_cut_short_or_escaped_for_a_pattern():
    remember(secret := "wk_live_51%Hq7Kx9Wm2Vt4Jp3Rr8")
    escaped = secret.replace("_", "!_").replace("%", "!%")
    shown = redact(f"'{secret[:25]}... does not fit; LIKE '{escaped}%'; {escaped}; wk_live_60")
    assert shown == "'***... does not fit; LIKE '***%'; ***; wk_live_60"


def test_a_secret_as_mysql_quotes_it():
    remember("q'\\z")
    assert redact("'q''\\\\z'") == "'***'"


def test_a_short_secret_is_hidden_where_it_stands_alone():
    remember("sa")
    assert redact("sales: the password 'sa' of u:sa@host is visa") == "sales: the password '***' of u:***@host is visa"
