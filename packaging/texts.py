"""List the interface's texts as a translation to fill in: python packaging/texts.py > de.toml"""

import ast
import json
import sys
from collections.abc import Iterator
from pathlib import Path

_SOURCE = Path(__file__).resolve().parent.parent / "companion"
_TEXTS = {"tr": slice(0, 1), "plural": slice(1, 3), "later": slice(0, 1)}


def texts() -> Iterator[str]:
    for path in sorted(_SOURCE.rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in _TEXTS:
                for argument in node.args[_TEXTS[node.func.id]]:
                    yield from _literals(argument)


def _literals(node: ast.expr) -> Iterator[str]:
    if isinstance(node, ast.IfExp):
        yield from _literals(node.body)
        yield from _literals(node.orelse)
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value


if __name__ == "__main__":
    lines = (f'{json.dumps(text, ensure_ascii=False)} = ""\n' for text in dict.fromkeys(texts()))
    sys.stdout.buffer.write("".join(lines).encode())
