from user import User


def test_a_setting_is_written_read_and_listed(memvet):
    assert memvet("config", "memory.confirm_writes").stdout == "false\n"
    memvet("config", "memory.confirm_writes", "all")
    assert memvet("config", "memory.confirm_writes").stdout == "all\n"
    assert memvet.json("config")["memory.confirm_writes"] == "all"
    assert "memory.project_budget" in memvet("config").stdout


def test_a_projects_setting_holds_only_there(memvet, home):
    memvet("config", "--project", "memory.enabled", "false")
    assert memvet.json("config", "memory.enabled") is False
    assert "memory.enabled is false" in memvet("list").stdout
    assert User(home).json("config", "memory.enabled") is True


def test_a_change_that_this_project_overrides_says_so(memvet):
    memvet("config", "--project", "memory.confirm_writes", "all")
    assert "--unset" in memvet("config", "memory.confirm_writes", "true").stderr
    memvet("config", "--project", "--unset", "memory.confirm_writes")
    assert memvet.json("config", "memory.confirm_writes") is True


def test_a_bad_key_or_value_changes_nothing(memvet):
    before = memvet.json("config")
    assert "memory.confirm_writes" in memvet("config", "memory.confirm_write", code=1).stderr
    assert "all" in memvet("config", "memory.confirm_writes", "maybe", code=1).stderr
    assert "memory.project_budget" in memvet("config", "memory.project_budget", "-5", code=1).stderr
    assert memvet.json("config") == before


def test_a_broken_config_file_is_named(memvet, store_folder):
    memvet("add", "A note")
    (store_folder / "config.toml").write_text("[memory\n")
    assert "config.toml" in memvet("list", code=1).stderr


def test_a_folder_can_be_linked_to_a_listed_project(memvet, home):
    memvet("add", "A note")
    (listed,) = memvet.json("projects")
    assert (listed["current"], listed["active"], listed["pending"]) == (True, 1, 0)
    assert listed["id"] in memvet("projects").stdout
    User(home)("projects", "link", listed["id"])
    assert User(home).texts() == ["A note"]
    memvet("projects", "link", code=2)
