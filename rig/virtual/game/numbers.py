"""Numbers as the firmware reads and stores them."""

import re

_DIGITS = {10: re.compile(r"[ ,]*([0-9]*)"), 16: re.compile(r"[ ,]*([0-9A-Fa-f]*)")}


def read_number(text: str, base: int = 10) -> tuple[int, str]:
    """An unsigned 32-bit number and the text after it. A missing or malformed one is 0."""
    match = _DIGITS[base].match(text)
    assert match is not None
    return int(match[1] or "0", base) & 0xFFFFFFFF, text[match.end() :]


def read_numbers(text: str, count: int) -> list[int]:
    numbers = []
    for _ in range(count):
        number, text = read_number(text)
        numbers.append(number)
    return numbers


def as_signed(number: int, bits: int) -> int:
    half = 1 << bits - 1
    return (number + half) % (2 * half) - half
