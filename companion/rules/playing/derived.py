"""A number that remembers why it is not what the card says."""

from collections.abc import Iterable

from msgspec import Struct

from companion.rules.playing.table import Effect


class Derived(Struct, frozen=True):
    printed: int
    value: int
    reasons: tuple[str, ...] = ()

    def plus(self, amount: int, reason: str) -> "Derived":
        return self.becomes(self.value + amount, reason) if amount else self

    def becomes(self, value: int, reason: str) -> "Derived":
        return Derived(self.printed, value, (*self.reasons, reason))

    def within(self, least: int, most: int) -> "Derived":
        return Derived(self.printed, max(least, min(most, self.value)), self.reasons)

    def under(self, effects: Iterable[Effect], stat: str) -> "Derived":
        """With every effect on that stat. An amount is added to the figure, so -1 improves a 4+."""
        result = self
        for effect in effects:
            if effect.stat == stat:
                result = result.plus(effect.amount, effect.name)
        return result

    def working(self, suffix: str = "") -> str:
        """What follows the value in brackets: "3+, injured"."""
        return ", ".join((f"{self.printed}{suffix}", *self.reasons)) if self.reasons else ""


def printed(value: int) -> Derived:
    return Derived(value, value)
