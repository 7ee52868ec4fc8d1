"""`rig virtual`. Its flags are made from the list of a virtual board's settings."""

import dataclasses
import inspect
from collections.abc import Iterator
from typing import Annotated, Any

import typer

from rig.virtual.settings import VirtualSettings


def virtual(
    stdio: Annotated[
        bool, typer.Option("--stdio", help="Speak on stdin and stdout, like the simulator.")
    ] = False,
    camera: Annotated[
        bool, typer.Option("--camera", help="Start its camera, and print the URL.")
    ] = False,
    **flags: Any,
) -> None:
    """Run a virtual board, and print the port to open."""
    from rig.virtual.serve import serve

    written = {
        name: " ".join(value) if isinstance(value, list) else str(value)
        for name, value in flags.items()
        if value not in (None, False, [])
    }
    serve(VirtualSettings.from_text(written), stdio=stdio, camera=camera)


def _setting_parameters() -> Iterator[inspect.Parameter]:
    for setting in dataclasses.fields(VirtualSettings):
        about = setting.metadata
        name = about["flag"] or setting.name
        option = typer.Option(
            "--" + name.replace("_", "-"),
            metavar=about["value"] or None,
            help=about["help"],
            show_default=False,
            rich_help_panel="Settings",
        )
        kind = {bool: bool, tuple: list[str] | None}.get(type(setting.default), str | None)
        yield inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=False if kind is bool else None,
            annotation=Annotated[kind, option],
        )


*_own_parameters, _ = inspect.signature(virtual).parameters.values()
virtual.__signature__ = inspect.Signature([*_own_parameters, *_setting_parameters()])  # type: ignore[attr-defined]
