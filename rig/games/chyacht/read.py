"""Reads the dice in picture files, and writes each picture again with what was found."""

import sys
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from rig.camera.calibration.calibration import Calibration
from rig.camera.calibration.storage import load_calibration
from rig.camera.pictures import Picture, encode_png, load_picture
from rig.files.storage import safe_name, write_atomically
from rig.games.chyacht.vision.dice import DiceReading, outline_dice, read_dice
from rig.protocol.screenshot import SIDE_PX
from rig.verdict import BadInput, ExitStatus


def read_files(
    throws: Sequence[Sequence[Path]], calibration_file: Path | None, out: Path
) -> ExitStatus:
    """Report on each throw, given as its frames. One bad file does not stop the others."""
    calibration = load_calibration(calibration_file) if calibration_file else None
    taken = {file.resolve() for files in throws for file in files}
    statuses = set()
    for files in throws:
        try:
            pictures = [_screen_in(file, calibration) for file in files]
        except BadInput as problem:
            print(f"rig: {problem}", file=sys.stderr)
            statuses.add(ExitStatus.BAD_INPUT)
            continue
        reading = read_dice(*pictures)
        statuses.add(ExitStatus.PASSED if reading.sure else ExitStatus.RIG_ERROR)
        print(f"{', '.join(map(str, files))}: {_in_words(reading)}")
        annotated = _free_name(out, files[-1], taken)
        _write(annotated, outline_dice(pictures[-1], reading))
        print(f"  picture: {annotated}")
    return ExitStatus.BAD_INPUT if ExitStatus.BAD_INPUT in statuses else max(statuses)


def _screen_in(file: Path, calibration: Calibration | None) -> Picture:
    picture = load_picture(file)
    height, width = picture.shape[:2]
    is_photo = calibration is not None and calibration.geometry.frame_px == (width, height)
    if width == height and width % SIDE_PX == 0 and not is_photo:
        small = cv2.resize(picture, (SIDE_PX, SIDE_PX), interpolation=cv2.INTER_AREA)
        return np.asarray(small, np.uint8)
    if calibration is None:
        raise BadInput(
            f"a screenshot is {SIDE_PX}x{SIDE_PX} or a whole multiple, and this is"
            f" {width}x{height}; for a photo, give --calibration the file from `rig calibrate`",
            file,
        )
    try:
        return calibration.rectify(picture)
    except BadInput as problem:
        raise BadInput(problem.cause, file) from None


def _in_words(reading: DiceReading) -> str:
    faces = " ".join(map(str, reading.faces))
    if reading.sure:
        return faces
    return f"cannot tell: {reading.why}" + (f" (best guess {faces})" if faces else "")


def _free_name(out: Path, source: Path, taken: set[Path]) -> Path:
    """A name that is neither an input's nor one that this command has already written."""
    stem, copy = safe_name(source.stem), 1
    path = out / f"{stem}-dice.png"
    while path.resolve() in taken:
        copy += 1
        path = out / f"{stem}-dice-{copy}.png"
    taken.add(path.resolve())
    return path


def _write(path: Path, picture: Picture) -> None:
    try:
        write_atomically(path, encode_png(picture))
    except OSError as error:
        raise BadInput(
            f"cannot be written ({error.strerror}); choose another --out", path
        ) from None
