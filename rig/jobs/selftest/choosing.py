"""Which faults the user asked for."""

from collections.abc import Iterator, Sequence

from rig.files.words import fold, unknown
from rig.verdict import BadInput
from rig.virtual.faults import FAULTS, FaultKind, PlantedFault


def choose_faults(words: Sequence[str]) -> list[PlantedFault]:
    """Each word is a fault's name or a kind. No words at all choose every fault."""
    chosen: set[str] = set()
    for word in words:
        named = {it.name for it in FAULTS.values() if fold(word) in (fold(it.name), fold(it.kind))}
        if not named:
            problem = unknown("fault or kind", word, [*FaultKind, *FAULTS])
            raise BadInput(f"{problem} (`rig selftest --list` shows them all)")
        chosen |= named
    return [fault for fault in FAULTS.values() if fault.name in chosen or not words]


def list_faults(faults: Sequence[PlantedFault]) -> Iterator[str]:
    width = max(len(fault.name) for fault in faults)
    for kind in dict.fromkeys(fault.kind for fault in faults):
        yield str(kind)
        for fault in faults:
            if fault.kind is kind:
                note = " (intermittent)" if fault.intermittent else ""
                yield f"  {fault.name:<{width}}  {fault.description}{note}"
