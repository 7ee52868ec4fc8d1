"""Running one of the project's build commands."""

import re
import subprocess
import tempfile
import time
from collections.abc import Callable

from rig.report.commands import shell_line
from rig.shelf.builds import BUILD_FILE, Build
from rig.shelf.shelf_file import located
from rig.verdict import Attachment, FirmwareFailure, RigError, Skip

LIMIT_S = 3600
POLL_S = 0.05
_LOG_BYTES = 1_000_000
# The sources are at fault only if a compiler, a linker or upstream's size check says so.
_SOURCE_ERROR = re.compile(
    r"^.*(?::\d+: (?:fatal )?error: |undefined (?:reference|symbol)|multiple definition"
    r"|duplicate symbol|overflowed|does not fit|[Ss]ketch too big).*",
    re.MULTILINE,
)


def run_build(build: Build, is_cancelled: Callable[[], bool], limit_s: float = LIMIT_S) -> None:
    """Raises Skip if it was cancelled, and unless its output is then there, the reason."""
    if build.command:
        status, log = _run(build, is_cancelled, limit_s)
        if is_cancelled():
            raise Skip("the night was cancelled before this ended")
        if status != 0:
            raise _failure(build, status, log, limit_s)
    if not build.output.is_file():
        remedy = f"correct `output` in {BUILD_FILE}" if build.command else build.advice
        raise RigError(f"there is no {build.output}", remedy)


def _run(
    build: Build, is_cancelled: Callable[[], bool], limit_s: float
) -> tuple[int | None, bytes]:
    deadline = time.monotonic() + limit_s
    # A file, since a pipe would be kept open by anything that the command leaves running.
    with tempfile.TemporaryFile() as output:
        try:
            process = subprocess.Popen(
                located(build.command, build.folder),
                cwd=build.folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        except (OSError, ValueError) as error:
            cause = f"cannot run {build.command[0]}: {error}"
            raise RigError(cause, "put it on the PATH of the scheduled task") from None
        try:
            while process.poll() is None and not is_cancelled() and time.monotonic() < deadline:
                time.sleep(POLL_S)
            status = process.poll()
        finally:
            process.kill()
            process.wait()
        output.seek(max(0, output.seek(0, 2) - _LOG_BYTES))
        return status, output.read()


def _failure(
    build: Build, status: int | None, log: bytes, limit_s: float
) -> FirmwareFailure | RigError:
    attachments = [Attachment("build.log", f"The output of {shell_line(build.command)}", log)]
    text = log.decode(errors="replace").strip()
    if status is None:
        cause = f"the build did not finish in {limit_s / 60:g} minutes"
    elif error := _SOURCE_ERROR.search(text):
        summary = f"the game does not build: {error[0].strip()[:300]}"
        return FirmwareFailure(summary, attachments=attachments)
    else:
        last_words = "".join(f": {line[:300]}" for line in text.splitlines()[-1:])
        cause = f"the build exited with status {status}{last_words}"
    return RigError(cause, build.advice, attachments=attachments)
