"""How much of each Kill Team is applied. `python -m tests.team_counts` writes it into the manual."""

from collections import Counter
from pathlib import Path

from companion.forces.packs import built_in, built_in_paths, without_includes
from companion.rules.effects.reading import read
from companion.rules.kill_team.vocabulary import WORDS

PAGE = Path(__file__).parents[1] / "docs" / "teams.md"
HEADING = "## What is applied\n"
STATUSES = ("applied", "table", "partly", "not-applied")
PACKS = [
    key for key, path in built_in_paths().items() if path.parent.name == "kill-team" and "-ops-" not in key
]
TEAMS = [key for key in PACKS if not key.startswith("kill-team-")]


def books(team):
    return [read(WORDS, rule) for rule in without_includes(built_in(team)).rules]


def page():
    counts = {team: Counter(book.status for book in books(team)) for team in TEAMS}
    total = sum(counts.values(), Counter())
    shares = (f"{total[status]} ({total[status] / total.total():.1%})" for status in STATUSES)
    lines = [
        "`python -m tests.team_counts` makes the rest of this page from the packs.",
        "Each option of a rule counts as one.\n",
        "| Team | Data | Applied | Table | Partly | Not applied |",
        "| --- " * 6 + "|",
        f"| All {total.total()} rules | | {' | '.join(shares)} |",
    ]
    for team, count in counts.items():
        pack = built_in(team)
        lines.append(f"| {pack.name} | {pack.date} | {' | '.join(str(count[each]) for each in STATUSES)} |")
    lines += ["\n## What is left to the players\n", "| Team | Rule | Left |", "| --- " * 3 + "|"]
    for team in TEAMS:
        left = [book for book in books(team) if book.status in STATUSES[2:]]
        lines += [f"| {built_in(team).name} | {book.name} | {book.left or book.rule.text} |" for book in left]
    return PAGE.read_text(encoding="utf-8").partition(HEADING)[0] + "\n".join((HEADING, *lines, ""))


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
