#!/bin/sh
# Puts the app in this user's menu and opens .battle files with it. Run it again after moving this folder.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
mkdir -p "$data/applications" "$data/mime/packages" "$data/icons/hicolor/scalable/apps"
cp "$here/tabletop-companion.svg" "$data/icons/hicolor/scalable/apps/"
cp "$here/tabletop-companion.xml" "$data/mime/packages/"
{
    grep -v '^Exec=' "$here/tabletop-companion.desktop"
    printf 'Exec="%s/companion" %%f\n' "$here"
} >"$data/applications/tabletop-companion.desktop"
if command -v update-mime-database >/dev/null; then update-mime-database "$data/mime"; fi
if command -v update-desktop-database >/dev/null; then update-desktop-database "$data/applications"; fi
echo "Tabletop Companion is in your menu."
