"""The job that the scorer is timed against: peers.py polars|duckdb IN.csv OUT.csv

For each forecaster and tenth of the scale: the count, the means, and the sums of Brier and log loss.
"""

import sys


def with_polars(source: str, target: str) -> None:
    import polars as pl

    p, y = pl.col("probability"), pl.col("outcome")
    schema = pl.Schema({"forecaster": pl.String, "question": pl.String, "probability": pl.Float64, "outcome": pl.Int8})
    pl.scan_csv(source, schema=schema).group_by("forecaster", bin=(p * 10).floor().clip(0, 9).cast(pl.Int8)).agg(
        n=pl.len(),
        mean=p.mean(),
        frequency=y.mean(),
        brier=((p - y) ** 2).sum(),
        log=(-pl.when(y == 1).then(p).otherwise(1 - p).log()).sum(),
    ).collect(engine="streaming").write_csv(target)


def with_duckdb(source: str, target: str) -> None:
    import duckdb

    duckdb.execute("SET enable_progress_bar = false")
    result = duckdb.sql(
        """SELECT forecaster, least(floor(probability * 10), 9)::INT AS bin, count(*) AS n,
                  avg(probability) AS mean, avg(outcome) AS frequency,
                  sum((probability - outcome) * (probability - outcome)) AS brier,
                  sum(-ln(CASE WHEN outcome = 1 THEN probability ELSE 1 - probability END)) AS log
           FROM read_csv($source, header = true, auto_detect = false, quote = '"', escape = '"', columns = {
               'forecaster': 'VARCHAR', 'question': 'VARCHAR', 'probability': 'DOUBLE', 'outcome': 'TINYINT'})
           GROUP BY ALL""",
        params={"source": source},
    )
    assert result is not None
    result.write_csv(target)


if __name__ == "__main__":
    {"polars": with_polars, "duckdb": with_duckdb}[sys.argv[1]](sys.argv[2], sys.argv[3])
