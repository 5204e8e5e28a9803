"""Install a wheel and a git URL, each with pip and with uv, and run the main job outside the checkout.

Usage: python .ci/installs.py [UV]. The git URL gives what is committed.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
UV = os.path.abspath(shutil.which(sys.argv[1] if sys.argv[1:] else "uv"))  # noqa: PTH100
BIN = "Scripts" if sys.platform == "win32" else "bin"
SHIPPED = """
from importlib.resources import files
package = files("memvet")
assert "site-packages" in str(package), package
assert (package / "py.typed").is_file()
assert any(file.name.endswith(".tcss") for file in (package / "tui").iterdir())
"""


def run(*command: object, **options: object) -> str:
    done = subprocess.run(list(map(str, command)), input="", capture_output=True, encoding="utf-8", **options)
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def with_pip(source: str, folder: Path) -> Path:
    run(sys.executable, "-m", "venv", folder / "memvet")
    run(folder / "memvet" / BIN / "python", "-m", "pip", "install", source, cwd=folder)
    return folder / "memvet" / BIN


def with_uv(source: str, folder: Path) -> Path:
    places = {"UV_TOOL_DIR": str(folder), "UV_TOOL_BIN_DIR": str(folder / "bin")}
    run(UV, "tool", "install", "--python", sys.executable, source, cwd=folder, env=os.environ | places)
    return folder / "bin"


def main_job(programs: Path, folder: Path) -> str:
    home = folder / "home"
    home.mkdir()
    env = {name: os.environ[name] for name in ("SYSTEMROOT", "COMSPEC") if name in os.environ}
    env |= dict.fromkeys(("HOME", "USERPROFILE"), str(home))
    env |= {"PATH": os.defpath, "MEMVET_HOME": str(home / "store"), "HF_HUB_OFFLINE": "1", "PYTHONUTF8": "1"}
    python, options = folder / "memvet" / BIN / "python", {"cwd": home, "env": env}
    run(python, "-c", SHIPPED, **options)
    block = run(python, shutil.copy(CHECKOUT / "examples/demo.py", home), **options).rpartition("<memvet>")[2]
    assert "`make test`" in block, block
    assert "delete it" not in block, block
    run(programs / "memvet", "setup", "opencode", "--yes", **options)
    assert "export const Memvet" in (home / ".config/opencode/plugins/memvet.js").read_text("utf-8")
    run(programs / "memvet", "doctor", **options)
    return run(programs / "memvet", "--version", **options).strip()


with tempfile.TemporaryDirectory(prefix="memvet-installs-") as scratch:
    run(UV, "build", "--python", sys.executable, "--out-dir", scratch, CHECKOUT)  # the wheel, from the sdist
    sources = {"wheel": str(next(Path(scratch).glob("*.whl"))), "git": f"git+{CHECKOUT.as_uri()}"}
    for name, source in sources.items():
        for install in with_pip, with_uv:
            folder = Path(tempfile.mkdtemp(dir=scratch))
            print(
                f"{name}, {install.__name__}: {main_job(install(source, folder), folder)} works", flush=True
            )
