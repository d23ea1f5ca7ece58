@echo off
rem Opens .battle files with the app, for this user. Run it again after moving this folder.
reg add "HKCU\Software\Classes\.battle" /ve /d "TabletopCompanion.Battle" /f
reg add "HKCU\Software\Classes\TabletopCompanion.Battle" /ve /d "Tabletop Companion battle" /f
reg add "HKCU\Software\Classes\TabletopCompanion.Battle\DefaultIcon" /ve /d "%~dp0Tabletop Companion.exe,0" /f
reg add "HKCU\Software\Classes\TabletopCompanion.Battle\shell\open\command" /ve /d "\"%~dp0Tabletop Companion.exe\" \"%%1\"" /f
