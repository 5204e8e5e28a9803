import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memvet.model import MAX_TEXT_BYTES

CLEAN = """\
---
description: House rules
globs: "*.py"
---
## Do NOT

- Use npm
  - not even in CI
    - or in Docker
- Skip the hooks, which take
  a minute

## Releasing

1. Tag it
   - with a v
2. Push it
"""


def test_an_item_keeps_its_headings_nested_items_and_paths(entries_of):
    assert entries_of(CLEAN) == [
        "For `*.py`: Do NOT: Use npm\n- not even in CI\n  - or in Docker",
        "For `*.py`: Do NOT: Skip the hooks, which take\na minute",
        "For `*.py`: Releasing:\n1. Tag it\n   - with a v\n2. Push it",
    ]


VARIANTS = {
    "crlf": CLEAN.replace("\n", "\r\n"),
    "bom": "\ufeff" + CLEAN,
    "no final newline": CLEAN.rstrip(),
    "trailing blanks": CLEAN.replace("\n", "  \n"),
    "no-break spaces": CLEAN.replace("- ", "-\xa0").replace("\n  ", "\n\xa0 "),
    "stars": CLEAN.replace("- ", "* "),
    "pluses": CLEAN.replace("- ", "+ "),
    "mixed bullets": CLEAN.replace("- Skip", "* Skip"),
    "tab indents": CLEAN.replace("    -", "\t\t-").replace("   -", "\t-").replace("\n  ", "\n\t"),
    "tabs after bullets": CLEAN.replace("- ", "-\t"),
    "wide indents": CLEAN.replace("    -", "        -").replace("\n  -", "\n    -"),
    "narrow indents": CLEAN.replace("   - with", "  - with"),
    "invalid yaml": CLEAN.replace('"*.py"', "*.py").replace("House rules", "House: [rules"),
    "unclosed front matter": CLEAN.replace('"\n---', '"\n'),
    "title": CLEAN.replace("## Do", "# Our handbook\n\n## Do"),
    "plain title": CLEAN.replace("## Do", "Our handbook\n\n## Do"),
    "underlined title": CLEAN.replace("## Do", "Our handbook\n====\n## Do"),
    "title over the front matter": "Our handbook\n\n" + CLEAN,
    "comment": CLEAN.replace("- Skip", "<!-- an old\n\n- rule -->\n- Skip"),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_file_as_people_save_it_gives_the_same_entries(entries_of, variant):
    assert entries_of(VARIANTS[variant]) == entries_of(CLEAN)


@pytest.mark.parametrize(
    "text",
    [
        "# Never\n- rebase\n- squash",
        "# Things to never do\n## Git\n- rebase\n## Review\n- squash",
        "Never:\n- rebase\n- squash",
        "Never do the following.\n\n- rebase\n- squash",
        "**Never**\n\n- rebase\n- squash",
        "**Never**\n\nOn main:\n- rebase\n- squash",
        "**Never**\n\nOn main:\n- rebase\n\nOn a release:\n- squash",
        "**Never**\n\nJust rebase.\n\nJust squash.",
        "**Do:**\n- merge\n**Never:**\n- rebase\n- squash",
        "Do\n- merge\nNever\n- rebase\n- squash",
        "- Never:\n- rebase\n- squash",
        "- Never:\n - rebase\n - squash",
        "Never:\n- rebase\n```\ngit pull -r\n```\n- squash",
        "Never:\n- rebase\n<!-- why? -->\n* squash",
        "Never:\n\n    - rebase\n    - squash",
        "> **Never:**\n\n- rebase\n- squash",
        "## Git\nNever do any of these:\n### History\n- rebase\n### Review\n- squash",
        "## Never\n### rebase\n### squash",
        "## Git\nNever do this:\n### Step 1\nrebase\n### Step 2\nsquash",
        "<never>\n- rebase\n- squash\n</never>",
        "<never_do>\n## Git\n- rebase\n- squash\n</never_do>",
        "❌ Never\n\nJust rebase and squash.",
        "Never do this. " + "It has cost us days. " * 20 + "That includes:\n- rebase\n- squash",
    ],
)
def test_nothing_forbidden_is_parted_from_the_words_that_forbid_it(entries_of, text):
    forbidden = [entry for entry in entries_of(text) if "rebase" in entry or "squash" in entry]
    assert "rebase" in forbidden[0] and "squash" in forbidden[-1]
    assert all("never" in entry.lower() for entry in forbidden)


@pytest.mark.parametrize(
    "text",
    [
        "## Never\n- rebase\n## Git\n- merge",
        "Never:\n- rebase\n\nAlways merge.",
        "## Never\n- rebase\n## Step 1\nFetch.\n## Step 2\nMerge.",
        "Never:\n- rebase\nAlways:\n- merge",
        "<rules>\n## Never\n- rebase\n</rules>\n\n- merge",
    ],
)
def test_a_prohibition_does_not_reach_past_its_end(entries_of, text):
    assert "Never" not in entries_of(text)[-1]


def test_a_remark_under_a_forbidding_heading_is_not_made_a_prohibition(entries_of):
    assert entries_of("## Do NOT\n- rebase\n- squash\n\nAsk the maintainers.") == [
        "Do NOT: rebase",
        "Do NOT:\n- squash\n\nAsk the maintainers.",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "1. Build\n```sh\n# not a heading\n- not an item\n```\n\nWait a minute.\n2. Ship",
        "1. Build:\n- fast\n- twice\n2. Ship",
        "**Step 1:** build.\n\n**Step 2:** ship.",
        "### Step 1\n- Build\n\n### Step 2\n\nShip.",
        "Use one of:\n- pnpm\n- bun",
        "- Push to main\n- Skip review\n\nExcept on a release day.",
        "Run it:\n```make\nall:\n\tcc main.c\n```\n\nThis takes a minute.",
        "| Tool | Use |\n|---|---|\n| npm | never |",
    ],
)
def test_what_only_makes_sense_whole_stays_together(entries_of, text):
    assert entries_of(text) == [text]


def test_prose_without_lists_gives_a_paragraph_each(entries_of):
    assert entries_of(
        "Always use pnpm\n\n## Style\nBe brief.\n\nWrite tests.\n---\n# Never push to main"
    ) == [
        "Always use pnpm",
        "Style: Be brief.",
        "Style: Write tests.",
        "Never push to main",
    ]


@pytest.mark.parametrize(
    ("keys", "opening"),
    [
        ("globs:", ""),
        ("globs: **/*", ""),
        ("globs: *.py\nalwaysApply: true", ""),
        ("globs: *.py,src/*.{ts,tsx}", "For `*.py`, `src/*.{ts,tsx}`: "),
        ('globs: ["*.py", "*.md"]', "For `*.py`, `*.md`: "),
        ("paths:\n  - 'a/**'  # the API\n  - b/**", "For `a/**`, `b/**`: "),
        ("paths:\n- a/**", "For `a/**`: "),
        ('applyTo: "a/**,b/**"', "For `a/**`, `b/**`: "),
        ("description: When migrating\nglobs:\nalwaysApply: false", "When migrating: "),
    ],
)
def test_a_rule_says_where_it_applies(entries_of, keys, opening):
    assert entries_of(f"---\n{keys}\n---\n- Be brief", "rule.mdc") == [f"{opening}Be brief"]


def test_a_nested_file_applies_to_its_folder(entries_of):
    assert entries_of("- Be brief", "web/AGENTS.md") == ["In `web/`: Be brief"]
    rule = "- Be brief\n---\nglobs: *.mdx\n---\n"
    assert entries_of(rule, "docs/.cursor/rules/a.mdc") == ["For `*.mdx` in `docs/`: Be brief"]


def test_text_between_two_rules_is_not_front_matter(entries_of):
    assert entries_of("---\n\nUse pnpm.\n\nnote: it is fast.\n\n---\n\nBe brief.")[0] == "Use pnpm."


UNITS = [f"Check part {number} of the 東京 build with great care." for number in range(600)]


@pytest.mark.parametrize(
    "body",
    [
        "\n".join(f"{number}. {unit}" for number, unit in enumerate(UNITS, start=1)),
        "- All of it\n" + "\n".join(f"  - {unit}" for unit in UNITS),
        "- All of it\n  - and more\n" + "\n".join(f"    - {unit}" for unit in UNITS),
        "| What |\n|---|\n" + "\n".join(f"| {unit} |" for unit in UNITS),
        "```\n" + "\n".join(UNITS) + "\n```",
        " ".join(UNITS),
    ],
    ids=["steps", "nested", "deeper", "table", "code", "paragraph"],
)
def test_a_long_passage_is_split_at_its_seams_and_each_part_keeps_its_context(entries_of, body):
    parts = entries_of(f"## Deploy\nNever do this:\n\n{body}")
    assert all(len(part.encode()) <= MAX_TEXT_BYTES for part in parts)
    assert all(re.match(r"Deploy \(part \d of \d\):\nNever do this:", part) for part in parts)
    assert all(part.count("```") in (0, 2) and ("|---|" in part) == ("|" in body) for part in parts)
    assert re.findall(r"Check[^.]*\.", "".join(parts)) == UNITS


SHAPES = [
    "- {}",
    "  - {}",
    "\t* {}",
    "1. {}",
    "2. {}",
    "{}.",
    "Also {}:",
    "**{}**.",
    "> {}.",
    "    {}",
    "- {}:",
]
FILLERS = ["", "", "```", "<a>", "</a>", "## Heading", "### Step 2", "***", "-", "<!-- aside -->"]


@given(st.lists(st.sampled_from(SHAPES + FILLERS), max_size=25))
def test_no_word_of_a_body_is_lost(entries_of, shapes):
    text = "Start here.\n\n" + "\n".join(shape.format(f"word{at}") for at, shape in enumerate(shapes))
    text = text.replace("\n-\n", "\n\n-\n").removesuffix("-")  # not an underline
    assert set(re.findall(r"word\d+", " ".join(entries_of(text)))) == set(re.findall(r"word\d+", text))
