"""`rig schema`: JSON Schemas for the files that people write."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from rig.files.storage import write_atomically
from rig.game import built_in_game
from rig.scenario.schema import scenario_schema
from rig.shelf.builds import BuildFile
from rig.shelf.shelf_file import ShelfFile
from rig.verdict import BadInput

SCHEMAS: dict[str, Callable[[], dict[str, Any]]] = {
    "scenario": scenario_schema,
    "shelf": ShelfFile.model_json_schema,
    "build": BuildFile.model_json_schema,
    "firmware": built_in_game().config_schema,
}
_DIALECT = "https://json-schema.org/draft/2020-12/schema"


def schema_text(kind: str) -> str:
    schema = SCHEMAS[kind]() | {"title": f"chyacht-rig {kind} file"}
    return json.dumps({"$schema": _DIALECT} | _untitled(schema), indent=1) + "\n"


def schema_files() -> dict[str, bytes]:
    return {f"{kind}.schema.json": schema_text(kind).encode() for kind in SCHEMAS}


def write_schemas(folder: Path) -> list[Path]:
    files = {folder / name: data for name, data in schema_files().items()}
    try:
        for path, data in files.items():
            write_atomically(path, data)
    except OSError as error:
        raise BadInput(f"cannot write there: {error.strerror}", folder) from None
    return list(files)


def _untitled(node: Any, *, top: bool = True) -> Any:
    """Pydantic titles each key with its own name, which an editor would show twice."""
    if isinstance(node, dict):
        kept = (key for key in node if top or key != "title")
        return {key: _untitled(node[key], top=False) for key in kept}
    return [_untitled(item, top=False) for item in node] if isinstance(node, list) else node
