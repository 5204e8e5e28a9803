"""The three ways to put one question to the model that the user chose.

An error's message is memvet's own, and may be stored. What the other side said, which can repeat the
prompt, goes into the error's notes.
"""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO
from urllib.parse import urlsplit

from memvet import learner_run
from memvet.config import Settings
from memvet.errors import ConfigError, MemvetError
from memvet.hosts import host
from memvet.hosts.oneshot import SESSION_VARIABLES, OneShot, one_shot
from memvet.memory import guard

_MAX_OUTPUT_BYTES = 4 * 2**20
_LAST_WORDS = 400


def describe(settings: Settings) -> str:
    """Who is asked. A command is not spelt out, since it can hold a key."""
    if settings.learn_endpoint:
        return f"{settings.learn_model or 'the model'} at {urlsplit(settings.learn_endpoint).netloc}"
    return host(settings.learn_agent).TITLE if settings.learn_agent else "learn.command"


def check(settings: Settings) -> None:
    """Raises what can be known to be wrong without asking."""
    if settings.learn_agent and not shutil.which(settings.learn_agent):
        raise ConfigError(f"`{settings.learn_agent}` is not on PATH. Install it, or change learn.agent.")
    if settings.learn_endpoint and not settings.learn_model:
        raise ConfigError("learn.endpoint needs a model. Name it with `memvet config learn.model NAME`.")
    if settings.learn_endpoint and (name := settings.learn_api_key_env) and not os.environ.get(name):
        raise ConfigError(f"${name} is not set. Set it where your agents start, or change learn.api_key_env.")


def ask(settings: Settings, home: Path, prompt: str) -> str:
    """Call this with the worker's lock held, since a command runs in a folder of the store's."""
    check(settings)
    if settings.learn_endpoint:
        return _ask_endpoint(settings, prompt)
    if settings.learn_agent:
        shot = one_shot(settings.learn_agent, settings.learn_model)
    else:
        shell = ["cmd", "/c"] if sys.platform == "win32" else ["/bin/sh", "-c"]
        shot = OneShot([*shell, settings.learn_command])
    # Even without tools, agents attach the file that an `@path` names. In JSON, the escape means the same.
    output = _run(shot, settings, home, prompt.replace("@", r"\u0040"))
    try:
        return shot.reply(output)
    except (ValueError, LookupError, TypeError):
        raise failure(f"{describe(settings)} printed something other than a reply.", output) from None


def failure(message: str, said: str = "") -> MemvetError:
    error = MemvetError(message)
    if said := " ".join(guard.mask_widely(said[-20 * _LAST_WORDS :]).split())[-_LAST_WORDS:]:
        error.add_note(f"It said: {said}")
    return error


def _ask_endpoint(settings: Settings, prompt: str) -> str:
    import openai

    who = describe(settings)
    # Given no key, the library would send $OPENAI_API_KEY to whoever runs the endpoint.
    key = os.environ[settings.learn_api_key_env].strip() if settings.learn_api_key_env else "none"
    try:
        with openai.OpenAI(
            base_url=settings.learn_endpoint, api_key=key, timeout=settings.learn_timeout, max_retries=0
        ) as client:
            completion = client.chat.completions.create(
                model=settings.learn_model, messages=[{"role": "user", "content": prompt}]
            )
        return str(completion.choices[0].message.content or "")
    except openai.APITimeoutError:
        raise _too_slow(settings) from None
    except openai.APIStatusError as error:
        cause = "is over its rate limit" if error.status_code == 429 else "refused the request"
        said = error.message.replace(key, guard.MARKER) if settings.learn_api_key_env else error.message
        raise failure(f"{who} {cause} (HTTP {error.status_code}).", said) from None
    except openai.OpenAIError:
        raise failure(f"Cannot reach {who}. Check learn.endpoint.") from None
    except (AttributeError, LookupError, TypeError, ValueError):
        raise failure(f"{who} did not answer as a chat API does. Check learn.endpoint.") from None


def _run(shot: OneShot, settings: Settings, home: Path, prompt: str) -> str:
    """The streams are nameless files: a child that lingers cannot hold them open, and a kill leaves none."""
    inherited = {name: value for name, value in os.environ.items() if name not in SESSION_VARIABLES}
    with (
        _empty_folder(home, shot.files) as folder,
        tempfile.TemporaryFile() as stdin,
        tempfile.TemporaryFile() as stdout,
        tempfile.TemporaryFile() as stderr,
    ):
        stdin.write(prompt.encode())
        stdin.seek(0)
        process = subprocess.Popen(
            shot.arguments,
            cwd=folder,
            env={**inherited, **shot.environment, learner_run.VARIABLE: "1", "PWD": str(folder)},
            stdin=stdin,
            stdout=stdout,
            stderr=stderr,
            start_new_session=True,
        )
        with _supervised(process, home, settings.learn_timeout):
            _wait(process, settings, stdout, stderr)
        output, complaint = map(_text, (stdout, stderr))
    if process.returncode:
        raise failure(f"{describe(settings)} exited with status {process.returncode}.", complaint + output)
    return output


def _wait(process: subprocess.Popen[bytes], settings: Settings, *streams: IO[bytes]) -> None:
    deadline = time.monotonic() + settings.learn_timeout
    while process.poll() is None:
        if time.monotonic() > deadline:
            raise _too_slow(settings)
        if any(os.fstat(stream.fileno()).st_size > _MAX_OUTPUT_BYTES for stream in streams):
            raise failure(f"{describe(settings)} printed far more than a reply.")
        time.sleep(0.005)


@contextmanager
def _supervised(process: subprocess.Popen[bytes], home: Path, seconds: int) -> Iterator[None]:
    """Let the process's descendants know what they are part of, and end them if it does not finish."""
    file = home / learner_run.PROCESS_FILE
    try:
        file.write_text(f"{process.pid} {int(time.time()) + seconds + 1}\n")
        yield
    finally:
        if process.returncode is None:
            with suppress(ProcessLookupError):
                process.kill() if sys.platform == "win32" else os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        file.unlink(missing_ok=True)


@contextmanager
def _empty_folder(home: Path, files: Mapping[str, str]) -> Iterator[Path]:
    """Always the same one, since agents keep a record of each folder that they have run in."""
    folder = home / learner_run.FOLDER
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(mode=0o700)
    try:
        for name, text in files.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_text(text)
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _text(stream: IO[bytes]) -> str:
    stream.seek(0)
    return stream.read(_MAX_OUTPUT_BYTES).decode("utf-8-sig", "replace")


def _too_slow(settings: Settings) -> MemvetError:
    return failure(f"{describe(settings)} timed out after {settings.learn_timeout} s. Raise learn.timeout.")
