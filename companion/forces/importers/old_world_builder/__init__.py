"""Old World Builder's lists, text exports and army files. They name things, and hold next to no figures."""
