"""The host's programs that the guest is made with."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from rig.verdict import RigError

PACKAGES = {
    "qemu-system-x86_64": "qemu-system-x86",
    "busybox": "busybox-static",
    "depmod": "kmod",
    "modprobe": "kmod",
    "v4l2-ctl": "v4l-utils",
}
PATIENCE_S = 600


def search_path() -> str:
    return os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin", "/sbin"])


def locate(program: str) -> str:
    if path := shutil.which(program, path=search_path()):
        return path
    raise RigError(f"{program} is not installed")


def check_host() -> None:
    if sys.platform != "linux" or os.uname().machine != "x86_64":
        raise RigError("the guest borrows this machine's files, so it must be Linux on x86-64")
    missing = {
        package for name, package in PACKAGES.items() if not shutil.which(name, path=search_path())
    }
    if "busybox-static" not in missing and not _is_static(locate("busybox")):
        missing.add("busybox-static")
    if missing:
        raise RigError(
            "the kernel test needs programs that are not installed",
            f"sudo apt-get install --no-install-recommends {' '.join(sorted(missing))}",
        )


def run(program: str, *arguments: object, cwd: Path | None = None, stdin: bytes = b"") -> bytes:
    """The program's output."""
    command = [locate(program), *map(str, arguments)]
    try:
        done = subprocess.run(
            command, cwd=cwd, input=stdin, capture_output=True, timeout=PATIENCE_S, check=True
        )
    except subprocess.CalledProcessError as error:
        said = error.stderr.decode(errors="replace").strip()
        raise RigError(f"`{' '.join(command)}` failed: {said}") from None
    except subprocess.TimeoutExpired:
        raise RigError(f"`{' '.join(command)}` took over {PATIENCE_S} s") from None
    return done.stdout


def _is_static(program: str) -> bool:
    ldd = subprocess.run([locate("ldd"), program], capture_output=True, timeout=PATIENCE_S)
    return ldd.returncode != 0
