"""The framebuffer and palette that `S` sends."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from rig.verdict import BadInput

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

SIDE_PX = 128
PIXEL_BYTES = SIDE_PX * SIDE_PX // 2
SCREENSHOT_BYTES = PIXEL_BYTES + 16 * 2


@dataclass(frozen=True)
class Screenshot:
    """The picture last drawn. Its arrays are read-only, and numpy loads only when one is used."""

    raw: bytes = field(repr=False)
    frame: int = 0

    def __post_init__(self) -> None:
        object.__setattr__(self, "raw", bytes(self.raw))
        if len(self.raw) != SCREENSHOT_BYTES:
            raise BadInput(f"a screenshot has {SCREENSHOT_BYTES} bytes, not {len(self.raw)}")

    @cached_property
    def indices(self) -> NDArray[np.uint8]:
        """128x128 palette indices."""
        import numpy as np

        packed = np.frombuffer(self.raw, np.uint8, PIXEL_BYTES)
        indices = np.empty(2 * PIXEL_BYTES, np.uint8)
        indices[0::2] = packed & 0xF
        indices[1::2] = packed >> 4
        indices.flags.writeable = False
        return indices.reshape(SIDE_PX, SIDE_PX)

    @cached_property
    def palette(self) -> NDArray[np.uint8]:
        """16x3 BGR, as the panel shows it: the top four bits of each RGB565 channel."""
        import numpy as np

        entries = np.frombuffer(self.raw, "<u2", offset=PIXEL_BYTES)
        nibbles = np.stack([entries >> 1, entries >> 7, entries >> 12], axis=1) & 0xF
        palette: NDArray[np.uint8] = (nibbles * 17).astype(np.uint8)
        palette.flags.writeable = False
        return palette

    @property
    def picture(self) -> NDArray[np.uint8]:
        """128x128 BGR; a new array each time, so it may be drawn on."""
        return self.palette.take(self.indices, axis=0)
