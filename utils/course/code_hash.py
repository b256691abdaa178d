"""A fingerprint of a notebook's code that ignores comments, layout and the Python version."""

import ast
import hashlib
import json
from collections.abc import Mapping
from typing import Any


def code_hash(notebook: Mapping[str, Any]) -> str:
    sources = ("".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == "code")
    trees = [_plain(ast.parse(source)) for source in sources]
    return hashlib.sha256(json.dumps(trees).encode()).hexdigest()


def _plain(node: Any) -> Any:
    # Not ast.dump: versions differ in the empty fields and empty f-string parts that they keep.
    if isinstance(node, ast.JoinedStr):
        return ["f", *(_plain(part) for part in node.values if getattr(part, "value", None) != "")]
    if isinstance(node, ast.AST):
        fields = {name: _plain(v) for name, v in ast.iter_fields(node) if v not in (None, [])}
        return [type(node).__name__, fields]
    return [_plain(item) for item in node] if isinstance(node, list) else ascii(node)
