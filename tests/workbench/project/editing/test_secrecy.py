import pytest

from planner.diagnostics import Problem
from workbench.project.editing.secrecy import refuse_password, shown
from workbench.project.editing.shapes import Shape


@pytest.mark.parametrize(
    "url", ["postgresql://etl:hunter2@db/shop", "mysql://u:a@hunter2@db:3306/x", "https://h/x?a=1&token=hunter2"]
)
def test_a_password_in_a_url_is_refused_and_hidden(url):
    with pytest.raises(Problem):
        refuse_password(url)
    assert "hunter2" not in shown({"url": url}, ("url",), Shape(holds="secret"))


@pytest.mark.parametrize("url", ["postgresql://etl:${env.PW}@db:5432/shop", "http://h:8080/a", "mysql://etl@db:3306/x"])
def test_ports_and_references_are_no_passwords(url):
    refuse_password(url)
    assert shown({"url": url}, ("url",), Shape(holds="secret")) == url


def test_a_secret_that_was_written_by_hand_is_hidden():
    data = {"headers": {"Authorization": "Bearer x", "Accept": "a/b"}, "salt": {"secret": "true", "default": "x"}}
    paths = [("headers", "Authorization"), ("salt", "default"), ("headers", "Accept")]
    assert [shown(data, path, Shape()) for path in paths] == ["••••••", "••••••", "a/b"]
