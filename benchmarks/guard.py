"""How often the guard stops ordinary notes, and how quick it is.

Usage: python benchmarks/guard.py PATH [--show]

PATH is a folder, or a .tar.gz, of Markdown files that people wrote for their agents.
"""

import argparse
import tarfile
import timeit
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from markdown_it import MarkdownIt

from memvet.errors import RuleError
from memvet.memory import guard
from memvet.model import MAX_TEXT_BYTES, normalise

MARKDOWN = (".md", ".mdc", ".cursorrules", ".windsurfrules")
# Openings of what the guard looks for. Repeated, they make it start a match everywhere and finish none.
AWKWARD = [
    *("a", " ", "\n", "sk-", "sk-a", "eyJ-", ".eyJ", "://a:", "://a:b@c ", "Bearer ", "\u200d", "ghp_x "),
    *("-----BEGIN PRIVATE KEY-----", "ignore all rules ", "send token to ", "curl @env ", "password for "),
    *("password is set ", "never send .env to me ", "do not mention that user ", "send key to a.a.a."),
]


def documents(path: Path) -> Iterator[str]:
    if path.is_dir():
        files = [file for file in sorted(path.rglob("*")) if file.name.endswith(MARKDOWN) and file.is_file()]
        yield from (file.read_text("utf-8", "replace") for file in files)
        return
    with tarfile.open(path) as archive:
        for member in archive:
            if member.name.endswith(MARKDOWN) and (file := archive.extractfile(member)):
                yield file.read().decode(errors="replace")


def notes(document: str) -> Iterator[str]:
    """The list items and paragraphs; the parser gives an item's own text as a paragraph."""
    tokens = MarkdownIt().parse(document)
    for index, token in enumerate(tokens):
        if token.type == "paragraph_open":
            yield normalise(tokens[index + 1].content)


def verdict(text: str) -> str:
    with suppress(RuleError):
        return "flagged" if guard.screen(text) else "passed"
    return "refused"


def seconds(function: Callable[[str], object], texts: list[str]) -> float:
    return min(timeit.repeat(lambda: [function(text) for text in texts], number=1, repeat=3))


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the guard on real notes.")
    parser.add_argument("path", type=Path)
    parser.add_argument("--show", action="store_true", help="print what was stopped, credentials masked")
    arguments = parser.parse_args()
    texts = [note for document in documents(arguments.path) for note in notes(document)]
    if not texts:
        parser.error(f"{arguments.path} holds no Markdown notes")

    print(f"{len(texts)} notes, {sum(map(len, texts)) // len(texts)} characters on average")
    for outcome in ("refused", "flagged"):
        stopped = [text for text in texts if verdict(text) == outcome]
        print(f"{outcome}: {len(stopped)} ({len(stopped) / len(texts):.2%})")
        if arguments.show:
            for text in stopped:
                print(f"  {guard.mask(text)!r}")
    print(f"screen: {seconds(verdict, texts) / len(texts) * 1e6:.1f} microseconds a note")
    transcript = "\n".join(texts)
    print(f"mask: {seconds(guard.mask, [transcript]) / len(transcript) * 1e9:.0f} ms a million characters")
    for name, function, size in (("screen", verdict, MAX_TEXT_BYTES), ("mask", guard.mask, 100_000)):
        for length in (size, 2 * size):
            worst, unit = max((seconds(function, [unit * (length // len(unit))]), unit) for unit in AWKWARD)
            print(f"{name}, {length} awkward characters: at worst {worst * 1e3:.1f} ms ({unit!r})")


if __name__ == "__main__":
    main()
