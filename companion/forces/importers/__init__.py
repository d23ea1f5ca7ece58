"""Other apps' rosters and catalogues, read into forces and packs. Start at `batch`."""

PART_OF = "part_of"  # a trait: the id of the unit that shares this one's line of a list
