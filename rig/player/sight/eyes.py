"""The two sources: the framebuffer, by a screenshot, and the panel, by the camera."""

from typing import TYPE_CHECKING

from rig.player.board import PlayerBoard
from rig.protocol import Screenshot
from rig.verdict import Findings

if TYPE_CHECKING:
    from rig.camera.live import Look


class Eyes:
    def __init__(self, board: PlayerBoard, findings: Findings) -> None:
        self._board = board
        self._findings = findings

    def screenshot(self) -> Screenshot:
        return self._board.connection.screenshot()

    def check_panel(self, screenshot: Screenshot) -> "Look | None":
        """Require the panel to show this screenshot. Gives what the camera saw, if there is one."""
        camera = self._board.camera()
        if camera is None:
            self._findings.not_applicable(
                "the panel", "this board has no camera, so only its screenshots were checked"
            )
            return None
        from rig.camera.panel_check import check_panel  # This brings OpenCV.

        look = camera.look(screenshot.picture)
        if fault := check_panel(camera, look):
            raise fault
        return look
