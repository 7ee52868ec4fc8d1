"""How one build looks and steers, as `rig learn` found it, and the file that holds it."""

import json
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from rig.files.models import InvalidValue, VersionedModel
from rig.games.chyacht.rules.config import MenuRows
from rig.games.chyacht.vision.fields import Colours, FlatDie, Font, Mark, Number, Value, read_choice
from rig.protocol.screenshot import Screenshot

LOOK_FILE = "look.json"
Shown = dict[str, Value]  # By field. A field's name is its screen, a slash, and what it shows.
_KINDS = ("numbers", "choices", "dice", "colours")


def screen_of(name: str) -> str:
    return name.partition("/")[0]


def kind_of(name: str) -> str:
    return name.partition(" ")[0]


def is_among(name: str, parts: Collection[str]) -> bool:
    """Each part is a screen, or a kind of field."""
    return screen_of(name) in parts or kind_of(name) in parts


class BuildLook(VersionedModel):
    """Where the game shows what, and in which shapes."""

    menus: MenuRows = MenuRows()
    labels: dict[str, str] = Field(default_factory=dict)  # Which row or value a text is.
    fonts: dict[str, Font] = Field(default_factory=dict)
    faces: dict[str, Annotated[int, Field(ge=1, le=6)]] = Field(default_factory=dict)
    numbers: dict[str, Number] = Field(default_factory=dict)
    choices: dict[str, dict[str, Mark]] = Field(default_factory=dict)
    dice: dict[str, FlatDie] = Field(default_factory=dict)
    colours: dict[str, Colours] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _has_its_fonts(self) -> Self:
        for name, number in self.numbers.items():
            if number.font not in self.fonts:
                raise InvalidValue(f"there is no font '{number.font}'", "numbers", name)
        return self

    def fields(self) -> Iterator[str]:
        for kind in _KINDS:
            yield from getattr(self, kind)

    def has(self, name: str) -> bool:
        return any(name in getattr(self, kind) for kind in _KINDS)

    def read(self, name: str, screenshot: Screenshot) -> Value:
        indices = screenshot.indices
        if number := self.numbers.get(name):
            run = number.find(indices, self.fonts[number.font])
            return run.value if run else None
        if name in self.choices:
            return read_choice(self.choices[name], indices)
        if name in self.dice:
            return self.dice[name].read(indices, self.faces)
        return self.colours[name].read(screenshot) if name in self.colours else None

    def differences(self, screenshot: Screenshot, expected: Mapping[str, Value]) -> Shown:
        """What is shown instead, for each field that this look has and that is not as expected."""
        found = {}
        for name, value in expected.items():
            shown = self.read(name, screenshot)
            if shown != value and self.has(name):
                is_zero = not (shown or value) and name in self.numbers
                if not (is_zero and self.numbers[name].blank_zero):
                    found[name] = shown
        return found

    def borrow(self, other: "BuildLook", names: set[str]) -> None:
        """Take these fields from another look."""
        for kind in _KINDS:
            getattr(self, kind).update(
                {name: field for name, field in getattr(other, kind).items() if name in names}
            )
        for name in names & other.numbers.keys():
            font = self.add_font(other.fonts[other.numbers[name].font])
            self.numbers[name] = other.numbers[name].model_copy(update={"font": font})
        if names & other.dice.keys():
            self.faces.update(other.faces | self.faces)

    def add_font(self, font: Font) -> str:
        """Gives its name."""
        name = f"{font.width}x{font.height}"
        while self.fonts.setdefault(name, font) != font:
            name += "'"
        return name

    def text(self) -> str:
        """JSON with one field a line, so that a change reads well in a diff."""
        content: dict[str, Any] = {"version": self.version, **self.model_dump(mode="json")}
        content["numbers"] = self.model_dump(mode="json", exclude_defaults=True).get("numbers", {})
        parts = [f'"version": {content.pop("version")}']
        for key, entries in content.items():
            lines = (f"  {json.dumps(name)}: {json.dumps(it)}" for name, it in entries.items())
            parts.append(f'"{key}": {{\n' + ",\n".join(lines) + "\n}")
        return "{\n" + ",\n".join(parts) + "\n}\n"


@cache
def built_in_look(name: str) -> BuildLook:
    """`firmware` is CHYacht 0.1's. The virtual board has art of its own, so it has its own look."""
    return BuildLook.model_validate_json(
        (Path(__file__).parent / "looks" / f"{name}.json").read_bytes()
    )
