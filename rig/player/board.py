"""All that the player knows of a board."""

from typing import TYPE_CHECKING, Protocol

from rig.protocol import Connection, SavePages

if TYPE_CHECKING:
    from rig.camera.live import Camera


class PlayerBoard(Protocol):
    @property
    def connection(self) -> Connection: ...

    @property
    def can_reset(self) -> bool: ...

    def reset(self) -> SavePages | None:
        """Restart the chip, and give the save pages if the bootloader can read them."""

    def before_save(self) -> None:
        """Called before every flash write. It raises to forbid the write."""

    def camera(self) -> "Camera | None": ...
