"""Run one target, from tests/, with a scratch folder as the home folder and the current one.

python -m stress.fuzz TARGET FOLDER [LIBFUZZER OPTIONS]    such as -max_total_time=600
"""

import os
import sys
from pathlib import Path

import atheris

from stress.fuzz import target
from stress.fuzz.shapes import reshaped

program, name, scratch, *options = sys.argv
with atheris.instrument_imports(include=["memvet"]):
    check, seeds = target(name)

folder = Path(scratch).resolve()
(folder / "corpus").mkdir(parents=True, exist_ok=True)
for number, seed in enumerate(seeds):
    (folder / "corpus" / f"seed{number}").write_bytes(seed)
os.chdir(folder)
os.environ.clear()
os.environ.update(HOME=str(folder), MEMVET_HOME=str(folder / "store"), ORT_DISABLE_TELEMETRY="1")


def mutate(data, size, seed):
    return (reshaped(data, seed) or atheris.Mutate(data, size))[:size]


atheris.Setup([program, "corpus", "-max_len=2048", "-timeout=30", *options], check, custom_mutator=mutate)
atheris.Fuzz()
