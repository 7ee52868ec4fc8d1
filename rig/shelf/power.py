"""Running a board's power-cycle command."""

import subprocess
import tempfile

from rig.files.words import without_passwords
from rig.protocol.replies import printable
from rig.shelf.entries import BoardEntry
from rig.verdict import BoardFault

LIMIT_S = 60.0
_REMEDY = "run the board's `power_cycle` command by hand"


def cycle_power(entry: BoardEntry, limit_s: float = LIMIT_S) -> None:
    program = entry.power_cycle[0]
    # A file, since a pipe would be kept open by anything that the command leaves running.
    with tempfile.TemporaryFile() as output:
        try:
            status = subprocess.run(
                entry.power_cycle,
                cwd=entry.folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                timeout=limit_s,
                check=False,
            ).returncode
        except subprocess.TimeoutExpired:
            raise BoardFault(f"{program} did not finish within {limit_s:g} s", _REMEDY) from None
        except (OSError, ValueError) as error:
            raise BoardFault(f"cannot run {program}: {error}", _REMEDY) from None
        if status:
            output.seek(max(0, output.tell() - 4096))
            said = "".join(f": {printable(line)}" for line in output.read().splitlines()[-1:])
            raise BoardFault(
                f"{program} exited with status {status}{without_passwords(said)}", _REMEDY
            )
