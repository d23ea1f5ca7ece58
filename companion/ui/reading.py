"""Windows that are only read: the log, the rules reference and the keys."""

from collections.abc import Callable, Iterable, Sequence
from html import escape

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QLineEdit, QTextBrowser, QWidget

from companion.battle import report
from companion.battle.battle import Battle
from companion.battle.seals import seal_summary
from companion.rules import lookup
from companion.rules.showing.views import Topic
from companion.rules.words import slug, tr
from companion.ui import forms, theme
from companion.ui.fitting import fit
from companion.ui.kit.text import isolated
from companion.ui.table import grammar


class _Reader(forms.Dialog):
    def __init__(
        self, parent: QWidget, title: str, *above: forms.Part, below: Sequence[forms.Part] = ()
    ) -> None:
        super().__init__(parent, title)
        self.text = QTextBrowser()
        self.text.setAccessibleName(title)
        self.text.setOpenLinks(False)
        self.text.setFrameShape(QTextBrowser.Shape.NoFrame)
        self.text.document().setDocumentMargin(theme.px(14))
        foot = forms.row(*below, forms.STRETCH, forms.button(tr("Close"), self.accept))
        self.setLayout(forms.column(*above, self.text, foot, margin=12))
        fit(self, 820, 660)


def _heading(text: str) -> str:
    return f'<h3 style="color:{theme.colours().accent_text}">{escape(text)}</h3>'


def _quiet(text: str) -> str:
    return f'<span style="color:{theme.colours().quiet}">{escape(text)}</span>'


def _table(rows: Iterable[Sequence[str]], attributes: str = "") -> str:
    cells = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    return f'<table cellspacing="0" cellpadding="4" {attributes}>{cells}</table>'


class LogWindow(_Reader):
    def __init__(self, parent: QWidget, battle: Battle, export: Callable[[], object]) -> None:
        super().__init__(parent, tr("Log"), below=[forms.button(tr("Export as Markdown"), export)])
        parts = []
        for heading, lines in report.chapters(battle):
            parts.append(_heading(heading))
            parts += [
                f'<p style="margin:3px 0">{_quiet(report.clock_time(at))} &nbsp;{escape(isolated(line))}</p>'
                for at, line in lines
            ]
        seals = [(seat.name, seal_summary(battle, seat.index)) for seat in battle.table.seats]
        if any(codes for _, codes in seals):
            rows = [(escape(name), escape(codes).replace("\n", "<br>")) for name, codes in seals]
            parts.insert(0, _heading(tr("Seals")) + _table(rows))
        self.text.setHtml("".join(parts) or escape(tr("Nothing has happened yet.")))
        self.text.moveCursor(self.text.textCursor().MoveOperation.End)


class ReferenceWindow(_Reader):
    def __init__(self, parent: QWidget, battle: Battle) -> None:
        self.search = QLineEdit(placeholderText=tr("Search the rules"), clearButtonEnabled=True)
        self.search.setAccessibleName(tr("Search the rules"))
        super().__init__(parent, tr("Rules"), self.search)
        self._topics = lookup.topics(battle.game, battle.table)
        self.search.textChanged.connect(self._show)
        self._show("")

    def _show(self, wanted: str) -> None:
        words = slug(wanted).split("-")

        def has_words(text: str) -> bool:
            return all(word in slug(text) for word in words)

        groups: dict[str, list[Topic]] = {}
        if wanted.strip():
            groups[""] = [topic for topic in self._topics if has_words(topic.name)]
        for topic in self._topics:
            if topic not in groups.get("", ()) and has_words(f"{topic.name} {topic.text} {topic.group}"):
                groups.setdefault(topic.group, []).append(topic)
        page = "".join(
            (_heading(name) if name else "") + "".join(map(self._topic, topics))
            for name, topics in groups.items()
        )
        self.text.setHtml(page or escape(tr("No rule mentions that.")))

    def _topic(self, topic: Topic) -> str:
        text = escape(topic.text).replace("\n", "<br>")
        page = f"<p><b>{escape(topic.name)}.</b> {text}</p>"
        if topic.chart:
            rows = [
                [_quiet(head) for head in topic.chart.heads],
                *([*map(escape, row)] for row in topic.chart.rows),
            ]
            page += _table(
                rows, f'border="1" style="border-collapse:collapse;border-color:{theme.colours().line}"'
            )
        return page


class KeysWindow(_Reader):
    def __init__(self, parent: QWidget, shortcuts: Sequence[tuple[QKeySequence, str]]) -> None:
        super().__init__(parent, tr("Keys"))
        table = [
            (tr("Arrows, a number"), tr("Select a model")),
            *grammar.common("button", "table"),
            ("+  −", tr("One up or down")),
            (tr("A button's letter"), tr("Press it")),
            ("[  ]", tr("A player's rules and score")),
            ("%", tr("Show or hide the odds")),
            (tr("Backspace"), tr("Correct the last action")),
            ("Tab", tr("Reach anything else; Enter presses it")),
        ]
        action = [
            (tr("1 to 6"), tr("The faces that you rolled")),
            (tr("Space"), tr("The app rolls")),
            (tr("Enter"), tr("Take the default, or apply")),
            (tr("Left, Right"), tr("Pick a die; then type its face")),
            *grammar.common("action", "control", "option", "offer"),
            (" ".join(grammar.OWN[0]), tr("The first player's rules")),
            (" ".join(grammar.OWN[1]), tr("The second player's rules")),
            ("=", tr("Set any number yourself")),
            (tr("Backspace"), tr("Take back the last entry")),
            (tr("Esc"), tr("Leave; Undo brings it back")),
        ]
        anywhere = [(keys.toString(QKeySequence.SequenceFormat.NativeText), does) for keys, does in shortcuts]

        def group(name: str, rows: list[tuple[str, str]]) -> str:
            return _heading(name) + _table(
                (f"<b>{escape(keys)}</b> &nbsp;", escape(does)) for keys, does in rows
            )

        columns = [
            group(tr("In an action"), action),
            group(tr("At the table"), table) + group(tr("Anywhere"), anywhere),
        ]
        self.text.setHtml(_table([columns], 'width="100%"'))
