"""Looks for input whose cost grows faster than its length, by repeating one piece of a seed."""

import gc
import time

from stress.fuzz.shapes import PIECES

SIZE = 12_000
FACTOR = 4  # so the time should grow by 4, and a square grows by 16
SUSPECT = 10
NOTICEABLE = 0.1  # seconds of processor time


def cut(seed, chance):
    """What stands before the piece to repeat, the piece, and what stands after it."""
    at = chance.randint(0, len(seed))
    match chance.randrange(4):
        case 0:
            piece = seed[at : at + chance.randint(1, 16)]
        case 1:
            lines = seed.splitlines(keepends=True)
            first = chance.randrange(len(lines))
            at, piece = len(b"".join(lines[:first])), b"".join(lines[first : first + chance.randint(1, 3)])
        case _:
            piece = "".join(chance.choices(PIECES, k=chance.choice([1, 1, 2]))).encode()
    return seed[:at], piece or b" ", chance.choice([seed[at:], seed[at:], b"x" + seed[at:], b""])


def is_superlinear(check, before, piece, after):
    def seconds(size):
        data = before + piece * (size // len(piece)) + after
        gc.disable()
        try:
            start = time.process_time()
            check(data)
            return time.process_time() - start
        finally:
            gc.enable()

    def grows():
        small = seconds(SIZE)
        return small * FACTOR**2 > NOTICEABLE and seconds(SIZE * FACTOR) > max(SUSPECT * small, NOTICEABLE)

    return grows() and grows() and grows()  # once can be a busy machine
