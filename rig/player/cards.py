"""Reads the seats' cards from the screen, since the state line carries only their totals."""

from rig.camera.screens import read_card
from rig.player.driver import Driver
from rig.player.pacing import Pacer
from rig.player.sight import Sight
from rig.rules import IllegalMove
from rig.rules.boxes import BOXES
from rig.rules.controls.pad import SELECT


class Cards:
    """The player must have the turn, for SELECT to bring up another seat's card."""

    def __init__(self, driver: Driver, pacer: Pacer, sight: Sight) -> None:
        self._driver = driver
        self._model = driver.model
        self._wait = pacer.wait
        self._sight = sight

    def check_on_show(self) -> None:
        game, seat = self._model.game, self._seat_on_show()
        card = game.cards[seat]
        points = card.offers(game.dice) if game.has_rolled else {}
        offers = [points.get(box) for box in BOXES] if seat == game.seat else None
        self._sight.check_card(seat, card.lettered(), offers, self._wait)

    def check_all(self) -> None:
        game, first = self._model.game, self._seat_on_show()
        for offset in range(len(game.cards)):
            seat = (first + offset) % len(game.cards)
            self._select(seat)
            boxes, picture = game.cards[seat].lettered(), self._driver.last_picture()
            self._sight.check_card(seat, boxes, None, self._wait, camera=False, first=picture)
        self._show(first)

    def read(self, seat: int) -> tuple[int | None, ...]:
        seats = len(self._model.game.cards)
        if not 0 <= seat < seats:
            raise IllegalMove(f"there is no seat {seat + 1}: this game has {seats}")
        first = self._seat_on_show()
        self._show(seat)
        lettered = self._sight.read_card(self._wait, seat)
        self._show(first)
        return lettered

    def _show(self, seat: int) -> None:
        self._select(seat)
        self._driver.look()

    def _select(self, seat: int) -> None:
        for _ in range((seat - self._seat_on_show()) % len(self._model.game.cards)):
            self._driver.tap(SELECT, blind=True)

    def _seat_on_show(self) -> int:
        model = self._model
        if model.seat_on_show is None:
            self._sight.read_card(self._wait)  # This waits until nothing lies across the card.
            reading = read_card(self._driver.connection.screenshot().indices)
            seat = reading.seat if reading else None
            model.seat_on_show = model.game.seat if seat is None else seat
        return model.seat_on_show
