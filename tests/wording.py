"""What must hold of the words on the table, whatever is being played."""

import re

RAW = re.compile(
    r"(True|False)\b(?! [A-Z])|None\b(?! [a-z])|(?<![\w.])nan\b"  # values
    r"|(?<![\w.+-])[01]\.\d\d?(?![\w.%\"]| damage| wound)"  # a piece's id
    r"|\{\w*\}|\(['\"]\w|\[['\"]|\w\(\w+=|<\w+[ .]|\b[a-z]+_[a-z]+\b"  # a field left unfilled, a repr, a name
)


def ids_of(table):
    """Those that could not be taken for words."""
    rules = [rule for seat in table.seats for rule in seat.force.rules]
    things = [*rules]
    for piece in table.pieces():
        things += [piece.unit, *piece.unit.weapons, *piece.unit.rules]
    return {each.id for each in things if "-" in each.id and each.id != each.name.lower()}


def raw_values(words, ids):
    return [
        line
        for line in words
        if line and (RAW.search(line) or not ids.isdisjoint(re.findall(r"[\w-]+", line)))
    ]


def words_of(play):
    """All that an action under way can show, folded away or not."""
    words = [play.label, *play.lines]
    for section in play.sections:
        words += [*(span.text for span in section.title), section.summary, *section.notes, *section.warnings]
        words += [word for each in section.figures for word in (each.label, each.text, each.working)]
        words += [word for tag in section.tags for word in (tag.name, tag.left)]
        for control in section.controls:
            words += [control.label, *(option.label for option in control.options)]
        for row in section.rows:
            words += [row.label, row.detail, row.summary, row.note, *(die.caption for die in row.dice)]
    words += [word for offer in play.offers for word in (offer.label, offer.detail, offer.why_not)]
    if play.prompt:
        words += [play.prompt.question, *(word for o in play.prompt.options for word in (o.label, o.detail))]
    if verdict := play.verdict:
        words += [verdict.headline, verdict.detail, verdict.figure, verdict.unit]
    return words


def wrong_headers(play):
    """Where a number of dice is announced, and another number is rolled."""
    wrong = []
    figures = {figure.key: figure for section in play.sections for figure in section.figures}
    for key, (row, _) in play.rolls.items():
        own = [die for die in row.dice if die.key in (key, "")]
        if row.tallies:
            rolled = row.tallies[0].most + len(own)
        elif own:
            rolled = len(own)
        else:
            continue
        said = re.match(r"(\d+) di(c?)e\b", row.detail)
        header = figures.get(re.sub("attack$", "atk", re.sub("their.defence$", "pool", key)))
        if said and int(said[1]) != rolled:
            wrong.append((row.label, row.detail, rolled))
        elif play.table.game == "kill-team" and header and header.key != key and header.value != rolled:
            wrong.append((header.label, header.value, rolled))
    return wrong
