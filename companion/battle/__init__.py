"""One battle: its events, undo, save file and sealed secrets."""
