"""One warrior's attacks on one target, and the charts that settle them. The odds use these too.

The dice come in this order: to hit for every blow, the parry, to wound for every blow, the critical,
armour saves, ward saves, Injury rolls, the helmet. A critical's saves are taken before it doubles.
"""

from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct

from companion.rules.mordheim.states import KNOCKED_DOWN, OUT, STANDING, STUNNED

Column = Literal["normal", "concussion", "hard-to-kill"]
Step = Literal["hit", "parry", "wound", "critical", "save", "ward", "injury", "helmet", "done"]

AUTOMATIC = 0
IMPOSSIBLE = 7
HELMET = 4
SEVERITY = (STANDING, KNOCKED_DOWN, STUNNED, OUT)
# The lowest scores that stun and that put out of action.
_COLUMNS: dict[Column, tuple[int, int]] = {"normal": (3, 5), "concussion": (2, 5), "hard-to-kill": (3, 6)}


class Blow(Struct, frozen=True):
    """The dice of one weapon. Scores are what a D6 must reach: AUTOMATIC, 2 to 6, or IMPOSSIBLE."""

    weapon: str
    dice: int
    hit: int
    wound: int
    save: int = IMPOSSIBLE
    follow_up: int = 0  # each hit is rolled again and needs this too, for a shot that needs 7 or more
    reroll: bool = False  # misses are rolled once more
    poison: bool = False
    parryable: bool = True
    column: Column = "normal"
    injury_bonus: int = 0
    damage: int = 1  # the Wounds that each unsaved wound takes
    critical_on: int = 6
    critical_bonus: int = 0


class Attack(Struct, frozen=True):
    blows: tuple[Blow, ...]
    parries: int = 0  # tries at the one parry: 2 with a re-roll
    critical: bool = True  # the attacker has yet to cause one in this phase
    ward: int = IMPOSSIBLE
    wounds_left: int = 1
    state: str = STANDING  # one of SEVERITY
    finishes: bool = False  # a downed target in close combat: no Injury roll
    helmet: bool = False
    helmet_on: int = HELMET
    no_pain: bool = False  # stunned becomes knocked down
    jumps_up: bool = False  # a roll of knocked down is ignored
    left_out: tuple[str, ...] = ()


class Critical(Struct, frozen=True):
    wounds: int
    armour: bool  # one save, before the wound doubles
    injury_bonus: int


class Wound(Struct, frozen=True):
    """An unsaved wound, with what its Injury roll would use."""

    column: Column
    bonus: int


class Progress(Struct):
    """How far an attack's dice have come. The fields hold what the steps before `step` gave."""

    step: Step = "hit"
    hits: list[list[int]] = []  # the faces that hit, for each blow
    wounds: list[int] = []  # for each blow, without the critical
    critical_blow: int | None = None
    critical: Critical | None = None
    unsaved: list[Wound] = []
    result: str = STANDING  # the worst Injury roll
    state: str = STANDING


def to_hit(attacker_ws: int, defender_ws: int) -> int:
    if defender_ws == 0:
        return AUTOMATIC
    return 3 if attacker_ws > defender_ws else 5 if defender_ws > 2 * attacker_ws else 4


def to_shoot(ballistic_skill: int) -> int:
    return 7 - ballistic_skill


def long_shot(score: int) -> int:
    """What must follow a 6 when a shot needs 7, 8 or 9."""
    return score - 3 if 7 <= score <= 9 else 0


def to_wound(strength: int, toughness: int) -> int:
    lead = strength - toughness
    return IMPOSSIBLE if lead <= -4 else max(2, min(6, 4 - lead))


def save_modifier(strength: int) -> int:
    return max(0, min(6, strength - 3))


def passes(score: int, face: int) -> bool:
    """To hit, to wound and to save alike: a natural 1 fails."""
    return face >= max(2, score)


def poisons(blow: Blow, hit_face: int) -> bool:
    """Such a hit wounds whatever its wound die shows, though that die can still be the critical."""
    return blow.poison and hit_face == 6


def parry_target(attack: Attack, hits: Sequence[Sequence[int]]) -> tuple[int, int] | None:
    """The blow and the face that a parry has to beat, from each blow's hits. A tie goes to the first."""
    faces = [
        (face, -place)
        for place, (blow, landed) in enumerate(zip(attack.blows, hits, strict=True))
        for face in landed
        if blow.parryable and blow.hit != AUTOMATIC
    ]
    return (-max(faces)[1], max(faces)[0]) if attack.parries and faces else None


def parries(best: int, face: int) -> bool:
    return face > best


def is_critical(blow: Blow, wound_face: int) -> bool:
    """Only the first counts, in the order of the blows, and only while `Attack.critical` holds."""
    return wound_face >= max(blow.critical_on, blow.wound) and blow.wound < 6


def critical(face: int) -> Critical:
    return Critical(2, face <= 2, 2 if face >= 5 else 0)


def injury_rolls(attack: Attack, wounds: Sequence[Wound]) -> Sequence[Wound]:
    """The wounds that roll for injury. They are in the order of the blows, with the critical's last."""
    return () if attack.finishes else wounds[max(0, attack.wounds_left - 1) :]


def injury(column: Column, score: int) -> str:
    stuns, removes = _COLUMNS[column]
    return OUT if score >= removes else STUNNED if score >= stuns else KNOCKED_DOWN


def worst(results: Iterable[str]) -> str:
    return max(results, key=SEVERITY.index, default=STANDING)


def helpless(attack: Attack) -> bool:
    """A stunned warrior is put out of action without a die."""
    return attack.finishes and attack.state == STUNNED


def rolls_helmet(attack: Attack, result: str) -> bool:
    return attack.helmet and result == STUNNED and attack.state != STUNNED


def after_helmet(attack: Attack, face: int) -> str:
    return KNOCKED_DOWN if face >= attack.helmet_on else STUNNED


def as_felt(attack: Attack, result: str) -> str:
    """The worst Injury roll, before any helmet. He cannot jump up from what was a stun."""
    if result == STUNNED and attack.no_pain:
        return KNOCKED_DOWN
    return STANDING if result == KNOCKED_DOWN and attack.jumps_up else result


def final_state(attack: Attack, unsaved: int, result: str) -> str:
    """`result` is the worst Injury roll after any helmet, or STANDING. It never improves his state."""
    if helpless(attack) or (attack.finishes and unsaved):
        return OUT
    return worst((attack.state, result))


def unsaved_wounds(attack: Attack, progress: Progress) -> list[Wound]:
    wounds = [
        Wound(blow.column, blow.injury_bonus)
        for blow, count in zip(attack.blows, progress.wounds, strict=True)
        for _ in range(count * blow.damage)
    ]
    if progress.critical and progress.critical_blow is not None:
        blow, hit = attack.blows[progress.critical_blow], progress.critical
        wounds += [Wound(blow.column, blow.injury_bonus + hit.injury_bonus)] * (hit.wounds * blow.damage)
    return wounds
