"""What the options screen says, in the rules' terms."""

from dataclasses import dataclass

from rig.camera.screens import read_options
from rig.player.wording import spell
from rig.protocol import Screenshot
from rig.rules import Felt, FirmwareConfig, Options, Speed
from rig.verdict import FirmwareFailure, Mismatch

SCREEN_SAYS = "screen says"


@dataclass(frozen=True)
class OptionsOnShow:
    antes: tuple[int, ...]  # Values are told by their width, which retuned antes may share.
    speed: Speed
    felt: Felt
    sound: bool

    @classmethod
    def read(cls, screenshot: Screenshot, config: FirmwareConfig) -> "OptionsOnShow":
        reading = read_options(screenshot.indices)
        if reading is None:
            raise FirmwareFailure("the options screen should be up, and is not")
        antes = tuple(ante for ante in config.antes if len(f"${ante}") == reading.ante_characters)
        if not antes:
            raise FirmwareFailure(
                f"the options screen shows none of the antes {spell(config.antes)}"
            )
        return cls(antes, Speed(reading.speed), Felt(reading.felt), not reading.sound_off)

    def differences(
        self,
        ante: int | None = None,
        speed: Speed | str | None = None,
        felt: Felt | str | None = None,
        sound: bool | None = None,
    ) -> list[Mismatch]:
        pairs = {
            "ante": (ante, ante if ante in self.antes else self.antes[0]),
            "speed": (None if speed is None else Speed.parse(speed), self.speed),
            "felt": (None if felt is None else Felt.parse(felt), self.felt),
            "sound": (sound, self.sound),
        }
        return [
            Mismatch(name, spell(wanted), spell(seen), source=SCREEN_SAYS)
            for name, (wanted, seen) in pairs.items()
            if wanted is not None and wanted != seen
        ]

    def differences_from(self, options: Options, config: FirmwareConfig) -> list[Mismatch]:
        ante = config.antes[options.ante_index]
        return self.differences(ante, options.speed, options.felt, options.sound)
