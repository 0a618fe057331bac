"""The power of 1,000 trials of 176 in each arm with no covariate, in plain Python."""

import random
from statistics import fmean, variance

PER_ARM, RUNS, ITEMS, SPREAD = 176, 1_000, 20, 0.15


def arm(mean_hit: float) -> list[float]:
    size = mean_hit * (1 - mean_hit) / SPREAD**2 - 1
    chances = (random.betavariate(mean_hit * size, (1 - mean_hit) * size) for _ in range(PER_ARM))
    return [abs(sum(random.random() < chance for _ in range(ITEMS)) / ITEMS - 0.8) for chance in chances]


def is_significant() -> bool:
    treated, control = arm(0.57), arm(0.50)
    return (fmean(treated) - fmean(control)) ** 2 > 1.96**2 * (variance(treated) + variance(control)) / PER_ARM


if __name__ == "__main__":
    random.seed(1)
    print(fmean(is_significant() for _ in range(RUNS)))
