"""Olympic sprints, and the seasons of the best-known football clubs."""

from collections import defaultdict
from collections.abc import Iterator

from model import Candidate, subjects
from packages import BOKEH, VEGA


def _sprints() -> Iterator[Candidate]:
    for row in BOKEH.rows("bokeh_sampledata/_data/sprint.csv"):
        # The games of 1906 are no longer counted as Olympics.
        if row["Medal"] == "GOLD" and row["Year"] != "1906":
            yield Candidate("sprint", f"the {row['Year']} Olympics", float(row["Time"]), "sprint")


def _football() -> Iterator[Candidate]:
    """Points only: a few scores in the table are a goal out, which spoils totals of goals."""
    points: dict[tuple[str, int], list[int]] = defaultdict(list)
    for match in VEGA.json("package/data/football.json"):
        if match["home_score"] is not None:
            season = int(match["date"][:4]) - (match["date"][5:7] < "07")
            lead = match["home_score"] - match["away_score"]
            for team, margin in ((match["home_team"], lead), (match["away_team"], -lead)):
                points[team, season].append(3 if margin > 0 else 1 if margin == 0 else 0)
    for listed, (club, league, matches) in subjects("football").items():
        for season in range(2013, 2017):
            results = points[listed, season]
            if len(results) != matches:
                raise LookupError(f"{listed} has {len(results)} results in {season}, not {matches}")
            subject = f"{club} in the {season}–{(season + 1) % 100} {league} season ({matches} matches)"
            yield Candidate("league-points", subject, sum(results), "openfootball", name=f"{club} {season}")


def candidates() -> Iterator[Candidate]:
    yield from _sprints()
    yield from _football()
