"""firmware.yaml: the constants of a game that its author has retuned."""

from dataclasses import fields, replace
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import AfterValidator, Field, ValidationInfo, create_model, field_validator

from rig.files.models import InvalidValue, StrictModel, VersionedModel, load_model
from rig.files.words import fold
from rig.games.chyacht.rules import STOCK, Box, FirmwareConfig, Timings, parse_box
from rig.games.chyacht.rules.config import NEEDED_ROWS, MenuRows
from rig.verdict import BadInput

# The upper limits are those of the save page's fields.
BoxPoints = Annotated[int, Field(ge=1, le=255)]
Amount = Annotated[int, Field(ge=0, le=65_535)]
Positive = Annotated[int, Field(ge=1, le=65_535)]
Weight = Annotated[int, Field(ge=-100_000, le=100_000)]
Rows = Annotated[tuple[Annotated[str, AfterValidator(fold)], ...], Field(max_length=20)] | None

if TYPE_CHECKING:
    TimingChanges = StrictModel
else:
    TimingChanges = create_model(
        "TimingChanges",
        __base__=StrictModel,
        __doc__="Durations, in ticks.",
        **{
            timing.name: (Annotated[int, Field(ge=1, le=10_000)], timing.default)
            for timing in fields(Timings)
        },
    )


class FirmwareFile(VersionedModel):
    """The game's constants, where they differ from CHYacht 0.1's."""

    starting_purse: Annotated[int, Field(ge=1, le=1_000_000_000)] = STOCK.starting_purse
    antes: tuple[Positive, ...] = Field(STOCK.antes, min_length=2, max_length=8)
    paytable: dict[Amount, Amount] = Field(
        dict(STOCK.paytable), description="Points reached in a solo game, and the antes they pay."
    )
    win_pays: Amount = STOCK.win_pays
    tie_pays: Amount = STOCK.tie_pays
    yacht_pays: Amount = STOCK.yacht_pays
    upper_bonus_ante_divisor: Positive = STOCK.upper_bonus_ante_divisor

    full_house: BoxPoints = STOCK.full_house
    small_straight: BoxPoints = STOCK.small_straight
    large_straight: BoxPoints = STOCK.large_straight
    yacht: BoxPoints = STOCK.yacht
    upper_bonus: Amount = STOCK.upper_bonus
    upper_bonus_from: Positive = STOCK.upper_bonus_from
    yacht_bonus: Amount = STOCK.yacht_bonus

    house: Literal["exact", "legal"] = Field(
        STOCK.house, description="legal checks only that the house's moves are allowed."
    )
    house_par: dict[str, Weight] = Field({}, description="By box. Boxes left out keep their par.")
    house_point_value: Weight = STOCK.house_point_value
    house_upper_value: Weight = STOCK.house_upper_value
    house_yacht_bonus_value: Weight = STOCK.house_yacht_bonus_value

    dice: Literal["predicted", "checked"] = Field(
        STOCK.dice, description="checked takes unforced dice from the board, for another generator."
    )
    save_hook: bool = Field(False, description="The build has the hook of docs/save-hook.md.")
    save_layout: Literal["stock", "other"] = Field(
        STOCK.save_layout, description="other leaves the fields of the save pages unchecked."
    )
    timings: TimingChanges = Field(default_factory=TimingChanges)

    title_menu: Rows = Field(None, description="Its rows, with a game to continue.")
    pause_menu: Rows = None
    options_menu: Rows = None
    statistics_menu: Rows = None
    not_shown: tuple[Annotated[str, AfterValidator(fold)], ...] = Field(
        (), description="What the game no longer shows, as `rig learn` names it."
    )

    @field_validator("title_menu", "pause_menu", "options_menu", "statistics_menu")
    @classmethod
    def _has_its_rows(cls, rows: Any, about: ValidationInfo) -> Any:
        if rows is not None:
            MenuRows(**{str(about.field_name).removesuffix("_menu"): rows})
        return rows

    @field_validator("antes")
    @classmethod
    def _ascending(cls, antes: tuple[int, ...]) -> tuple[int, ...]:
        if any(low >= high for low, high in pairwise(antes)):
            raise ValueError("each must be larger than the one before")
        return antes

    @field_validator("paytable", mode="wrap")
    @classmethod
    def _one_row_a_score(cls, written: Any, check: Any) -> Any:
        rows = check(written)
        if len(rows) < len(written):
            raise ValueError("two rows are for the same points")
        return rows

    @field_validator("house_par")
    @classmethod
    def _by_box(cls, written: dict[str, int]) -> dict[str, int]:
        pars: dict[str, int] = {}
        for spelling, par in written.items():
            try:
                box = str(parse_box(spelling))
            except BadInput as problem:
                raise InvalidValue(problem.cause, spelling) from None
            if box in pars:
                raise InvalidValue(f"house_par names {box} twice", spelling)
            pars[box] = par
        return pars

    def model_post_init(self, context: Any) -> None:
        if self.starting_purse < self.antes[0]:
            cause = f"a starting purse of {self.starting_purse} does not cover the lowest ante"
            raise InvalidValue(cause, "starting_purse", "antes")

    def config(self) -> FirmwareConfig:
        values = {name: value for name, value in self if hasattr(STOCK, name)}
        menus = {menu: rows for menu in NEEDED_ROWS if (rows := getattr(self, f"{menu}_menu"))}
        values["menus"], values["stated_menus"] = MenuRows(**menus), tuple(menus)
        values["paytable"] = tuple(sorted(self.paytable.items()))
        values["house_par"] = tuple(self.house_par.get(str(b), STOCK.house_par[b]) for b in Box)
        values["timings"] = Timings(**self.timings.model_dump())
        return replace(STOCK, **values)


def load_config(path: Path | None) -> FirmwareConfig:
    return STOCK if path is None else load_model(path, FirmwareFile).config()
