import pytest

from memvet.memory.writes import apply
from memvet.model import Action, Change, agent

CODEX = agent("codex")


def test_an_empty_store_says_what_to_do_next(memvet):
    assert "memvet add" in memvet().stdout
    assert memvet.json("list") == []
    assert memvet.json("log") == []


def test_list_groups_entries_and_shows_every_line_and_the_budgets(memvet):
    memvet("add", "To release:\n1. tag\n2. push")
    memvet("add", "--global", "--pitfall", "Never force-push")
    shown = memvet("list").stdout
    places = [shown.index(part) for part in ("Project memory", "2. push", "Global pitfalls", "force-push")]
    assert places == sorted(places)
    assert "of 5,000 bytes" in shown
    assert memvet().stdout == shown


def test_list_filters_by_status_scope_and_kind(memvet):
    memvet("add", "Here")
    memvet("add", "Everywhere", "--global", "--kind", "identity")
    memvet("add", "Gone")
    memvet("forget", memvet.entry("Gone")["id"])
    assert memvet.texts("tombstoned") == ["Gone"]
    assert len(memvet.texts("all")) == 3
    assert [entry["text"] for entry in memvet.json("list", "--scope", "project")] == ["Here"]
    assert [entry["text"] for entry in memvet.json("list", "--kind", "identity")] == ["Everywhere"]
    assert "No entries match" in memvet("list", "--kind", "working").stdout


@pytest.mark.parametrize(
    ("option", "offered"), [("--status", "all"), ("--scope", "global"), ("--kind", "working")]
)
def test_an_unknown_filter_names_the_choices(memvet, option, offered):
    assert offered in memvet("list", option, "nonsense", code=2).stderr


def test_list_opens_with_what_agents_changed_until_it_has_been_seen(memvet, workspace):
    apply(workspace, [Change(Action.ADD, text="Use pnpm")], CODEX)
    memvet.json("list")
    opening = memvet("list").stdout.split("\n\n")[0]
    assert "Use pnpm" in opening
    assert "codex" in opening
    assert "codex" not in memvet("list").stdout


def test_search_takes_any_query_as_text(memvet):
    memvet("add", "Never run rm -rf on the cache")
    memvet("add", "Tests need a database")
    for query in (["-rf"], ["--cache"], ['"cache" AND (NEAR* -C'], ["rm", "-rf"]):
        assert memvet.json("search", *query)[0]["text"] == "Never run rm -rf on the cache"
    assert len(memvet.json("search", "cache database", "--limit", "1")) == 1


def test_finding_nothing_is_no_failure(memvet):
    assert memvet("search", "anything").stdout == ""
    assert memvet.json("search", "") == []


def test_show_gives_origin_history_and_the_whole_chain(memvet, workspace):
    apply(workspace, [Change(Action.ADD, text="Use npm")], CODEX)
    for old, new in (("Use npm", "Use yarn"), ("Use yarn", "Use pnpm")):
        apply(workspace, [Change(Action.SUPERSEDE, memvet.entry(old)["uid"], new, why="We moved on")], CODEX)
    name = memvet.entry("Use yarn")["id"]
    shown = memvet("show", name[:4]).stdout
    for part in ("superseded by codex", "We moved on", "Use npm", "Use pnpm"):
        assert part in shown
    chain = [memvet.entry(text)["uid"] for text in ("Use npm", "Use yarn", "Use pnpm")]
    assert memvet.json("show", name)["chain"] == chain


def test_show_gives_the_text_from_before_a_rewording(memvet, workspace):
    memvet("add", "Port 80")
    entry = memvet.entry("Port 80")
    apply(workspace, [Change(Action.REPLACE, entry["uid"], "Port 8080")], CODEX)
    assert "text was: Port 80\n" in memvet("show", entry["id"]).stdout


def test_prompt_prints_the_block_with_active_entries_only(memvet, workspace):
    memvet("add", "Approved")
    apply(workspace, [Change(Action.ADD, text="Waiting", queue=True)], CODEX)
    block = memvet("prompt").stdout
    assert "Approved" in block
    assert "Waiting" not in block
    assert memvet.json("prompt")["uids"] == [memvet.entry("Approved")["uid"]]


def test_the_log_counts_all_of_a_large_batch(memvet):
    memvet("import", "--accept", "-", input="".join(f'{{"text": "note {n}"}}\n' for n in range(600)))
    assert memvet("log").stdout.endswith("  and 590 more\n")
    assert len(memvet.json("log")[0]["events"]) == 600
