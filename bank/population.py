"""How many people there are, how old, how long they live and how many children they have."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache

import factbook
from countries import Country, familiar
from model import Candidate, rounded, some, subjects
from packages import BOKEH

PEOPLE = "People and Society"
AGE_GROUP_YEARS = 5


@cache
def _age_groups() -> dict[tuple[int, int], Counter[int]]:
    """The UN's head counts by place and year, and within those by the first age of each group."""
    places: dict[tuple[int, int], Counter[int]] = defaultdict(Counter)
    for row in BOKEH.rows("bokeh_sampledata/_data/population.csv.gz"):
        places[int(row["LocID"]), int(row["Year"])][int(row["AgeGrpStart"])] += int(row["Value"])
    return dict(places)


@cache
def _gapminder() -> dict[tuple[str, int], dict[str, str]]:
    return {(row["country"], int(row["year"])): row for row in BOKEH.rows("bokeh_sampledata/_data/gapminder.csv.gz")}


def gapminder(country: Country, year: int, column: str) -> float:
    (row, *_) = (_gapminder()[name, year] for name in country.spellings if (name, year) in _gapminder())
    return float(row[column])


def _share(groups: Counter[int], ages: range) -> float:
    return round(100 * sum(count for age, count in groups.items() if age in ages) / groups.total(), 1)


def _median_age(groups: Counter[int]) -> float:
    """Interpolated within the age group that holds the middle person."""
    remaining = groups.total() / 2
    for age, count in sorted(groups.items()):
        if count >= remaining:
            return round(age + AGE_GROUP_YEARS * remaining / count, 1)
        remaining -= count
    raise ValueError("no people")


def _factbook(country: Country, path: str) -> dict[str, float]:
    figure = factbook.dated(country.factbook_code, f"{PEOPLE}/{path}", 2015)
    return {} if figure is None else {factbook.NAME: figure}


def _from_un(country: Country, year: int) -> Iterator[Candidate]:
    groups = _age_groups()[country.un_code, year]
    yield Candidate("population", country.name, rounded(groups.total()), "un", year, series=True)
    if year == 2020:
        yield Candidate("aged-65", country.name, _share(groups, range(65, 200)), "un", year)
        groups = _age_groups()[country.un_code, 2015]
        children = _factbook(country, "Age structure/0-14 years")
        yield Candidate("under-15", country.name, _share(groups, range(15)), "un", 2015, children)
        median = _factbook(country, "Median age/total")
        yield Candidate("median-age", country.name, _median_age(groups), "un", 2015, median)


def candidates() -> Iterator[Candidate]:
    from_un = [candidate for year in (1960, 1990, 2020) for c in familiar(year) for candidate in _from_un(c, year)]
    for measure, year, count in (
        ("population", 1960, 50),
        ("population", 1990, 45),
        ("population", 2020, 60),
        ("aged-65", 2020, 60),
        ("under-15", 2015, 55),
        ("median-age", 2015, 55),
    ):
        yield from some(count, (c for c in from_un if (c.measure, c.year) == (measure, year)))
    for code, region in subjects("countries")["regions"].items():
        for year in (1950, 1980, 2020):
            people = rounded(_age_groups()[int(code), year].total())
            yield Candidate("region-population", region, people, "un", year, series=True)
    for country in familiar(1970):
        years = round(gapminder(country, 1970, "life_expectancy"), 1)
        yield Candidate("life-expectancy", country.name, years, "gapminder", 1970, series=True)
        children = round(gapminder(country, 1970, "fertility"), 1)
        yield Candidate("fertility", country.name, children, "gapminder", 1970, series=True)
