from urllib.parse import quote

import pytest

from planner.diagnostics import Problem
from workbench.secrets import expand, redact


def test_a_secret_is_hidden_plain_and_url_encoded(tmp_path, monkeypatch):
    monkeypatch.setenv("ONE", "p@ss w/rd-1")
    monkeypatch.setenv("TWO", "warehouse-host")
    assert expand("${env.ONE}", tmp_path, "password") == "p@ss w/rd-1"
    assert expand("${env.TWO}", tmp_path, "host") == "warehouse-host"
    assert redact(f"p@ss w/rd-1 {quote('p@ss w/rd-1', safe='')} warehouse-host") == "*** *** warehouse-host"


def test_the_password_inside_a_url_is_a_secret(tmp_path, monkeypatch):
    monkeypatch.setenv("SHOP", "postgresql://etl:s3%40cret@db/shop")
    assert redact(expand("${env.SHOP}", tmp_path, "url") + " s3@cret") == "postgresql://etl:***@db/shop ***"


def test_a_file_gives_its_text_without_the_last_line_break(tmp_path):
    (tmp_path / "key").write_bytes(b"\xef\xbb\xbf from a file \r\n")
    assert expand("${file.key}", tmp_path, "token") == " from a file "
    with pytest.raises(Problem, match="cannot read none: No such file"):
        expand("${file.none}", tmp_path)


def test_the_keyring(tmp_path):
    import keyring
    from keyring.backend import KeyringBackend
    from keyring.backends import fail

    class InMemory(KeyringBackend):
        priority = 0

        def get_password(self, service, username):
            return {("shop/eu", "etl"): "from-the-ring"}.get((service, username))

        def set_password(self, service, username, password):
            raise NotImplementedError

    keyring.set_keyring(InMemory())
    assert expand("${keyring.shop/eu/etl}", tmp_path) == "from-the-ring"
    assert redact("from-the-ring") == "***"
    with pytest.raises(Problem, match="keyring set shop other"):
        expand("${keyring.shop/other}", tmp_path)
    keyring.set_keyring(fail.Keyring())
    with pytest.raises(Problem, match="cannot open the system keyring"):
        expand("${keyring.shop/etl}", tmp_path)
