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
    scores: dict[tuple[str, int], list[tuple[int, int]]] = defaultdict(list)
    for match in VEGA.json("package/data/football.json"):
        if match["home_score"] is not None:
            season = int(match["date"][:4]) - (match["date"][5:7] < "07")
            scores[match["home_team"], season].append((match["home_score"], match["away_score"]))
            scores[match["away_team"], season].append((match["away_score"], match["home_score"]))
    for index, (listed, (club, league, matches)) in enumerate(subjects("football").items()):
        for season in range(2013, 2017):
            results = scores[listed, season]
            if len(results) != matches:
                raise LookupError(f"{listed} has {len(results)} results in {season}, not {matches}")
            subject = f"{club} in the {season}–{(season + 1) % 100} {league} season ({matches} matches)"
            name = f"{club} {season}"
            if (index + season) % 2:
                yield Candidate(
                    "league-goals", subject, sum(scored for scored, _ in results), "openfootball", name=name
                )
            else:
                points = sum(3 * (scored > conceded) + (scored == conceded) for scored, conceded in results)
                yield Candidate("league-points", subject, points, "openfootball", name=name)


def candidates() -> Iterator[Candidate]:
    yield from _sprints()
    yield from _football()
