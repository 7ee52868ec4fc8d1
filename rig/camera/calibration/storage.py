"""A calibration as a file: named arrays in NumPy's zip format, with a version."""

import io
import zipfile
import zlib
from pathlib import Path

import numpy as np

from rig.camera.calibration.calibration import PLANES, SCENE_PX, WIDTH, Calibration, Sharpener
from rig.camera.calibration.geometry import SIDE, SPAN, TERMS, Array, Geometry
from rig.camera.calibration.light import LEVELS, Light, Response
from rig.camera.controls import Control
from rig.files.storage import write_atomically
from rig.files.words import check_version
from rig.verdict import BadInput, RigError

VERSION = 2
MAX_BYTES = 4_000_000
REMEDY = "run `rig calibrate` to make a new one"

_LAYOUT: dict[str, tuple[tuple[int, ...], type]] = {
    "frame_px": ((2,), np.int64),
    "terms": ((TERMS,), np.float64),
    "gammas": ((2,), np.float64),
    "mixing": ((3, 3), np.float32),
    "gain": ((SPAN, SPAN, 3), np.float32),
    "glare": ((SPAN, SPAN, 3), np.float32),
    "weights": ((WIDTH, WIDTH, 3, PLANES), np.float32),
    "bias": ((3,), np.float32),
    "tone": ((256, 3), np.uint8),
    "scene": (SCENE_PX[::-1], np.uint8),
    "edge_error": ((), np.float64),
    "specks": ((SIDE, SIDE), np.bool_),
    "shutter": ((), np.float64),
    "straightened": ((256,), np.float32),
    "saturation": ((3, 3), np.float32),
    "blur_px": ((), np.float64),
    "automatic": ((), np.bool_),
    "colour_error": ((), np.float64),
    "latency_s": ((), np.float64),
    "white_balance": ((), np.float64),
    "focus": ((), np.float64),
}
# Each lock's array, and what it holds when the control is not locked.
_LOCKS = {
    Control.EXPOSURE: ("shutter", 0.0),
    Control.WHITE_BALANCE: ("white_balance", -1.0),
    Control.FOCUS: ("focus", -1.0),
}
_NOT_IN_VERSION_1: dict[str, object] = {
    "straightened": LEVELS,
    "saturation": np.eye(3),
    "blur_px": Light.blur_px,
    "automatic": False,
    "colour_error": 10.0,
    "latency_s": 0.0,
    "white_balance": -1.0,
    "focus": -1.0,
}


def save_calibration(calibration: Calibration, path: Path | str) -> None:
    geometry, light = calibration.geometry, calibration.light
    values = {
        **vars(calibration),
        **vars(geometry),
        **vars(light),
        **vars(calibration.sharpener),
        **{name: calibration.locks.get(each, free) for each, (name, free) in _LOCKS.items()},
        "straightened": light.response.straightened,
        "gammas": (light.response.gamma, light.panel_gamma),
    }
    arrays: dict[str, Array] = {
        name: np.asarray(values[name], kind) for name, (_, kind) in _LAYOUT.items()
    }
    file = io.BytesIO()
    np.savez_compressed(file, version=VERSION, **arrays)  # type: ignore[arg-type]
    try:
        write_atomically(Path(path), file.getvalue())
    except OSError as error:
        raise RigError(f"cannot write {path}: {error.strerror}") from None


def load_calibration(path: Path | str) -> Calibration:
    arrays = _read_arrays(Path(path))
    for name, (shape, kind) in _LAYOUT.items():
        array = arrays.get(name)
        if (
            array is None
            or (array.shape, array.dtype.type) != (shape, kind)
            or not _sane(name, array)
        ):
            raise BadInput(f"this calibration is damaged (its `{name}`); {REMEDY}", path)
    width, height = arrays["frame_px"].tolist()
    camera_gamma, panel_gamma = arrays["gammas"].tolist()
    return Calibration(
        geometry=Geometry((width, height), arrays["terms"]),
        light=Light(
            Response(camera_gamma, arrays["straightened"]),
            panel_gamma,
            arrays["mixing"],
            arrays["gain"],
            arrays["glare"],
            blur_px=float(arrays["blur_px"]),
            automatic=bool(arrays["automatic"]),
            saturation=arrays["saturation"],
        ),
        sharpener=Sharpener(arrays["weights"], arrays["bias"]),
        tone=arrays["tone"],
        scene=arrays["scene"],
        edge_error=float(arrays["edge_error"]),
        specks=arrays["specks"],
        colour_error=float(arrays["colour_error"]),
        locks={
            each: float(arrays[name])
            for each, (name, free) in _LOCKS.items()
            if arrays[name] != free
        },
        latency_s=float(arrays["latency_s"]),
    )


def _sane(name: str, array: Array) -> bool:
    if not np.isfinite(array).all():
        return False
    if name == "saturation":
        return bool(np.linalg.det(array) > 0)
    if name == "blur_px":
        return bool(0 < array < SIDE)
    return name not in ("frame_px", "gammas", "gain") or bool((array > 0).all())


def _read_arrays(path: Path) -> dict[str, Array]:
    try:
        with zipfile.ZipFile(path) as archive:
            version = int(_read_array(archive, "version"))
            if 1 <= version <= VERSION:
                present = [name for name in _LAYOUT if f"{name}.npy" in archive.namelist()]
                lacking = _NOT_IN_VERSION_1 if version == 1 else {}
                arrays: dict[str, Array] = {
                    name: np.asarray(it, _LAYOUT[name][1]) for name, it in lacking.items()
                }
                return arrays | {name: _read_array(archive, name) for name in present}
    except FileNotFoundError:
        raise BadInput(f"there is no such calibration; {REMEDY}", path) from None
    except OSError as error:
        raise BadInput(f"this calibration cannot be read ({error}); {REMEDY}", path) from None
    except _DAMAGE:
        raise BadInput(f"this is not a calibration, or it is damaged; {REMEDY}", path) from None
    check_version("calibration", version, VERSION, path)
    raise BadInput(f"this calibration has the unknown version {version}; {REMEDY}", path)


_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError),  # From the archive.
    *(ValueError, TypeError, OverflowError, MemoryError),  # From an array's header.
)


def _read_array(archive: zipfile.ZipFile, name: str) -> Array:
    if archive.getinfo(f"{name}.npy").file_size > MAX_BYTES:
        raise ValueError(name)
    return np.asarray(np.load(io.BytesIO(archive.read(f"{name}.npy")), allow_pickle=False))
