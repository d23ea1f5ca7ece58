"""The side that the app plays: it rolls its own dice, and chooses as the exact odds advise."""

from contextlib import suppress
from random import Random

from msgspec.structs import replace

from companion.battle.battle import Battle
from companion.battle.dice import rolled
from companion.battle.events import Draft
from companion.odds.advisers import adviser
from companion.rules.errors import CompanionError
from companion.rules.playing.play import Play
from companion.rules.playing.table import Value

_Answer = tuple[str, Value]


def next_answer(battle: Battle, seat: int, chance: Random, waits: bool = True) -> _Answer | None:
    """If it `waits`, it does nothing that would end the players' chance to take one of their own offers."""
    play, draft = battle.play, battle.draft
    if play is None or draft is None:
        return None
    prompt, answer = play.prompt, _best_offer(battle, play, draft, seat)
    if answer is None and prompt and prompt.seat == seat:
        if prompt.kind == "faces":
            answer = rolled(prompt, draft.answers, chance)
        elif prompt.kind == "choice" and prompt.default is not None:
            answer = prompt.key, prompt.default
    if answer and waits:
        folded = {offer.key for offer in _after(battle, draft, answer).offers if not offer.listed}
        if folded.intersection(_open(play, 1 - seat)):
            return None
    return answer


def _best_offer(battle: Battle, play: Play, draft: Draft, seat: int) -> _Answer | None:
    """One that the players have taken back stays so."""

    def worth(after: Play) -> tuple[float, ...]:
        with suppress(CompanionError):
            if standing := adviser(battle.table.game).standing(battle.table, after):
                return standing.forecast.worth_to(int(seat != standing.seat))
        return ()

    answers = [(key, True) for key in _open(play, seat) if key not in dict(draft.edits)]
    worths = {answer: worth(_after(battle, draft, answer)) for answer in answers}
    best = max(worths, key=worths.__getitem__, default=None)
    return best if best and worths[best] > worth(play) else None


def _after(battle: Battle, draft: Draft, answer: _Answer) -> Play:
    return battle.replay(replace(draft, edits=(*draft.edits, answer)))


def _open(play: Play, seat: int) -> list[str]:
    return [o.key for o in play.offers if o.seat == seat and o.listed and not (o.taken or o.why_not)]
