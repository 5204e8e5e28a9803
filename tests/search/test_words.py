import pytest
from hypothesis import given
from hypothesis import strategies as st

from memvet.memory.finding import search
from memvet.memory.workspace import Workspace
from memvet.model import Scope
from writer import texts

# A query, the entry that it means, and a look-alike.
PROBES = [
    ("pre-commit", "Install the pre-commit hooks before you push anything", "Commit pre releases"),
    ("precommit", "Install the pre-commit hooks", "Commit often"),
    ("C++", "The core of the renderer is written in C++ and built with Bazel", "It is C"),
    ("C#", "The installer and its plugins are written in C#.", "It is C++"),
    ("net::retry", "Wrap each call to the billing service in net::retry", "Retry the net"),
    ("--force", "Never pass --force to the deploy script on a Friday", "Use --force-with-lease"),
    ("-R", "Copy the fixtures with -R", "Copy with -r"),
    (".env", "Secrets for local runs stay in .env and out of the repository", "Set the env"),
    ("invoice", "Call renderInvoicePdf for that", "Render the page"),
    ("getUserById", "The cache in front of the database is bypassed by getUserById", "getUserByName"),
    ("get_user_by_id", "getUserById is slow", "Get a user by name"),
    ("settings.py", "Flags are in src/app/settings.py, next to the defaults", "Python settings"),
    ("cafe", "The café module is frozen", "The cave module"),
    ("Zürich", "Servers are in Zurich", "Servers are in Geneva"),
    ("PLAT-2291", "The flaky checkout test is tracked in PLAT-2291, so add no retries", "See PLAT-2219"),
    ("#4512", "Keep the workaround in the uploader until 4512 is merged upstream", "See #4521"),
    ("1.2.3", "The client is held at 1.2.3 since later ones drop proxies", "Version 1.3.2"),
    ("备份", "部署之前先备份数据库", "准备一份报告"),
    ("設定", "デプロイの前に設定を確認する", "予定を建設する"),
    ("ＡＢＣ", "The abc service is ours", "The abd service"),  # noqa: RUF001
    ("running migrations", "Run the migration first", "Runway lights"),
    ("how do I deploy it", "Deploys need a tag", "How do I do it"),
    ("NOT", "Do not rebase", "Do rebase"),
]


@pytest.mark.parametrize(("query", "meant", "look_alike"), PROBES, ids=[probe[0] for probe in PROBES])
def test_a_query_finds_its_entry_before_a_look_alike(either_way, workspace, human, query, meant, look_alike):
    human.add(meant)
    human.add(look_alike)
    assert texts(search(workspace, query))[0] == meant


def test_no_query_is_syntax(workspace, human):
    human.add("Use pnpm")

    @given(st.lists(st.sampled_from([*'"*^:(){}+-#.\\\0\ud800', " OR ", " NEAR", "0:", " "]) | st.text()))
    def check(parts):
        assert texts(search(workspace, "pnpm " + "".join(parts))) == ["Use pnpm"]

    check()


def test_thai_words_that_share_no_character_do_not_match(workspace, human):
    human.add("ที่")
    assert search(workspace, "ดู") == []


def test_the_reason_is_searched_too(workspace, bot):
    bot.add("Use pnpm", why="the monorepo needs workspaces")
    assert texts(search(workspace, "monorepo")) == ["Use pnpm"]


def test_another_project_finds_only_global_entries(either_way, workspace, human, tmp_path):
    human.add("Deploy with Helm")
    moved = human.add("Deploy on weekdays")
    human("replace", moved, scope=Scope.GLOBAL)
    with Workspace.open(tmp_path) as other:
        assert texts(search(other, "deploy")) == ["Deploy on weekdays"]


def test_an_oversized_query_is_refused(memvet):
    assert "8,000 characters" in memvet("search", "word " * 2000, code=1).stderr
