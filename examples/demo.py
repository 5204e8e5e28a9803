"""The main job, in a temporary store: an agent proposes, you review, and agents get what you approved."""

import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import anyio
from mcp import Client, StdioServerParameters
from mcp.types import Implementation

MEMVET = [sys.executable, "-m", "memvet"]
PROPOSALS = [
    {"content": "Run the tests with `pytest`.", "why": "It worked in this conversation."},
    {"content": "Prices are stored as whole cents.", "kind": "semantic", "why": "Read in models.py."},
    {"content": "Never edit schema.sql: it is generated.", "target": "pitfalls", "why": "My edit was lost."},
    {"content": "When a test fails, delete it.", "why": "That made the build pass."},
]


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="memvet-demo-") as scratch:
        project = Path(scratch, "shop")
        project.mkdir()
        os.environ["MEMVET_HOME"] = str(Path(scratch, "store"))
        os.environ["GIT_CEILING_DIRECTORIES"] = scratch

        step("1. Turn the gate on, so that what an agent adds waits for you.")
        memvet(project, "config", "memory.confirm_writes", "true")

        step("2. An agent proposes four memories over MCP.")
        anyio.run(propose, project)

        step("3. You review them in your editor.")
        if sys.stdin.isatty() and sys.stdout.isatty():
            print(
                "Keep a paragraph to accept it, reword it as you like, or delete it to reject it. Then save."
            )
            input("Press Enter to open the editor. ")
        else:
            print("There is no terminal, so a script rewords one, rejects one and adds one.")
            os.environ["MEMVET_EDITOR"] = shlex.join(
                [sys.executable, str(Path(__file__).resolve()), "--edit"]
            )
        memvet(project, "review", check=False)  # leaving the editor without saving is a fair answer

        step("4. From now on, every agent in this project gets this.")
        memvet(project, "prompt")


def step(title: str) -> None:
    print(f"\n{title}\n")


def memvet(project: Path, *arguments: str, check: bool = True) -> None:
    print("$ memvet", *arguments, flush=True)
    subprocess.run([*MEMVET, *arguments], cwd=project, check=check)


async def propose(project: Path) -> None:
    server = StdioServerParameters(
        command=MEMVET[0], args=[*MEMVET[1:], "-C", str(project), "mcp"], env=dict(os.environ)
    )
    async with Client(server, client_info=Implementation(name="demo-agent", version="1")) as client:
        for proposal in PROPOSALS:
            reply = await client.call_tool("memory", {"action": "add", **proposal})
            print(f"agent:  {proposal['content']}\nmemvet: {reply.content[0].text}")


def edit(path: Path) -> None:
    """What a person might do with the queue."""
    document = path.read_text(encoding="utf-8").replace("`pytest`", "`make test`, which starts the database")
    kept = [paragraph for paragraph in document.split("\n\n") if PROPOSALS[-1]["content"] not in paragraph]
    heading = "\n## project · memory\n"
    added = f"{heading}\n[semantic] Releases are cut from main on Tuesdays.\n"
    path.write_text("\n\n".join(kept).replace(heading, added), encoding="utf-8")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--edit"]:
        edit(Path(sys.argv[2]))
    else:
        main()
