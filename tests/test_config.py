import pytest

from memvet.config import Settings, load_settings, set_setting
from memvet.errors import ConfigError


@pytest.fixture
def file(store_folder):
    store_folder.mkdir()
    return store_folder / "config.toml"


def test_a_projects_setting_overrules_the_users_and_comments_survive(file):
    file.write_bytes(b"\xef\xbb\xbf# mine\r\n[memory]\r\nconfirm_writes = true  # strict\r\n")
    set_setting(file.parent, "memory.confirm_writes", "all", "abcd2345")
    set_setting(file.parent, "memory.project_budget", "4000")
    assert load_settings(file.parent, "abcd2345") == Settings(confirm_writes="all", project_budget=4000)
    assert load_settings(file.parent, "other234").confirm_writes is True
    set_setting(file.parent, "memory.confirm_writes", None, "abcd2345")
    assert "# strict" in file.read_text()
    assert "projects" not in file.read_text()


@pytest.mark.parametrize(
    ("key", "value", "project", "message"),
    [
        ("memory.confirm_write", "true", None, "Unknown setting"),
        ("memory.confirm_writes", "maybe", None, 'true, false or "all"'),
        ("memory.project_budget", "-1", None, "number of bytes"),
        ("memory.project_budget", "7000", None, "8000 bytes at most"),
        ("memory.global_budget", "100", "abcd2345", "every project"),
    ],
)
def test_a_bad_setting_is_refused_and_not_saved(file, key, value, project, message):
    with pytest.raises(ConfigError, match=message):
        set_setting(file.parent, key, value, project)
    assert not file.exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[memory\n", "line 1"),
        ("[memory]\nconfirm_write = true\n", "confirm_write"),
        ("projects = 1\n", "table"),
    ],
)
def test_a_broken_file_is_named_and_left_alone(file, text, message):
    file.write_text(text)
    with pytest.raises(ConfigError, match=f"config.toml.*{message}"):
        set_setting(file.parent, "memory.enabled", "true")
    assert file.read_text() == text
