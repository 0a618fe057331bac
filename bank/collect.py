"""Gather the candidates of every topic."""

from collections import Counter

import animals
import chemistry
import cities
import films
import food
import geography
import history
import indicators
import population
import space
import sport
from model import BankError, Candidate

TOPICS = (animals, chemistry, cities, films, food, geography, history, indicators, population, space, sport)


def candidates() -> list[Candidate]:
    """Every candidate, in the order of their ids."""
    found: list[Candidate] = [candidate for topic in TOPICS for candidate in topic.candidates()]
    if repeated := [name for name, count in Counter(candidate.id for candidate in found).items() if count > 1]:
        raise BankError(f"these ids are used twice: {', '.join(repeated)}")
    return sorted(found, key=lambda candidate: candidate.id)
