import pytest

from memvet import Memory
from memvet.memory.bookkeeping import revise
from memvet.model import Flag
from user import Session


@pytest.fixture
def session(memvet, notes):
    session = Session(memvet)
    session.start()
    return session


def test_a_prompt_brings_the_entry_that_it_is_about_once(meaning, session, notes):
    told = session.prompt("the socket disconnects when nothing is sent for a while")
    assert [line for line in told.splitlines() if line.startswith("-")] == [
        f"- [{notes[1].id}] {notes[1].text}"
    ]
    assert session.prompt("the socket disconnects when nothing is sent for a while") == ""


def test_an_identifier_is_recalled_even_at_the_end_of_a_long_prompt(either_way, session, notes):
    assert notes[4].text in session.prompt("Here is the log.\n" + "retrying\n" * 50_000 + "ERR_QUOTA_4012")


def test_small_talk_and_unrelated_prompts_get_silence(either_way, session):
    prompts = ["ok", "thanks!", "keep going", "who wrote Emma?", "rename this variable", "给我讲个笑话", ""]
    assert [session.prompt(prompt) for prompt in prompts] == [""] * len(prompts)


def test_at_most_three_are_recalled_and_long_ones_are_cut(meaning, human, memvet, notes):
    for number in range(6):
        human.add(f"Kafka consumer {number} lags. " + "消费者很慢" * 500)
    session = Session(memvet)
    session.start()
    told = session.prompt("why does the kafka consumer lag")
    assert told.count("`expand` for the rest") == 3
    assert len(told.encode()) < 3000


def test_what_was_recalled_is_withdrawn_when_it_is_forgotten(session, notes, human):
    assert notes[4].text in session.prompt("what is ERR_QUOTA_4012")
    human("remove", notes[4])
    assert f"- [{notes[4].id}]\n" in session.prompt("what is ERR_QUOTA_4012")


def test_proposals_and_expired_notes_are_not_recalled(either_way, workspace, session, notes, bot):
    bot.add("ERR_DISK_77 means a full disk", queue=True)
    revise(workspace, [notes[4].uid], lambda entry: entry._replace(flags=(Flag.EXPIRED,)))
    assert session.prompt("ERR_DISK_77 and ERR_QUOTA_4012") == ""


def test_the_python_api_recalls_too(meaning, notes):
    with Memory() as memory:
        assert notes[2].text in memory.context("which hashing algorithm do we use for credentials")
