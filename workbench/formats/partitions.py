"""This module names the folders of Hive-style partitions, such as `year=2024`, and reads their values."""

from urllib.parse import quote, unquote

from workbench.plugin.files import single_slashes

_NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"


def partitions_of(path: str, base: str) -> dict[str, str | None]:
    """Returns the values in folder names such as `year=2024`, below the entity's own folder."""
    folders = (folder.partition("=") for folder in single_slashes(path).removeprefix(base).split("/")[:-1])
    return {
        unquote(key): None if text == _NULL_PARTITION else unquote(text) for key, sign, text in folders if key and sign
    }


def partition_folder(key: str, text: str | None) -> str:
    """Slashes are escaped and the key comes first, so no value can name another folder."""
    escaped = (
        _NULL_PARTITION if text is None else "%5F" + text[1:] if text == _NULL_PARTITION else quote(text, safe=" ")
    )
    return f"{quote(key, safe=' ').replace('.', '%2E')}={escaped}"
