"""What Old World Builder charges for a list and how it exports one, worked out apart from the importer."""

import re

SECTIONS = ("characters", "core", "special", "rare", "mercenaries", "allies")
FORMS = ("regular", "compact", "markdown", "simple")
_HEADINGS = {"core": "Core Units", "special": "Special Units", "rare": "Rare Units"}


def units(document):
    return [(section, unit) for section in SECTIONS for unit in document.get(section, ())]


def _items(unit):
    return [item for shelf in unit.get("items") or () for item in shelf.get("selected") or ()]


def _count(option):
    return (option.get("stackableCount") or option.get("minimum") or 0) if option.get("stackable") else 0


def _chosen(unit, composition, slots=("equipment", "armor", "options", "command", "mounts")):
    held = [item["name_en"].lower() for item in _items(unit)]
    for option in (each for slot in slots for each in unit.get(slot) or ()):
        forced = option.get("alwaysActive") and option.get("armyComposition") == composition
        allowed = "requiredMagicItem" not in option or option["requiredMagicItem"].lower() in held
        if allowed and (option.get("active") or forced or _count(option)):
            yield option


def _inside(option):
    ticked = [each for each in option.get("options") or () if each.get("active")]
    return ticked + (option.get("magic") or {}).get("selected", [])


def price(unit, section, composition):
    size = unit.get("strength") or 1
    total = size * unit["points"]
    for option in _chosen(unit, composition):
        for each in (option, *_inside(option)):
            times = _count(each) or each.get("amount") or (size if each.get("perModel") else 1)
            total += times * each.get("points", 0)
    for item in _items(unit):
        cost = item["points"]
        if section != "characters":
            cost = size * item["perModelPoints"] if item.get("perModel") else item.get("perUnitPoints", cost)
        total += cost * item.get("amount", 1)
    return total + sum(price(each, section, composition) for each in unit.get("detachments", ()))


def _bare(text):
    return re.sub(r" *\{[^}]*\}|\*", "", text)


def _options(unit, composition):
    names = [
        each["name_en"]
        for each in unit.get("equipment") or ()
        if each.get("equippedDefault") and not each.get("active")
    ]
    for option in _chosen(unit, composition):
        inside = " + ".join(each["name_en"] for each in _inside(option))
        count = f"{_count(option)}x " if _count(option) else ""
        names.append(count + option["name_en"] + (f" [{inside}]" if inside else ""))
    names += [item["name_en"] for item in _items(unit)]
    for each in unit.get("detachments", ()):
        inside = _options(each, composition).replace(", ", " + ")
        names.append(f"{each['strength']}x {each['name_en']} [{inside}]")
    return _bare(", ".join(names))


def exported(document, form="regular", rules=False, points=True):
    composition = document.get("armyComposition") or document["army"]

    def priced(name, listed):
        total = sum(price(unit, section, composition) for section, unit in listed)
        return f"{name} [{total} pts]" if points else name

    title = priced(document["name"], units(document))
    game = f"Warhammer: The Old World, {document['army'].replace('-', ' ').title()}, "
    game += "Renegade, Open War" if composition.endswith("-renegade") else "Open War"
    heads = {"regular": ["===", title, game, "===", ""], "markdown": [f"## {title}", game, ""]}
    lines = (heads | {"simple": [title, game, ""], "compact": []})[form]
    for section in (each for each in SECTIONS if document.get(each)):
        heading = priced(_HEADINGS.get(section, section.title()), [(section, u) for u in document[section]])
        lines += {"markdown": [f"### {heading}"], "simple": []}.get(form, [f"++ {heading} ++", ""])
        for unit in document[section]:
            name = _bare(f"{unit.get('strength') or ''} {unit['name_en']}".strip())
            head, options = priced(name, [(section, unit)]), _options(unit, composition)
            special = _bare(unit.get("specialRules", {}).get("name_en", "")) if rules else ""
            if form == "simple":
                lines.append(f"{name}, {options} - {price(unit, section, composition)}")
            elif form == "markdown":
                lines += [f"- {head} ", f" -# ({options})", *[f" - __Special Rules:__ *{special}*"] * rules]
            else:
                body = [f"({options})"] if form == "compact" else [f"- {o}" for o in options.split(", ")]
                lines += [f"{head} ", *body, *[f"Special Rules: {special}"] * rules, ""]
    if form == "markdown":
        return "\n".join([*lines, "", '*Created with "Old World Builder"* - https://old-world-builder.com'])
    return "\n".join(
        [*lines, "---", 'Created with "Old World Builder"', "", "[https://old-world-builder.com]"]
    )


def every_way(army_file, army):
    """One list for each unit of an army file and each of its mounts, as the builder adds them."""
    for section, unit in units(army_file):
        lists = list(unit.get("armyComposition") or [army])
        usual = unit | ({"strength": unit["minimum"]} if unit.get("minimum") else {})
        usual["command"] = [each | {"active": True} for each in unit.get("command") or ()]
        for taken in unit.get("mounts") or [None]:
            mounts = [taken | {"active": True}] if taken else []
            items = (
                [{"selected": [{"name_en": taken["requiredMagicItem"], "points": 0}]}]
                if taken and "requiredMagicItem" in taken
                else []
            )
            yield (army if army in lists else lists[0]), section, usual | {"mounts": mounts, "items": items}
