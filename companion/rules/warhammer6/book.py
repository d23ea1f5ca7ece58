"""The special rules, troop types and common weapons of 6th edition."""

from companion.rules.ranked.book import Book, TroopType, weapon
from companion.rules.words import tr


def _applied() -> dict[str, str]:
    return {
        "Always Strikes First": tr(
            "Strikes even before chargers. Among such models, Initiative decides, then a roll-off."
        ),
        "Armour Piercing": tr("Armour saves against it are 1 worse."),
        "Assassin's Leadership": tr("Nobody else may use his Leadership, and he is never the General."),
        "Black Lotus": tr(
            "A model that survives his wounds loses 1 from every other stat but Movement for each, for good."
        ),
        "Bull Charge": tr(
            'Three or more that charge at least 6" open with one Strength 4 hit for each model in contact.'
        ),
        "Cry of War": tr(
            "A unit that he charges tests its Leadership, and on a failure has 1 less Weapon Skill for "
            "the phase."
        ),
        "Dance of Doom": tr("Gives a 5+ ward save."),
        "Eternal Hatred": tr("Re-rolls misses in every round, against any enemy, and always pursues."),
        "Extra Attacks": tr("Adds that many Attacks."),
        "Fast Cavalry": tr("Never has a rank bonus."),
        "Fear": tr(
            "Enemies test Leadership to charge it, or when it charges them. One that it beats and "
            "outnumbers breaks with no test."
        ),
        "Fight in Two Ranks": tr(
            "On foot, the second rank fights to the front too, unless the unit moved. Mounted, +1 "
            "Strength on the charge."
        ),
        "First Round Only": tr("Its Strength bonus counts only in the first round of a combat."),
        "Frenzy": tr(
            "+1 Attack and no psychology tests. It must charge and pursue. Losing a round ends the Frenzy."
        ),
        "Hand of Khaine": tr(
            "One model that he touches, or its mount, makes one attack fewer. Models immune to psychology "
            "ignore it."
        ),
        "Hatred": tr("Re-rolls misses in the first round of a combat, and always pursues the hated enemy."),
        "Heart of Woe": tr(
            "When he is slain, centre the large template on him: a Strength 3 hit on each model wholly "
            "under it, and on a 4+ on each model partly under."
        ),
        "Hidden": tr(
            "May start inside a unit, noted in secret. Revealed at the start of his own turn or of any "
            "Close Combat phase, he strikes first in that turn."
        ),
        "Immune to Poison": tr("Poisoned Attacks have to roll to wound it as usual."),
        "Immune to Psychology": tr(
            "Takes no Fear, Terror or Panic tests, and never flees from a charge by choice."
        ),
        "Killing Blow": tr(
            "In combat, a 6 to wound slays a man-sized model outright. Armour is no help, but a ward save is."
        ),
        "Large Target": tr("Shots at it have +1 to hit."),
        "Magic Weapon": tr(
            "Used in place of its wielder's other weapons, unless the players choose another."
        ),
        "Manbane": tr("His Strength counts as the target's Toughness plus 1, up to 6, where that is better."),
        "Move or Fire": tr("Cannot shoot in a turn that it moved."),
        "Multiple Shots": tr("May shoot that many times, at -1 to hit."),
        "Multiple Wounds": tr("Each unsaved wound takes that many Wounds from one model."),
        "On the Charge": tr("Its Strength bonus counts only in a turn that its user charged."),
        "One Attack": tr("One of the model's attacks is made with this."),
        "Only Assassins May Join": tr("No other character can join this unit."),
        "Poisoned Attacks": tr("A 6 to hit wounds with no further roll. Saves are taken as usual."),
        "Potion of Strength": tr(
            "Once a battle, at the start of either player's turn: +3 Strength for that turn."
        ),
        "Requires Two Hands": tr("No shield can be used with it in close combat."),
        "Rune of Khaine": tr("+1 Attack, and he always pursues."),
        "Scaly Skin": tr("Its hide gives that armour save, which armour improves as usual (unconfirmed)."),
        "Scouts": tr(
            'Deploys after both armies: in its own zone, or unseen in or behind terrain at least 10" from '
            "the enemy."
        ),
        "Skirmishers": tr("A loose formation with no rank bonus. Shots at it have -1 to hit."),
        "Strikes Last": tr("Strikes after everyone else, unless its user charged."),
        "Stubborn": tr("Takes Break tests on its plain Leadership, however badly it lost."),
        "Touch of Death": tr("Gives Killing Blow."),
        "Unbreakable": tr("Takes no Break tests, and is immune to psychology."),
        "Ward Save": tr("Rolled for a wound that armour did not stop. Strength never changes it."),
    }


def _reminded() -> dict[str, str]:
    return {
        "First Volley": tr('The first time that the unit shoots, its handguns reach D6" further.'),
        "Regeneration": tr(
            "Roll for it yourselves and put the Wounds back. It is no help against Killing Blow."
        ),
        "Terror": tr("The app applies the Fear that comes with it. Take Terror tests as Panic tests."),
    }


_TWO_HANDS = "Requires Two Hands"

BOOK = Book(
    _applied,
    _reminded,
    aliases={
        "Strikes First": "Always Strikes First",
        "Strike First": "Always Strikes First",
        "Strike Last": "Strikes Last",
        "Always Strikes Last": "Strikes Last",
        "Leadership": "Assassin's Leadership",
        "Poison": "Poisoned Attacks",
        "Poisoned": "Poisoned Attacks",
        "Cause Fear": "Fear",
        "Causes Fear": "Fear",
        "Cause Terror": "Terror",
        "Causes Terror": "Terror",
        "Frenzied": "Frenzy",
        "Skirmish": "Skirmishers",
        "Two-handed": _TWO_HANDS,
        "Ward": "Ward Save",
        "Fight in Ranks": "Fight in Two Ranks",
    },
    implies={
        "dance-of-doom": ("Ward Save (5+)",),
        "touch-of-death": ("Killing Blow",),
        "unbreakable": ("Immune to Psychology",),
        "terror": ("Fear",),
    },
    types=(
        TroopType("Infantry", "infantry", 1, 4, 3, also=("Man-sized", "Foot")),
        TroopType("Cavalry", "cavalry", 2, 4, 3, 25, also=("Heavy cavalry", "Fast cavalry")),
        TroopType("Ogre-sized", "infantry", 3, 4, 3, 40, also=("Monstrous infantry", "Ogre")),
        TroopType("Beast", "beast", 1, 4, 3, 25, also=("War beast",)),
        TroopType("Ridden beast", "beast", 0, base=40),
        TroopType("Monster", "monster", 0, base=50, also=("Monstrous creature",)),
        TroopType("Chariot", "chariot", 4, base=50),
        TroopType("Swarm", "swarm", 3, base=40),
        TroopType("War machine", "machine", 1),
    ),
    one_pool=False,
    steed_gear=frozenset({"barding", "thick-skinned"}),
    weapons=(
        weapon("Hand weapon", "S"),
        weapon("Two hand weapons", "S", "", "Extra Attacks (1)", _TWO_HANDS),
        weapon("Halberd", "S+1", "", _TWO_HANDS),
        weapon("Great weapon", "S+2", "", "Strikes Last", _TWO_HANDS),
        weapon("Flail", "S+2", "", "First Round Only", _TWO_HANDS),
        weapon("Morning star", "S+1", "", "First Round Only"),
        weapon("Spear", "S", "", "Fight in Two Ranks"),
        weapon("Lance", "S+2", "", "On the Charge"),
        weapon("Ogre club", "S", "", "Armour Piercing"),
        weapon("Short bow", "3", reach=16),
        weapon("Bow", "3", reach=24),
        weapon("Longbow", "3", reach=30),
        weapon("Crossbow", "4", "", "Move or Fire", reach=30),
        weapon("Repeater crossbow", "3", "", "Multiple Shots (2)", reach=24),
        weapon("Handgun", "4", "", "Armour Piercing", "Move or Fire", reach=24),
        weapon("Pistol", "4", "", "Armour Piercing", reach=8),
    ),
)
