"""What a line for the shell ran, by program and subcommand. These functions are pure."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_SHELLS = _set("sh bash zsh dash")
# What only starts the command that follows it, and its options that take a value.
_UV_OPTIONS = "--with --from --python -p --project --directory --group --extra --package --env-file"
_WRAPPERS = {
    **dict.fromkeys(_set("time nohup command exec bunx node if then else do while until {"), ""),
    **dict.fromkeys((f"{tool} run" for tool in _set("poetry pipenv pdm hatch pipx rye pixi")), "-e"),
    **dict.fromkeys(("npm exec", "pnpm exec", "pnpm dlx", "yarn dlx", "bundle exec", "npx"), "-p --package"),
    **dict.fromkeys(("uv run", "uvx"), _UV_OPTIONS),
    **dict.fromkeys(_SHELLS, "-o"),
    "conda run": "-n --name",
    "python": "-X -W",
    "env": "-u -C",
    "sudo": "-u",
    "nice": "-n",
    "timeout": "-k -s",
}
_VALUED = _set(
    "-C -c -f -F -p -n --prefix --filter --cwd --dir --directory --file --git-dir --work-tree --workspace "
    "--manifest-path --config --context --namespace --project"
)
_SCRIPT_RUNNERS = _set("npm pnpm yarn bun")
_GROUPS = _set("compose pr")  # subcommands that have subcommands
_WITHOUT_SUBCOMMANDS = _set("pytest mypy pyright black flake8 pylint isort eslint prettier tsc jest rspec")
_PREPARATIONS = _set("cd pushd popd export set source . echo true mkdir")  # taken never to be what failed
_HEREDOC = re.compile(r"<<-?[ \t]*(['\"]?)(\w++)\1")
_QUOTED = re.compile(r""""((?:\\.|[^"\\])*+)"|'([^']*+)'|\\(.)""")
_TOKEN = re.compile(
    r"""(?P<skip>\#.*|\d*(?:>>?|<+|&>>?)&?[ \t]*[^\s;&|()]*)|(?P<joint>&&|\|\||\|&|[;|&\n])"""
    r"""|(?:"(?:\\.|[^"\\])*+"|'[^']*+'|\$\([^()]*+\)|\\.|[^\s;&|()<>])++"""
)
_LONGEST_LINE = 50_000
_MOST_WORDS = 200  # of one command; the rest are files


class Command(NamedTuple):
    program: str
    subcommands: tuple[str, ...]  # one at most, except for the targets of `make`

    def is_run_by(self, other: "Command") -> bool:
        return self.program == other.program and set(self.subcommands) <= set(other.subcommands)


class Run(NamedTuple):
    command: Command
    passed: bool | None  # None where the line's exit status says nothing about it
    certain: bool  # that it ran at all


def runs(line: str, passed: bool | None) -> Iterator[Run]:
    """The status of a line is that of the last command that ran, so often it tells only about some."""
    lists = _split(line)
    for number, (chain, joints) in enumerate(lists, 1):
        status = passed if number == len(lists) and not {"||", "&"} & set(joints) else None
        steps = [(words, joint) for words, joint in zip(chain, joints, strict=True) if words]
        steps = [(words, joint) for words, joint in steps if words[0] not in _PREPARATIONS or joint == "|"]
        alone = all(joint == "|" for _, joint in steps[:-1])
        certain = True
        for words, joint in steps:
            own = status if joint != "|" and (status or alone) else None
            if words[0] in _SHELLS and len(words) > 2:
                yield from (run._replace(certain=run.certain and certain) for run in runs(words[2], own))
            else:
                yield Run(_command(words), own, certain)
            certain = certain and (joint == "|" or bool(status))


def _split(line: str) -> list[tuple[list[list[str]], list[str]]]:
    """The lists that `;` parts. Each has its commands, unwrapped, and the operator after each."""
    line = _without_heredocs(line[:_LONGEST_LINE]).replace("\\\n", " ")
    lists: list[tuple[list[list[str]], list[str]]] = [([], [])]
    words: list[str] = []
    for token in _TOKEN.finditer(f"{line}\n"):
        if token["joint"] and words:
            lists[-1][0].append(_unwrapped(words[:_MOST_WORDS]))
            lists[-1][1].append(token["joint"].replace("|&", "|"))
            lists += [([], [])] * (token["joint"] in ";&\n")
            words = []
        elif not token["joint"] and not token["skip"]:
            words.append(_unquoted(token[0]))
    return [each for each in lists if each[0]]


def _without_heredocs(script: str) -> str:
    lines = script.split("\n")
    last = {line.lstrip(): number for number, line in enumerate(lines)}
    kept, ending = [], None
    for number, line in enumerate(lines):
        if ending:
            ending = None if line.lstrip() == ending else ending
            continue
        if opening := next((each for each in _HEREDOC.finditer(line) if last.get(each[2], 0) > number), None):
            line, ending = line[: opening.start()] + line[opening.end() :], opening[2]
        kept.append(line)
    return "\n".join(kept)


def _unquoted(word: str) -> str:
    return _QUOTED.sub(lambda part: part[2] or part[3] or re.sub(r'\\(["\\])', r"\1", part[1] or ""), word)


def _unwrapped(words: list[str]) -> list[str]:
    while words:
        program = re.sub(r"^(python|pip)[\d.]+$", r"\1", words[0].rpartition("/")[2])
        wrapper = next(
            (name for name in (" ".join([program, *words[1:2]]), program) if name in _WRAPPERS), ""
        )
        if re.match(r"\w+=", words[0]):
            words = words[1:]
        elif wrapper in _SHELLS and len(words) > 2 and re.fullmatch(r"-\w*c", words[1]):
            return [program, *words[1:3]]
        elif wrapper and len(words) > len(wrapper.split()) and words[:2] != ["command", "-v"]:
            words = _past_options(words[len(wrapper.split()) :], _set(_WRAPPERS[wrapper]))
        else:
            return [program, *words[1:]]
    return []


def _past_options(words: list[str], valued: frozenset[str]) -> list[str]:
    while words and re.fullmatch(r"[-+].*|[\d.]+[smh]?", words[0], re.DOTALL):
        words = words[2:] if words[0] in valued else words[1:]
    return words


def _command(words: list[str]) -> Command:
    program, *rest = words
    operands = []
    while program not in _WITHOUT_SUBCOMMANDS and (rest := _past_options(rest, _VALUED)):
        operands.append(rest.pop(0))
    if program == "make":
        return Command(program, tuple(operand for operand in operands if "=" not in operand))
    names = list(takewhile(re.compile(r"[A-Za-z:][\w:-]*").fullmatch, operands))
    if program in _SCRIPT_RUNNERS and names[:1] == ["run"]:
        names = names[1:]
    name = " ".join(names[:2] if _GROUPS.intersection(names[:1]) else names[:1])
    return Command(program, (name,) if name else ())
