"""Connecting agents, and checking that everything works."""

import os
from collections.abc import Callable

import click

from memvet.cli.exchange import offer_import
from memvet.cli.frame import Command, enter_location, json_option, one_of
from memvet.cli.indexing import fetch_model
from memvet.cli.learning import offer_learning
from memvet.cli.output import ask, confirm, show_json, show_lines, tell
from memvet.cli.upkeep import mend
from memvet.config import AGENTS
from memvet.connect import commands, words
from memvet.connect.connection import Connection, Plan, apply
from memvet.errors import ConfigError, InputError
from memvet.memory.settings import change_setting
from memvet.memory.workspace import Workspace
from memvet.views.line import Style, lead_with, verbatim


@click.command(cls=Command, writes=True)
@click.argument("agents", metavar="[AGENT...]", nargs=-1, type=one_of(AGENTS))
@click.option("--yes", "-y", is_flag=True, help="Ask nothing, and leave memvet's own settings as they are.")
@click.option("--remove", is_flag=True, help="Take out what setup added. The store stays.")
@click.option("--dry-run", is_flag=True, help="Show the changes as a diff, and make none.")
def setup(agents: tuple[str, ...], yes: bool, remove: bool, dry_run: bool) -> None:
    """Connect your agents to memvet.

    AGENT is claude, codex, gemini or opencode; by default, each one that is installed. Shows which
    files it will change and asks first. Run it again after moving memvet or its store.

    \b
    Example:
      memvet setup claude codex
    """
    folder, home = enter_location()
    if not remove:
        commands.check_lasting()
    known = [Connection(name, home) for name in dict.fromkeys(agents or AGENTS)]
    chosen = [each for each in known if agents or each.is_installed()]
    planner = Connection.disconnecting if remove else Connection.connecting
    plans, problems = _plan(chosen, planner)
    planned = words.planned(plans, remove, as_diff=dry_run)
    show_lines(map(_diff_line, planned) if dry_run else planned, paged=dry_run)
    if not chosen and not remove:
        tell(f"Found no agent. Name one to connect it anyway: memvet setup {'|'.join(AGENTS)}")
    if not dry_run:
        if changing := [connection for connection, plan in plans.items() if plan.edits]:
            if not yes:
                confirm("Make these changes?", otherwise="Nothing changed. To make these changes, add --yes.")
            for connection in changing:
                apply(planner(connection))  # planned afresh: a running agent may have saved meanwhile
            show_lines(["", words.done(changing, remove)])
        if remove:
            show_lines([f"Your memory stays in {home}. Delete that folder to erase it."])
        else:
            with Workspace.open(folder, home) as workspace:
                for step in STEPS:
                    step(workspace, not yes and os.isatty(0))
            snippet = commands.snippet(home)
            show_lines(
                verbatim(line) if snippet in line else line for line in words.closing(list(plans), snippet)
            )
    if problems:
        raise InputError("\n".join(problems))


def _diff_line(line: str) -> str:
    styles: dict[str, Style] = {"+": "good", "-": "bad", "@": "quiet"}
    return verbatim(line, "heading" if line.startswith(("+++ ", "--- ")) else styles.get(line[:1], ""))


def _plan(
    connections: list[Connection], planner: Callable[[Connection], Plan]
) -> tuple[dict[Connection, Plan], list[str]]:
    plans, problems = {}, []
    for connection in connections:
        try:
            plans[connection] = planner(connection)
        except ConfigError as error:
            problems.append(f"{connection.title} was left as it is. {error}")
    return plans, problems


def _offer_gate(workspace: Workspace, may_ask: bool) -> None:
    if workspace.settings.confirm_writes:
        return
    question = "\nConfirm writes, so that what agents add waits for your `memvet review`?"
    if may_ask and ask(question):
        change_setting(workspace, "memory.confirm_writes", "true", for_project=False)
    else:
        show_lines(["Agents add entries unasked. To approve each: memvet config memory.confirm_writes true"])


# What follows connecting, in order. Each is told whether it may ask questions.
STEPS: list[Callable[[Workspace, bool], None]] = [_offer_gate, fetch_model, offer_import, offer_learning]


@click.command(cls=Command, writes=lambda given: given["repair"])
@click.option("--repair", is_flag=True, help="First rebuild the indexes, or offer the newest good backup.")
@click.option("--yes", "-y", is_flag=True, help="Go back to that backup without asking.")
@json_option
def doctor(repair: bool, yes: bool, as_json: bool) -> None:
    """Check the store, the editor and each agent.

    Runs each connected agent's hook and starts its server, as the agent would. Every failure comes
    with its fix, and makes the exit status 1.

    \b
    Example:
      memvet doctor
    """
    from memvet.connect.checks import CHECKS
    from memvet.connect.findings import Level

    _, home = enter_location()
    if repair:
        mend(home, yes)
    styles: dict[Level, Style] = {Level.OK: "good", Level.NOTE: "heading", Level.FAILURE: "bad"}
    findings = []
    for finding in (finding for check in CHECKS for finding in check(home)):
        findings.append(finding)
        if not as_json:
            show_lines(lead_with(styles[finding.level], finding.lines()))
    if as_json:
        show_json([finding._asdict() for finding in findings])
    if any(finding.level is Level.FAILURE for finding in findings):
        click.get_current_context().exit(1)
