import pytest

from memvet.errors import RuleError
from memvet.memory.bookkeeping import count_use
from memvet.memory.purge import purge
from memvet.memory.undo import latest, undo
from memvet.memory.workspace import Workspace
from memvet.memory.writes import apply
from memvet.model import Action, Change, Effect, Kind, Scope, Status
from writer import texts


def undo_latest(workspace):
    return undo(workspace, latest(workspace).number)


def test_history_says_who_did_what_and_why(workspace, human, bot):
    entry = bot.add("Use npm", why="the lock file")
    human("replace", entry, "Use pnpm")
    events = workspace.store.history.of(entry.uid)
    assert [
        (event.source, event.why, event.before and event.before.text, event.after.text) for event in events
    ] == [
        ("bot", "the lock file", None, "Use npm"),
        ("human", None, "Use npm", "Use pnpm"),
    ]


def test_repeated_undo_walks_back_and_keeps_uses(workspace, human):
    entry = human.add("v1")
    human("replace", entry, "v2", kind=Kind.SEMANTIC)
    count_use(workspace, entry)
    undo_latest(workspace)
    now = workspace.get(entry.uid)
    assert (now.text, now.kind, now.use_count) == ("v1", Kind.PROCEDURAL, 1)
    undo_latest(workspace)
    assert workspace.get(entry.uid).status is Status.TOMBSTONED
    with pytest.raises(RuleError, match="nothing to undo"):
        latest(workspace)


def test_an_undone_add_does_not_count_as_removed_by_the_human(workspace, bot):
    entry = bot.add("Use pnpm")
    undo_latest(workspace)
    assert bot("restore", entry).effect is Effect.APPLIED


def test_undoing_an_undo_makes_the_batch_stand_again(workspace, human):
    human.add("v1")
    undo(workspace, undo_latest(workspace).batch)
    assert (texts(workspace.active()), latest(workspace).number) == (["v1"], 1)


def test_undo_names_the_batch_in_the_way(workspace, human):
    entry = human.add("v1")
    human("replace", entry, "v2")
    with pytest.raises(RuleError, match="Batch 2 is in the way"):
        undo(workspace, 1)
    human.add("v1")
    with pytest.raises(RuleError, match=r"already has this text.*Batch 3 is in the way"):
        undo(workspace, 2)
    assert texts(workspace.active()) == ["v2", "v1"]


def test_an_undone_review_is_queued_again(workspace, human, bot, configure):
    entry = human.add("v1")
    configure("memory.confirm_writes", "all")
    proposals = [bot("supersede", entry, "v2").entry, bot.add("new"), bot.add("wrong")]
    verdicts = Action.ACCEPT, Action.ACCEPT, Action.REJECT
    apply(
        workspace,
        [Change(verdict, proposal.uid) for verdict, proposal in zip(verdicts, proposals, strict=True)],
    )
    undo_latest(workspace)
    assert texts(workspace.active()) == ["v1"]
    assert {row.uid: row.version for row in workspace.proposals()} == {
        row.uid: row.version for row in proposals
    }


def files_holding(folder, text):
    return [path.name for path in folder.rglob("*") if path.is_file() and text.encode() in path.read_bytes()]


def test_purge_leaves_no_copy_while_another_process_has_the_store_open(workspace, human, bot, store_folder):
    for number in range(30):
        human.add(f"note {number}")
    entry = human.add("The zanzibar host is quokka", why="xylophone")
    human("replace", entry, "The marzipan host is quokka")
    human("pin", entry)
    bot("replace", entry, "The tamarind host is quokka")
    bot("replace", entry, "The pergola host is quokka")
    with Workspace.open() as other:
        assert files_holding(store_folder, "zanzibar")
        assert purge(workspace, [workspace.get(entry.uid)]) == []
        for word in "zanzibar", "marzipan", "tamarind", "pergola", "quokka", "xylophon":
            assert files_holding(store_folder, word) == []
        assert len(other.entries()) == 30


def test_purge_reaches_into_the_history_of_an_entry_that_once_had_the_text(workspace, human, store_folder):
    other = human.add("quokka lives here")
    human("replace", other, "something else")
    purge(workspace, [human.add("quokka lives here", scope=Scope.GLOBAL)])
    assert files_holding(store_folder, "quokka") == []
    with pytest.raises(RuleError, match="purged"):
        undo_latest(workspace)


def test_purge_names_other_entries_that_contain_the_text(workspace, human):
    longer = human.add("Remember that quokka lives here, too")
    assert purge(workspace, [human.add("quokka lives here")]) == [longer]
