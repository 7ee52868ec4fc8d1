"""Debian's kernel, unpacked but not installed, and a first file system to boot it with."""

import re
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from rig.verdict import BadInput, RigError
from tools.kernel.programs import locate, run

MODULES = {
    "virtio_pci": "",
    "9pnet_virtio": "",
    "9p": "",
    "usbmon": "",
    "dummy_hcd": "num=3",
    "usb_f_acm": "",
    "cdc_acm": "",
    "vivid": "n_devs=1 node_types=0x101 num_inputs=1 input_types=3 num_outputs=1 output_types=1"
    " ccs_cap_mode=0 ccs_out_mode=0",
}
_REMEDY = "unpack a Debian linux-image package with `dpkg-deb -x`, and give --kernel its folder"

# The host's files are read-only in the guest, which can write only to its memory and /run/results.
_INIT = """#!/busybox sh
export PATH=/bin
/busybox mkdir /bin /host
/busybox --install -s /bin
trap 'sync; poweroff -f' EXIT
set -e
{insmod}
mount -t 9p -o trans=virtio,version=9p2000.L,ro,cache=loose,msize=512000 host /host
mount -t proc proc /host/proc
mount -t sysfs sysfs /host/sys
mount -t configfs configfs /host/sys/kernel/config
mount -t debugfs debugfs /host/sys/kernel/debug
mount -t devtmpfs devtmpfs /host/dev
mount -t tmpfs tmpfs /host/run
mkdir /host/run/results /host/run/tmp
mount -t 9p -o trans=virtio,version=9p2000.L results /host/run/results
ifconfig lo up
chroot /host /bin/sh /run/results/run.sh
"""


@dataclass(frozen=True)
class Kernel:
    root: Path
    version: str

    @property
    def image(self) -> Path:
        return self.root / "boot" / f"vmlinuz-{self.version}"


def kernel_in(root: Path) -> Kernel:
    images = sorted(root.glob("boot/vmlinuz-*"))
    if not images:
        raise BadInput(f"there is no boot/vmlinuz-* in it; {_REMEDY}", root)
    kernel = Kernel(root.resolve(), images[-1].name.removeprefix("vmlinuz-"))
    if not (root / "lib" / "modules" / kernel.version / "modules.dep").exists():
        run("depmod", "--basedir", kernel.root, kernel.version)
    return kernel


def debian_kernel() -> Kernel:
    """Download it on first use, and keep it in the user's cache."""
    root = platformdirs.user_cache_path("chyacht-rig", ensure_exists=True) / "kernel"
    if not root.exists():
        with tempfile.TemporaryDirectory(dir=root.parent) as folder:
            package = _package_name()
            print(f"Downloading {package} into {root}", flush=True)
            run("apt-get", "download", package, cwd=Path(folder))
            run("dpkg-deb", "-x", *Path(folder).glob("*.deb"), Path(folder, "unpacked"))
            Path(folder, "unpacked").rename(root)
    return kernel_in(root)


def write_initramfs(kernel: Kernel, path: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copy(locate("busybox"), folder / "busybox")
        lines = []
        for module in _modules_in_order(kernel):
            shutil.copy(module, folder)
            options = MODULES.get(module.name.partition(".")[0].replace("-", "_"), "")
            lines.append(f"insmod /{module.name} {options}")
        (folder / "init").write_text(_INIT.format(insmod="\n".join(lines)))
        (folder / "init").chmod(0o755)
        names = "\n".join(file.name for file in folder.iterdir()).encode()
        path.write_bytes(run("busybox", "cpio", "-o", "-H", "newc", cwd=folder, stdin=names))


def _modules_in_order(kernel: Kernel) -> list[Path]:
    where = ("--dirname", kernel.root, "--set-version", kernel.version, "--config", "/dev/null")
    plan = run("modprobe", *where, "--show-depends", "--all", *MODULES).decode()
    return list(dict.fromkeys(map(Path, re.findall(r"^insmod (.+\.ko\S*)", plan, re.MULTILINE))))


def _package_name() -> str:
    try:
        depends = run("apt-cache", "depends", "linux-image-amd64").decode()
    except RigError:
        depends = ""
    if found := re.search(r"linux-image-\d\S+", depends):
        return found[0]
    raise RigError("apt knows no linux-image-amd64", f"on Debian, `apt-get update`; else {_REMEDY}")
