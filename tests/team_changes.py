"""How community data differs from the built-in Kill Teams: `python -m tests.team_changes FOLDER...`"""

import sys
import tempfile
from pathlib import Path

from companion.forces.importers import batch
from companion.forces.library import Library


def changes(paths):
    with tempfile.TemporaryDirectory() as home:
        report = batch.read(map(Path, paths), Library(Path(home)), joining=False)
    for reading in report.readings:
        if reading.shipped and reading.pack:
            yield (
                reading.name,
                [
                    *(each.told for each in reading.updates),
                    *map(str, reading.doubts),
                    *reading.not_understood,
                ],
            )


if __name__ == "__main__":
    for name, lines in changes(sys.argv[1:]):
        print(name, *lines or ["No differences."], sep="\n  ")
