"""The samples taken from one build, and the look that is fitted to them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from rig.games.chyacht.errors import ImpossibleLook
from rig.games.chyacht.learn.fitting import Labelled, Sample, fit_choice, fit_fonts, fit_number
from rig.games.chyacht.learn.sheet import attached
from rig.games.chyacht.player.shown import describe
from rig.games.chyacht.rules import FirmwareConfig
from rig.games.chyacht.rules.config import NEEDED_ROWS
from rig.games.chyacht.vision.fields import Font, Mask
from rig.games.chyacht.vision.look import BuildLook, Shown, is_among, kind_of, screen_of
from rig.protocol.screenshot import Screenshot
from rig.verdict import Mismatch

# A place that is right this often is the field's own, so the rest is the build's fault.
_MOSTLY = 0.6
_SELDOM_COVERED = 0.9


_TABLE_PARTS = {
    "the card": ("box", "offer", "filled", "upper_sum", "bonus"),
    "the tray": ("die", "held"),
    "the wall": ("total", "turn", "seat", "card"),
}
_PARTS = {f"table/{kind}": part for part, kinds in _TABLE_PARTS.items() for kind in kinds} | {
    "table/purse": "the purse",
    "table/cursor": "the cursor",
    "plate": "the dice cam's plate",
    "pause": "the pause menu",
    "dice": "the dice thrown",
}


def describe_parts(names: Iterable[str]) -> str:
    def part(name: str) -> str:
        screen = screen_of(name)
        return _PARTS.get(kind_of(name)) or _PARTS.get(screen, f"the {screen} screen")

    return ", ".join(sorted(set(map(part, names))))


class Lesson:
    """`known` is the look that the rig had. It only names things, and shows what has gone."""

    def __init__(self, known: BuildLook, config: FirmwareConfig) -> None:
        self.known = known
        self.config = config
        self.look = BuildLook(menus=config.menus)
        self.samples: list[Sample] = []

    def set_menus(self, **changes: object) -> None:
        menus = replace(self.look.menus, **changes)  # type: ignore[arg-type]
        self.look = self.look.model_copy(update={"menus": menus})

    def add(self, screenshot: Screenshot, shown: Shown) -> Sample:
        kept = {name: value for name, value in shown.items() if self._is_shown(name)}
        self.samples.append(Sample(screenshot, kept))
        return self.samples[-1]

    def names(self, *kinds: str) -> list[str]:
        found = (name for sample in self.samples for name in sample.shown)
        return [name for name in dict.fromkeys(found) if not kinds or kind_of(name) in kinds]

    def labelled(self, name: str, among: Iterable[Sample] | None = None) -> Labelled:
        samples = self.samples if among is None else among
        return [(sample, sample.shown[name]) for sample in samples if name in sample.shown]

    def learn_font(self, name: str) -> None:
        labelled = self.labelled(name)
        if not labelled or not fit_number(labelled, self.look.fonts)[1]:
            return
        try:
            fonts = list(fit_fonts(labelled))
        except ImpossibleLook as refusal:
            refusal.attachments += attached(labelled[0][0].screenshot)
            raise
        if fonts:
            font = min(fonts, key=lambda font: len(fit_number(labelled, {"": font})[1]))
            self._refuse_swapped_digits(font, labelled[0][0])
            self.look.add_font(font)

    def learn_numbers(self, *kinds: str) -> None:
        """A number that the samples cannot teach a font for may be in one that the rig knew."""
        for name in self.names(*kinds):
            labelled, fonts = self.labelled(name), self.look.fonts
            number, misread = fit_number(labelled, fonts)
            if misread and self.known.has(name):
                old = fit_number(labelled, self.known.fonts)
                if old[0] and not old[1]:
                    font = self.look.add_font(self.known.fonts[old[0].font])
                    number, misread = old[0].model_copy(update={"font": font}), []
            if number is None:
                continue
            wrong = {id(sample) for sample, _ in misread}
            right = [value for it, value in labelled if value and id(it) not in wrong]
            share = len(right) / max(sum(bool(value) for _, value in labelled), 1)
            runs = ((number.find(it.indices, fonts[number.font]), it, v) for it, v in misread)
            other = next((found for found in runs if found[0]), None)
            if not misread or (other is None and share >= _SELDOM_COVERED):
                self.look.numbers[name] = number
            elif other and self.known.has(name) and share >= _MOSTLY and len(set(right)) > 1:
                run, sample, value = other
                raise _not_its_value(name, value, run and run.value, sample)

    def learn_choices(self, *kinds: str) -> None:
        for name in self.names(*kinds):
            self.learn_choice(name, {})

    def learn_choice(self, name: str, zones: Mapping[str, Mask], *, is_word: bool = False) -> None:
        labelled = self.labelled(name)
        if labelled and (marks := fit_choice(labelled, zones, is_word=is_word)):
            self.look.choices[name] = marks

    def refuse_wrong_values(self, *kinds: str) -> None:
        """A number that is found nowhere, while its old place still shows one, is simply wrong."""
        for name in self.names(*kinds):
            if not self.look.has(name):
                self._refuse_if_always_read(name)

    def refuse_wrong_marks(self, name: str, beside: Sequence[str]) -> None:
        """A mark that looks as it did, among numbers that have not moved, is on the wrong one."""
        if beside and all(self.known.numbers.get(it) == self.look.numbers.get(it) for it in beside):
            self._refuse_if_always_read(name)

    def _refuse_if_always_read(self, name: str) -> None:
        labelled = [(sample, value) for sample, value in self.labelled(name) if value is not None]
        readings = [(it, value, self.known.read(name, it.screenshot)) for it, value in labelled]
        wrong = [it for it in readings if it[1] != it[2]]
        if wrong and all(shown is not None for _, _, shown in readings):
            sample, value, shown = wrong[0]
            raise _not_its_value(name, value, shown, sample)

    def lost(self) -> list[str]:
        """The fields that the known look has, and that these samples do not show."""
        return [name for name in self.names() if self.known.has(name) and not self.look.has(name)]

    def misread(self) -> dict[str, Sample]:
        """The fields that the known look reads wrongly, each with a sample that shows it."""
        found: dict[str, Sample] = {}
        for sample in self.samples:
            unseen = {name: it for name, it in sample.shown.items() if name not in found}
            wrong = {
                name: unseen[name] for name in self.known.differences(sample.screenshot, unseen)
            }
            covered = self.look.differences(sample.screenshot, wrong)
            found |= dict.fromkeys(wrong.keys() - covered.keys(), sample)
        return found

    def changed_menus(self) -> list[str]:
        now, before = self.look.menus, self.config.menus
        return [
            menu
            for menu in NEEDED_ROWS
            if getattr(now, menu) != getattr(before, menu)
            or (menu in now.wrapping) != (menu in before.wrapping)
            or (menu == "options" and now.felts != before.felts)
        ]

    def changes(self) -> set[str]:
        return {*self.misread(), *(f"{menu}/rows" for menu in self.changed_menus())}

    def whole_look(self) -> BuildLook:
        """With the known look's fields for what no sample could show, on unchanged screens."""
        look, sampled = self.look.model_copy(deep=True), set(self.names())
        changed = set(map(screen_of, self.changes()))
        unsampled = filter(self._is_shown, set(self.known.fields()) - sampled)
        look.borrow(self.known, {name for name in unsampled if screen_of(name) not in changed})
        taught = set(map(screen_of, look.labels.values()))
        labels = self.known.labels.items()
        look.labels.update({key: name for key, name in labels if screen_of(name) not in taught})
        return look

    def _is_shown(self, name: str) -> bool:
        return not is_among(name, self.config.not_shown)

    def _refuse_swapped_digits(self, font: Font, sample: Sample) -> None:
        for known in self.known.fonts.values():
            for digit, rows in enumerate(font.digits):
                if rows in known.digits and (was := known.digits.index(rows)) != digit:
                    raise ImpossibleLook(
                        f"the digit {digit} is drawn as a {was}",
                        attachments=attached(sample.screenshot),
                    )


def _not_its_value(name: str, value: object, shown: object, sample: Sample) -> ImpossibleLook:
    right, wrong = ("nothing" if it is None else str(it) for it in (value, shown))
    return ImpossibleLook(
        f"the {screen_of(name)} does not always show the right {describe(name)}",
        [Mismatch(describe(name), right, wrong, source="screen shows")],
        notes=["if the game's constants were changed on purpose, say how in firmware.yaml"],
        attachments=attached(sample.screenshot),
    )
