import pytest

from memvet.errors import InputError, RefusedError
from memvet.memory import ids
from memvet.memory.bookkeeping import count_outcome, count_use
from memvet.memory.finding import search
from memvet.memory.writes import apply, apply_valid
from memvet.model import UID_PREFIX, Action, Change, Effect, Entry, Kind, Scope, Status, Target
from writer import texts


def test_text_is_normalised_once_and_never_cut(human):
    entry = human.add("\n  First line  \r\n\tsecond\u2028still second \t\r\n\n")
    assert entry.text == "First line\n\tsecond\u2028still second"
    assert len(human.add("é" * 4000).text) == 4000


@pytest.mark.parametrize(
    ("text", "cause"),
    [(" \n ", "empty"), ("é" * 4001, "8,002 bytes"), ("a\x1b[2Jb", "control"), ("a\ud800", ".")],
)
def test_text_that_cannot_be_stored_is_refused(workspace, human, text, cause):
    with pytest.raises(RefusedError, match=cause):
        human.add(text)
    assert workspace.entries() == []


def test_the_guard_covers_the_reason_and_the_quote(bot):
    key = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"
    for field in "why", "quote":
        with pytest.raises(RefusedError) as refusal:
            bot.add("Use the deploy token", **{field: f"it was {key}"})
        assert key not in str(refusal.value)


def test_a_rewording_keeps_lineage_and_only_a_new_kind_resets_it(workspace, human):
    entry = human.add("Run pytest")
    count_use(workspace, entry)
    count_outcome(workspace, entry, success=True)
    used = workspace.get(entry.uid)
    same = human("replace", entry, "Run pytest -x", kind=Kind.PROCEDURAL).entry
    assert same == used._replace(text="Run pytest -x", updated_at=same.updated_at)
    other = human("replace", entry, kind=Kind.SEMANTIC).entry
    assert (other.salience, other.success_count, other.use_count) == (0.6, 0, 1)


def test_moving_keeps_the_row(human):
    entry = human.add("Answer briefly")
    moved = human("replace", entry, scope=Scope.GLOBAL, target=Target.PITFALLS).entry
    assert (moved.uid, moved.scope, moved.target) == (entry.uid, Scope.GLOBAL, Target.PITFALLS)


def test_adding_a_project_text_as_global_moves_it(workspace, human):
    entry = human.add("Answer briefly")
    human.add("answer briefly.", scope=Scope.GLOBAL)
    assert [(each.uid, each.scope) for each in workspace.entries()] == [(entry.uid, Scope.GLOBAL)]


@pytest.mark.parametrize(("harsh", "confidence"), [(False, 0.7), (True, 0.5)])
def test_a_successor_inherits_the_pin_and_is_linked(workspace, human, harsh, confidence):
    old = human.add("Use npm", kind=Kind.SEMANTIC)
    human("pin", old)
    new = human("supersede", old, "Use pnpm", harsh=harsh).entry
    assert (new.pinned, new.confidence, new.kind) == (True, confidence, Kind.SEMANTIC)
    assert workspace.get(old.uid).superseded_by == new.uid
    assert human("restore", old).entry.status is Status.ACTIVE


def test_each_scope_has_one_overview_however_a_second_arrives(workspace, human):
    first = human.add("A web shop", kind=Kind.OVERVIEW)
    human.add("I write Python", kind=Kind.OVERVIEW, scope=Scope.GLOBAL)
    second = human.add("A web shop in Django", kind=Kind.OVERVIEW)
    assert workspace.get(first.uid).superseded_by == second.uid
    human("replace", human.add("A Django shop"), kind=Kind.OVERVIEW)
    human("restore", first)
    assert texts(workspace.active()) == ["A web shop", "I write Python"]


def test_equal_ignores_only_spacing_a_final_stop_and_the_first_letters_case(human):
    human.add("Copy with cp -r")
    assert human("add", text="copy  with\ncp -r.").effect is Effect.DUPLICATE
    assert human("add", text="Copy with cp -R").effect is Effect.APPLIED


def test_a_batch_is_judged_by_its_end_state(workspace, human):
    one, two = human.add("one"), human.add("two")
    apply(workspace, [Change(Action.REPLACE, one.uid, "two"), Change(Action.REPLACE, two.uid, "one")])
    apply(workspace, [Change(Action.ADD, text="one"), Change(Action.REMOVE, two.uid)])
    assert texts(workspace.active()) == ["two", "one"]


def test_a_refused_batch_applies_nothing_and_names_every_problem(workspace, human):
    one, two = human.add("one"), human.add("two")
    changes = [
        Change(Action.ADD, text=""),
        Change(Action.ADD, text="three"),
        Change(Action.REPLACE, one.uid, "two"),
    ]
    with pytest.raises(RefusedError) as refusal:
        apply(workspace, changes)
    assert [problem.position for problem in refusal.value.problems] == [0, 2]
    assert workspace.entries() == [one, two]
    _, problems = apply_valid(workspace, changes)
    assert [problem.position for problem in problems] == [0, 2]
    assert texts(workspace.active()) == ["one", "two", "three"]


def test_bookkeeping_and_empty_changes_make_no_batch(workspace, human):
    entry = human.add("Run pytest")
    count_use(workspace, entry)
    assert human("replace", entry, "Run pytest").effect is Effect.UNCHANGED
    assert len(workspace.store.history.recent(workspace.places, 10)) == 1


def test_the_search_index_follows_every_change(workspace, human):
    entry = human.add("Deploy with ansible", why="said in the runbook")
    assert texts(search(workspace, "deploying")) == texts(search(workspace, "runbook")) == [entry.text]
    human("replace", entry, "Ship with helm")
    assert (search(workspace, "ansible"), texts(search(workspace, "helm"))) == ([], ["Ship with helm"])
    human("remove", entry)
    assert search(workspace, "helm") == []
    human("restore", entry)
    assert texts(search(workspace, 'helm" OR NOT (*')) == ["Ship with helm"]


def test_an_id_grows_when_it_collides_or_spells_a_kind(workspace):
    uids = [UID_PREFIX + name.ljust(26, "a") for name in ("abcdefghi", "abcdefghj", "semantic")]
    apply(workspace, [Change(Action.IMPORT, entry=Entry(uid, "", f"entry {uid}")) for uid in uids])
    assert [entry.id for entry in workspace.active()] == ["abcdefgh", "abcdefghj", "semantica"]
    assert workspace.resolve("abcdefgh").uid == uids[0]
    assert workspace.resolve("SEMA").uid == uids[2]
    with pytest.raises(InputError, match="abcdefgh or abcdefghj"):
        workspace.resolve("abcd")
    with pytest.raises(InputError, match="No entry"):
        workspace.resolve(ids.new_uid())
