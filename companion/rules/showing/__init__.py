"""What the rules describe for a screen or a card to draw."""
