"""Finds credentials by their shape, and tells them from the placeholders that people write instead.

A pattern is compiled only when one of its cues is in the text. Each repeat is bounded, or cannot start
again inside what it has consumed, so that the time taken is linear in the text.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple


class Credential(NamedTuple):
    start: int
    end: int
    name: str


_STAND_IN = (
    r"x{5}|X{5}|0{10}|[Ee]xample|EXAMPLE|[Pp]laceholder|PLACEHOLDER|redacted|REDACTED|dummy|DUMMY"
    r"|(?<![A-Za-z0-9])(?:[Yy]our|YOUR|fake|FAKE)"
)
_WORD = r"[A-Z]?[a-z]{1,14}\d{0,3}|[A-Z]{1,14}\d{0,3}|\d{1,8}|.{0,4}"
# How the sample keys in jwt.io's and Stripe's documentation end.
_DOCUMENTED = ("POk6yJV_adQssw5c", "3UF6N9nJOS4jEGm0", "DarjtT1zdp7dc")
_VARIABLE = (
    r"^[<{\[(]|[$#]\{|\$\(|\{\{|^\$(?:[A-Z][A-Z\d_]*|[A-Za-z_:]+)$|^%(?:[sv]$|\(|\w+%$)"
    r"|\*\*\*|\.\.\.|\u2026|^[A-Z_]+$|^(.)\1*$"
)
_STOCK_PASSWORD = (
    r"(?:(?:my|your|the|a|some|db|database|user|app|api|access|proxy|dev|test|local|new|super|top|secure"
    r"|strong|secret|root|admin|postgres|mysql|mongo|redis|minio|guest|pass(?:word|wd)?|pwd?|token|key"
    r"|change|me|it|this|here|foo|bar|x-oauth-basic)[-_]?){1,4}"
)


def is_placeholder(password: str) -> bool:
    """Whether this is a variable, a blank to fill in, or a password that every tutorial uses."""
    return bool(
        re.search(_VARIABLE, password)
        or re.search(_STAND_IN, password)
        or re.fullmatch(_STOCK_PASSWORD, password.lower())
    )


def is_words(value: str) -> bool:
    """Whether this reads as a name that someone chose, such as `retry-config-v2`."""
    return all(re.fullmatch(_WORD, part) for part in re.split(r"[-_./]", value))


def _is_key(match: re.Match[str]) -> bool:
    key = match["value"]
    return not (re.search(_STAND_IN, key) or key.endswith(_DOCUMENTED) or is_words(key))


def _is_token(match: re.Match[str]) -> bool:
    # With no vendor's prefix to go by, a long name in camel case must not count.
    return _is_key(match) and not re.fullmatch(r"(?:[A-Z]?[a-z]{2,14}+[._]?)+", match["value"])


def _is_password(match: re.Match[str]) -> bool:
    password = match["value"]
    if password == match["user"] or is_placeholder(password):
        return False
    local = "." not in match["host"] or match["host"] in ("127.0.0.1", "0.0.0.0", "host.docker.internal")
    return not (local and is_words(password))


class _Shape(NamedTuple):
    name: str
    cues: tuple[str, ...]
    pattern: str  # the group `value` is judged; it is also what is removed, unless there is a group `whole`
    is_real: Callable[[re.Match[str]], bool] = _is_key


# In a transcript's raw JSON, a key can follow the two characters `\n`.
_START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt]))"
_ALNUM = "[A-Za-z0-9]"
_URLSAFE = "[A-Za-z0-9_-]"
_BASE64 = "[A-Za-z0-9+/=]"


def _vendor(name: str, prefixes: str, body: str) -> _Shape:
    cues = tuple(prefixes.split())
    prefix = "|".join(cues).replace(".", r"\.")
    return _Shape(name, cues, rf"{_START}(?P<whole>(?:{prefix})(?P<value>{body}))")


_KEY_LABEL = r"[A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
_IN_BLOCK = r"(?:[^-]|-(?!----[BE]))"
_GAP = r"(?:\\[nr]|[^A-Za-z]){0,40}?"
_KEY_FIELD = rf"{_GAP}(?:Proc-Type|DEK-Info|Version|Comment):[^\n\\]{{0,100}}+"

_SHAPES = (
    _Shape(
        "a private key",
        ("PRIVATE KEY",),
        rf"(?P<whole>-----BEGIN {_KEY_LABEL}(?={_IN_BLOCK}*?(?P<value>{_BASE64}{{40}}))"
        rf"{_IN_BLOCK}*+-----END {_KEY_LABEL})",
    ),
    _Shape(  # cut off before its last line
        "a private key",
        ("PRIVATE KEY",),
        rf"(?P<whole>-----BEGIN {_KEY_LABEL}(?:{_KEY_FIELD}){{0,4}}{_GAP}(?P<value>{_BASE64}{{20,}}+)"
        rf"(?:{_GAP}{_BASE64}{{20,}}+)*(?:{_GAP}{_BASE64}{{0,20}}+{_GAP}-----END {_KEY_LABEL})?)",
    ),
    _vendor("a private key", "AGE-SECRET-KEY-", _ALNUM + "{50,}"),
    _vendor("an API key", "sk-", _URLSAFE + "{20,}"),
    _vendor("an API key", "gsk_ xai- pplx- r8_ lin_api_ ntn_ shpat_ shpss_ dop_v1_", _ALNUM + "{32,}"),
    _vendor("an API key", "nvapi- sb_secret_ sbp_ dckr_pat_ hvs. lsv2_ tskey- ATATT", _URLSAFE + "{24,}"),
    _vendor("a GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", "[A-Za-z0-9_]{30,}"),
    _vendor("a GitLab token", "glpat- glrt- gldt-", _URLSAFE + "{20,}"),
    _vendor("a Slack token", "xoxb- xoxp- xoxa- xoxr- xoxs- xapp-", _URLSAFE + "{20,}"),
    _vendor("a Stripe key", "sk_live_ sk_test_ rk_live_ rk_test_ whsec_", _ALNUM + "{20,}"),
    _vendor("an AWS access key", "AKIA ASIA", rf"[A-Z0-9]{{16}}(?!{_ALNUM})"),
    _vendor("a Google key", "AIza GOCSPX- ya29.", _URLSAFE + "{28,}"),
    _vendor("a Hugging Face token", "hf_", _ALNUM + "{30,}"),
    _vendor("an npm token", "npm_", _ALNUM + "{36,}"),
    _vendor("a PyPI token", "pypi-Ag", _URLSAFE + "{40,}"),
    _vendor("a SendGrid key", "SG.", rf"{_URLSAFE}{{16,32}}\.{_URLSAFE}{{32,}}"),
    _Shape(
        "an AWS secret key",
        ("ccess_key", "CCESS_KEY", "ccessKey"),
        rf"(?i:secret_?access_?key)[\s\\\"'`:=]{{1,12}}(?P<value>{_BASE64}{{40,}})",
    ),
    _Shape("an Azure storage key", ("AccountKey=",), rf"AccountKey=(?P<value>{_BASE64}{{60,}})"),
    _Shape(
        "a webhook's secret address",
        ("hooks.slack.com", "/api/webhooks/"),
        r"(?:hooks\.slack\.com/services/\w{1,20}/\w{1,20}|discord(?:app)?\.com/api/webhooks/\d{1,24})"
        rf"/(?P<value>{_URLSAFE}{{20,}})",
    ),
    _Shape(
        "a JSON Web Token",
        (".eyJ",),
        rf"{_START}(?P<whole>eyJ{_URLSAFE}{{8,}}+(?:\.eyJ{_URLSAFE}{{8,}}+\.(?P<value>{_URLSAFE}{{16,}}))?)",
        # A first part alone is matched and then dropped, so that the search moves on past it.
        lambda match: bool(match["value"]) and _is_key(match),
    ),
    _Shape(
        "a bearer token",
        ("earer", "EARER"),
        r"(?i:bearer)[ \t]{1,8}(?P<value>[A-Za-z0-9._~+/-]{19,}[A-Za-z0-9_-]={0,2})",
        _is_token,
    ),
    _Shape(
        "a password in a URL",
        ("://",),
        r"://(?P<user>[^\s:/?\"`\[]{0,200}+):(?!\d{1,5}[?#,])(?P<value>[^\s/\"`]+)"
        r"@(?P<host>[\w.\[$<{-]{1,200})",
        _is_password,
    ),
)
_CUES = tuple((cue, shape) for shape in _SHAPES for cue in shape.cues)


def find(text: str) -> Iterator[Credential]:
    """Every credential in the text, the most exactly named first. Two may overlap."""
    for shape in {shape: None for cue, shape in _CUES if cue in text}:
        for match in re.finditer(shape.pattern, text):
            if shape.is_real(match):
                group = "whole" if "whole" in match.re.groupindex else "value"
                yield Credential(*match.span(group), shape.name)
