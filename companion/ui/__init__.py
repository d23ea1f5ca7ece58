"""Windows and widgets. Nothing here decides a rule."""
