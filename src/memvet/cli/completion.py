"""Tab completion: a script for each shell, and the answers that the scripts ask for.

click finds the candidates. Its own scripts are not used: they show no descriptions in bash, cut them at
a comma in fish, and let errors through.
"""

import os
from contextlib import suppress

import click

from memvet.cli.frame import Command, one_of
from memvet.cli.output import show_exactly
from memvet.memory.escaping import visible

# An answer's first line is `dir`, `file` or `plain`. Each further one is a word, then a tab and its meaning.
_SCRIPTS = {
    "bash": r"""
_memvet() {
    local kind word meaning words=() described=()
    {
        read -r kind
        while IFS=$'\t' read -r word meaning; do
            words+=("$word")
            described+=("$word${meaning:+  $meaning}")
        done
    } < <(command memvet completion bash --line "${COMP_LINE:0:COMP_POINT}" 2>/dev/null)
    COMPREPLY=("${words[@]}")
    case $kind in
        dir) compopt -o dirnames 2>/dev/null ;;
        file) compopt -o default 2>/dev/null ;;
    esac
    # Meanings are added only when bash lists the words, so that none is ever inserted.
    case ${COMP_TYPE-} in
        33 | 63 | 64) ((${#words[@]} > 1)) && COMPREPLY=("${described[@]}") ;;
    esac
    return 0
}
complete -o nosort -F _memvet memvet 2>/dev/null || complete -F _memvet memvet
""",
    "zsh": r"""
_memvet() {
    local -a answer described
    answer=("${(@f)$(command memvet completion zsh --line "${words[1,CURRENT-1]} $PREFIX" 2>/dev/null)}")
    compset -P '--[a-z-]##='
    case $answer[1] in
        dir) _files -/ ;;
        file) _files ;;
        plain)
            described=("${(@)answer[2,-1]//\\/\\\\}")
            described=("${(@)described/$'\t'/:}")
            _describe -V memvet described
            ;;
    esac
}
(( $+functions[compdef] )) || { autoload -Uz compinit && compinit }
compdef _memvet memvet
""",
    "fish": r"""
function __memvet_complete
    set -l line (commandline -cp | string collect)
    set -l answer (command memvet completion fish --line "$line" 2>/dev/null)
    set -l token (commandline -ct)
    set -l option (string match -r -- '^--[a-z-]+=' "$token")
    set token (string replace -r -- '^--[a-z-]+=' '' "$token")
    switch "$answer[1]"
        case dir
            set answer (__fish_complete_directories "$token")
        case file
            set answer (__fish_complete_path "$token")
        case '*'
            set answer $answer[2..]
    end
    for candidate in $answer
        printf '%s%s\n' "$option" $candidate
    end
end
complete --command memvet --erase
complete --command memvet --no-files --keep-order --arguments '(__memvet_complete)'
""",
}
_CURSOR = "\0"  # keeps the word under the cursor, even when it is empty


@click.command(cls=Command, no_args_is_help=True)
@click.argument("shell", metavar="SHELL", type=one_of(_SCRIPTS))
@click.option("--line", hidden=True)
@click.pass_context
def completion(ctx: click.Context, shell: str, line: str | None) -> None:
    """Print the script that turns on Tab completion.

    SHELL is bash, zsh or fish. Tab then completes commands, options, settings with their values, and
    ids with their opening words. Put the line for your shell in the file named beside it.

    \b
    Example:
      eval "$(memvet completion bash)"   # ~/.bashrc
      eval "$(memvet completion zsh)"    # ~/.zshrc
      memvet completion fish | source    # ~/.config/fish/config.fish
    """
    if line is None:
        click.echo(_SCRIPTS[shell].strip())
        return
    with suppress(Exception):  # whatever is wrong, the command itself will say so
        show_exactly(_answer(ctx.find_root().command, line))


def _answer(memvet: click.Command, line: str) -> str:
    from click.shell_completion import ShellComplete, split_arg_string

    _, *before, current = split_arg_string(line + _CURSOR)
    words = [os.path.expandvars(word) for word in before]
    items = ShellComplete(memvet, {}, "memvet", "").get_completions(words, current.removesuffix(_CURSOR))
    if items and items[0].type != "plain":
        return f"{items[0].type}\n"
    rows = (visible(f"{item.value}\t{' '.join((item.help or '').split())}".rstrip()) for item in items)
    return "\n".join(["plain", *rows, ""])
