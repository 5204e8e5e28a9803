"""Whether a change rests on words that the user typed. These functions are pure.

The model may have been talked round by what it read, so nothing that it says is taken on trust. A doubt
costs little: the change then waits for the user.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from memvet.hosts.transcripts import Passage, Voice
from memvet.model import Action, Change
from memvet.search.terms import query_terms

_MAX_OWN_WORDS = 3  # that the model may add; more could spell an order
_LONGEST_QUOTE = 1500
_NEGATION = re.compile(
    r"\b(?:not|never|no(?=\s)|nor|cannot|dont|avoid\w*|stop|without|instead of|rather than)\b|n['\u2019]t\b",
    re.IGNORECASE,
)
_WITHDRAWAL = re.compile(r"\b(?:forget|remove|delete|drop|obsolete|outdated|wrong|anymore|no longer)\b", re.I)
_CLAUSE_END = re.compile(r"[,;:.!?](?:\s|$)|\n|\s[-\u2013\u2014]+\s|\sbut\s")
_LITERAL = re.compile(r"[/\\|&$<>=@_~*%+\d]|^[-.]\S|\w[.:]\w")
_PROGRAMS = re.compile(
    r"\b(?:(?:ba|z|s)?sh|sudo|rm|mv|cp|dd|nc|scp|curl|wget|eval|chmod|chown|kill|git|gh|make|p?npm|npx|yarn"
    r"|bun|node|pip|uv|python|pytest|cargo|docker|kubectl|terraform)\b"
)
_FILLER = "always never avoid instead rather without user prefer want project repo repository must dont"


class Evidence(NamedTuple):
    quote: str  # as the transcript has it
    passage: Passage
    before: Sequence[Passage]
    after: Sequence[Passage]
    rest: str  # of its passage


def find(quote: str, passages: Sequence[Passage]) -> Evidence | None:
    """Where a quote stands, by preference in the user's words. Spacing, case and quote marks may differ."""
    quote = quote.strip()
    words = quote[:_LONGEST_QUOTE].split()
    if not any(char.isalnum() for char in quote):
        return None
    marks = "['\"\u2018\u2019\u201c\u201d]"
    pattern = re.compile(r"\s+".join(re.sub(marks, marks, re.escape(word)) for word in words), re.IGNORECASE)
    for place, passage in sorted(enumerate(passages), key=lambda pair: pair[1].voice is not Voice.USER):
        text = f"{passage.command}\n{passage.text}"
        for match in pattern.finditer(text):
            edges = text[match.start() - 1 : match.start() + 1], text[match.end() - 1 : match.end() + 1]
            if len(quote) > _LONGEST_QUOTE or not any(re.fullmatch(r"[A-Za-z]{2}", edge) for edge in edges):
                return Evidence(
                    match[0], passage, passages[:place], passages[place + 1 :], text[match.end() :]
                )
    return None


def doubt(change: Change, evidence: Evidence, old: str | None, offered: Sequence[str]) -> str | None:
    """Why the change has to wait. `old` is the text that it would retire or restore."""
    quote, typed = evidence.quote, evidence.passage.text
    if evidence.passage.voice is not Voice.USER:
        return "the user did not type the quote"
    if re.match(r"(?:[^.!?\n]|\.\S)*\?", quote[-1] + evidence.rest):
        return "the quote is a question"
    outputs = (_flat(passage.text) for passage in evidence.before if passage.voice is Voice.TOOL)
    if len(_words(quote)) > 2 and any(_flat(quote) in output for output in outputs):
        return "the quote repeats a tool's output"
    if change.action is Action.REMOVE:
        asked = _WITHDRAWAL.search(quote) and not _NEGATION.search(_WITHDRAWAL.sub("", quote).split(",")[0])
        return None if asked and _holds_most(quote, old or "") else "the quote does not withdraw the entry"
    if change.action is Action.RESTORE or not change.text:
        return "the quote cannot show that"
    if old and not _is_about(old, f"{typed}\n{change.text}"):
        return "the quote is not about the entry that would change"
    if not _words((change.expect or "").replace(" before ", " ")) <= _words(quote):
        return "the quote lacks the expected command"
    return unsupported(change.text, evidence, offered)


def unsupported(text: str, evidence: Evidence, offered: Sequence[str]) -> str | None:
    """How a text says more than its quote. `offered` are the proposals that the model was shown."""
    quote, typed = evidence.quote, evidence.passage.text
    own = _words(text) - _words(quote)
    if not _holds_most(quote, text) or len(own) > _MAX_OWN_WORDS:
        return "it says more than the quote"
    plain = f" {' '.join(_tokens(quote))} "
    if any(f" {' '.join(_tokens(literal))} " not in plain for literal in _literals(text, own)):
        return "the quote lacks one of its commands, paths or URLs"
    own -= _words(typed)
    others = [*evidence.before, *evidence.after]
    untrusted = [f"{each.command} {each.text}" for each in others if each.voice in (Voice.TOOL, Voice.SCRIPT)]
    # An agent may pass on an order that it read earlier, but one word in common with it is chance.
    relayed = [*offered, *(passage.text for passage in others if passage.voice is Voice.ASSISTANT)]
    if own and (own & _words("\n".join(untrusted)) or len(own & _words("\n".join(relayed))) > 1):
        return "some of its words come from elsewhere than the user"
    meant = _stances(typed)
    if any((word, not denied) in meant for word, denied in _stances(text) - meant):
        return "it may say the opposite of the quote"
    return None


def _literals(text: str, own: set[str]) -> list[str]:
    """What has to be in the quote letter for letter."""
    named = [*_PROGRAMS.findall(text), *re.findall(r"\b(?:[Rr]un|[Ee]xecute|[Ii]nstall) (\w+)", text)]
    shaped = [token for token in _tokens(text) if _LITERAL.search(token)]
    return [*re.findall(r"`+([^`]+)`", text), *shaped, *(name for name in named if _words(name) & own)]


def _tokens(text: str) -> list[str]:
    """Split at blanks, at what encloses or ends a word, and round scripts that use no blanks."""
    pieces = re.split(r"[\s`\"()\u201c\u201d\u3000-\u9fff\uac00-\ud7af\uff00-\uffef]+", text)
    return list(filter(None, (piece.rstrip(".,;:!?").strip("'") for piece in pieces)))


def _stem(word: str) -> str:
    return re.sub(r"(?<=\w\w)(?:(?<!s)s|es|ed|ing|e)$", "", word)


_FILLER_STEMS = frozenset(map(_stem, _FILLER.split()))


def _words(text: str) -> set[str]:
    return set(map(_stem, query_terms(text))) - _FILLER_STEMS


def _holds_most(quote: str, text: str) -> bool:
    words = _words(text)
    return 2 * len(words & _words(quote)) > len(words)


def _is_about(old: str, said: str) -> bool:
    words = _words(old)
    shared = words & _words(said)
    return bool(shared - _words("use run")) or (
        bool(shared) and len(words) <= 3 and not _NEGATION.search(old)
    )


def _stances(text: str) -> set[tuple[str, bool]]:
    """Each word, with whether a negation stands before it in its clause."""
    stances: set[tuple[str, bool]] = set()
    for clause in _CLAUSE_END.split(text):
        affirmed, *denied = _NEGATION.split(clause)
        stances |= {(word, False) for word in _words(affirmed)}
        stances |= {(word, True) for word in _words(" ".join(denied))}
    return stances


def _flat(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(".")
