import json

import pytest

from workbench.base.errors import DefinitionError
from workbench.project.editing.draft import Conflict, Draft
from workbench.project.editing.requests import Drop, Put

TEXT = "a: 1  # first\nb:\n  # inner\n  c: 2\n"


@pytest.fixture
def path(tmp_path):
    (tmp_path / "flows").mkdir()
    (path := tmp_path / "flows" / "f.yaml").write_text(TEXT)
    return path


def opened(path):
    return Draft(path, path.parent.parent)


def test_undo_after_a_save_brings_comments_back(path):
    draft = opened(path)
    draft.apply(Drop(("b",)), Put(("a",), "3"))
    draft.save()
    assert path.read_text() == "a: 3  # first\n" and not draft.dirty
    assert draft.undo() and not draft.undo() and draft.dirty
    draft.save()
    assert path.read_text() == TEXT
    assert draft.redo() and draft.data == {"a": "3"}


def test_a_save_replaces_the_file_and_keeps_link_mode_and_encoding(path):
    real = path.rename(path.with_name("real.txt"))
    real.write_bytes(TEXT.encode("utf-8-sig"))
    real.chmod(0o640)
    path.symlink_to(real)
    draft = opened(path)
    with real.open("rb") as reader:
        draft.apply(Put(("a",), "é"))
        draft.save()
        assert reader.read() == TEXT.encode("utf-8-sig")
    assert real.read_bytes() == TEXT.replace("1", "é").encode("utf-8-sig")
    assert path.is_symlink() and real.stat().st_mode & 0o777 == 0o640
    assert sorted(entry.name for entry in path.parent.iterdir()) == ["f.yaml", "real.txt"]


def test_an_outside_change_is_followed_unless_there_are_edits(path):
    draft = opened(path)
    assert draft.check() == "same"
    path.write_text("a: 22\n")
    assert draft.check() == "reloaded" and draft.data == {"a": "22"}
    draft.apply(Put(("a",), "mine"))
    path.write_text("a: theirs\n")
    assert [draft.check(), draft.check()] == ["conflict", "same"]
    with pytest.raises(Conflict):
        draft.save()
    draft.reload()
    assert draft.data == {"a": "theirs"}
    draft.undo()
    draft.save()
    assert path.read_text() == "a: mine\n"


def test_a_file_broken_outside_is_not_overwritten_unasked(path):
    draft = opened(path)
    path.write_text("a: [")
    with pytest.raises(DefinitionError):
        draft.check()
    draft.apply(Put(("a",), "2"))
    with pytest.raises(Conflict):
        draft.save()
    draft.save(overwrite=True)
    assert path.read_text() == TEXT.replace("1", "2")


def test_edits_survive_a_crash(path):
    opened(path).apply(Put(("a",), "5"))
    draft = opened(path)
    assert draft.recovered and draft.dirty and path.read_text() == TEXT
    draft.save()
    assert path.read_text() == TEXT.replace("1", "5") and not opened(path).recovered


def test_recovered_edits_conflict_with_a_change_made_since(path):
    opened(path).apply(Put(("a",), "5"))
    path.write_text("a: theirs\n")
    draft = opened(path)
    assert draft.data["a"] == "5" and draft.check() == "conflict"


def test_edits_from_a_newer_version_are_refused(path):
    opened(path).apply(Put(("a",), "5"))
    next((path.parent.parent / ".workbench/drafts").iterdir()).write_text(json.dumps({"format": 2}))
    with pytest.raises(DefinitionError, match="newer version"):
        opened(path)
