"""The familiar chemical elements."""

from collections.abc import Iterator

from model import Candidate, rounded, subjects
from packages import BOKEH, MENDELEEV

KELVIN_AT_ZERO_CELSIUS = 273.15
#: Of tin's two forms, white is the everyday metal. No other element with several forms is asked for these.
QUERY = """
    SELECT symbol, atomic_number, atomic_weight, density, discovery_year, melting_point, boiling_point
    FROM elements LEFT JOIN (SELECT * FROM phasetransitions WHERE allotrope IS NOT 'gray') USING (atomic_number)
"""
#: Each measure's column in the second source, in the order of the query.
COLUMNS = {
    "atomic-number": "atomic number",
    "atomic-weight": "atomic mass",
    "density": "density",
    "element-discovery": "year discovered",
    "melting-point": "melting point",
    "boiling-point": "boiling point",
}


def _as_asked(measure: str, figure: float) -> float:
    if measure.endswith("-point"):
        return round(figure - KELVIN_AT_ZERO_CELSIUS)
    return rounded(figure) if measure in ("atomic-weight", "density") else figure


def candidates() -> Iterator[Candidate]:
    lists = subjects("elements")
    rows = MENDELEEV.query("mendeleev/elements.db", QUERY)
    first = {symbol: dict(zip(COLUMNS, figures, strict=True)) for symbol, *figures in rows}
    second = {row["symbol"]: row for row in BOKEH.rows("bokeh_sampledata/_data/elements.csv")}
    for measure, column in COLUMNS.items():
        for symbol in lists["asked"][measure].split():
            value = _as_asked(measure, first[symbol][measure])
            other = second[symbol][column].partition("(")[0]
            others = {"Bokeh's periodic table": _as_asked(measure, float(other))} if other else {}
            yield Candidate(measure, lists["names"][symbol], value, "mendeleev", others=others)
