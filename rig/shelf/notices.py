"""What a user should know about a run's boards before trusting its verdict."""

from collections.abc import Sequence

from rig.shelf import discovery
from rig.shelf.devices import PortDevice
from rig.shelf.entries import BoardEntry, Kind
from rig.shelf.request import ShelfRequest


def notices(entries: Sequence[BoardEntry], request: ShelfRequest) -> list[str]:
    lines = []
    attached = {board.serial for board in discovery.attached_boards()}
    virtual = [entry.name for entry in entries if entry.virtual]
    if len(virtual) == len(entries):
        lines.append("virtual boards only: no firmware was tested")
    elif virtual:
        lines.append(f"no firmware was tested on {', '.join(virtual)}, being virtual")
    if request.faults:
        lines.append(f"planted in the virtual boards: {', '.join(request.faults)}")
    if attached and not any(entry.physical for entry in entries):
        subject = "a CHGame is" if len(attached) == 1 else f"{len(attached)} CHGames are"
        lines.append(f"{subject} attached but unused: pass {request.option('board')} usb")
    for entry in entries:
        if entry.kind is Kind.USB and entry.serial not in attached:
            lines.append(f"{entry.name} was not on USB when the run began")
        elif entry.kind is Kind.PORT and not PortDevice(entry.port or "").locate():
            lines.append(f"{entry.name}: there was no {entry.port} when the run began")
    return lines
