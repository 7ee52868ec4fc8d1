"""Marks a reading on its picture, for people to check."""

import cv2

from rig.camera.dice.reader import DiceReading
from rig.camera.pictures import Picture, enlarge

RING_RADIUS_PX = 8
SURE_BGR = (120, 255, 120)
UNSURE_BGR = (255, 80, 255)
BLACK = (0, 0, 0)


def outline_dice(picture: Picture, reading: DiceReading, scale: int = 4) -> Picture:
    """The picture enlarged, with each top face ringed and numbered; a doubtful one has a `?`."""
    marked = enlarge(picture, scale)
    radius, size = RING_RADIUS_PX * scale, scale / 7
    for die in reading.dice:
        colour = SURE_BGR if die.sure else UNSURE_BGR
        x, y = round((die.x + 0.5) * scale), round((die.y + 0.5) * scale)
        cv2.circle(marked, (x, y), radius, colour, 1, cv2.LINE_AA)
        label = f"{die.face}{'' if die.sure else '?'}"
        (width, height), _ = cv2.getTextSize(label, cv2.FONT_HERSHEY_SIMPLEX, size, 1)
        left, foot = x - width // 2, y - radius - 2
        cv2.rectangle(
            marked, (left - 2, foot - height - 2), (left + width + 2, foot + 2), BLACK, -1
        )
        cv2.putText(
            marked, label, (left, foot), cv2.FONT_HERSHEY_SIMPLEX, size, colour, 1, cv2.LINE_AA
        )
    return marked
