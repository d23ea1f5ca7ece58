"""Other apps' rosters and catalogues, read into forces and packs. Start at `batch`."""
