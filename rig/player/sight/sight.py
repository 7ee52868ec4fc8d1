"""Everything that a player can check by looking."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from rig.camera import screens
from rig.camera.screens import StatsReading
from rig.player.board import PlayerBoard
from rig.player.sight.differences import (
    Points,
    card_differences,
    felt_differences,
    tray_differences,
)
from rig.player.sight.eyes import Eyes
from rig.player.sight.film import Film
from rig.player.sight.fingerprint import tumble_fingerprint
from rig.player.sight.watching import Wait, Watch, judged, unreadable
from rig.protocol import Screenshot
from rig.verdict import Findings, FirmwareFailure, Skip

if TYPE_CHECKING:
    from rig.camera.goldens import Goldens

_TRAY = Watch("the tray", screens.read_tray)
_CARD = Watch("the card", screens.read_card)


class Sight:
    """Seats count from 0 here. `wait(ticks)` runs the game on, so that a banner can clear."""

    def __init__(
        self,
        board: PlayerBoard,
        findings: Findings,
        goldens: "Goldens | None",
        *,
        other_shakes: bool = False,
    ) -> None:
        self._eyes = Eyes(board, findings)
        self._findings = findings
        self._goldens = goldens
        self._other_shakes = other_shakes
        self._not_compared: list[str] = []

    def check_throw(
        self,
        thrown: Sequence[int],
        held: Sequence[int],
        rest_until: Callable[[int], bool],
        roll_number: int | None = None,
    ) -> None:
        """Check the faces lying in the cam, and those on its plate.

        `rest_until(n)` runs to rest tick n, or gives False if the rest would be over by then.
        """
        from rig.player.sight.throw import ThrowCheck  # This brings OpenCV.

        check = ThrowCheck(self._eyes, thrown, rest_until)
        check.look_at_crane()
        fingerprint = tumble_fingerprint(check.screenshots[-1].indices)
        check.check_plate(held, roll_number)
        check.check_faces()
        self._findings.tumbles.append(fingerprint)

    def check_tray(self, dice: Sequence[int], held_mask: int, wait: Wait) -> None:
        """No dice means that the tray should show its message."""
        differences = partial(tray_differences, dice=dice, held=held_mask)
        seen = _TRAY.until_steady(self._eyes, wait, lambda tray: not differences(tray))
        if wrong := differences(seen.reading):
            picture = judged(seen.screenshot, "The tray, as it was read")
            raise FirmwareFailure("the tray is wrong", wrong, attachments=[picture])
        self._eyes.check_panel(seen.screenshot)

    def check_card(
        self,
        seat: int,
        boxes: Points,
        offers: Points | None,
        wait: Wait,
        camera: bool = True,
        failure: type[FirmwareFailure] = FirmwareFailure,
        first: Screenshot | None = None,
    ) -> None:
        """Check the card on show. Offers of None are not checked. `first` saves a screenshot."""
        differences = partial(card_differences, seat=seat, boxes=boxes, offers=offers)
        seen = _CARD.until_steady(self._eyes, wait, lambda card: not differences(card), first)
        if wrong := differences(seen.reading):
            picture = judged(seen.screenshot, "The card, as it was read")
            raise failure(f"seat {seat + 1}'s card is wrong", wrong, attachments=[picture])
        if camera:
            self._eyes.check_panel(seen.screenshot)

    def read_card(self, wait: Wait, seat: int | None = None) -> tuple[int | None, ...]:
        """The thirteen boxes as lettered. With a seat, the card on show must be that seat's."""
        seen = _CARD.until_steady(self._eyes, wait, lambda _: False)
        boxes = seen.reading.boxes
        if seat is not None and seen.reading.seat not in (seat, None):
            raise FirmwareFailure(
                "another seat's card is on show",
                card_differences(seen.reading, seat, boxes, None),
                attachments=[judged(seen.screenshot, "The card, as it was read")],
            )
        return boxes

    def read_stats(self, screenshot: Screenshot) -> StatsReading:
        reading = screens.read_stats(screenshot.indices)
        if reading is None:
            raise unreadable("the statistics could not be read", screenshot)
        return reading

    def check_felt(self, screenshot: Screenshot, felt: int) -> None:
        if wrong := felt_differences(screenshot, felt):
            picture = judged(screenshot, "The screenshot whose palette was read")
            raise FirmwareFailure("the felt is the wrong colour", wrong, attachments=[picture])

    def snapshot(self, name: str) -> None:
        film = self.start_film(name)
        film.shoot()
        film.finish()

    def start_film(self, name: str) -> Film:
        return Film(self._eyes, partial(self._compare, name))

    def finish(self) -> None:
        """A test that passed all else is a skip if any of its snapshots went unjudged."""
        if self._not_compared:
            first, *others = self._not_compared
            raise Skip(first + (f" (and {len(others)} more)" if others else ""))

    def _compare(self, name: str, screenshots: Sequence[Screenshot]) -> None:
        try:
            if self._goldens is None:
                raise Skip(f'the snapshot "{name}" was not compared: this run has no goldens')
            if self._other_shakes:
                raise Skip(
                    f'the snapshot "{name}" was not compared: an unreadable throw made the rig '
                    "shake differently, which changes the pictures"
                )
            self._goldens.compare(name, screenshots, self._findings)
        except Skip as skip:
            self._not_compared.append(str(skip))
