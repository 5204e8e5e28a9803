"""How hard the stress tests push. `make stress` sets both from SHORT and SEED."""

import os

FULL = not os.environ.get("STRESS_SHORT")
SEED = int(os.environ.get("STRESS_SEED") or 1)
