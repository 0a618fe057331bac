//! The reports of `compare` and `backtest`.

use super::Report;
use crate::{
    Diagnostic,
    operations::score::{Backtest, Compared},
    probability::PoolMethod,
    scoring::{Comparison, LASTING_EVIDENCE, backtest::SMALLEST_PANEL},
    text::counted,
    view::{
        Block, Document,
        NumberFormat::{self, Score},
        Table,
        charts::{IntervalChart, ScoreInterval},
    },
};

impl Report for Compared {
    fn document(&self) -> Document {
        let Comparison { n, difference, difference_interval: interval, evidence, .. } =
            self.comparison;
        let title = format!(
            "{} and {} on the {} that both answered",
            self.a,
            self.b,
            counted(n, "question")
        );
        let measure = self.measure.title();
        let format = NumberFormat::fitting([self.score_a, self.score_b]);
        let difference_format =
            if self.score_a < Some(10.0) { Score } else { NumberFormat::fitting([difference]) };
        let rows = [
            (self.a.as_str(), format.or_dash(self.score_a), None, evidence.map(|own| own.a)),
            (&self.b, format.or_dash(self.score_b), None, evidence.map(|own| own.b)),
            ("difference", difference_format.or_dash(difference), interval, None),
        ];
        let table = Table::with_rows(&title, &rows)
            .text("forecaster", |row| row.0)
            .figure(measure, |row| row.1.clone())
            .interval(difference_format, |row| row.2)
            .figure("evidence", |row| row.3.map(evidence_figure).unwrap_or_default())
            .finish();
        let mut note = format!("A lower {measure} is better.");
        if evidence.is_some() {
            note += &format!(
                " The verdict follows the interval. With evidence of {LASTING_EVIDENCE} or more, it also holds however often you look."
            );
        } else if interval.is_some() {
            note += " The evidence that holds however often you look cannot take weights, so it is left out.";
        }
        let mut blocks = vec![Block::strong(&self.verdict)];
        blocks.extend(self.cautions.iter().map(Block::notice));
        blocks.extend([Block::Table(table), Block::aside(note)]);
        if let Some(drawn) =
            ScoreInterval::new(&format!("{} minus {}", self.a, self.b), difference, interval)
        {
            let caption = format!("Difference in {measure}, with its 95% interval");
            let chart = IntervalChart::new("The difference between the two", &caption, vec![drawn]);
            blocks.push(Block::Illustration(vec![Block::chart(chart)]));
        }
        blocks.extend(self.provenance.iter().map(Block::aside));
        Document::new(title, blocks)
    }

    fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

fn evidence_figure(evidence: f64) -> String {
    match evidence {
        ..0.01 => "under 0.01".to_owned(),
        1e6.. => "over a million".to_owned(),
        _ => NumberFormat::Brief.number(evidence),
    }
}

impl Report for Backtest {
    fn document(&self) -> Document {
        let questions = counted(self.questions, "question");
        let title = format!("Pooling on {questions} with {SMALLEST_PANEL} or more forecasters");
        let is_log_odds = |method: &str| method == PoolMethod::LogOdds.as_str();
        let table = Table::with_rows(&title, &self.methods)
            .text("method", |row| row.method)
            .number("Brier", Score, |row| row.brier)
            .interval(Score, |row| row.brier_interval)
            .number("vs member", Score, |row| row.against_member.difference)
            .number("vs log-odds", Score, |row| {
                if is_log_odds(row.method) { None } else { row.against_log_odds.difference }
            })
            .interval(Score, |row| {
                if is_log_odds(row.method) {
                    None
                } else {
                    row.against_log_odds.difference_interval
                }
            })
            .finish();
        let note = format!(
            "The average member scored {}. Lower is better, so a negative difference is a gain.",
            Score.or_dash(self.average_member)
        );
        let mut blocks =
            vec![Block::strong(&self.verdict), Block::Table(table), Block::aside(note)];
        blocks.extend(self.provenance.iter().map(Block::aside));
        Document::new(title, blocks)
    }

    fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}
