"""Seeded harm to the game's replies. As on USB, bytes are never garbled or put out of order."""

import random
from collections import Counter
from dataclasses import dataclass

from rig.protocol.replies import is_screenshot
from rig.virtual.settings import VirtualSettings

_PACKET_BYTES = 64
# Screenshots are rare, and their length makes them the likely victims.
_SHORT_SCREENSHOT_BOOST = 10


@dataclass(frozen=True)
class Delivery:
    data: bytes
    delay_s: float = 0.0
    disconnect: bool = False


class LinkFaults:
    def __init__(self, settings: VirtualSettings) -> None:
        self.injected: Counter[str] = Counter()
        self._share = settings.link_faults
        self._kinds = settings.link_fault_kinds
        self._stall_s = settings.stall_s
        self._chance = random.Random(settings.link_seed)
        self._late = b""  # Goes out just ahead of the next replies.

    def deliver(self, replies: list[bytes]) -> Delivery:
        late, self._late = self._late, b""
        kind = self._choose_kind(replies) if self._share else None
        if kind is None:
            return Delivery(late + b"".join(replies))
        self.injected[kind] += 1
        if kind == "disconnect":
            return Delivery(b"", disconnect=True)
        if kind == "stall":
            return Delivery(late + b"".join(replies), self._chance.uniform(0, self._stall_s))
        return Delivery(late + b"".join(self._spoil(kind, replies)))

    def forget_late_bytes(self) -> None:
        self._late = b""

    def _choose_kind(self, replies: list[bytes]) -> str | None:
        draw = self._chance.random
        can_be_short = "short" in self._kinds and any(map(is_screenshot, replies))
        if can_be_short and draw() < min(
            self._share * _SHORT_SCREENSHOT_BOOST, max(self._share, 0.3)
        ):
            return "short"
        kinds = [kind for kind in self._kinds if kind != "short"]
        return self._chance.choice(kinds) if kinds and draw() < self._share else None

    def _spoil(self, kind: str, replies: list[bytes]) -> list[bytes]:
        chance = self._chance
        if kind == "short":
            at = next(index for index, reply in enumerate(replies) if is_screenshot(reply))
            kept = chance.randrange(_PACKET_BYTES, len(replies[at]) - _PACKET_BYTES)
            self._late = replies[at][kept : kept + _PACKET_BYTES]
            return [*replies[:at], replies[at][:kept]]
        start = chance.randrange(len(replies))
        end = chance.randint(start + 1, len(replies))
        before, victims, after = replies[:start], replies[start:end], replies[end:]
        if kind == "lost":
            return before + after
        if kind == "cut":
            return [*before, victims[0][: chance.randrange(1, len(victims[0]))], *after]
        if after or chance.random() < 0.5:
            return before + victims + victims + after
        self._late = b"".join(victims)
        return replies
