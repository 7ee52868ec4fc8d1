"""Saving to, and loading from, the two flash pages."""

from typing import Protocol

from rig.rules import FirmwareConfig, SaveState
from rig.virtual.game import page_layout
from rig.virtual.game.numbers import as_signed

PAGE_A, PAGE_B = 0, 1


class Pages(Protocol):
    def read(self, page: int, /) -> bytes: ...

    def write(self, page: int, data: bytes, /) -> bool: ...


class SaveStore:
    def __init__(self, flash: Pages, *, lean: bool) -> None:
        self.flash = flash
        self.lean = lean
        self.number = 0  # Of the last page loaded or written.
        self.has_failed = False

    def load(self, config: FirmwareConfig) -> SaveState:
        page = None if self.lean else self.newest_page()
        if page is None:
            return SaveState.fresh(config)
        self.number = page_layout.page_number(page)
        return page_layout.unpack_page(page, config)

    def newest_page(self) -> bytes | None:
        pages = [page for page in map(self.flash.read, (PAGE_A, PAGE_B)) if self.accepts(page)]
        if len(pages) == 2:
            return pages[PAGE_A if self.is_newer(*map(page_layout.page_number, pages)) else PAGE_B]
        return pages[0] if pages else None

    def accepts(self, page: bytes) -> bool:
        return page_layout.is_valid(page)

    def is_newer(self, number: int, other: int) -> bool:
        return as_signed(number - other, 16) > 0

    def save(self, save_state: SaveState) -> None:
        """Write the save_state as it is, with its game if it has one."""
        if self.lean or self.has_failed:
            return
        self.number = (self.number + 1) & 0xFFFF
        page = PAGE_B if self.number % 2 else PAGE_A
        self.has_failed = not self.write(page, page_layout.pack_page(save_state, self.number))

    def write(self, page: int, data: bytes) -> bool:
        return self.flash.write(page, data)
