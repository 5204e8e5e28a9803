"""One reply of a model, as the stream of events that each of the four APIs sends."""

import json
from typing import NamedTuple


class Call(NamedTuple):
    """A reply that calls a tool. Any other reply is a string."""

    name: str
    arguments: dict | str  # a string for a tool that takes free text
    namespace: str | None = None
    tokens: int = 1  # how full the context is said to be, in the chat API


def anthropic(reply, id):
    if isinstance(reply, Call):
        block = {"type": "tool_use", "id": f"toolu_{id}", "name": reply.name, "input": {}}
        delta, stop = {"type": "input_json_delta", "partial_json": json.dumps(reply.arguments)}, "tool_use"
    else:
        block, delta, stop = {"type": "text", "text": ""}, {"type": "text_delta", "text": reply}, "end_turn"
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{id}", "type": "message", "role": "assistant", "model": "scripted", "content": []}
    return [
        {"type": "message_start", "message": message | {"usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage},
        {"type": "message_stop"},
    ]


def responses(reply, id):
    if isinstance(reply, Call):
        item = {"call_id": f"call_{id}", "name": reply.name, "namespace": reply.namespace}
        if isinstance(reply.arguments, str):
            item |= {"type": "custom_tool_call", "input": reply.arguments}
        else:
            item |= {"type": "function_call", "arguments": json.dumps(reply.arguments)}
    else:
        content = [{"type": "output_text", "text": reply}]
        item = {"type": "message", "id": f"msg_{id}", "role": "assistant", "content": content}
    return [
        {"type": "response.created", "response": {"id": f"resp_{id}"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": f"resp_{id}"}},
    ]


def gemini(reply, id):
    if isinstance(reply, Call):
        part = {"functionCall": {"name": reply.name, "args": reply.arguments}}
    else:
        part = {"text": reply}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


def chat(reply, id):
    if isinstance(reply, Call):
        function = {"name": reply.name, "arguments": json.dumps(reply.arguments)}
        call = {"index": 0, "id": f"call_{id}", "type": "function", "function": function}
        delta, finish = {"tool_calls": [call]}, "tool_calls"
    else:
        delta, finish = {"content": reply}, "stop"
    choice = {"index": 0, "delta": delta | {"role": "assistant"}, "finish_reason": finish}
    usage = {"prompt_tokens": getattr(reply, "tokens", 1), "completion_tokens": 1}
    return [{"id": f"chat_{id}", "object": "chat.completion.chunk", "choices": [choice], "usage": usage}]


# By the end of the request's path.
STREAMS = {
    "/messages": anthropic,
    "/responses": responses,
    ":streamGenerateContent": gemini,
    "/chat/completions": chat,
}
