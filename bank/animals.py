"""How long familiar mammals sleep, and what they and their brains weigh."""

from collections.abc import Iterator

from model import Candidate, rounded, subjects
from packages import PLOTNINE


def candidates() -> Iterator[Candidate]:
    mammals = {row["name"]: row for row in PLOTNINE.rows("plotnine/data/msleep.csv")}
    for listed, (subject, measures) in subjects("animals").items():
        row, name = mammals[listed], subject.partition(" ")[2]
        if "sleep" in measures:
            yield Candidate("sleep", subject, float(row["sleep_total"]), "msleep", name=name)
        if "body" in measures:
            yield Candidate("body-mass", subject, rounded(float(row["bodywt"]), 2), "msleep", name=name)
        if "brain" in measures:
            yield Candidate("brain-mass", subject, rounded(float(row["brainwt"]) * 1000, 2), "msleep", name=name)
