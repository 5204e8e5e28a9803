"""Mutations that flipping bytes seldom finds: valid JSON of the wrong shape, and awkward characters."""

import json
import random
from contextlib import suppress

PIECES = [*" \t\n\r\\\"'`.,:;|&#*_-+=<>[](){}/@~!?$§aA1\0\f\x1c\x85\xa0é²٣备\u0301\u2028\ufeff"]
PIECES += ["\n\n", "\\n", "\\ud800", "\\u0000", "%00", "a ", "1.", "- ", "> ", "/*", "<<a\n", "a" * 300]
VALUES = [None, True, -1, 0.5, 10**30, float("nan"), float("inf"), "", "\ud800", "\0", "9" * 5000]
VALUES += [[], {}, [[]], [{}], [None], ["a"], {"text": 1}, "0001-01-01T00:00+23:59"]


def reshaped(data, seed):
    """Other data, or None where libFuzzer should make its own."""
    chance = random.Random(seed)
    match chance.randrange(4):
        case 0:
            at = chance.randint(0, len(data))
            return data[:at] + chance.choice(PIECES).encode() + data[at:]
        case 1:
            lines = data.split(b"\n")
            at = chance.randrange(len(lines))
            with suppress(ValueError, RecursionError):
                lines[at] = json.dumps(_swapped(json.loads(lines[at]), chance)).encode()
                return b"\n".join(lines)
    return None


def _swapped(value, chance):
    if not value or not isinstance(value, dict | list) or chance.random() < 0.15:
        return chance.choice(VALUES)
    key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
    value[key] = _swapped(value[key], chance)
    return value
