"""The Sun, the Moon and the planets, from the constants that hapsira lists."""

import math
import re
from collections.abc import Iterator
from functools import cache

from model import Candidate, rounded
from packages import HAPSIRA

PLANETS = ("mercury", "venus", "earth", "mars", "jupiter", "saturn", "uranus", "neptune")
NAMES = {body: body.title() for body in (*PLANETS, "pluto")} | {
    "earth": "the Earth",
    "moon": "the Moon",
    "sun": "the Sun",
}
#: Both are definitions of units.
METRES_PER_AU = 149_597_870_700
SECONDS_PER_YEAR = 365.25 * 86_400


@cache
def constant(name: str) -> float:
    """The literal that hapsira's source gives for a constant. The source is read, never run."""
    for module in ("general", "mean_elements", "rotational_elements"):
        source = HAPSIRA.text(f"hapsira/constants/{module}.py")
        if match := re.search(rf'^{name} = Constant\(\s+".*",\s+".*",\s+\(?(-?[\d.e+]+)', source, re.MULTILINE):
            return float(match[1])
    raise LookupError(f"hapsira has no constant {name}")


def candidates() -> Iterator[Candidate]:
    for body, name in NAMES.items():
        radius, gm = constant(f"R_{body}"), constant(f"GM_{body}")
        yield Candidate("diameter", name, rounded(2 * radius / 1000, 4), "iau")
        yield Candidate("escape-speed", name, rounded(math.sqrt(2 * gm / radius) / 1000), "iau")
        if body != "earth":
            yield Candidate("mass", name, rounded(gm / constant("GM_earth")), "iau")
    for body in ("mercury", "venus", "mars", "jupiter", "saturn", "uranus", "neptune", "pluto", "moon"):
        hours = abs(constant(f"rotational_period_{body}")) * 24
        yield Candidate("rotation", NAMES[body], rounded(hours), "vallado")
    for body in PLANETS:
        metres = constant(f"mean_a_{body}") * METRES_PER_AU
        speed = math.sqrt(constant("GM_sun") / metres)
        yield Candidate("sun-distance", NAMES[body], rounded(metres / 1000), "nasa")
        yield Candidate("orbital-speed", NAMES[body], rounded(speed / 1000), "nasa")
        if body != "earth":
            yield Candidate("orbit", NAMES[body], rounded(2 * math.pi * metres / speed / SECONDS_PER_YEAR), "nasa")
