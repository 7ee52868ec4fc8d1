"""The three-way check of a throw at rest: the state, the screenshot and the camera."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from rig.camera.comparison import Look
from rig.camera.pictures import encode_gif, encode_jpeg, encode_png
from rig.games.chyacht.errors import UnreadableThrow
from rig.games.chyacht.player.plate_check import check_plate
from rig.games.chyacht.rules import STOCK, FirmwareConfig
from rig.games.chyacht.vision.dice import DiceReading, count_held, outline_dice, read_dice
from rig.games.chyacht.vision.soft_photos import prove_tops
from rig.player import Snapshots
from rig.protocol.screenshot import Screenshot
from rig.verdict import Attachment, FirmwareFailure, Mismatch

_BELOW_PLATE_ABOVE_BANNER = slice(24, 100)
_SHADOW_AND_CLOTH = (2, 3)  # Palette indices.


def tumble_fingerprint(indices: NDArray[np.uint8]) -> str:
    """From the rows and columns that shadows and cloth reach, which confetti seldom changes."""
    scene = indices[_BELOW_PLATE_ABOVE_BANNER]
    reach = (
        (scene == colour).any(axis=axis).tobytes()
        for colour in _SHADOW_AND_CLOTH
        for axis in (0, 1)
    )
    return hashlib.sha256(b"".join(reach)).hexdigest()[:12]


# The lens is still craning over these, so a small die falls on the pixels a new way in each.
CRANE_TICKS = (18, 23, 28, 33, 38)
LATER_TICKS = ((40, 44, 48), (53, 58, 63), (68, 73))
_CONTRADICTION = "the earlier and the later frames disagree"


class ThrowCheck:
    """The readers are given only what pictures show. Only this class knows the roll.

    `rest_until(n)` runs to rest tick n, or gives False if the rest would be over by then.
    """

    def __init__(
        self, snapshots: Snapshots, thrown: Sequence[int], rest_until: Callable[[int], bool]
    ) -> None:
        self._snapshots = snapshots
        self._thrown = sorted(thrown)
        self._rest_until = rest_until
        self.screenshots: list[Screenshot] = []
        self._looks: list[Look] = []
        self._on_plate: int | None = None  # The number of held dice, once the plate is read.
        self._on_screen: DiceReading | None = None
        self._frames_read = 0  # The screenshots that this reading is of.
        self._on_panel: DiceReading | None = None
        self._proved: set[int] = set()  # The dice that the panel is known to show rightly.

    def run(
        self, held: Sequence[int], roll_number: int | None = None, config: FirmwareConfig = STOCK
    ) -> None:
        """Check the faces lying in the cam, and those on its plate."""
        self._look_at_crane()
        fingerprint = tumble_fingerprint(self.screenshots[-1].indices)
        self._on_plate = check_plate(self._snapshots, self.screenshots, held, roll_number, config)
        self._check_faces()
        self._snapshots.findings.tumbles.append(fingerprint)

    def _look_at_crane(self) -> None:
        if not self._take(CRANE_TICKS):
            raise UnreadableThrow(
                f"the dice did not lie still for {CRANE_TICKS[0]} ticks, so they were not read",
                "the dice check needs a rest of about 40 ticks",
            )

    def _check_faces(self) -> None:
        """Take more frames while there is doubt, or before blaming the firmware."""
        pictures = [screenshot.picture for screenshot in self.screenshots]
        # Reading is dear, and every other frame is enough to confirm nearly every throw.
        glance = read_dice(*pictures[::-2][::-1], held=self._on_plate)
        if self._confirms(glance):
            self._on_screen, self._frames_read = glance, len(pictures)
        self._read_screenshots()
        for ticks in LATER_TICKS:
            if self._is_settled() or not self._take(ticks):
                break
            self._read_screenshots()
        if self._is_settled():
            return
        on_screen, on_panel = self._on_screen, self._on_panel
        assert on_screen is not None
        if any(die.malformed for die in on_screen.dice):
            raise self._failure(f"the firmware painted a malformed die: {on_screen.why}")
        if on_screen.miscounted:
            raise self._failure(f"the firmware drew the wrong number of dice: {on_screen.why}")
        if not on_screen.sure:
            raise self._unreadable("screenshots", on_screen)
        if on_screen.faces != self._thrown:
            if on_screen.could_show(self._thrown):
                why = "some pips cannot be told from the dice's outlines"
                raise self._unreadable("screenshots", replace(on_screen, why=why))
            raise self._failure(f"the firmware painted a wrong face: {self._swaps(on_screen)}")
        assert on_panel is not None
        if on_panel.sure:  # The photographs match the screenshots, so this proves nothing.
            why = f"the camera is too soft to tell whether {self._swaps(on_panel)}"
            on_panel = self._on_panel = replace(on_panel, why=why)
        raise self._unreadable("photographs", on_panel)

    def _take(self, ticks: Sequence[int]) -> bool:
        """Add the frames at these rest ticks. False if the rest was too short for any."""
        before = len(self.screenshots)
        for tick in ticks:
            if not self._rest_until(tick):
                break
            self.screenshots.append(self._snapshots.screenshot())
            if not self._is_panel_right():  # A photograph costs far more than a screenshot.
                self._photograph()
        return len(self.screenshots) > before

    def _read_screenshots(self) -> None:
        if not self._confirms(self._on_screen):
            pictures = (screenshot.picture for screenshot in self.screenshots)
            reading = read_dice(*pictures, held=self._on_plate)
            earlier, self._on_screen = self._on_screen, _firmer(self._on_screen, reading)
            if self._on_screen is not earlier:
                self._frames_read = len(self.screenshots)

    def _photograph(self) -> None:
        if look := self._snapshots.check_panel(self.screenshots[-1]):
            self._looks.append(look)
            held = self._on_plate
            if held is None:  # The plate may be out of the camera's frame.
                held = count_held(self.screenshots[-1].picture)
            self._on_panel = read_dice(*(each.picture for each in self._looks), held=held)
            if not self._confirms(self._on_panel):
                self._prove_each_die(look, self._on_panel, held)

    def _prove_each_die(self, look: Look, on_panel: DiceReading, held: int | None) -> None:
        """One die may be read in the photos, and another be too soft but match to the pip."""
        camera = self._snapshots.board.camera()
        meant = read_dice(*(each.screenshot for each in self._looks), held=held)
        if not (camera and camera.calibration and meant.ends_with(look.screenshot)):
            return
        matching = prove_tops(camera.calibration, look, [it[-1].place for it in meant.tracks])
        for number, die in enumerate(meant.dice):
            if matching[number] or (on_panel.ends_with(look.picture) and on_panel.has(die)):
                self._proved.add(number)

    def _is_panel_right(self) -> bool:
        return len(self._proved) == len(self._thrown) or self._confirms(self._on_panel)

    def _confirms(self, reading: DiceReading | None) -> bool:
        return reading is not None and reading.sure and reading.faces == self._thrown

    def _is_settled(self) -> bool:
        return self._confirms(self._on_screen) and (not self._looks or self._is_panel_right())

    def _unreadable(self, source: str, reading: DiceReading) -> UnreadableThrow:
        count = len(self._looks) if reading is self._on_panel else len(self.screenshots)
        return UnreadableThrow(
            f"the dice could not be read for certain from {count} {source}: {reading.why}",
            "look at the pictures; `rig calibrate` advises on the camera, "
            "and another `shake_ticks` gives another throw",
            attachments=self._attachments(),
        )

    def _swaps(self, reading: DiceReading) -> str:
        thrown, shown = Counter(self._thrown), Counter(reading.faces)
        missing, surplus = list((thrown - shown).elements()), list((shown - thrown).elements())
        if len(missing) != len(surplus):
            return f"{len(reading.faces)} dice show, and {len(self._thrown)} were thrown"
        if len(missing) == 1:
            return f"a {missing[0]} shows as a {surplus[0]}"
        return f"{_spell(missing)} show as {_spell(surplus)}"

    def _failure(self, summary: str) -> FirmwareFailure:
        sources = (("screenshot shows", self._on_screen), ("camera sees", self._on_panel))
        mismatches = [
            Mismatch("thrown", _spell(self._thrown), _spell(reading.faces), source=source)
            for source, reading in sources
            if reading and (reading.sure or reading.miscounted) and reading.faces != self._thrown
        ]
        return FirmwareFailure(summary, mismatches, attachments=self._attachments())

    def _attachments(self) -> list[Attachment]:
        pictures = [screenshot.picture for screenshot in self.screenshots]
        # A verdict may rest on the earlier frames, and the dice move on in the later ones.
        reading = self._on_screen or read_dice(*pictures, held=self._on_plate)
        outlined = outline_dice(pictures[self._frames_read - 1], reading, 4, self._thrown)
        attachments = [
            Attachment(
                "dice-screenshot.png",
                self._caption("The screenshot", reading),
                encode_png(outlined),
            ),
            Attachment("dice-frames.gif", "Each frame that was read", encode_gif(pictures, 3, 250)),
        ]
        if self._on_panel is not None:
            look = self._looks[-1]
            outlined = outline_dice(look.picture, self._on_panel, 4, self._thrown)
            attachments += [
                Attachment(
                    "dice-camera.png",
                    self._caption("The panel", self._on_panel),
                    encode_png(outlined),
                ),
                Attachment("dice-photo.jpg", "The camera's own frame", encode_jpeg(look.photo)),
            ]
        return attachments

    def _caption(self, what: str, reading: DiceReading) -> str:
        if not reading.sure or reading.faces == self._thrown:
            return f"{what}, as read"
        return f"{what}: {self._swaps(reading)}. A bold ring marks each die that may be wrong."


def _firmer(earlier: DiceReading | None, later: DiceReading) -> DiceReading:
    """Mere doubt must not excuse a wrong face, and two sure readings that differ prove nothing."""
    if earlier is None or not (earlier.sure or earlier.why == _CONTRADICTION):
        return later
    if earlier.sure and later.sure and later.faces != earlier.faces:
        return replace(later, why=_CONTRADICTION)
    return earlier


def _spell(faces: Iterable[int]) -> str:
    return " ".join(map(str, faces)) or "none"
