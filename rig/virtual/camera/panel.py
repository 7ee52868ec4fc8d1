"""The virtual board's glass, which only its camera can see."""

from typing import TYPE_CHECKING

from rig.protocol.screenshot import Screenshot

if TYPE_CHECKING:
    from rig.camera.pictures import Picture


class Panel:
    """A sound panel shows the framebuffer. Planted panel faults replace `show`."""

    def show(self, raw: bytes) -> "Picture":
        return Screenshot(raw).picture
