"""The four real agents, set up to talk to the scripted model and run without a terminal."""

import json
import os
import subprocess
from pathlib import Path

import pexpect
import tomlkit

from agents.wire import Call

PROGRAMS = Path(__file__).parents[2] / ".tools/agents/bin"


class Agent:
    """Writes the settings of a user who has not met memvet yet, into the test's home folder."""

    name: str
    transcript_pattern: str
    ready: str  # what its screen shows once it takes a prompt

    def __init__(self, model, home, project):
        self.model, self.home, self.project = model, home, project
        self.environment = self.configure(model.url)

    def ask(self, prompt, *replies, resume=False, any_command=False):
        """Run one turn in which the model gives these replies, and return the requests that it got.

        With `any_command`, the user has allowed every shell command.
        """
        start = len(self.model.requests)
        self.model.script(*replies, cue=prompt)  # a subagent's requests lack the prompt
        self.output = self.run(*self.arguments(prompt, resume, any_command))
        assert not self.model.replies, self.output
        return self.model.requests[start:]

    def type(self, prompt, until):
        """Open the agent's own screen, type a prompt, and leave once `until` holds."""
        environment = self.whole_environment() | {"TERM": "xterm-256color"}
        screen = pexpect.spawn(
            str(PROGRAMS / self.name), self.trust(), cwd=self.project, env=environment, dimensions=(40, 120)
        )
        with screen:
            screen.expect(self.ready, timeout=60)
            for keys in "", prompt, "\r":  # keys that come at once are taken for a paste
                screen.send(keys)
                screen.expect(pexpect.TIMEOUT, timeout=1.5)
            for _ in range(400):
                screen.expect(pexpect.TIMEOUT, timeout=0.3)
                if until():
                    return
            raise AssertionError(screen.before[-3000:])

    def trust(self):
        """Answer what the screen would ask at first. Gives the arguments to open it with."""
        return []

    def whole_environment(self):
        """Without MEMVET_HOME, as in a user's shell: setup's commands have to name the store."""
        return {key: value for key, value in os.environ.items() if key != "MEMVET_HOME"} | self.environment

    def run(self, *arguments):
        result = subprocess.run(
            [PROGRAMS / self.name, *arguments],
            cwd=self.project,
            env=self.whole_environment(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            start_new_session=True,
            timeout=180,
        )
        assert result.returncode == 0, result.stdout
        return result.stdout

    def transcripts(self):
        return sorted(self.home.glob(self.transcript_pattern))

    def write(self, path, text):
        (self.home / path).parent.mkdir(parents=True, exist_ok=True)
        (self.home / path).write_text(text)


class Claude(Agent):
    name = "claude"
    transcript_pattern = ".claude/projects/*/*.jsonl"
    tool = "mcp__memvet__memory"
    ready = "Claude"

    def trust(self):
        answers = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": ["scripted"]},
            "projects": {str(self.project): {"hasTrustDialogAccepted": True}},
        }
        self.write(".claude.json", json.dumps(json.loads((self.home / ".claude.json").read_text()) | answers))
        return []

    def configure(self, url):
        return {
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": "scripted",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_TMPDIR": os.environ["TMPDIR"],
            # Deferring tools is the default only with the maker's own endpoint.
            "ENABLE_TOOL_SEARCH": "true",
        }

    def arguments(self, prompt, resume, any_command):
        return ["-p", prompt, *["--continue"] * resume, *["--allowedTools", "Bash"] * any_command]

    def memory(self, **arguments):
        return Call(self.tool, arguments)

    def shell(self, command):
        return Call("Bash", {"command": command})

    def delegate(self, task):
        arguments = {"description": "task", "prompt": task, "subagent_type": "general-purpose"}
        return [Call("Agent", arguments | {"run_in_background": False})]


class Codex(Agent):
    name = "codex"
    transcript_pattern = ".codex/sessions/*/*/*/*.jsonl"
    tool = "mcp__memvet__memory"
    ready = "Codex"

    def trust(self):
        with (self.home / ".codex/config.toml").open("a") as settings:
            settings.write(f'\n[projects."{self.project}"]\ntrust_level = "trusted"\n')
        return ["--no-daemon", "--dangerously-bypass-hook-trust"]

    def configure(self, url):
        provider = {"name": "scripted", "base_url": f"{url}/v1", "wire_api": "responses"}
        settings = {
            "model_provider": "scripted",
            "check_for_update_on_startup": False,
            "model_providers": {"scripted": provider},
            "analytics": {"enabled": False},
            "feedback": {"enabled": False},
            "features": {"plugins": False, "apps": False},
        }
        self.write(".codex/config.toml", tomlkit.dumps(settings))
        return {}

    def arguments(self, prompt, resume, any_command):
        # A user trusts hooks on Codex's own screen. The flag is its substitute for scripts.
        options = ["--dangerously-bypass-hook-trust", *["--sandbox", "danger-full-access"] * any_command]
        return ["exec", *options, *["resume", "--last"] * resume, prompt]

    def call(self, tool, arguments):
        """Codex's default model reaches its tools through JavaScript."""
        return Call("exec", f"text(await tools.{tool}({json.dumps(arguments)}))")

    def memory(self, **arguments):
        return self.call(self.tool, arguments)

    def shell(self, command):
        return self.call("exec_command", {"cmd": command, "login": False})

    def delegate(self, task):
        arguments = {"task_name": "task", "message": task, "fork_turns": "none"}
        return [Call("spawn_agent", arguments, "collaboration"), Call("wait_agent", {}, "collaboration")]


class Gemini(Agent):
    name = "gemini"
    transcript_pattern = ".gemini/tmp/*/chats/*.jsonl"
    tool = "mcp_memvet_memory"
    ready = "Type your message"

    def configure(self, url):
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "model": {"name": "gemini-2.5-pro"},  # without one, a request to choose it comes first
        }
        self.write(".gemini/settings.json", json.dumps(settings))
        return {
            "GOOGLE_GEMINI_BASE_URL": url,
            "GEMINI_API_KEY": "scripted",
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
        }

    def arguments(self, prompt, resume, any_command):
        return ["-p", prompt, *["--resume", "latest"] * resume, *["--yolo"] * any_command]

    def memory(self, **arguments):
        return Call(self.tool, arguments)

    def shell(self, command):
        return Call("run_shell_command", {"command": command})

    def delegate(self, task):
        return [Call("invoke_agent", {"agent_name": "generalist", "prompt": task})]


class Opencode(Agent):
    name = "opencode"
    transcript_pattern = ".local/share/opencode/opencode.db"
    tool = "memvet_memory"
    ready = "Ask anything"

    def configure(self, url):
        options = {"baseURL": f"{url}/v1"}
        provider = {"npm": "@ai-sdk/openai-compatible", "options": options, "models": {"model": {}}}
        settings = {"model": "scripted/model", "provider": {"scripted": provider}}
        self.write(".config/opencode/opencode.json", json.dumps(settings))
        unwanted = ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS", "SHARE")
        return {f"OPENCODE_DISABLE_{feature}": "1" for feature in unwanted} | {"npm_config_offline": "true"}

    def arguments(self, prompt, resume, any_command):
        # It allows every command by default. Without a title, it would ask the model for one.
        return ["run", "--title", "test", *["--continue"] * resume, prompt]

    def memory(self, **arguments):
        return Call(self.tool, arguments)

    def shell(self, command):
        return Call("bash", {"command": command, "description": "command"})

    def delegate(self, task):
        return [Call("task", {"description": "task", "prompt": task, "subagent_type": "general"})]


AGENTS = (Claude, Codex, Gemini, Opencode)
