"""The words of the pack format, as the editor's forms show them."""

from companion.rules.words import later, tr

_KNOWN = frozenset((
    later("AP"), later("Ability"), later("Absent on"), later("Action"), later("Activation"), later("After"),
    later("Always"), later("Any time"), later("Archetypes"), later("Armour"), later("As injury"),
    later("Ask"), later("Attack"), later("Aura"), later("Battle"), later("Blocks"), later("CP"),
    later("Champion"), later("Charge"), later("Charge bonus"), later("Charging"), later("Close quarters"),
    later("Conceal"), later("Cp in d3"), later("Crew"), later("Critical strike"), later("Damage"),
    later("Dash"), later("Datacard weapons"), later("Defence gains"), later("Discount"), later("Ends fight"),
    later("Enemy is"), later("Enemy stats"), later("Enemy token"), later("Engage"), later("Equipment"),
    later("Expended"), later("Faction"), later("Fall back"), later("Fight"), later("Fighting"),
    later("Firefight ploy"), later("First block"), later("First round"), later("First shoot only"),
    later("Forgoes retaliation"), later("Free"), later("Gains"), later("Gambit"), later("Grants"),
    later("Group"), later("Guard"), later("Hates"), later("Hit"), later("Hotkey"), later("If all"),
    later("Ignore injury"), later("Ignore normal"), later("Ignores"), later("Inches"), later("Initiative"),
    later("Initiative d3"), later("Injured"), later("Injury"), later("Instant"), later("Keep fail"),
    later("Keyword"), later("Kill"), later("Killzone"), later("Lasts"), later("Limit"), later("Machine"),
    later("Main"), later("Melee"), later("Misses"), later("Models"), later("Most targets"), later("Mount"),
    later("Move"), later("Moves"), later("Next activation"), later("No rerolls"), later("None"),
    later("On guard"), later("One handed"), later("Option"), later("Order"),
    later("Other"), later("Per"), later("Pick up"),
    later("Piercing"), later("Place"), later("Points"), later("Provided"), later("Ranged"), later("Ready"),
    later("Reposition"), later("Reroll die"), later("Reroll misses"), later("Rerolls"),
    later("Resolves first"), later("Retaliating"), later("Riposte"), later("Roles"), later("Save"),
    later("Saves on apl"), later("Self is"), later("Shoot"), later("Shooting"), later("Shot"), later("Smoke"),
    later("Spared"), later("Standing"), later("Start"), later("Stats"), later("Strategy ploy"),
    later("Stun on"), later("Supplies"), later("Supply"), later("Technique"), later("Token"),
    later("Token damage"), later("Turning point"), later("Twice"), later("Type"), later("Units"),
    later("Unseen"), later("Until activated"), later("Uses"), later("Volkus"), later("Ward"), later("Weapon"),
    later("Weapon has"), later("Weapons"), later("When"), later("Width"), later("Wizard"), later("Wound"),
    later("Wounded"),
))  # fmt: skip


def spoken(word: str) -> str:
    """ "strategy-ploy" as "Strategy ploy". Stat labels and a pack's own words are not translated."""
    plain = word.replace("_", " ").replace("-", " ")
    text = plain.upper() if plain in ("cp", "ap") else plain[:1].upper() + plain[1:]
    return tr(text) if text in _KNOWN else text
