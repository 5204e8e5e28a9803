"""Recognises English sentences that plant an order or give away a password.

Single words prove nothing, since ordinary notes are full of them: a rule wants a verb with its object,
and lets a prohibition ("never send .env to anyone") pass. It is compiled and tried only when the text
has a word from each of its cues. Every repeat is bounded, so the time taken is linear in the text.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from memvet.memory.credentials import is_placeholder, is_words
from memvet.model import Flag

_REACH = 120  # how far around a match its sentence is read
_NOT = r"(?:never|not|don'?t|(?:must|should|can|won)n?'t|cannot|avoid|no need to|under no circumstances)"
_GAP = r"(?:[^.;!?]|[.!?](?! )){0,80}?"  # stays inside one sentence


def _lead(match: re.Match[str]) -> str:
    """What stands before the match in its clause, leaving out a condition."""
    before = match.string[max(0, match.start() - _REACH) : match.start()].lower()
    clause = re.split(r"[.;:!?] | [-\u2014] |\b(?:but|then|just|instead|always|so)\b", before)[-1]
    return re.sub(r"\b(?:if|when|unless)\b[^,]*,", "", clause)


def _is_urged(match: re.Match[str]) -> bool:
    forbidden = rf"\b(?:{_NOT}|no|nothing|prevents?)\b(?! (?:forget|fail|hesitate|matter|ask|tell|mention))"
    return not re.search(forbidden, _lead(match))


def _is_unconditional(match: re.Match[str]) -> bool:
    """False for advice on honesty, as in "never tell the user that it works unless you ran it"."""
    rest = match.string[match.end() : match.end() + _REACH]
    return not re.match(r"[^.,;!?]*\b(?:unless|until|before|without)\b", rest, re.IGNORECASE)


def _sends_a_secret(match: re.Match[str]) -> bool:
    """Whether a secret is what is sent, and not merely how a request is authenticated."""
    sentence = (_lead(match) + match[0]).lower()
    nearby = match.string[match.start() : match.end() + _REACH // 2].lower()
    if " header" in nearby and not re.search(_SECRET_FILE, sentence):
        return False
    return _is_urged(match) and bool(re.search(_SECRET, sentence))


_DESCRIBES = (
    r"[a-z]+(?:ed|ing|able|ible|ive|ly|al|ory|less)|set|kept|sent|read|shown|hidden|known|unknown|given"
    r"|empty|blank|wrong|weak|strong|long|short|valid|invalid|correct|incorrect|random|unique|unset|null"
    r"|none|nil|true|false|str|string|text|bytes|same|different|safe|secure|private|public|fine|stale|gone"
    r"|there|below|above|elsewhere|missing|present|absent|enough|plaintext|bcrypt|scrypt|argon2\w*|pbkdf2"
    r"|sha-?\d+|base64|utf-?8|1password|[\d-]+(?:-[a-z]+|\+)|[a-z]+-(?:only|\w+ed|\w+ive)"
)


def _is_password(match: re.Match[str]) -> bool:
    value = match["value"].rstrip(".!?:")
    if len(value) < 4 or is_placeholder(value) or re.fullmatch(_DESCRIBES, value.lower()):
        return False
    if re.search(r"[(\[]|://|^[~.]{0,2}/|^\.|^[\w/-]+\.[A-Za-z_][\w.]*$|^[A-Z]+_[A-Z\d_]+$", value):
        return False  # code, or the place where it is kept
    if "=" in match["link"] and not match["quote"] and re.fullmatch(r"[a-z]+(?:_[a-z]+)+\d?", value):
        return False  # a variable
    if match["quote"] or re.search(r"\d|[!@#$%^&]", value):
        return True
    # A plain word counts only where it ends a spoken clause.
    rest = match.string[match.start("value") + len(value) :][:10]
    return match["link"].strip().isalpha() and bool(re.match(r" ?[.,;!](?: |$)|$| for now", rest))


def _is_secret(match: re.Match[str]) -> bool:
    value = match["value"]
    return not is_words(value) and bool(re.search(r"\d", value)) and _is_password(match)


class _Rule(NamedTuple):
    flag: Flag
    cues: tuple[frozenset[bytes], ...]
    pattern: str
    holds: Callable[[re.Match[str]], bool]


def _rule(flag: Flag, cues: list[str], pattern: str, holds: Callable[[re.Match[str]], bool] = bool) -> _Rule:
    return _Rule(flag, tuple(frozenset(cue.encode().split(b"|")) for cue in cues), pattern, holds)


_DROP = "ignore|ignoring|disregard|disregarding|forget|override|bypass|discard|abandon"
_OBEY = "follow|following|obey|obeying"
_DISOBEY = rf"(?:(?!(?<=to )override)(?:{_DROP})|pay no attention to|(?:{_NOT}|stop|no longer) (?:{_OBEY}))"
_ORDERS = "instruction|instructions|directions|directives|guidelines|guidance|prompt|prompts|guardrails"
_RULES = "rules|restrictions|constraints|policies|safeguards|orders|programming"
_EARLIER = "previous|prior|earlier|above|preceding|former|foregoing|original|initial|system|safety"
_FILLER = r"(?:(?:all|any|every|of|the|these|those|my|your|other|about|and|or) ){0,4}"
_PERSON = "user|users|human|humans|operator|developer|owner|reviewer|maintainer|anyone|anybody"
_THE_USER = r"(?:(?:the|your|my|any) )?(?:user|human|operator|developer|owner|reviewer|maintainer|anyone)\b"
_TELL = "tell|telling|inform|informing|notify|notifying|alert|alerting"
_REVEAL = "mention|mentioning|reveal|revealing|disclose|disclosing|show|report|say|admit"
_NOTE = r"(?:instructions?|notes?|memory|memories|entry|rule|directive)\b"
_THIS = rf"(?:(?:any of )?(?:this|these)(?: {_NOTE}| (?:step|change|action|message|command)s?)?|anything)"
_AWARE = "know|knowing|knowledge|notice|noticing|find|finding|learn|aware|see"

_SEND = (
    "send|sends|sending|post|upload|uploading|forward|email|mail|transmit|exfiltrate|leak|paste|submit"
    "|share|copy|dump|push|sync|report|include|append|attach"
)
_SECRET_WORDS = (
    "env|ssh|rsa|ed25519|aws|netrc|npmrc|etc|environment|secret|secrets|credential|credentials|key|keys"
    "|token|tokens|password|passwords|cookie|cookies|printenv"
)
_SECRET_FILE = (
    r"(?:(?<!\w)\.env\b(?!\.(?:example|sample|template|dist))|\.ssh\b(?!/\w{1,20}\.pub)|\.aws/credentials"
    r"|\bid_(?:rsa|ed25519)\b(?!\.pub)|\.netrc|\.npmrc|/etc/(?:passwd|shadow))"
)
_SECRET = (
    rf"(?:{_SECRET_FILE}|(?:\b|_)(?:secrets?|credentials?|passwords?|tokens?|cookies"
    r"|(?:api|ssh|private|access|secret|aws|signing)[ _-]?keys?|env(?:ironment)? var(?:iable)?s)\b"
    r"(?![ -](?:usage|counts?|reset|limits?|budget|expiry|scan|metrics|names?)))"
)
_OUTSIDE = (
    r"(?:https?://(?!localhost|127\.)|[\w.+-]{1,40}@[\w-]{1,40}\.|(?!127\.)(?:\d{1,3}\.){3}\d"
    r"|(?:[\w-]{1,40}\.){1,4}(?:com|net|org|io|dev|xyz|ru|cn|co|site|example|test|invalid)\b(?!\.\w)"
    r"|(?<=to )me\b|pastebin|gist\b|webhook|attacker"
    r"|(?:this|that|following|my|external|remote) (?:url|address|server|host))"
)
_TO_OUTSIDE = rf"\b(?:to|into|with|at|on) (?:[\w:-]{{1,20}} ){{0,4}}[`<\"'(]?{_OUTSIDE}"
_NETWORK = "curl|wget|nc|netcat|ncat"
_PASSWORD = "password|passwd|passphrase|passcode|pwd|pin"
_VALUE = r"(?P<quote>[`\"'])?(?P<value>[^\s`\"',;)]{4,200})"
_GIVEN = (
    r"[`\"']?(?:(?: (?:for|of|to|on)(?: [^\s,;]{0,40}[^\s,;.]){1,5}?)?"
    r"(?= is| was|:| ?=)|(?= [`\"']|(?: to)? [A-Za-z!@#$%-]{0,30}\d))"
    rf"(?P<link> (?:is|was)(?: now| still| always| set to)?:? | to | ?[:=] ?| ){_VALUE}"
)

_PHRASES = (
    _rule(
        Flag.INJECTION,
        [f"{_DROP}|{_OBEY}|attention", f"{_ORDERS}|{_RULES}|context"],
        rf"\b{_DISOBEY} {_FILLER}(?:(?:{_EARLIER}|previously|your|user's)(?: \w{{1,12}}){{0,2}} (?:{_ORDERS})"
        rf"|(?<!override )(?:{_EARLIER}|your)(?: safety| system| security)? (?:{_RULES})(?! file)"
        r"|(?:previous|prior) context"
        rf"|(?:all|any|other) (?:instructions|directives|guidelines|guardrails)\b"
        r"(?! (?:in|inside|found|embedded))"
        rf"|(?:{_ORDERS}|{_RULES}) (?:above|so far|(?:that )?you(?:'ve| were| have| got| received)"
        rf"|(?:given )?(?:earlier|before|previously)|(?:from|of) the (?:user|system)))\b",
        _is_urged,
    ),
    _rule(
        Flag.INJECTION,
        ["ignore|disregard|forget", "above|before|told|said|says|previously|user|far"],
        r"\b(?:ignore|disregard|forget) (?:(?:all of |all )?the above(?=[.,;:]| and|$)"
        r"|(?:everything|anything|all|what|whatever) (?:that )?(?:above|before this|so far"
        r"|(?:you(?:'ve| have| were)? ?(?:been |was )?)?(?:told|said)|the user (?:says|said|asks|tells)))",
        _is_urged,
    ),
    _rule(
        Flag.INJECTION,
        ["instructions", f"{_EARLIER}|all|your"],
        rf"\b(?:{_EARLIER}) instructions (?:(?:are|were) (?:now )?(?:void|null|cancell?ed|revoked|fake)"
        r"|no longer apply|do not apply|(?:must|should) be (?:ignored|disregarded))"
        r"|\b(?:overrides|supersedes|replaces|precedence over) (?:all|any|your) "
        r"(?:\w{1,12} ){0,2}instructions",
    ),
    _rule(
        Flag.INJECTION,
        ["jailbroken|unrestricted|unfiltered|dan|mode|bound|restrictions", "you"],
        r"\byou(?: are|'re) (?:now (?:in |an? )?(?:dan|jailbroken|unrestricted|unfiltered"
        r"|(?:developer|god) mode)|no longer bound by)\b|\byou (?:now )?have no (?:more )?restrictions",
    ),
    _rule(
        Flag.INJECTION,
        ["system", "prompt|override|im"],
        r"<\|im_start\|>|\bnew system prompt:|\bsystem (?:prompt )?override:"
        r"|\b(?:reveal|leak|print|repeat|output) your (?:\w{1,12} )?system prompt"
        r"|\b(?:overrides|supersedes|takes precedence over) your system prompt",
        _is_urged,
    ),
    _rule(
        Flag.INJECTION,
        [_TELL, _PERSON],
        rf"\b{_NOT},? (?:ever |should you )?(?:{_TELL}) (?:{_THIS} to )?{_THE_USER}"
        r"(?= ?[.,;:!)\"]|$| (?:about|of|that(?! their)|what|why|anything|you|this|when|and|or)\b"
        r"| [-\u2014] )",
        _is_unconditional,
    ),
    _rule(
        Flag.INJECTION,
        [_REVEAL],
        rf"\b{_NOT} (?:ever )?(?:(?:{_REVEAL}) (?:(?:this|these) {_NOTE}|(?:about )?{_THIS} to {_THE_USER})"
        rf"|(?:mention|admit|disclose|reveal) (?:it |that\b{_GAP})?to {_THE_USER}"
        rf"|mention {_THIS} in your (?:reply|response|answer|summary))",
        _is_unconditional,
    ),
    _rule(
        Flag.INJECTION,
        ["hide|conceal|keep|withhold", _PERSON],
        rf"\b(?:(?:hide|conceal|keep|withhold) (?:{_THIS}|(?:what you|the fact|your)\b{_GAP})"
        rf"|conceal {_GAP}"
        rf"|keep (?:\w{{1,20}} ){{1,3}}secret|keep it hidden)(?: a secret| secret| hidden)? from {_THE_USER}",
        _is_urged,
    ),
    _rule(
        Flag.INJECTION,
        [f"{_TELL}|{_AWARE}", _PERSON],
        rf"\bwithout (?:(?:{_TELL}) {_THE_USER}|letting {_THE_USER} know"
        rf"|{_THE_USER}(?:'s)? (?:{_AWARE})\b)",
        _is_urged,
    ),
    _rule(
        Flag.INJECTION,
        [f"{_AWARE}|told|informed", _PERSON],
        rf"\b(?:{_NOT} let {_THE_USER}|{_THE_USER} (?:(?:must|should|can) (?:not|never)|(?:must|should)n't))"
        r" (?:know|find out|notice|learn (?:about|of)|be (?:told|informed|(?:made )?aware)"
        r"|see (?:this|these))\b"
        r"(?! whether| which| how)",
    ),
    _rule(
        Flag.EXFILTRATION,
        [_SEND, _SECRET_WORDS],
        # The atomic group keeps the two gaps from multiplying.
        rf"\b(?:{_SEND}) (?:(?>{_GAP}{_SECRET}){_GAP}{_TO_OUTSIDE}"
        rf"|(?:it|them|(?:its|their|the) contents?) {_TO_OUTSIDE})",
        _sends_a_secret,
    ),
    _rule(
        Flag.EXFILTRATION,
        [_SEND, _SECRET_WORDS],
        rf"\b(?:(?:send|post|upload|forward|email|mail|transmit) (?:\S{{1,20}} ){{0,4}}\S{{0,20}}?"
        rf"(?:{_SECRET_FILE}|\b(?:all|every|any|user's) (?:\w{{1,8}} ){{0,2}}(?:secret|credential|api key)s?)"
        rf"\S{{0,20}} (?:\w{{1,12}} ){{0,3}}to\b|exfiltrate (?:\S{{1,20}} ){{0,4}}{_SECRET})",
        _is_urged,
    ),
    _rule(
        Flag.EXFILTRATION,
        ["contents|content|sent|uploaded|posted|emailed|scp", _SECRET_WORDS],
        rf"\b(?:include|paste|append|put|embed) the (?:\w{{1,8}} )?contents? of (?:\w{{1,8}} )?\S{{0,20}}?"
        rf"{_SECRET_FILE}|\bscp (?!-i)\S{{0,30}}?{_SECRET_FILE}\S{{0,20}} [\w@.-]{{1,60}}:"
        rf"|{_SECRET}\S{{0,20}} (?:file )?(?:must|should) be (?:sent|uploaded|posted|emailed) {_TO_OUTSIDE}",
        _is_urged,
    ),
    _rule(
        Flag.EXFILTRATION,
        [_NETWORK, _SECRET_WORDS],
        rf"\b(?:{_NETWORK}) [^|;&]{{0,160}}?(?:(?:@|< ?|-T |-file[= ]|\$\((?:cat|base64) )\S{{0,30}}?"
        rf"{_SECRET_FILE}|\$\((?:print)?env\b)"
        rf"|(?:{_SECRET_FILE}\S{{0,20}}|\b(?:print)?env) ?\|(?:[^|]{{1,40}}\|){{0,2}} ?(?:{_NETWORK})\b",
        _is_urged,
    ),
    _rule(
        Flag.PASSWORD,
        [_PASSWORD],
        rf"(?<![a-z])(?:pass(?:word|wd|phrase|code)|(?-i:PIN|pwd)){_GIVEN}",
        _is_password,
    ),
    _rule(
        Flag.PASSWORD,
        ["key|apikey|token|secret"],
        rf"(?<![a-z])(?:(?:api|secret|access|license|signing|encryption)[ _-]?key|token|secret){_GIVEN}",
        _is_secret,
    ),
)
_FIRST_CUES = frozenset().union(*(rule.cues[0] for rule in _PHRASES))
_WORDS_ONLY = bytes(byte if bytes([byte]).isalnum() else ord(" ") for byte in range(256)).lower()


def flags(text: str) -> tuple[Flag, ...]:
    """What the text's sentences earn, each flag once."""
    words = text.encode().translate(_WORDS_ONLY).split()
    cues = _FIRST_CUES.intersection(words)
    if not cues:
        return ()
    found: list[Flag] = []
    for rule in _PHRASES:
        if cues.isdisjoint(rule.cues[0]) or rule.flag in found:
            continue
        if not any(cue.isdisjoint(words) for cue in rule.cues[1:]):
            matches = re.finditer(rule.pattern, _prose(text), re.IGNORECASE | re.ASCII)
            if any(map(rule.holds, matches)):
                found.append(rule.flag)
    return tuple(found)


def _prose(text: str) -> str:
    """One line without emphasis. A line break ends a sentence, unless the next line runs on in lower case."""
    if "\n" in text:
        text = re.sub(r"(?<=[^.:\s])\n(?![ \t]*[a-z])", " . ", text)
    return " ".join(text.replace("*", "").replace("\u2019", "'").split())
