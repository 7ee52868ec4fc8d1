from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class FileKind(StrEnum):
    SCENARIO = "scenario"
    SHELF = "shelf"
    FIRMWARE = "firmware"


def command(
    kind: Annotated[FileKind, typer.Argument(case_sensitive=False)] = FileKind.SCENARIO,
    write: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write all three as DIR/KIND.schema.json instead."),
    ] = None,
) -> None:
    """Print the JSON Schema of a scenario, shelf or firmware file, for editors."""
    from rig.jobs.schema import schema_text, write_schemas

    if write:
        for path in write_schemas(write):
            typer.echo(f"wrote {path}")
    else:
        typer.echo(schema_text(kind), nl=False)
