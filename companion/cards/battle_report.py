"""A battle's report on paper: the result on the first page, and then the log."""

from companion.battle import report
from companion.battle.battle import Battle
from companion.cards.options import PrintOptions
from companion.cards.pages import Page, sheet_page, sheet_size
from companion.cards.sheets import reference_sheet
from companion.rules.showing.views import Topic
from companion.rules.words import tr


def report_pages(battle: Battle, options: PrintOptions) -> list[Page]:
    log = [
        Topic(report.clock_time(at), line, heading)
        for heading, entries in report.chapters(battle)
        for at, line in entries
    ]
    sheets = [(battle.header.name, report.summary(battle)), *[(tr("Log"), log)] * bool(log)]
    size, byline = sheet_size(options), report.byline(battle)
    faces = (
        face for title, topics in sheets for face in reference_sheet(title, byline, "", tuple(topics), size)
    )
    return [sheet_page(face, options) for face in faces]
