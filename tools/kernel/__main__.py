import argparse
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from rig.verdict import RigError, RigProblem
from tools.kernel.guest.usb import FIRST_SERIAL
from tools.kernel.image import Kernel, debian_kernel, kernel_in, write_initramfs
from tools.kernel.programs import check_host, locate, search_path

PROJECT = Path(__file__).resolve().parents[2]
RESULTS = PROJECT / "reports" / "kernel"
TESTS = "tools/kernel/guest/on_real_drivers.py"
GUEST_PATIENCE_S = 3600


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python -m tools.kernel",
        description="Test the rig on Linux's USB and video drivers, in a QEMU guest.",
        epilog="Other arguments go to pytest.",
        allow_abbrev=False,
    )
    parser.add_argument("--kernel", type=Path, metavar="DIR", help="an unpacked linux-image")
    parser.add_argument("--kvm", action="store_true", help="far quicker, but may hang inside a VM")
    options, pytest_arguments = parser.parse_known_args()
    try:
        check_host()
        kernel = kernel_in(options.kernel) if options.kernel else debian_kernel()
        return _test_in_guest(kernel, pytest_arguments, kvm=options.kvm)
    except RigProblem as problem:
        print(f"{parser.prog}: {problem}", file=sys.stderr)
        return problem.exit_status


def _test_in_guest(kernel: Kernel, pytest_arguments: list[str], *, kvm: bool) -> int:
    shutil.rmtree(RESULTS, ignore_errors=True)
    RESULTS.mkdir(parents=True)
    (RESULTS / "run.sh").write_text(_guest_script(pytest_arguments))
    with tempfile.TemporaryDirectory() as folder:
        _calibrate(Path(folder))
        initramfs = Path(folder, "initramfs")
        write_initramfs(kernel, initramfs)
        command = _qemu_command(kernel, initramfs, kvm=kvm)
        print(f"Booting Linux {kernel.version}; reports go to {RESULTS}", flush=True)
        try:
            subprocess.run(command, stdin=subprocess.DEVNULL, timeout=GUEST_PATIENCE_S)
        except subprocess.TimeoutExpired:
            raise RigError(f"the guest was still running after {GUEST_PATIENCE_S} s") from None
    try:
        return int((RESULTS / "status").read_text())
    except (OSError, ValueError):
        raise RigError(
            "the guest stopped before its tests had ended", "see its output above"
        ) from None


def _calibrate(home: Path) -> None:
    """That takes an emulated CPU twenty minutes, so the guest only confirms the result."""
    command = [
        sys.executable,
        "-m",
        "rig",
        "calibrate",
        "--board",
        f"virtual:serial={FIRST_SERIAL}",
    ]
    environment = os.environ | {"RIG_HOME": str(home)}
    subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=True)
    shutil.copy(next(home.glob("calibrations/*.npz")), RESULTS / "calibration.npz")


def _guest_script(pytest_arguments: list[str]) -> str:
    pytest = [sys.executable, "-m", "pytest", TESTS, "-v", "-p", "no:cacheprovider"]
    return f"""
export PATH={shlex.quote(search_path())} HOME=/run/tmp TMPDIR=/run/tmp LANG=C.UTF-8
export RIG_GUEST_RESULTS=/run/results PYTHONDONTWRITEBYTECODE=1 OPENBLAS_NUM_THREADS=1
export PYTEST_ADDOPTS="-p no:hypothesispytest"
cd {shlex.quote(str(PROJECT))}
{shlex.join(pytest + pytest_arguments)}
echo $? > /run/results/status
dmesg > /run/results/kernel.log
"""


def _qemu_command(kernel: Kernel, initramfs: Path, *, kvm: bool) -> list[str]:
    share = "local,security_model=none,multidevs=remap"
    results = str(RESULTS).replace(",", ",,")
    return [
        locate("qemu-system-x86_64"),
        *("-accel", "kvm" if kvm else "tcg", "-smp", "2", "-m", "2G"),
        *("-cpu", "Nehalem"),  # NumPy's AVX2 code crashes under QEMU 7.2's emulation.
        *("-nodefaults", "-display", "none", "-serial", "stdio", "-no-reboot"),
        *("-kernel", str(kernel.image), "-initrd", str(initramfs)),
        *("-append", "console=ttyS0 loglevel=1 panic=-1"),
        *("-virtfs", f"{share},path=/,mount_tag=host,readonly=on"),
        *("-virtfs", f"{share},path={results},mount_tag=results"),
    ]


if __name__ == "__main__":
    sys.exit(main())
