"""Marks a reading on its picture, for people to check."""

from collections import Counter
from collections.abc import Sequence

import cv2

from rig.camera.dice.reader import DiceReading
from rig.camera.pictures import Picture, enlarge

RING_RADIUS_PX = 8
SURE_BGR = (120, 255, 120)
UNSURE_BGR = (255, 80, 255)
WRONG_BGR = (0, 230, 255)  # Yellow, since red would be lost beside red dice and on red felt.
BLACK = (0, 0, 0)


def outline_dice(
    picture: Picture, reading: DiceReading, scale: int = 4, thrown: Sequence[int] | None = None
) -> Picture:
    """The picture enlarged, with each top face ringed and numbered; a doubtful one has a `?`.

    Given the faces that were thrown, a die that shows another is ringed boldly. Nothing on the
    screen says which die is which, so of several with a face too many each is only a candidate.
    """
    shown = Counter(reading.faces)
    surplus = shown - Counter(thrown) if thrown is not None and reading.sure else Counter()
    marked = enlarge(picture, scale)
    radius, size = RING_RADIUS_PX * scale, scale / 7
    for die in sorted(reading.dice, key=lambda die: surplus[die.face]):  # The wrong ones on top.
        colour, thickness = SURE_BGR if die.sure else UNSURE_BGR, 1
        label = f"{die.face}{'' if die.sure else '?'}"
        if surplus[die.face]:
            colour, thickness = WRONG_BGR, scale
            label += " wrong" if surplus[die.face] == shown[die.face] else " wrong?"
        x, y = round((die.x + 0.5) * scale), round((die.y + 0.5) * scale)
        cv2.circle(marked, (x, y), radius, colour, thickness, cv2.LINE_AA)
        (width, height), _ = cv2.getTextSize(label, cv2.FONT_HERSHEY_SIMPLEX, size, 1)
        left = min(max(x - width // 2, 2), marked.shape[1] - width - 2)
        foot = y - radius - 1 - thickness
        cv2.rectangle(
            marked, (left - 2, foot - height - 2), (left + width + 2, foot + 2), BLACK, -1
        )
        cv2.putText(
            marked, label, (left, foot), cv2.FONT_HERSHEY_SIMPLEX, size, colour, 1, cv2.LINE_AA
        )
    return marked
