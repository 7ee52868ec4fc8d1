"""The `rig` command. Each subcommand is a module that imports its job only when it runs."""

import importlib
import io
import sys

import typer

from rig.jobs.cancelling import Cancellation
from rig.verdict import RigProblem

COMMANDS = {
    "Set up": ("init", "doctor", "boards", "calibrate", "flash"),
    "Hunt bugs": ("soak", "explore", "selftest", "replay", "run"),
    "Look": ("report", "shot", "read"),
    "Tools": ("virtual", "schema"),
}


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="A hardware-in-the-loop test rig for CHYacht. Run scenarios with `pytest scenarios`.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for panel, names in COMMANDS.items():
        for name in names:
            module = importlib.import_module(f"rig.cli.{name}")
            app.command(name, rich_help_panel=panel)(module.command)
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
