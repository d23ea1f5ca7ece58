"""Card layout and painting, for screen and paper alike."""
