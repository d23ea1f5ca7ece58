"""One player's side of the screen. Only what has changed is laid out again."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QWidget

from companion.rules.showing.views import Side, Tile
from companion.ui import theme
from companion.ui.canvas import Canvas, Scroller, pixels, zoom
from companion.ui.sheet import Rect, Sheet
from companion.ui.table.asking import Advice
from companion.ui.table.controls import Controls
from companion.ui.table.sides import TileState, draw_head, draw_tile, tile_pitch, tile_rect


class Column:
    def __init__(
        self, parent: QWidget, through: Callable[[Callable[[], object]], None], controls: Controls, seat: int
    ) -> None:
        self._controls, self._seat = controls, seat
        self._head, self._tiles = Canvas(parent, through), Scroller(parent, through)
        self.canvases = (self._head, self._tiles.canvas)
        self._head_drawn: object = None
        self._tiles_drawn: object = None
        # Each piece's latest few looks: tiles go back and forth as targets are picked.
        self._sheets: dict[str, list[tuple[object, Sheet]]] = {}

    def draw(self, side: Side, acting: bool, tiles: Mapping[str, Tile], advice: Advice, at: Rect) -> None:
        if (wanted := (side, acting, at, theme.appearance())) != self._head_drawn:
            self._head_drawn = wanted
            head = draw_head(self._controls, self._seat, side, at.w, acting)
            self._head.setGeometry(pixels(Rect(at.x, at.y, at.w, head.height)))
            self._head.draw(head)
        taken = self._head.sheet.height
        self._draw_tiles(tiles, advice, Rect(at.x, at.y + taken, at.w, at.h - taken))

    def _draw_tiles(self, tiles: Mapping[str, Tile], advice: Advice, at: Rect) -> None:
        controls, play = self._controls, self._controls.battle.play
        pieces = controls.battle.table.pieces(self._seat)
        pitch = tile_pitch(len(pieces), at.h)
        prompt = controls.prompt if controls.prompt and controls.prompt.kind == "piece" else None
        able = {option.id for option in prompt.options} if prompt else set()
        choosing = any(piece.id in able for piece in pieces)
        outlined = play.involved if play else [controls.selected]
        states = [
            TileState(
                tile_rect(n, pitch, at.w),
                tiles[piece.id],
                piece.id in outlined,
                prompt is not None and piece.id == (controls.cursor or prompt.default),
                choosing and piece.id not in able and piece.id not in outlined,
                advice.tile_notes.get(piece.id, ""),
                advice.tile_hints.get(piece.id, ""),
            )
            for n, piece in enumerate(pieces)
        ]
        if (wanted := (states, at, theme.appearance())) == self._tiles_drawn:
            return
        self._tiles_drawn = wanted
        sheet = Sheet()
        for piece, state in zip(pieces, states, strict=True):
            look, kept = (state, piece.name, theme.appearance()), self._sheets.setdefault(piece.id, [])
            drawn = next((each for seen, each in kept if seen == look), None)
            if drawn is None:
                drawn = draw_tile(controls, piece, state)
                kept[:] = [(look, drawn), *kept[:2]]
            sheet.add(drawn)
            sheet.height = state.at.bottom
        self._tiles.draw(sheet, at)
        if marked := [state for state in states if state.aimed] or [s for s in states if s.outlined]:
            self._tiles.ensureVisible(0, round((marked[0].at.y + pitch / 2) * zoom()), 0, round(pitch))
