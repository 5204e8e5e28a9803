"""A small chat agent with memory, for any OpenAI-compatible endpoint.

    OPENAI_BASE_URL=http://localhost:11434/v1 OPENAI_API_KEY=none python examples/chat.py MODEL

Type /memory, /memory edit, /memory review, /memory reload, /learn, /edit or /quit.
"""

import argparse

from openai import OpenAI, OpenAIError

import memvet

SYSTEM = "You are a helpful assistant for this project.\n\n"
MAX_STEPS = 20


def ask(question, default):
    answer = input(f"{question} [{'Y/n' if default else 'y/N'}] ").strip().lower()
    return answer.startswith("y") if answer else default


def answer(client, model, memory, messages):
    """Let the model use its memory until it has something to say."""
    for _ in range(MAX_STEPS):
        completion = client.chat.completions.create(
            model=model,
            messages=[{"role": "system", "content": SYSTEM + memory.prompt()}, *messages],
            tools=[{"type": "function", "function": memory.tool}],
        )
        message = completion.choices[0].message
        messages.append(message.model_dump(include={"role", "content", "tool_calls"}, exclude_none=True))
        if not message.tool_calls:
            return message.content or ""
        for call in message.tool_calls:
            reply = memory.call(call.function.arguments)
            messages.append({"role": "tool", "tool_call_id": call.id, "content": reply.text})
    return f"(stopped after {MAX_STEPS} steps)"


def learn(memory, messages):
    """Have the model that `memvet config` names for learning read the conversation so far."""
    try:
        return memory.learn(messages)
    except memvet.MemvetError as error:
        return str(error)


def chat(client, model, memory):
    messages = []
    while True:
        if notice := memory.notice():
            print(notice)
        line = input("> ").strip()
        if line == "/quit":
            return
        if line.split()[:1] == ["/memory"]:
            print(memory.command(line, ask=ask))
            continue
        if line == "/learn":
            print(learn(memory, messages))
            continue
        if line == "/edit":
            line = (memvet.edit_text("") or "").strip()
        if line:
            messages.append({"role": "user", "content": memory.context(line) + line})
            try:
                print(answer(client, model, memory, messages))
            except OpenAIError as error:
                print(f"The model did not answer: {error}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("model")
    model = parser.parse_args().model
    try:
        with memvet.Memory(name="chat") as memory:
            chat(OpenAI(), model, memory)
    except (EOFError, KeyboardInterrupt):
        print()
    except (memvet.MemvetError, OpenAIError) as error:
        raise SystemExit(str(error)) from None


if __name__ == "__main__":
    main()
