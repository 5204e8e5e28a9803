"""No input crashes a parser, breaks what it promises, or costs more than its length warrants."""

import random
import subprocess
import sys
from pathlib import Path

import pytest

from stress.fuzz import NAMES, growth, target
from stress.size import FULL, SEED

RUNS = 20_000 if FULL else 800
CUTS = 600 if FULL else 40


@pytest.mark.parametrize("name", NAMES)
def test_fuzzing_finds_no_input_that_breaks_a_parser(name, tmp_path):
    pytest.importorskip("atheris", reason="atheris has no wheel for this system")
    command = [sys.executable, "-m", "stress.fuzz", name, tmp_path, f"-seed={SEED}", f"-runs={RUNS}"]
    done = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, errors="replace")
    inputs = [path.read_bytes() for path in tmp_path.glob("crash-*")]
    assert done.returncode == 0, f"{inputs}\n{done.stdout[-3000:]}\n{done.stderr[-1000:]}"
    assert f"Done {RUNS} runs" in done.stderr


@pytest.mark.parametrize("name", NAMES)
def test_repeating_a_piece_of_the_input_costs_only_its_length(name, project):
    check, seeds = target(name)
    chance = random.Random(SEED)
    cuts = [growth.cut(chance.choice(seeds), chance) for _ in range(CUTS)]
    assert next((cut for cut in cuts if growth.is_superlinear(check, *cut)), None) is None
