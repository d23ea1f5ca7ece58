"""Warhammer 6th edition and The Old World: a batch of blows, and a round of combat."""
