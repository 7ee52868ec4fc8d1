"""Films a throw that failed. The same presses give the same tumble, so it is played once more."""

from collections.abc import Callable

from rig.protocol import Button, Cam, Command, Connection, Screenshot, commands
from rig.verdict import Attachment, RigProblem

_MOST_BATCHES = 3000
_MOST_FRAMES = 150
_FRAME_TICKS = 4
_FRAME_MS = 1000 * _FRAME_TICKS // 60
_FRAMES_AT_REST = 9
_RELEASE = commands.buttons(0)


class Retake:
    """Keeps what was sent since the game began, for as long as it is safe to send it again."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._start_again: Callable[[], object] = lambda: None
        self._batches: list[list[Command]] | None = None

    def begin(self, start_again: Callable[[], object]) -> None:
        """`start_again` brings the board back to where it is now."""
        self._start_again = start_again
        self._batches = []

    @property
    def batches_sent(self) -> int:
        return len(self._batches or ())

    def note(self, batch: list[Command]) -> None:
        if self._batches is not None:
            self._batches.append(batch)
        if self.batches_sent > _MOST_BATCHES:
            self.give_up()

    def give_up(self) -> None:
        """After a save or a reboot, playing it all again would write flash or go differently."""
        self._batches = None

    def film_from(self, first_batch: int) -> list[Attachment]:
        from rig.camera.pictures import encode_gif  # This brings OpenCV.

        batches, self._batches = self._batches, None
        if batches is None:
            return []
        try:
            with self._connection.traced_as("# The throw was played again, to film it."):
                self._start_again()
                for batch in batches[:first_batch]:
                    self._connection.send(*batch)
                frames = self._film(batches[first_batch:])
        except RigProblem:
            return []  # The failure itself matters more than its illustration.
        film = encode_gif([frame.picture for frame in frames], 2, _FRAME_MS)
        return [Attachment("whole-throw.gif", "The whole throw, filmed by playing it again", film)]

    def _film(self, batches: list[list[Command]]) -> list[Screenshot]:
        connection = self._connection
        for batch in batches:
            if commands.buttons(Button.A) not in batch and connection.state().cam:
                connection.send(*(command for command in batch if command.letter == "F"), _RELEASE)
                break
            connection.send(*batch)
        frames: list[Screenshot] = []
        frames_at_rest = 0
        while frames_at_rest < _FRAMES_AT_REST and len(frames) < _MOST_FRAMES:
            connection.tick(_FRAME_TICKS)
            frames.append(connection.screenshot())
            frames_at_rest += connection.state().cam is Cam.AT_REST
        return frames
