"""Which boards can run a test. When none ever can, the reason is raised at once."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from rig.files.words import unknown
from rig.game import built_in_game
from rig.shelf.config import BoardEntry, ShelfRequest
from rig.shelf.errors import NoBoardLeft
from rig.shelf.journal import ShelfJournal, Topic
from rig.shelf.wear import Wear
from rig.verdict import BadInput, Needs, RigError, Skip, WrongGame

Boards = list[BoardEntry]


@dataclass(frozen=True)
class Matcher:
    entries: Sequence[BoardEntry]
    request: ShelfRequest
    journal: ShelfJournal
    wear: Wear

    def named(self, name: str) -> BoardEntry:
        for entry in self.entries:
            if entry.name == name:
                return entry
        raise BadInput(unknown("board", name, [entry.name for entry in self.entries]))

    def usable(self) -> Boards:
        return self._without(Topic.QUARANTINED, self.entries)

    def suitable(self, needs: Needs, only: str | None, avoid: Collection[str] = ()) -> Boards:
        """The boards to choose from. Those in `avoid` are offered only if there is no other."""
        if refusal := self.refusal_of_the_run():
            raise refusal
        boards = self._labelled(list(self.entries) if only is None else [self.named(only)], needs)
        boards = self._healthy(self._able_to_save(self._running_the_game(boards, needs), needs))
        if needs.saves:
            affordable = [board for board in boards if self.wear.affords(board, needs.saves)]
            if not affordable:
                raise self.wear.refusal(boards, needs.saves)
            boards = affordable
        if not needs.game_ids:  # Tests that name no game were once all for the built-in one.
            boards = _preferring(boards, lambda it: self._game_of(it) in ("", built_in_game().id))
        if needs.camera:
            boards = self._seen_by_a_camera(boards)
        if needs.hard_reset:
            boards = _preferring(boards, lambda board: board.can_reset)
        return _preferring(boards, lambda board: board.name not in avoid)

    def refusal_of_the_run(self) -> NoBoardLeft | None:
        if self.request.strict and (virtual := [e for e in self.entries if e.virtual]):
            return NoBoardLeft(
                f"{self.request.option('strict')} refuses virtual boards, which test no firmware: "
                f"{_names(virtual)}",
                f"attach a board and run `rig init`, or pass {self.request.option('board')} usb",
            )
        if not self.usable():
            return NoBoardLeft(*self._quarantines("no usable board is left", self.entries))
        return None

    def _labelled(self, boards: Boards, needs: Needs) -> Boards:
        if labelled := [board for board in boards if needs.labels <= board.labels]:
            return labelled
        wanted = " and ".join(f"'{label}'" for label in sorted(needs.labels))
        if any(needs.labels <= entry.labels for entry in self.entries):
            raise Skip(f"{_names(boards)} is not labelled {wanted}")
        raise RigError(
            f"no board is labelled {wanted}", "add `labels` to a board in the shelf file"
        )

    def _game_of(self, board: BoardEntry) -> str:
        """Empty until the board has greeted."""
        event = self.journal.first(Topic.GAME, board)
        return event.cause if event else ""

    def _running_the_game(self, boards: Boards, needs: Needs) -> Boards:
        if not needs.game_ids:
            return boards
        if running := [it for it in boards if self._game_of(it) in ("", *needs.game_ids)]:
            return running
        others = ", ".join(f"{board.name} runs {self._game_of(board)}" for board in boards)
        raise WrongGame(needs.game_ids, others)

    def _able_to_save(self, boards: Boards, needs: Needs) -> Boards:
        if needs.saves:
            writable = [board for board in boards if self.wear.may_write(board)]
            if not writable:
                raise self.wear.no_permission_to_write(boards)
            boards = writable
        if not (needs.saves or needs.full_build):
            return boards
        lean = self.journal.first(Topic.LEAN, boards[0])
        if (full := self._without(Topic.LEAN, boards)) or not lean:
            return full
        raise Skip(
            f"the build on {_names(boards)} is lean, with no saving, options or statistics: "
            f"build the firmware with {lean.detail}"
        )

    def _healthy(self, boards: Boards) -> Boards:
        if healthy := self._without(Topic.QUARANTINED, boards):
            return healthy
        raise RigError(*self._quarantines("no board that can run this is usable", boards))

    def _seen_by_a_camera(self, boards: Boards) -> Boards:
        watched = [board for board in boards if board.has_camera]
        if not watched:
            return boards
        if working := self._without(Topic.CAMERA_MISSING, watched):
            return working
        events = list(filter(None, (self.journal.first(Topic.CAMERA_MISSING, b) for b in watched)))
        raise RigError(
            "; ".join(f"the camera of {e.board} is missing: {e.cause}" for e in events),
            f"{events[0].detail or 'switch it on'}; or set `camera: none` to go by screenshots",
        )

    def _without(self, topic: Topic, boards: Sequence[BoardEntry]) -> Boards:
        return [board for board in boards if not self.journal.first(topic, board)]

    def _quarantines(self, opening: str, boards: Sequence[BoardEntry]) -> tuple[str, str]:
        events = list(filter(None, (self.journal.first(Topic.QUARANTINED, b) for b in boards)))
        causes = "; ".join(f"{event.board}: {event.cause}" for event in events)
        remedies = dict.fromkeys(event.detail for event in events if event.detail)
        return f"{opening} ({causes})", "; ".join(remedies) or "run `rig doctor`"


def _preferring(boards: Boards, is_better: Callable[[BoardEntry], bool]) -> Boards:
    return list(filter(is_better, boards)) or boards


def _names(boards: Sequence[BoardEntry]) -> str:
    return ", ".join(board.name for board in boards)
