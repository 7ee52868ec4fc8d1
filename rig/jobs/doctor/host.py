"""What this machine must provide: a writable home, and ports that nothing else meddles with."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from importlib import resources
from pathlib import Path

from rig.files.storage import rig_home
from rig.jobs.remarks import CheckResult
from rig.shelf.errors import using_rig_home
from rig.verdict import RigError

RULE_NAME = "70-chgame.rules"
INSTALL_RULE = (
    f"rig doctor --udev-rule | sudo tee /etc/udev/rules.d/{RULE_NAME}"
    " && sudo udevadm control --reload && sudo udevadm trigger"
)


def udev_rule() -> str:
    return resources.files("rig.jobs.doctor").joinpath(RULE_NAME).read_text(encoding="utf-8")


def check_home() -> CheckResult:
    try:
        with using_rig_home():
            rig_home().mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=rig_home()).close()
    except RigError as problem:
        return CheckResult.of("records", problem)
    return CheckResult("records", f"locks, wear and calibrations are kept in {rig_home()}")


def check_usb_port(port: str, root: Path = Path("/")) -> Iterator[CheckResult]:
    """`root` is where /proc and /run are."""
    if sys.platform != "linux":
        return
    if os.access(port, os.R_OK | os.W_OK):
        yield CheckResult("permissions", f"{port} can be opened")
    else:
        fix = f"{INSTALL_RULE}; for a CI account also `sudo usermod -aG dialout $USER`, and log in"
        yield CheckResult.problem("permissions", f"this user may not open {port}", fix)
    if not _modem_manager_runs(root):
        yield CheckResult("ModemManager", "not running")
    elif _is_ignored(port, root):
        yield CheckResult("ModemManager", "running, and told to leave this board alone")
    else:
        text = "running, and may probe this board with AT commands after every reset"
        yield CheckResult.problem("ModemManager", text, INSTALL_RULE)


def _modem_manager_runs(root: Path) -> bool:
    for name in root.glob("proc/[0-9]*/comm"):
        with suppress(OSError):  # It may have ended meanwhile.
            if name.read_bytes().strip() == b"ModemManager":
                return True
    return False


def _is_ignored(port: str, root: Path) -> bool:
    """Ask udev's own record of the port, since a rule can be installed and yet not applied."""
    try:
        device = Path(port).stat().st_rdev
        record = root / f"run/udev/data/c{os.major(device)}:{os.minor(device)}"
        return b"E:ID_MM_DEVICE_IGNORE=1" in record.read_bytes().splitlines()
    except OSError:
        return False
