"""What flash should hold, and how to tell a lost or wrong save from a good one."""

import random
from collections import deque
from dataclasses import asdict, dataclass, field

from rig.games.chyacht.player.comparison import spell
from rig.games.chyacht.rules import GameState, SaveState
from rig.games.chyacht.rules.card import BOXES
from rig.games.chyacht.save_page import SavedGame, SavePage, SavePages
from rig.protocol.bootloader import PAGE_NAMES
from rig.verdict import Attachment, ChangedBuild, Findings, FirmwareFailure, Mismatch

# Over 16 bits, so that a purse cut short shows too; five digits, so that it still fits the screen.
_MARKS = range(66_000, 90_000)
_LARGEST_PURSE = 2**31 - 1
_REMEMBERED_SAVES = 8


@dataclass
class Saves:
    """What flash should hold. A mark is an amount that rides in the purse through one save."""

    latest: SaveState | None = None
    latest_mark: int = 0
    previous: SaveState | None = None
    previous_mark: int = 0
    has_fallen_back: bool = False  # The newest page is one that the rig has damaged.
    earlier_purses: deque[int] = field(default_factory=lambda: deque(maxlen=_REMEMBERED_SAVES))
    # Never seeded: the same seed would write the same save on every run.
    _random: random.Random = field(default_factory=random.SystemRandom)

    def new_mark(self, purse: int) -> int:
        sign = 1 if purse + _MARKS.stop <= _LARGEST_PURSE else -1
        while True:
            mark = sign * self._random.choice(_MARKS)
            if purse + mark not in self.earlier_purses and mark != self.latest_mark:
                return mark

    def note_loaded(self, purse: int) -> None:
        """Remember what flash held before this test wrote to it."""
        if self.latest is None:
            self.earlier_purses.append(purse)

    def record(self, saved: SaveState, mark: int) -> None:
        if self.latest is not None:
            self.earlier_purses.append(self.latest.purse)
        self.previous, self.previous_mark = self.latest, self.latest_mark
        self.latest, self.latest_mark, self.has_fallen_back = saved, mark, False

    def roll_back(self) -> SaveState:
        """The latest save has been damaged on purpose. Gives it."""
        lost = self.latest
        assert lost is not None
        self.latest, self.latest_mark, self.previous = self.previous, self.previous_mark, None
        self.has_fallen_back = True
        return lost


_PAGE_SAYS = "page says"


def check_pages(pages: SavePages, saves: Saves, findings: Findings) -> None:
    assert saves.latest is not None
    newest, record = pages.newest(), pages.newest_record()
    if record is not None and pages.decoded()[record] is None:
        if saves.latest.config.save_layout == "stock":
            findings.defer(
                ChangedBuild(
                    "the save has another version or length, so players' old saves will not load",
                    "if you did not mean that, it is a bug in the firmware. "
                    "If you did, set `save_layout: other` in firmware.yaml",
                    attachments=page_attachments(pages),
                )
            )
        findings.not_applicable("save pages", "the save has a layout that the rig does not know")
        return
    if newest is None:
        summary = "neither save page has the documented magic, version and CRC"
        raise FirmwareFailure(summary, attachments=page_attachments(pages))
    expected, found = _expected_fields(saves.latest), _page_fields(newest)
    mismatches = [
        Mismatch(name, spell(value), spell(found.get(name, "nothing")), source=_PAGE_SAYS)
        for name, value in expected.items()
        if found.get(name) != value
    ]
    mismatches += _wrong_placement(pages, newest, saves)
    if mismatches:
        summary = f"save number {newest.number} is not as it should be in flash"
        raise FirmwareFailure(summary, mismatches, attachments=page_attachments(pages))


def page_attachments(pages: SavePages) -> list[Attachment]:
    text = "".join(
        f"{name} {page.hex()}\n" for name, page in zip(PAGE_NAMES, (pages.a, pages.b), strict=True)
    )
    return [Attachment("save-pages.txt", "Both save pages, in hex", text.encode())]


def _wrong_placement(pages: SavePages, newest: SavePage, saves: Saves) -> list[Mismatch]:
    both = pages.decoded()
    if both[newest.page] != newest:
        names = PAGE_NAMES[newest.page], PAGE_NAMES[1 - newest.page]
        return [Mismatch("page", *names, "odd numbers go to B, even ones to A", "found in")]
    other = both[1 - newest.page]
    if saves.previous is None:
        return []
    expected = f"save {(newest.number - 1) & 0xFFFF} with purse {saves.previous.purse}"
    found = f"save {other.number} with purse {other.purse}" if other else "no save"
    why = "the save before must survive this one"
    return [] if found == expected else [Mismatch("other page", expected, found, why, _PAGE_SAYS)]


def _expected_fields(saved: SaveState) -> dict[str, object]:
    options = saved.options
    return {
        "purse": saved.purse,
        "options": [options.ante_index, int(options.speed), int(options.felt), 1 - options.sound],
        "title's mode": int(options.mode),
        **asdict(saved.stats),
        "has a game": saved.game is not None,
        **(_game_fields(saved.game) if saved.game else {}),
    }


def _page_fields(page: SavePage) -> dict[str, object]:
    return {
        **vars(page),
        "options": [page.ante_index, page.speed, page.felt, page.sound_off],
        "title's mode": page.title_mode,
        "best": page.best_score,
        "has a game": page.game is not None,
        **(_saved_game_fields(page.game) if page.game else {}),
    }


def _turn_fields(game: GameState | SavedGame) -> dict[str, object]:
    numbers = ("mode", "seat", "round", "rolls_left", "held", "ante")
    return {"dice": game.dice, **{f"{name} byte": int(getattr(game, name)) for name in numbers}}


def _game_fields(game: GameState) -> dict[str, object]:
    fields = _turn_fields(game)
    for seat, card in enumerate(game.cards, 1):
        fields[f"seat {seat}'s boxes"] = card.boxes
        fields[f"seat {seat}'s bonus yachts"] = card.bonus_yachts
    return fields


def _saved_game_fields(game: SavedGame) -> dict[str, object]:
    fields = _turn_fields(game)
    for seat, card in enumerate(game.cards, 1):
        boxes = [card.scores[box] if card.full >> box & 1 else None for box in BOXES]
        fields[f"seat {seat}'s boxes"] = boxes
        fields[f"seat {seat}'s bonus yachts"] = card.bonus_yachts
    return fields
