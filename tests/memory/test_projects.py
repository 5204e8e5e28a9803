import shutil
import subprocess

import pytest

from memvet.config import set_setting
from memvet.memory.projects import link
from memvet.memory.workspace import Workspace
from memvet.model import HUMAN, Kind, Scope
from writer import Writer, texts

SHOP = "https://example.com/acme/shop.git"


def git(folder, *args):
    subprocess.run(["git", "-C", folder, *args], check=True, capture_output=True)


@pytest.fixture
def checkout(tmp_path):
    def make(name, origin=None):
        folder = tmp_path / name
        folder.mkdir(parents=True, exist_ok=True)
        git(folder, "init")
        if origin:
            git(folder, "remote", "add", "origin", origin)
        return folder

    return make


def remember(folder, text, **fields):
    with Workspace.open(folder) as workspace:
        return Writer(workspace, HUMAN).add(text, **fields)


def known(folder):
    with Workspace.open(folder) as workspace:
        return texts(workspace.active())


def test_subfolders_and_worktrees_are_one_project(checkout, tmp_path):
    shop = checkout("shop")
    (shop / "src").mkdir()
    git(shop, "commit", "--allow-empty", "-m", "first")
    git(shop, "worktree", "add", tmp_path / "feature")
    remember(tmp_path / "feature", "a")
    assert known(shop) == known(shop / "src") == ["a"]
    assert [path.name for path in (tmp_path / "feature").iterdir()] == [".git"]


def test_a_moved_checkout_keeps_its_memory_and_a_stranger_in_its_place_gets_none(checkout, tmp_path):
    remember(checkout("shop"), "a")
    remember(tmp_path, "everywhere", scope=Scope.GLOBAL)
    moved = (tmp_path / "shop").rename(tmp_path / "store")
    assert known(checkout("shop")) == known(checkout("other/shop")) == ["everywhere"]
    assert known(moved) == ["a", "everywhere"]


@pytest.mark.parametrize(
    "origin",
    [
        "git@example.com:acme/shop.git",
        "ssh://git@example.com:2222/Acme/shop",
        "https://user:t0ken-quokka@example.com/acme/shop/",
    ],
)
def test_a_second_clone_is_the_same_project_in_any_form(checkout, store_folder, origin):
    remember(checkout("one", origin), "a")
    assert known(checkout("two", SHOP)) == ["a"]
    assert b"quokka" not in (store_folder / "memory.db").read_bytes()


def test_a_changed_remote_keeps_the_project_and_frees_the_old_origin(checkout):
    shop = checkout("shop", SHOP)
    remember(shop, "a")
    git(shop, "remote", "set-url", "origin", "https://example.com/acme/store.git")
    assert known(shop) == known(checkout("second", "git@example.com:acme/store")) == ["a"]
    assert known(checkout("third", SHOP)) == []


@pytest.mark.parametrize("copied", [False, True])
def test_a_clone_of_a_template_goes_on_alone_with_a_copy(checkout, tmp_path, store_folder, copied):
    template = checkout("template", SHOP)
    remember(template, "a")
    app = shutil.copytree(template, tmp_path / "app") if copied else checkout("app", SHOP)
    with Workspace.open(template) as workspace:
        set_setting(store_folder, "memory.confirm_writes", "all", workspace.project.id)
    assert copied or known(app) == ["a"]
    git(app, "remote", "set-url", "origin", "https://example.com/acme/app.git")
    remember(app, "b")
    assert (known(template), known(app)) == (["a"], ["a", "b"])
    with Workspace.open(app) as workspace:
        assert workspace.settings.confirm_writes == "all"
        assert len(workspace.store.history.of(workspace.active()[0].uid)) == 1


def test_two_clones_that_follow_a_renamed_remote_end_as_one_project(checkout):
    clones = checkout("one", SHOP), checkout("two", SHOP)
    remember(clones[0], "a")
    remember(clones[1], "b")
    for clone, text in zip(clones, "cd", strict=True):
        git(clone, "remote", "set-url", "origin", "https://example.com/acme/store.git")
        remember(clone, text)
    assert known(clones[0]) == known(clones[1]) == ["a", "b", "c", "d"]


def test_a_plain_folder_is_known_by_its_real_path_and_git_init_keeps_it(checkout, tmp_path):
    folder = tmp_path / "notes"
    folder.mkdir()
    (tmp_path / "link").symlink_to(folder)
    remember(tmp_path / "link", "a")
    assert known(checkout("notes", SHOP)) == ["a"]
    shutil.rmtree(folder)
    assert known(checkout("notes")) == []


def test_linking_joins_two_projects_and_loses_nothing(checkout):
    shop, fork = checkout("shop", SHOP), checkout("fork", "https://example.com/me/shop.git")
    for folder in shop, fork:
        remember(folder, "same")
        remember(folder, f"the {folder.name}", kind=Kind.OVERVIEW)
    remember(fork, "extra")
    with Workspace.open(shop) as workspace:
        link(workspace.store, workspace.home, fork, workspace.project.id)
        assert len(workspace.entries()) == 5
        assert len(workspace.store.projects.all()) == 1
    assert known(fork) == known(shop) == ["same", "the shop", "extra"]
