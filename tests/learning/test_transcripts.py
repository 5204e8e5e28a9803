"""Records as the agents write them, cut down. `make test-agents` reads whole ones."""

import json
import tracemalloc

import apsw
import pytest

from learning.stage import append, assistant, output, user
from memvet.hosts import transcripts

BLOCK = "<memvet>\n- [abcd2345] Injected\n</memvet>\n"


def read(path, mark=""):
    passages = []
    for step in transcripts.read(path, "", mark):
        passages += [(each.voice, each.text, *each[2:] * bool(each.command)) for each in step.passages]
        mark = step.mark()
    return passages, mark


def claude(type, content, **fields):
    return {"type": type, "message": {"role": type, "content": content}, **fields}


def claude_call(name, result, *, is_error=False, **arguments):
    return [
        claude("assistant", [{"type": "tool_use", "id": "t", "name": name, "input": arguments}]),
        claude(
            "user", [{"type": "tool_result", "tool_use_id": "t", "content": result, "is_error": is_error}]
        ),
    ]


def codex(type, **item):
    return {"type": "event_msg", "payload": {"type": "item_completed", "item": {"type": type, **item}}}


def gemini(id, *texts):
    return {"id": id, "type": "user", "content": [{"text": text} for text in texts]}


def gemini_call(id, name, text):
    result = [{"functionResponse": {"response": {"output": text}}}]
    return {"id": id, "name": name, "args": {"command": "make"}, "status": "success", "result": result}


HUMAN = {"origin": {"kind": "human"}}
MAKE = gemini_call("1", "run_shell_command", "Output: bad\nExit Code: 2")
RECORDS = {
    "claude": [
        {"type": "attachment", "attachment": {"type": "hook_additional_context", "content": [BLOCK]}},
        claude("user", "typed<system-reminder>added</system-reminder>", **HUMAN),
        claude("user", "A summary", isCompactSummary=True),
        claude("assistant", [{"type": "thinking", "thinking": "hm"}, {"type": "text", "text": "reply"}]),
        *claude_call("Bash", "Exit code 2", is_error=True, command="make"),
        *claude_call("mcp__memvet__memory", [{"type": "text", "text": "Injected"}]),
        claude("user", "not typed", isSidechain=True, **HUMAN),
    ],
    "codex": [
        {"type": "session_meta", "payload": {"source": "cli"}},
        {"type": "response_item", "payload": {"type": "message", "role": "developer", "content": BLOCK}},
        codex("UserMessage", content=[{"text": "typed"}], client_id="1"),
        codex("AgentMessage", content=[{"text": "reply"}]),
        codex(
            "CommandExecution", command=["bash", "-lc", "make"], aggregated_output="Exit code 2", exit_code=2
        ),
        codex("McpToolCall", server="memvet", tool="memory", result={"content": [{"text": "Injected"}]}),
        codex("UserMessage", content=[{"text": "not typed"}]),
    ],
    "gemini": [
        {"sessionId": "s", "projectHash": "h", "kind": "main"},
        gemini("a", "<hook_context>Injected</hook_context>"),
        gemini("b", "typed", "--- Content from referenced files ---", "a file"),
        {"id": "c", "type": "gemini", "content": "reply", "toolCalls": [MAKE]},
        {"$set": {"lastUpdated": "now"}},
        {
            "id": "c",
            "type": "gemini",
            "content": "reply",
            "toolCalls": [MAKE, gemini_call("2", "mcp_memvet_memory", "Injected")],
        },
        gemini("d", "<hook_context>Injected</hook_context>\n\nnot typed"),
    ],
    "plain": [
        {"role": "system", "content": "Be helpful"},
        user(f"{BLOCK}typed"),
        assistant("reply") | {"tool_calls": [{"id": "1", "function": {"name": "memory"}}]},
        output("Exit code 2", command="make", exit_code=2),
        output("Injected", tool_call_id="1"),
        output("- [abcd2345] Injected"),
    ],
}
ODD = [{"type": "novel"}, [1], {"type": "user", "message": None}, {"type": "event_msg", "payload": 3}]


@pytest.mark.parametrize("agent", RECORDS)
def test_who_said_what_is_the_same_wherever_the_file_ended_at_the_last_pass(transcript, agent):
    whole = append(transcript, *ODD, *RECORDS[agent]).read_bytes()
    printed = "Output: bad\nExit Code: 2" if agent == "gemini" else "Exit code 2"
    expected = [("user", "typed"), ("assistant", "reply"), ("tool", printed, "make", False)]
    expected += [("script", "not typed")] * (agent != "plain")
    for cut in range(len(whole) + 1):
        transcript.write_bytes(whole[:cut])
        first, mark = read(transcript)
        transcript.write_bytes(whole)
        assert first + read(transcript, mark)[0] == expected


def test_what_the_users_own_shell_printed_is_not_typed(transcript):
    append(transcript, claude("user", "<bash-stdout>x</bash-stdout>", **HUMAN), RECORDS["gemini"][1])
    append(transcript, gemini("b", "I ran the following shell command:\nx"))
    assert [passage[0] for passage in read(transcript)[0]] == ["tool", "tool"]


def test_claudes_prompts_are_typed_also_in_mid_turn_but_not_what_was_pasted(transcript):
    queued = {"type": "queued_command", "commandMode": "prompt", "prompt": "wait", **HUMAN}
    pasted = '<pasted_content id="7">text</pasted_content id="7">'
    append(transcript, {"type": "attachment", "attachment": queued}, claude("user", f"see {pasted}", **HUMAN))
    assert read(transcript)[0] == [("user", "wait"), ("tool", pasted), ("user", "see")]


def test_a_command_that_was_denied_did_not_run(transcript):
    append(transcript, *claude_call("Bash", "Permission denied", is_error=True, command="git push"))
    assert read(transcript)[0] == [("tool", "Permission denied")]


def test_a_file_as_windows_saves_it_reads_the_same(transcript):
    transcript.write_bytes(f"\ufeff{json.dumps(user('één'))}\r\n\r\n{json.dumps(user('two'))}".encode())
    assert read(transcript)[0] == [("user", "één"), ("user", "two")]


def test_a_file_that_was_replaced_is_read_from_its_start(transcript):
    _, mark = read(append(transcript, user("one")))
    transcript.unlink()
    assert len(read(append(transcript, user("two"), user("three")), mark)[0]) == 2


def test_a_huge_line_is_passed_over_without_being_held(transcript):
    append(transcript, output("x" * 40_000_000), user("after"))
    tracemalloc.start()
    passages, peak = read(transcript)[0], tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert passages == [("user", "after")]
    assert peak < 20_000_000


def test_a_misshapen_row_of_opencodes_database_is_passed_over(tmp_path):
    database = apsw.Connection(str(path := tmp_path / "opencode.db"))
    database.execute(
        """CREATE TABLE session (id, directory, parent_id); CREATE TABLE part (id, message_id, data);
           CREATE TABLE message (id, session_id, time_created, data);
           INSERT INTO session VALUES ('s', ?1, NULL), ('t', 'a' || char(0), NULL);
           INSERT INTO part VALUES (1, 'm', '{"type": "text", "text": "Use pnpm"}')""",
        (str(tmp_path),),
    )
    done = json.dumps({"role": "user", "time": {"completed": 2}})
    database.executemany("INSERT INTO message VALUES (?, 's', ?, ?)", [("m", 1, done), ("n", "soon", done)])
    database.close()
    assert transcripts.threads(path, tmp_path) == ["s"]
    assert [each.text for step in transcripts.read(path, "s", "") for each in step.passages] == ["Use pnpm"]
