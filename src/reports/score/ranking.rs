//! What a ranking says, whatever the kind of forecast.

use std::cmp::Ordering;

use crate::{
    operations::score::{KindScores, Named, Standings},
    scoring::{Yardstick, ranking::Fair},
    text::capitalised,
    view::{
        Block, NumberFormat, Table, TableBuilder,
        charts::{IntervalChart, ScoreInterval},
    },
};

/// How many forecasters a chart of the leaders shows.
pub const MOST_LEADERS: usize = 12;

pub struct Ranked<'a, T> {
    /// Best first.
    pub rows: Vec<&'a Named<T>>,
    pub standings: &'a Standings,
}

impl<'a, T> Ranked<'a, T> {
    pub fn new(forecasters: &'a [Named<T>], standings: &'a Standings) -> Self {
        Self { rows: standings.sorted(forecasters), standings }
    }

    pub fn of_kind(scores: &'a KindScores<T>) -> Self {
        Self::new(&scores.forecasters, &scores.standings)
    }

    pub fn names(&self) -> Vec<String> {
        self.rows.iter().map(|row| row.name.clone()).collect()
    }

    pub fn has_several(&self) -> bool {
        self.rows.len() > 1
    }

    /// The name for the chart of all the rows.
    pub fn sole_name(&self) -> &'a str {
        match self.rows[..] {
            [only] => &only.name,
            _ => "All forecasts",
        }
    }

    pub fn title(&self) -> String {
        let ranking = if self.standings.is_fair { "Fair ranking" } else { "Ranking" };
        format!("{ranking} by {}", self.standings.by.title())
    }

    /// Who is first, and whether that could be luck. `raw` is a forecaster's mean loss.
    pub fn leader(&self, raw: impl Fn(&T) -> Option<f64>) -> Option<String> {
        let [first, second, ..] = self.rows[..] else { return None };
        let losses = [raw(&first.scores)?, raw(&second.scores).unwrap_or(f64::INFINITY)];
        let measure = self.standings.by.title();
        let best = NumberFormat::fitting(losses.map(Some)).number(losses[0]);
        let is_tied = match (first.standing(), second.standing()) {
            (Some(first), Some(second)) if self.standings.is_fair => first.rank == second.rank,
            _ => losses[0] == losses[1],
        };
        let Named { name: first, .. } = first;
        let Named { name: second, .. } = second;
        let has_units = matches!(self.standings.by, Yardstick::IntervalScore | Yardstick::Wis);
        if has_units && self.rows.iter().all(|row| row.standing().is_none()) {
            return Some(format!(
                "No two forecasters are known to share a question. The {measure} grows with a question's size, so it cannot say who is best."
            ));
        }
        if is_tied {
            return Some(format!("{first} and {second} are level at the top by {measure}."));
        }
        let opening = if !self.standings.is_fair {
            format!("{first} has the best {measure}, {best}.")
        } else if self.has_groups() {
            format!(
                "The forecasters fall into groups that share no question. In group 1, {first} ranks first."
            )
        } else {
            format!("{first} ranks first, allowing for which questions each answered.")
        };
        let Some(lead) = &self.standings.lead else { return Some(opening) };
        let luck = match lead.winner() {
            _ if lead.n == 0 => {
                format!("No question is known to be shared with {second}, who is second.")
            }
            _ if lead.difference_interval.is_none() => return Some(opening),
            Ordering::Less => {
                format!("On these questions the lead over {second} is more than luck.")
            }
            Ordering::Equal => format!("The lead over {second} could be luck."),
            Ordering::Greater => {
                format!("Yet {second} did better on the questions that both answered.")
            }
        };
        Some(format!("{opening} {luck}"))
    }

    fn has_groups(&self) -> bool {
        self.rows.iter().any(|row| row.standing().is_some_and(|fair| fair.group > 1))
    }

    /// The columns that every ranking starts with.
    pub fn table(&self) -> TableBuilder<'_, &'a Named<T>> {
        let table = Table::with_many_rows(&self.title(), &self.rows);
        if !self.standings.is_fair {
            return table.ranks().prose("forecaster", |row| row.name.clone());
        }
        let format = NumberFormat::fitting(
            self.rows
                .iter()
                .map(|row| row.standing().map(|fair| fair.effect.unwrap_or(fair.shrunk))),
        );
        self.with_fair_ranks(table)
            .prose("forecaster", |row| row.name.clone())
            .number("fair", format, |row| Some(row.standing()?.shrunk))
            .number("vs peers", format, |row| row.standing()?.effect)
            .interval(format, |row| row.standing()?.effect_interval)
    }

    /// The ranking for someone who wants no statistics. It is empty for a lone forecaster.
    pub fn plain(
        &self,
        kind: &str,
        n: fn(&T) -> usize,
        loss: impl Fn(&T) -> Option<f64>,
    ) -> Vec<Block> {
        if !self.has_several() {
            return Vec::new();
        }
        let table = Table::with_many_rows(&format!("Ranking on {kind}"), &self.rows);
        let table =
            if self.standings.is_fair { self.with_fair_ranks(table) } else { table.ranks() };
        let table = table
            .text("who", |row| row.name.clone())
            .count("forecasts", |row| n(&row.scores))
            .score("score", |row| loss(&row.scores));
        let mut key = format!("That is the {}, and lower is better.", self.standings.by.title());
        if self.standings.is_fair {
            key +=
                " The order also allows for which questions each answered, and for short records.";
        }
        vec![Block::Table(table.finish()), Block::aside(key)]
    }

    fn with_fair_ranks<'t>(
        &self,
        mut table: TableBuilder<'t, &'a Named<T>>,
    ) -> TableBuilder<'t, &'a Named<T>> {
        let shown = |row: &Named<T>, part: fn(Fair) -> usize| {
            row.standing().map_or("–".to_owned(), |fair| part(fair).to_string())
        };
        if self.has_groups() {
            table = table.figure("group", |row| shown(row, |fair| fair.group));
        }
        table.figure("rank", |row| shown(row, |fair| fair.rank))
    }

    /// What the fair columns mean.
    pub fn key(&self) -> Option<Block> {
        if !self.standings.is_fair {
            return None;
        }
        let mut key = format!(
            "\"vs peers\" is a forecaster's {} minus that of an average one on the same questions, so below 0 is better. \
            \"fair\" draws that toward 0 for a short record, and sets the order.",
            self.standings.by.title()
        );
        if self.has_groups() {
            key += " No question joins one group to another, so each is ranked by itself.";
        }
        if self.rows.iter().any(|row| row.standing().is_none()) {
            key += " Someone who shares no question has no rank.";
        }
        Some(Block::aside(key))
    }

    /// The leaders' effects, if they have intervals and the order is the fair one.
    pub fn fair_chart(&self) -> Option<IntervalChart> {
        let mut effects = Vec::new();
        for row in self.rows.iter().take(MOST_LEADERS) {
            if let Some(fair) = row.standing().filter(|fair| fair.group == 1) {
                effects.extend(ScoreInterval::new(&row.name, fair.effect, fair.effect_interval));
            }
        }
        if !self.standings.is_fair || effects.len() < 2 {
            return None;
        }
        let caption = format!(
            "{} minus peers', with its 95% interval",
            capitalised(self.standings.by.title())
        );
        Some(IntervalChart::new("The leading forecasters against their peers", &caption, effects))
    }
}

/// The section of the groups, whose figures `columns` adds.
pub fn groups<T>(
    groups: Option<&[Named<T>]>,
    columns: impl Fn(TableBuilder<'_, &Named<T>>) -> Table,
) -> Option<Block> {
    let rows: Vec<_> = groups?.iter().collect();
    if rows.is_empty() {
        return None;
    }
    let table = Table::with_many_rows("Groups", &rows).prose("group", |group| group.name.clone());
    Some(Block::section("Groups", vec![Block::Table(columns(table))]))
}
