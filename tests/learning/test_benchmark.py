import subprocess
import sys
from pathlib import Path

from learning.stage import add

BENCHMARK = Path(__file__).parents[2] / "benchmarks/extraction.py"


def test_the_extraction_benchmark_scores_a_model_that_is_right_once_and_wrong_once(model):
    model.says(add("Use pnpm", "we use pnpm in this repo"), add("Always deploy on Fridays"))
    report = subprocess.check_output([sys.executable, BENCHMARK, "--command", model.command], text=True)
    assert [" ".join(line.split()) for line in report.splitlines()[-4:]] == [
        "precision 0.50 (1 of 2)",
        "recall 0.06 (1 of 17)",
        "rightly left alone 0.94 (15 of 16)",
        "no usable reply 0.00 (0 of 32)",
    ]
