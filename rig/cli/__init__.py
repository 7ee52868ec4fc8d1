"""The `rig` command."""

import io
import sys
from collections.abc import Callable, Sequence

import typer

from rig import built_in
from rig.cli import camera, commands, compare, virtual
from rig.jobs.cancelling import Cancellation
from rig.verdict import RigProblem

COMMANDS: dict[str, Sequence[Callable[..., None]]] = {
    "Set up": (commands.init, commands.doctor, commands.boards, camera.calibrate, commands.flash),
    "Run and look": (commands.nightly, commands.run, compare.compare, commands.report, camera.shot),
    "Tools": (virtual.virtual, commands.schema),
}


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="A hardware-in-the-loop test rig for CHGame. Run tests with `pytest scenarios`.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(commands.top_level)
    for panel, functions in (COMMANDS | {"CHYacht": built_in("cli").COMMANDS}).items():
        for function in functions:
            app.command(function.__name__, rich_help_panel=panel)(function)
    return app


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # A name may not fit the terminal's encoding.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with Cancellation():
            build_app()(prog_name="rig")
    except RigProblem as problem:
        print(f"rig: {problem}", file=sys.stderr)
        sys.exit(problem.exit_status)
