"""When the camera and the screenshot disagree: is the panel wrong, or the camera?"""

from dataclasses import replace

import cv2
import numpy as np

from rig.camera.calibration.alignment import COARSE, FINE, align
from rig.camera.calibration.calibration import Calibration, Surroundings, compare_surroundings
from rig.camera.calibration.finder import CERTAIN, Finder
from rig.camera.calibration.geometry import MARGIN, PANEL, Array, Geometry, blur, shrink
from rig.camera.camera import Camera
from rig.camera.comparison import Look, compare, likeness
from rig.camera.errors import PanelFault, Symptom
from rig.camera.pictures import Picture, encode_png, side_by_side
from rig.verdict import Attachment, CameraFault, CameraMoved

FRESH_S = 600  # For so long after a calibration, dust or a change of light is not suspected.
SAME_PICTURE = 0.75  # Likeness.
BLANK_LEVELS = 4.0
FEW_PIXELS = 4
FEW_PIXELS_IF_POOR = 100
OTHER_DETAIL = 0.5  # Likeness.
MOVED_PX = 0.2
MIN_SHARPNESS = 0.75
BLURRED = 0.5

Finding = tuple[Symptom, str]


def check_panel(camera: Camera, look: Look) -> PanelFault | None:
    """What is wrong with the panel, ready to raise, or None if it shows the screenshot.

    Raises `CameraMoved` if the camera was bumped, faces another board or needs calibrating anew.
    """
    if look.matches:
        return None
    try:
        return PanelFault(*_diagnose(camera, look), attachments=panel_attachments(look))
    except CameraFault as fault:
        fault.attachments += panel_attachments(look)
        raise


def panel_attachments(look: Look) -> list[Attachment]:
    marked = look.picture // 3
    marked[look.wrong] = (255, 0, 255)
    captions = ("screenshot", "camera", "difference")
    sheet = side_by_side([look.screenshot, look.picture, marked], captions, scale=2)
    return [
        Attachment("panel.png", "The screenshot against the panel", encode_png(sheet)),
        photo_attachment(look.photo),
    ]


def photo_attachment(photo: Picture) -> Attachment:
    return Attachment("photo.jpg", "The camera's frame", cv2.imencode(".jpg", photo)[1].tobytes())


def _diagnose(camera: Camera, look: Look) -> Finding:
    calibration = camera.calibration
    assert calibration, "a look needs one"
    around = compare_surroundings(calibration.scene, look.photo, calibration.geometry)
    if around is Surroundings.CHANGED:
        raise camera.moved("was moved, or faces another board")
    if _is_blank(calibration, look):
        if around is Surroundings.UNKNOWN and not _panel_is_lit(calibration, look.photo):
            _doubt_once(camera, "sees nothing: its lens is covered, or the panel is dark")
        elif look.repeats:
            _doubt_once(camera, "may have frozen on a blank screen")
        return Symptom.DEAD, "it is blank, while the screenshot is not"
    if finding := _disguised(calibration, look):
        return finding
    place = _place_of(look, calibration.geometry)
    if place and place.distance_from(calibration.geometry) > MOVED_PX:
        return _displaced(camera, calibration, look)
    finding = _in_place(camera, calibration, look)
    if look.repeats:
        _doubt_once(camera, "may have frozen")
    return finding


def _doubt_once(camera: Camera, cause: str) -> None:
    """Blame the camera, unless it was blamed a moment ago and its calibration proved sound."""
    doubted_at, camera.doubted_at = camera.doubted_at, camera.clock()
    if not camera.calibrated or doubted_at is None or camera.clock() - doubted_at > FRESH_S:
        raise camera.moved(cause)


def _misfit(camera: Camera, cause: str) -> CameraMoved:
    camera.needs_fitting = True
    return camera.moved(cause)


def _in_place(camera: Camera, calibration: Calibration, look: Look) -> Finding:
    """The panel has not moved, and shows something wrong."""
    alike = likeness(look.picture, look.screenshot, calibration.visible)
    for earlier in camera.earlier_screens:
        if camera.calibrated and compare(calibration, look.photo, earlier).matches:
            return Symptom.STUCK, "it still shows an earlier picture"
    # Another picture has its own share of fine detail, so less can be told from that.
    if _sharpness(calibration, look) < (MIN_SHARPNESS if alike > OTHER_DETAIL else BLURRED):
        raise camera.moved("has lost its focus")
    if not camera.calibrated:
        raise camera.moved("does not see what this board shows")
    if alike < SAME_PICTURE:
        return Symptom.STUCK, "it shows another picture than the screenshot"
    if camera.fitted_at is None or camera.clock() - camera.fitted_at > FRESH_S:
        raise _misfit(camera, "sees the panel differently: the light may have changed")
    return _small_fault(camera, calibration, look)


def _small_fault(camera: Camera, calibration: Calibration, look: Look) -> Finding:
    """The right picture with something amiss, which is the panel's only if the camera is good."""
    is_true = calibration.is_colour_true
    if colours := look.wrong_colours:
        detail = ", ".join(map(str, colours[:3]))
        if not is_true:
            raise _misfit(camera, f"or the panel has a colour wrong: {detail}")
        return Symptom.MISCOLOURED, detail
    if not look.wrong.any():
        detail = f"its {' and '.join(look.lost_sides)} edge is missing"
        if not is_true:
            raise _misfit(camera, f"does not see the whole panel: {detail}")
        return Symptom.MARRED, detail
    rows, columns = np.nonzero(look.wrong)
    few = FEW_PIXELS if is_true and calibration.edge_error < 0.3 else FEW_PIXELS_IF_POOR
    around = cv2.dilate(look.wrong.astype(np.uint8), np.ones((7, 7), np.uint8)) > 0
    if len(rows) < few or likeness(look.picture, look.screenshot, around) > OTHER_DETAIL:
        raise _misfit(
            camera, "sees some pixels differently: there may be dust or glare on the glass"
        )
    where = f"x = {columns.min()} to {columns.max()}, y = {rows.min()} to {rows.max()}"
    return Symptom.MARRED, f"{len(rows)} of its pixels differ from the screenshot, at {where}"


def _is_blank(calibration: Calibration, look: Look) -> bool:
    inner = cv2.erode(calibration.visible.astype(np.uint8), np.ones((13, 13)), borderValue=[0]) > 0
    # As the camera has it, since developing a blank photo would only raise its noise.
    taken = shrink(calibration.geometry.sample(look.photo, 2))[PANEL]
    seen, meant = (
        float((blur(each, 1.2) - blur(each, 4))[inner].std())
        for each in (taken.astype(np.float32), look.screenshot.astype(np.float32))
    )
    is_faint = seen < min(BLANK_LEVELS, meant / 4)
    return is_faint and likeness(taken, look.screenshot, inner) < OTHER_DETAIL


def _panel_is_lit(calibration: Calibration, photo: Picture) -> bool:
    sample = calibration.geometry.sample(photo, 1).max(axis=2)
    ring = np.concatenate([sample[0], sample[-1], sample[:, 0], sample[:, -1]])
    return bool(np.median(sample[MARGIN:-MARGIN, MARGIN:-MARGIN]) > np.median(ring) + 40)


def _disguised(calibration: Calibration, look: Look) -> Finding | None:
    """The right picture in the right place, but as a wrong display register would show it."""
    meant = look.screenshot
    disguises: dict[Finding | None, Array] = {
        None: meant,
        (Symptom.MIRRORED, "left and right are swapped"): meant[:, ::-1],
        (Symptom.MIRRORED, "top and bottom are swapped"): meant[::-1],
        (Symptom.MIRRORED, "rows and columns are swapped"): meant.swapaxes(0, 1),
        (Symptom.TURNED, "the picture is upside down"): np.rot90(meant, 2),
        (Symptom.TURNED, "the picture lies on its left side"): np.rot90(meant, 1),
        (Symptom.TURNED, "the picture lies on its right side"): np.rot90(meant, 3),
        (Symptom.MISCOLOURED, "it shows the screenshot's negative"): ~meant,
    }
    alike = {
        name: likeness(look.picture, each, calibration.visible) for name, each in disguises.items()
    }
    best = max(alike, key=alike.__getitem__)
    if not best and look.swapped and alike[best] > OTHER_DETAIL:  # Wrong gains spoil its detail.
        return Symptom.MISCOLOURED, "red and blue are swapped"
    return best if alike[best] >= SAME_PICTURE else None


def _place_of(look: Look, before: Geometry) -> Geometry | None:
    """Where the screenshot is in the photo now, if anywhere."""
    pairs = [(look.photo, look.screenshot)]
    nearby = align(pairs, before, COARSE + FINE)
    if nearby.likeness > CERTAIN:
        return nearby.geometry
    found = Finder(pairs).find()
    found = found and align(pairs, found.geometry, FINE)
    return found.geometry if found and found.likeness > SAME_PICTURE else None


def _displaced(camera: Camera, calibration: Calibration, look: Look) -> Finding:
    """A shifted picture moves by whole pixels and loses an edge. A bumped one stays whole."""
    seen, meant = (each.mean(axis=2, dtype=np.float32) for each in (look.picture, look.screenshot))
    x, y = (round(each) for each in cv2.phaseCorrelate(meant, seen)[0])
    cause = "was bumped, or the board was"
    followed = replace(calibration, geometry=calibration.geometry.shifted(x, y))
    there, border = compare(followed, look.photo, look.screenshot), max(abs(x), abs(y)) + 3
    if (x, y) == (0, 0) or there.wrong[border:-border, border:-border].sum() > FEW_PIXELS_IF_POOR:
        raise camera.moved(cause)
    if not there.lost_sides:
        _doubt_once(camera, cause)  # An edge as dark as its surroundings is not missed.
    moves = [
        f"{abs(pixels)} px {names[pixels > 0]}"
        for pixels, names in ((x, ("left", "right")), (y, ("up", "down")))
        if pixels
    ]
    return Symptom.SHIFTED, f"the picture lies {' and '.join(moves)} of its place"


def _sharpness(calibration: Calibration, look: Look) -> float:
    """The fine detail in what the camera sees against its coarse detail. The screenshot's is 1."""

    def fineness(picture: Picture) -> float:
        grey = picture.mean(axis=2, dtype=np.float32)
        fine, coarse = blur(grey, 0.7) - blur(grey, 1.4), blur(grey, 2) - blur(grey, 4)
        return float(fine[calibration.visible].std() / (coarse[calibration.visible].std() + 1e-6))

    return fineness(look.picture) / (fineness(look.screenshot) + 1e-6)
