"""Kill Team tables of one operative a side, made to measure."""

from companion.odds.tables import practice_table
from companion.rules.building.force import FORCE_FORMAT, Force, Profile, Rule, Unit, Weapon


def operative(weapon, wounds, save=4, kind="ranged", **effect):
    """`weapon` is as on a card, and `effect` is that of an ability that always holds."""
    attacks, hit, damage, *rules = weapon.split(",")
    return Unit(
        "operative",
        "Operative",
        (
            Profile(
                "main", "Operative", {"APL": "2", "Move": '6"', "Save": f"{save}+", "Wounds": str(wounds)}
            ),
        ),
        (Weapon("weapon", "Weapon", kind, {"Atk": attacks, "Hit": hit, "Dmg": damage}, tuple(rules)),),
        (Rule("ability", "Ability", effect=effect),) if effect else (),
    )


def force_of(*units, name="Team"):
    return Force(FORCE_FORMAT, name.lower(), "kill-team", name, units)


def table_of(attacker, target):
    return practice_table([force_of(attacker), force_of(target)])


def random_weapon(chance, dice, rules):
    taken = [rule for rule in rules if chance.random() < 0.25]
    damage = chance.choice(("3/4", "2/5", "4/4", "5/2", "1/3"))
    return ",".join([str(dice), f"{chance.randint(2, 5)}+", damage, *taken])
