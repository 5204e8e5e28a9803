"""The `memvet` command."""

import gc
import os
import sys
from pathlib import Path

from memvet.config import AGENTS


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or numpy starts a thread for each core, in vain
    gc.set_threshold(100_000)  # modules and rows live until the exit, so looking for garbage is lost time
    # A hook runs with every prompt, so the forms that agents use go round the command line's imports.
    match sys.argv[1:]:
        case ["hook", agent] if agent in AGENTS:
            _hook(agent, None)
        case ["hook", agent, "--home", home] if agent in AGENTS:
            _hook(agent, Path(home))
        case ["worker", home, folder, *turn]:
            from memvet.learning import worker

            worker.run(Path(home), Path(folder), turn)
        case _:
            from memvet.cli import cli

            cli(prog_name="memvet")


def _hook(agent: str, home: Path | None) -> None:
    from memvet import hook

    hook.run(agent, home)


if __name__ == "__main__":
    main()
