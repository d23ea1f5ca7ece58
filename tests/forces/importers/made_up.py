"""Factions and lists of our own invention, one in each format."""

import json

from tests.forces.importers import writing as w
from tests.forces.importers.writing import cost, entry, exactly, group, limit, link, pick, profile, rule, tag


def _arm(name, values, *children):
    return entry(name.strip("⌖⚔ "), profile("Weapons", name, values), *children)


KILL_TEAM_SYSTEM = w.system(
    w.KILL_TEAM,
    "Kill Team (2024)",
    w.named("categoryEntry", "Operative"),
    w.named("categoryEntry", "Leader"),
    w.shared(_arm("⚔ Fists", "3|4+|2/3|-")),
    w.shared(rule("Lethal x+", "More dice are critical.")),
)
LAMPLIGHTERS = w.catalogue(
    w.KILL_TEAM,
    "Lamplighters",
    w.named(
        "forceEntry", "Kill Team", w.category("Operative", *exactly(3)), w.category("Leader", *exactly(1))
    ),
    w.shared(
        entry(
            "Wick hook",
            profile(
                "Weapons",
                "⚔ Wick hook",
                "4|3+|3/4|Brutal Severe",
                w.modifier("set", "atk", 5, w.condition("instanceOf", "warden", "ancestor")),
            ),
        )
    ),
    entry(
        "Warden",
        w.category("Leader"),
        profile("Operative", "Warden", '3|6"|3+|12'),
        profile("Unique Actions", "Trim the Wick (1 AP)", "Put out one **lamp**."),
        link("Wick hook", *exactly(1)),
        group(
            "Gun",
            *exactly(1),
            _arm("⌖ Flare pistol", '4|3+|3/4|Range 8", Piercing1, Dazzle*', rule("*Dazzle", "It can't see.")),
            entry(
                "Éclat rifle",
                profile("Weapons", "⌖ Éclat rifle (aimed)", "4|2+|3/3|Lethal 5+, Heavy (Dash Only)"),
                profile("Weapons", "⌖  Éclat rifle (snap)", "4|4+|3/3|"),
            ),
            defaultSelectionEntryId="eclat-rifle",
        ),
        kind="model",
    ),
    entry(
        "Linkboy",
        w.category("Operative"),
        profile("Operative", "Linkboy", '2|6"|5+|7'),
        profile("Operative", "Shape Reference", "⌖|⚔|-|-"),
        link("Fists", *exactly(1)),
        _arm("Oil sprayer", '4|2+|2/2|Torent 1", Poison*', *exactly(1), rule("*Poison", "It coughs.")),
        kind="model",
    ),
    entry(
        "Equipment",
        group(
            "Faction Equipment",
            entry("Spare Oil", profile("Equipment", "Spare Oil", "Refill a lamp.")),
            _arm("⌖ Fire pots", '4|4+|2/4|Range 6"'),
        ),
    ),
)
NIGHT_SHIFT = w.roster(
    w.KILL_TEAM,
    "Night Shift",
    "Lamplighters",
    rule("Keep the Flame", "Lamps stay lit."),
    pick(
        "Warden",
        profile("Operative", "Warden", '3|6"|3+|12'),
        pick("Éclat rifle", profile("Weapons", "⌖ Éclat rifle", '4|2+|3/3|Range 8", Lethal 5+')),
        pick("Wick hook", profile("Weapons", "⚔ Wick hook", "5|3+|3/4|")),
        kind="model",
        customName="Old Tom's heir",
    ),
    pick(
        "Linkboy",
        profile("Operative", "Linkboy", '2|6"|5+|7'),
        pick("Fists", profile("Weapons", "⚔ Fists", "3|4+|2/3|-"), number=2),
        kind="model",
        number=2,
    ),
)


def ktdash_team(rules_as_text=True):
    def weapon(name, kind, text, coded):
        line = {
            "profileName": "",
            "ATK": "4",
            "HIT": "3+",
            "DMG": "3/4",
            "WR": text if rules_as_text else coded,
        }
        return {"wepId": f"LL-{kind}", "wepName": name, "wepType": kind, "profiles": [line]}

    coded = [
        {"id": "WR-UNIV-RANGE", "number": 8},
        {"id": "WR-UNIV-PIERCING", "number": 1, "details": "Crits"},
        {"id": "WR-UNIV-DEVASTATING", "number": 1, "prefix_num": 2},
        {"id": "WR-UNIV-HEAVY", "details": "Dash Only"},
    ]
    warden = {
        "opTypeId": "LL-W",
        "opTypeName": "Warden",
        "MOVE": '6"',
        "APL": 3,
        "SAVE": "3+",
        "WOUNDS": 11,
        "keywords": "LAMPLIGHTER, LEADER",
        "basesize": 32,
        "weapons": [
            weapon("Flare pistol", "R", 'Rng 8", PcrCrit1, 2" Dev1, Hvy(Dash)', coded),
            weapon("Wick hook", "M", "Rnd", [{"id": "WR-UNIV-RENDING"}]),
        ],
        "abilities": [{"abilityName": "Trim the Wick", "AP": 1, "description": "Put out a lamp."}],
        "options": [{"optionId": "LL-O", "optionName": "Stout", "description": "Tough.", "effects": "W|+1"}],
    }
    return {
        "killteamId": "LL",
        "killteamName": "Lamp Lighters",
        "composition": "- 1 Warden\n- 3 others",
        "archetypes": "Security/Recon",
        "opTypes": [warden],
        "ploys": [
            {"ployType": "S", "ployName": "Long Shadows", "description": "It's darker."},
            {"ployType": "T", "ployName": "Flare Up", "description": "It is brighter."},
        ],
        "equipments": [
            {"eqId": "LL-E", "killteamId": "LL", "eqName": "Long Pole", "description": "It reaches."},
            {"eqId": "UE-L", "killteamId": None, "eqName": "Ladders (x2)", "description": "To climb."},
        ],
    }


KTDASH = json.dumps([ktdash_team()], indent=1)
KTDASH_TEAM = json.dumps(ktdash_team(rules_as_text=False), indent=1)
KTDASH_ROSTER = json.dumps(
    {
        "rosterId": "r1",
        "rosterName": "Dusk Patrol",
        "killteamId": "LL",
        "eqIds": "LL-E,UE-L",
        "ops": [{"opTypeId": "LL-W", "opName": "Wick", "wepIds": "LL-M", "optionIds": "LL-O"}],
    }
)

_ELF, _HORSE, _ASSASSIN = "5|4|4|3|3|1|5|1|8", "9|3|0|3|3|1|4|1|5", "6|9|9|4|3|2|10|3|10"


def sixth_roster(hidden=True):
    assassin = pick(
        "Assassin",
        profile("Profile", "Assassin", _ASSASSIN),
        tag("Characters"),
        cost(125),
        pick("Quiet Shoes", rule("Quiet Shoes", "Nobody hears him."), cost(10)),
        kind="unit",
    )
    fanatics = pick(
        "Fanatics", profile("Profile", "Fanatic", "2D6|Special||5|3|1|3|D6|10"), cost(50), number=2
    )
    return w.roster(
        w.SIXTH,
        "Fog Raiders",
        "Dark Elves",
        pick("Allow special characters?"),
        pick(
            "Fog Lord",
            profile("Profile", "Fog Lord", "5|6|6|4|3|2|7|3|9"),
            tag("Heroes"),
            cost(70),
            pick("General"),
            pick("Wizard level 2", cost(35)),
            pick("Fog Horse", profile("Profile", "Fog Horse", _HORSE), pick("Barding"), group="Mounts"),
            pick("Cleaver", profile("Weapon", "Cleaver", "cc|A user +1|Kiling Blow"), cost(20)),
            pick("Fog Coat", profile("Armour", "Fog Coat", "2+|Nothing improves it.")),
            kind="unit",
        ),
        *([assassin] if hidden else []),
        pick(
            "Fog Warriors",
            profile("Profile", "Fog Warrior", _ELF),
            rule("Damp", "They can't carry a shield of fog."),
            pick("Fog Warrior", cost(140), kind="model", number=20),
            pick("Hand Weapons and Shields"),
            pick("Light Amour"),
            pick("Musician", cost(5), group="Command"),
            pick(
                "Fog Caller", profile("Profile", "Fog Caller", "5|4|4|3|3|1|5|2|8"), cost(10), group="Command"
            ),
            *([fanatics] if hidden else []),
            kind="unit",
        ),
        pick(
            "Fog Throwers",
            pick("Crew", profile("Profile", "Crew", _ELF), kind="model", number=6),
            pick(
                "Thrower",
                profile("Profile", "Thrower", "-|-|-|-|7|3|-|-|-"),
                cost(71),
                kind="model",
                number=2,
            ),
            kind="unit",
        ),
        pick(
            "Fog Cart",
            profile("Profile", "Driver", "-|4|4|3|-|-|5|1|8"),
            profile("Profile", "Fog Horse", _HORSE),
            profile("Profile", "Cart", "-|-|-|5|5|4|-|D6|-"),
            kind="unit",
        ),
    )


SIXTH_SYSTEM = w.system(w.SIXTH, "Warhammer Fantasy Battle 6th edition")
FOG_ELVES = w.catalogue(
    w.SIXTH,
    "Fog Elves",
    entry(
        "Fog Warriors",
        entry(
            "Fog Warrior", profile("Profile", "Fog Warrior", _ELF), cost(7), limit("min", 10), kind="model"
        ),
        entry("Hand Weapon", *exactly(1)),
        entry(
            "Shields",
            limit("max", 1),
            cost(0),
            w.modifier(
                "increment", "money", 1, w.element("repeat", field="selections", childId="model", value=1)
            ),
        ),
        entry("Fanatics", profile("Profile", "Fanatic", "2D6|-|-|5|3|1|3|D6|10"), cost(25), limit("max", 3)),
        kind="unit",
    ),
    entry(
        "Fog Lord",
        profile("Profile", "Fog Lord", "5|6|6|4|3|2|7|3|9"),
        cost(70),
        limit("max", 1, "force"),
        group(
            "Magic items",
            limit("max", 50, field="money"),
            entry("Cleaver", profile("Weapon", "Cleaver", "cc|+1S|"), cost(30), limit("max", 1)),
            entry("Fog Ring", rule("Fog Ring", "It glows."), cost(30), limit("max", 1)),
        ),
        kind="unit",
    ),
)

_RIDER = "-|4|3|4|4|1|3|1|7"
OLD_WORLD_SYSTEM = w.system(w.OLD_WORLD, "Warhammer: The Old World")
RELICS = w.catalogue(
    w.OLD_WORLD,
    "Relics",
    w.shared(
        entry(
            "Reed Blade",
            profile("Magic Weapons", "Reed Blade", "Combat|S+1|-2|Killing Blow|It hums."),
            cost(30),
        )
    ),
    library=True,
)
MARSH_LORDS = w.catalogue(
    w.OLD_WORLD,
    "Marsh Lords",
    link("Relics", tag="catalogueLink"),
    w.shared(profile("Model", "Marsh Rider", _RIDER)),
    entry(
        "Marsh Riders",
        profile("Unit", "Marsh Riders", "Heavy cavalry"),
        profile("Special Rule", "Wading", "Bogs don't slow them."),
        entry(
            "Marsh Rider",
            link("Marsh Rider", tag="infoLink", to="profile-marsh-rider"),
            entry(
                "Newt",
                profile("Model", "Newt", "7|3|-|4|-|-|2|2|-"),
                *exactly(1),
                kind="model",
                subType="mount",
            ),
            entry("Lance", cost(2), limit("max", 1)),
            cost(20),
            limit("min", 5),
            kind="model",
        ),
        group(
            "Command",
            entry(
                "Reeve",
                link(
                    "Marsh Rider",
                    w.modifier("set", "name", "Reeve"),
                    w.modifier("increment", "a", 1),
                    tag="infoLink",
                    to="profile-marsh-rider",
                ),
                link("Reed Blade", limit("max", 1)),
                cost(6),
                limit("max", 1),
                kind="model",
                subType="crew",
            ),
        ),
        kind="unit",
    ),
)
MARSH_ROSTER = w.as_new_recruit(
    w.roster(
        w.OLD_WORLD,
        "Low Tide",
        "Marsh Lords",
        pick(
            "Marsh Riders",
            profile("Unit", "Marsh Riders", "Heavy cavalry"),
            pick(
                "Marsh Rider",
                profile("Model", "Marsh Rider", _RIDER),
                pick(
                    "Newt",
                    profile("Model", "Newt", "7|3|-|4|-|-|2|2|-"),
                    pick("Bite", profile("Magic Weapons", "Bite", "Combat|S|-1||"), number=6),
                    kind="mount",
                    number=6,
                ),
                cost(120),
                kind="model",
                number=6,
            ),
            pick("Reeve", profile("Model", "Reeve", "-|4|3|4|4|1|3|2|7"), kind="crew", group="Command"),
            pick("Musician", profile("Command", "Musician", "He plays."), kind="crew", group="Command"),
            kind="unit",
        ),
    )
)

_BUILDER_UNITS = {
    "characters": [
        {
            "name_en": "Vampire Thrall {marsh}",
            "name": "Émile",
            "points": 75,
            "equipment": [
                {"name_en": "Hand weapon", "active": False, "equippedDefault": True},
                {"name_en": "Great weapon", "active": True, "points": 4},
                {"name_en": "Lance", "points": 4},
            ],
            "armor": None,
            "armour": [{"name_en": "Heavy armour", "active": True, "points": 6}],
            "mounts": [{"name_en": "On foot", "active": True}],
            "options": [
                {
                    "name_en": "Wizard",
                    "alwaysActive": True,
                    "options": [{"name_en": "Level 2 Wizard", "active": True}],
                }
            ],
            "items": [{"selected": [{"name_en": "Reed Blade*", "points": 30}]}],
        }
    ],
    "core": [
        {
            "name_en": "Marsh Riders",
            "points": 20,
            "minimum": 5,
            "strength": 6,
            "equipment": [
                {"name_en": "Hand weapons, Lances, Shields", "active": True, "points": 2, "perModel": True}
            ],
            "command": [
                {"name_en": "Reeve (champion)", "active": True, "points": 6},
                {"name_en": "Musician"},
            ],
            "specialRules": {"name_en": "Wading, Armour Bane (1, Newt only)"},
        },
        {"name_en": "Eel Catchers", "points": 4, "minimum": 10},
    ],
}
BUILDER_LIST = json.dumps(
    {"id": "x1", "game": "the-old-world", "name": "High Tide", "army": "marsh-lords", "points": 500}
    | _BUILDER_UNITS,
    indent=1,
    ensure_ascii=False,
)
BUILDER_ARMY = json.dumps(_BUILDER_UNITS, indent=1)


def _row(name, values):
    return {"Name": name} | dict(
        zip(("M", "WS", "BS", "S", "T", "W", "I", "A", "Ld"), values.split("|"), strict=True)
    )


_ROWS = [
    _row("Marsh Rider", "-|2|3|4|4|1|3|1|7"),
    _row("Reeve", "-|2|3|4|4|1|3|2|7"),
    _row("Newt", "7|3|-|4|-|-|2|2|-"),
]
BUILDER_INDEX = json.dumps(
    {"marsh rider": {"url": "unit/a", "stats": _ROWS, "troopType": "LCa"}, "lance": {"url": "weapons/b"}},
    indent=1,
)

MORDHEIM_SYSTEM = w.system(w.MORDHEIM, "Mordheim")
_EACH_WOUND = w.element("repeat", field="selections", childId="leg-wound", value=1, scope="parent")
CANAL_RATS = w.catalogue(
    w.MORDHEIM,
    "Canal Rats",
    entry(
        "Bargee",
        w.category("Heroes"),
        profile("Model", "Bargee", "4|4|4|3|3|1|4|1|8", w.modifier("decrement", "m", 1, _EACH_WOUND)),
        cost(60, " gc"),
        entry("Experience", limit("min", 20)),
        entry("Trading Post", entry("Barge pole", profile("H-t-h Weapon", "Barge pole", "+2|"))),
        entry(
            "Starting Equipment (Heroes)",
            group(
                "Weapons",
                entry("Free Dagger", profile("H-t-h Weapon", "Free Dagger", "As user|+1 enemy save")),
                entry(
                    "Cutlass",
                    profile("H-t-h Weapon", "Cutlass", "As user +1|Parry"),
                    link("Parry", tag="infoLink", to="gone"),
                    cost(10, " gc"),
                ),
            ),
        ),
        group("Serious Injuries", entry("Leg Wound", rule("Leg Wound", "He limps."))),
        kind="model",
    ),
)
CANAL_ROSTER = w.roster(
    w.MORDHEIM,
    "Bilge Crew",
    "Canal Rats",
    pick(
        "Deckhands",
        tag("Henchmen"),
        profile("Model", "Deckhand", "4|3|3|3|3|1|3|1|7"),
        pick("Deckhand", cost(75, " gc"), cost(15, " Warband Rating"), kind="model", number=3),
        pick("Club", profile("H-t-h Weapon", "Club", "As user|Concusion"), number=6),
        pick("Sling", profile("Ranged Weapon", "Sling", "18|3|"), number=3),
        pick("Helmet", number=3),
        kind="unit",
    ),
    gameSystemName="Mordheim",
)

# Each main file comes first, with the files that it needs after it.
IMPORTS = {
    "kill-team-catalogue": {"lamplighters.cat": LAMPLIGHTERS, "kill-team.gst": KILL_TEAM_SYSTEM},
    "kill-team-roster": {"night-shift.ros": NIGHT_SHIFT},
    "ktdash": {"teams.json": KTDASH},
    "ktdash-team": {"team.json": KTDASH_TEAM},
    "ktdash-roster": {"roster.json": KTDASH_ROSTER, "team.json": KTDASH_TEAM},
    "sixth-catalogue": {"fog-elves.cat": FOG_ELVES, "sixth.gst": SIXTH_SYSTEM},
    "sixth-roster": {"fog-raiders.ros": sixth_roster()},
    "old-world-catalogue": {
        "marsh.cat": MARSH_LORDS,
        "relics.cat": RELICS,
        "old-world.gst": OLD_WORLD_SYSTEM,
    },
    "new-recruit": {"low-tide.json": MARSH_ROSTER},
    "builder-list": {"high-tide.owb.json": BUILDER_LIST, "rules-index.json": BUILDER_INDEX},
    "builder-army": {"marsh-lords.json": BUILDER_ARMY, "rules-index.json": BUILDER_INDEX},
    "mordheim-catalogue": {"canal-rats.cat": CANAL_RATS, "mordheim.gst": MORDHEIM_SYSTEM},
    "mordheim-roster": {"bilge-crew.ros": CANAL_ROSTER},
}
