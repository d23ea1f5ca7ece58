"""What the two games of ranked regiments share. Their charts and special rules stay in their own packages."""
