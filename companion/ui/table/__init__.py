"""The table screen: both sides, and between them the datacard or the action under way."""
