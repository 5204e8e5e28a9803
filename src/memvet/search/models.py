"""The embedding model's files: fetching them, and keeping a copy that loads quickly."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from memvet.errors import ConfigError, InputError

if TYPE_CHECKING:
    from tokenizers import CompiledTokenizer

    from memvet.search.embedder import Embedder

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_GRAPHS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_GRAPH, _TOKENIZER = "model.onnx", "tokenizer.json"
_MAX_TOKENS = 256  # as the model was trained


class Files(NamedTuple):
    graph: Path
    tokenizer: Path


def prepared(home: Path, setting: str) -> Path | None:
    """The folder of the model that `search.model` means, ready to load. Its name tells models apart.

    None when search is by words alone: by choice, or because the default model is not fetched.
    """
    if setting == "none":
        return None
    if not setting:
        folder = home / "models" / REVISION[:12]
        return folder if folder.is_dir() else None
    from zlib import crc32

    files = _files_in(Path(setting).expanduser().resolve())
    stamp = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    folder = home / "models" / f"{crc32(ascii(stamp).encode()):08x}"
    return folder if folder.is_dir() else _prepare(files, folder)


@lru_cache(maxsize=1)
def load(folder: Path) -> "Embedder":
    """The tokenizer compiles in a thread while numpy and onnxruntime are imported, which takes as long."""
    from threading import Thread

    compiled: list[CompiledTokenizer] = []

    def compile_quietly() -> None:
        with suppress(Exception):
            compiled.append(_tokenizer(folder / _TOKENIZER))

    def tokenizer() -> "CompiledTokenizer":
        thread.join()
        return compiled[0] if compiled else _tokenizer(folder / _TOKENIZER)  # raises in this thread

    thread = Thread(target=compile_quietly)
    thread.start()
    from memvet.search.embedder import Embedder

    with _blaming(folder, "Run `memvet reindex`."):
        return Embedder(folder / _GRAPH, tokenizer)


def fetch(home: Path) -> Path:
    """Download the default model, unless it is in the Hugging Face cache already."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download

    try:
        paths = [hf_hub_download(REPOSITORY, name, revision=REVISION) for name in (_GRAPHS[0], _TOKENIZER)]
    except Exception as error:  # the hub's client passes on the errors of the libraries beneath it
        raise InputError(
            f"Could not fetch {REPOSITORY} ({type(error).__name__}). Run `memvet reindex` "
            "when you are online, or give `memvet config search.model` a folder that holds the model."
        ) from error
    return _prepare(Files(*map(Path, paths)), home / "models" / REVISION[:12])


def _files_in(folder: Path) -> Files:
    graph = next((folder / name for name in _GRAPHS if (folder / name).is_file()), None)
    if not graph or not (folder / _TOKENIZER).is_file():
        raise ConfigError(
            f"search.model names {folder}, which holds no model. "
            f"Name a folder with {_TOKENIZER} and one of: {', '.join(_GRAPHS)}."
        )
    return Files(graph, folder / _TOKENIZER)


def _prepare(files: Files, folder: Path) -> Path:
    import shutil
    from tempfile import TemporaryDirectory

    from memvet.search.embedder import Embedder, optimise

    folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder.parent) as scratch:
        ready = Path(scratch, "ready")
        ready.mkdir()
        with _blaming(files.tokenizer.parent, "It must be a sentence encoder in ONNX form."):
            optimise(files.graph, ready / _GRAPH)
            shutil.copyfile(files.tokenizer, ready / _TOKENIZER)
            Embedder(ready / _GRAPH, lambda: _tokenizer(ready / _TOKENIZER)).query("a trial", {})
        try:
            ready.rename(folder)
        except OSError:
            if not folder.is_dir():  # or another process got there first
                raise
    return folder


def _tokenizer(path: Path) -> "CompiledTokenizer":
    from tokenizers import Tokenizer, Truncation

    tokenizer = Tokenizer.from_file(path)
    tokenizer.padding, tokenizer.truncation = None, Truncation(_MAX_TOKENS)
    return tokenizer.compile()


@contextmanager
def _blaming(folder: Path, advice: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # onnxruntime's errors share no narrower class
        raise InputError(f"Cannot use the model in {folder} ({_gist(error)}). {advice}") from error


def _gist(error: Exception) -> str:
    return " ".join(str(error).split())[:200]
