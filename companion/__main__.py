from companion.cli import program

raise SystemExit(program())
