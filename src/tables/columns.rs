//! Finding which column holds what: by its name, or else by what is in it.

use clap::Args;
use schemars::JsonSchema;
use serde::Serialize;

use super::{
    DateOrder, Table,
    cells::{Chance, Reading, Scale, ScaleEvidence, Verdict, is_missing},
    table::Layout,
};
use crate::{
    Code, Error, Result,
    diagnostic::{listed, quoted},
    ledger::text::squashed,
};

#[derive(Args, Clone, Debug, Default, PartialEq)]
#[command(next_help_heading = "Reading a table")]
pub struct ColumnOptions {
    /// The column of forecasts
    #[arg(long, value_name = "COLUMN")]
    pub probability: Option<String>,
    /// The column of outcomes
    #[arg(long, value_name = "COLUMN")]
    pub outcome: Option<String>,
    /// The column that says who forecast, or none
    #[arg(long, value_name = "COLUMN")]
    pub forecaster: Option<String>,
    /// The column that says which question, or none
    #[arg(long, value_name = "COLUMN")]
    pub question: Option<String>,
    /// The column that says when, or none
    #[arg(long, value_name = "COLUMN")]
    pub time: Option<String>,
    /// Take each remaining column of probabilities as one forecaster
    #[arg(long)]
    pub wide: bool,
    /// What a number without a % sign is: percent or fraction (default: decided for each column)
    #[arg(long)]
    pub scale: Option<Scale>,
    /// The order in dates such as 03/04/2026: dmy, mdy or ymd
    #[arg(long, value_name = "ORDER")]
    pub date_order: Option<DateOrder>,
    /// Skip and count rows with a bad value, instead of stopping
    #[arg(long)]
    pub skip_invalid: bool,
    /// The sheet of a workbook (default: the first that holds forecasts)
    #[arg(long, value_name = "NAME")]
    pub sheet: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Probability,
    Outcome,
    Forecaster,
    Question,
    Time,
    Resolved,
    Deadline,
    BaseRate,
}

/// Where each thing is in a table.
#[derive(Clone, Debug)]
pub struct Columns {
    /// One column, or in a wide table one for each forecaster, with how to read it.
    pub(super) chances: Vec<(usize, Reading)>,
    pub(super) outcome: Option<usize>,
    pub(super) forecaster: Option<usize>,
    pub(super) question: Option<usize>,
    pub(super) time: Option<usize>,
    pub(super) resolved: Option<usize>,
    pub(super) deadline: Option<usize>,
    pub(super) base_rate: Option<usize>,
}

/// The columns that were used, by name.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ColumnsUsed {
    /// Several in a wide table.
    pub probability: Vec<String>,
    /// The scale of each of those.
    pub scale: Vec<Scale>,
    pub outcome: Option<String>,
    pub forecaster: Option<String>,
    pub question: Option<String>,
    pub time: Option<String>,
}

impl Role {
    pub const ALL: [Self; 8] = [
        Self::Probability,
        Self::Outcome,
        Self::Forecaster,
        Self::Question,
        Self::Time,
        Self::Resolved,
        Self::Deadline,
        Self::BaseRate,
    ];

    /// How usual `name` is for this role, with 0 the most usual.
    pub fn rank(self, name: &str) -> Option<usize> {
        let names: &[&str] = match self {
            Self::Probability => &[
                "probability",
                "prob p proba yprob yproba pyes probabilityyes probyes predictedprobability predprob forecastprobability",
                "forecast prediction predicted pred ypred yscore confidence chance likelihood credence estimate percent myforecast myprobability",
            ],
            Self::Outcome => &[
                "outcome",
                "result resolution actual y ytrue observed obs happened occurred truth groundtruth cametrue actualoutcome",
                "label correct iscorrect target resolved answer event status",
            ],
            Self::Forecaster => &[
                "forecaster",
                "forecastername forecasterid who",
                "user username userid model modelname agent author predictor",
                "expert participant judge person analyst",
                "name",
            ],
            Self::Question => &[
                "questionid qid",
                "question",
                "title questiontitle questiontext claim statement",
                "event item prediction description",
                "id",
            ],
            Self::Time => &[
                "time timestamp datetime forecasttime forecastdate",
                "date createdat created madeon datemade when",
            ],
            Self::Resolved => &[
                "resolvedat resolvedon resolveddate resolutiondate dateresolved resolutiontime",
                "resolved",
            ],
            Self::Deadline => &["resolveby due duedate deadline closes closedate by"],
            Self::BaseRate => &["baserate prior"],
        };
        // "Probability (%)" and a JSON path such as "forecast.probability" count too.
        let name = name.get(..name.len().min(200))?.split(['(', '[']).next()?;
        let (whole, last) = (squashed(name), squashed(name.rsplit('.').next()?));
        names.iter().position(|tier| tier.split(' ').any(|usual| usual == whole || usual == last))
    }

    fn flag(self) -> &'static str {
        match self {
            Self::Probability => "probability",
            Self::Outcome => "outcome",
            Self::Forecaster => "forecaster",
            Self::Question => "question",
            Self::Time | Self::Resolved | Self::Deadline | Self::BaseRate => "time",
        }
    }
}

impl Columns {
    /// The columns of a table that is to be scored.
    pub fn with_outcomes(table: &Table, options: &ColumnOptions) -> Result<Self> {
        let columns = Self::find(table, options)?;
        match columns.outcome {
            Some(_) => Ok(columns),
            None => Err(Finder {
                table,
                options,
                taken: columns.chances.iter().map(|chance| chance.0).collect(),
            }
            .cannot_tell(Role::Outcome)),
        }
    }

    pub fn find(table: &Table, options: &ColumnOptions) -> Result<Self> {
        let mut finder = Finder { table, options, taken: Vec::new() };
        let given = [
            &options.probability,
            &options.outcome,
            &options.forecaster,
            &options.question,
            &options.time,
        ];
        for name in given.into_iter().flatten().filter(|name| !is_none(name)) {
            finder.taken.push(column_named(&table.layout, name)?);
        }
        let outcome = finder.pick(Role::Outcome, &options.outcome)?;
        let probability = if options.wide {
            None
        } else {
            finder.pick(Role::Probability, &options.probability)?
        };
        let (forecaster, question) = match options.wide {
            true => (None, finder.pick(Role::Question, &options.question)?),
            false => (
                finder.pick(Role::Forecaster, &options.forecaster)?,
                finder.pick(Role::Question, &options.question)?,
            ),
        };
        let time = finder.pick(Role::Time, &options.time)?;
        let [resolved, deadline, base_rate] = [Role::Resolved, Role::Deadline, Role::BaseRate]
            .map(|role| finder.pick(role, &None).ok().flatten());
        let chances = match probability {
            Some(column) => vec![column],
            None => finder.by_content(Role::Probability),
        };
        if chances.is_empty() || (chances.len() > 1 && !options.wide) {
            finder.taken.retain(|&column| Some(column) != outcome);
            return Err(finder.cannot_tell(Role::Probability));
        }
        finder.taken.extend(&chances);
        let outcome = outcome.or_else(|| {
            only(&finder.by_content(Role::Outcome)).filter(|_| options.outcome.is_none())
        });
        let chances = chances.into_iter().map(|column| (column, finder.reading(column))).collect();
        Ok(Self { chances, outcome, forecaster, question, time, resolved, deadline, base_rate })
    }

    pub fn used(&self, layout: &Layout) -> ColumnsUsed {
        let name = |column: Option<usize>| column.map(|column| layout.header[column].clone());
        ColumnsUsed {
            probability: self
                .chances
                .iter()
                .filter_map(|&(column, _)| name(Some(column)))
                .collect(),
            scale: self.chances.iter().map(|(_, reading)| reading.scale()).collect(),
            outcome: name(self.outcome),
            forecaster: name(self.forecaster),
            question: name(self.question),
            time: name(self.time),
        }
    }
}

impl std::fmt::Display for ColumnsUsed {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let scaled = self
            .probability
            .iter()
            .zip(&self.scale)
            .map(|(name, scale)| format!("{} ({scale})", quoted(name)));
        write!(f, "probability {}", listed(scaled))?;
        let others = [
            ("outcome", &self.outcome),
            ("forecaster", &self.forecaster),
            ("question", &self.question),
            ("time", &self.time),
        ];
        others
            .into_iter()
            .filter_map(|(role, name)| Some((role, name.as_ref()?)))
            .try_for_each(|(role, name)| write!(f, "; {role} {}", quoted(name)))
    }
}

/// The column with this name, or with this number from 1.
pub fn column_named(layout: &Layout, name: &str) -> Result<usize> {
    let name = name.trim();
    let exact: Vec<_> = layout.columns().filter(|&column| layout.header[column] == name).collect();
    let by_number = || layout.columns().nth(name.parse::<usize>().ok()?.checked_sub(1)?);
    let found = if exact.len() > 1 {
        None
    } else {
        only(&exact).or_else(|| layout.find(&[name])).or_else(by_number)
    };
    found.ok_or_else(|| {
        let hint = format!(
            "Give a name or a number. The columns are: {}.",
            names(layout, layout.columns())
        );
        let problem =
            if exact.is_empty() { "there is no column" } else { "more than one column is called" };
        Error::new(Code::UnknownColumn, format!("{problem} {}", quoted(name)), hint)
            .in_file(&layout.name)
    })
}

struct Finder<'t> {
    table: &'t Table,
    options: &'t ColumnOptions,
    taken: Vec<usize>,
}

impl Finder<'_> {
    /// The column that was given, else the one with the most usual name whose values fit.
    fn pick(&mut self, role: Role, given: &Option<String>) -> Result<Option<usize>> {
        let layout = &self.table.layout;
        if let Some(name) = given {
            return (!is_none(name)).then(|| column_named(layout, name)).transpose();
        }
        let ranked =
            self.free().filter_map(|column| Some((role.rank(&layout.header[column])?, column)));
        // The most usual name is believed whatever it holds, so that an error can point at the bad value.
        let is_sure = |rank: usize, column: usize| match role {
            Role::Probability => rank <= 1,
            Role::Outcome => rank == 0 || (rank == 1 && self.values(column).next().is_none()),
            Role::Question => !self.holds_classes(column),
            _ => true,
        };
        let ranked: Vec<_> = ranked
            .filter(|&(rank, column)| {
                is_sure(rank, column) || (role != Role::Question && self.share(role, column) >= 0.5)
            })
            .collect();
        // A model's hard 0/1 predictions often stand beside its probabilities.
        let is_hard =
            |column| role == Role::Probability && self.share(Role::Outcome, column) == 1.0;
        let ranked: Vec<_> = ranked
            .into_iter()
            .map(|(rank, column)| ((rank > 0 && is_hard(column), rank), column))
            .collect();
        let best = ranked.iter().map(|&(rank, _)| rank).min();
        if best.is_some_and(|(is_hard, _)| is_hard) && !self.by_content(role).is_empty() {
            return Ok(None);
        }
        let columns: Vec<_> = ranked
            .iter()
            .filter(|(rank, _)| Some(*rank) == best)
            .map(|&(_, column)| column)
            .collect();
        if columns.len() > 1 && matches!(role, Role::Probability | Role::Outcome) {
            return Err(self.cannot_tell(role));
        }
        self.taken.extend(columns.first());
        Ok(columns.first().copied())
    }

    /// The free columns whose values fit the role. Fractions and % signs outrank whole numbers.
    fn by_content(&self, role: Role) -> Vec<usize> {
        // In a wide table a column that is left out goes unseen, so a doubtful one is read and its bad cells named.
        let least = if self.options.wide && role == Role::Probability { 0.5 } else { 0.8 };
        let fitting: Vec<_> =
            self.free().filter(|&column| self.share(role, column) >= least).collect();
        if role == Role::Outcome {
            return fitting;
        }
        let names_outcome =
            |&column: &usize| Role::Outcome.rank(&self.table.layout.header[column]).is_some();
        let has_outcome = self.options.wide
            && (self.options.outcome.is_some() || self.taken.iter().any(names_outcome));
        let counts_rows = |column| {
            self.values(column).count() > 1
                && (0..2).any(|from| {
                    self.values(column).zip(from..).all(|(text, row)| text.parse() == Ok(row))
                })
        };
        let fitting: Vec<_> = fitting
            .into_iter()
            .filter(|&column| {
                (has_outcome || self.share(Role::Outcome, column) < 1.0) && !counts_rows(column)
            })
            .collect();
        let is_plain = |&column: &usize| {
            self.values(column)
                .all(|text| !matches!(Chance::of(text), Chance::Bare(value) if value > 1.0))
        };
        let plain: Vec<_> = fitting.iter().copied().filter(is_plain).collect();
        if plain.is_empty() || self.options.wide { fitting } else { plain }
    }

    /// The share of a column's sampled values that fit the role.
    fn share(&self, role: Role, column: usize) -> f64 {
        let fits = |text: &&str| match role {
            Role::Outcome => Verdict::of(text) != Verdict::Text,
            _ => Chance::of(text).is_plausible(),
        };
        let decides = role != Role::Outcome
            || self.values(column).any(|text| matches!(Verdict::of(text), Verdict::Happened(_)));
        if decides {
            self.values(column).filter(fits).count() as f64
                / self.values(column).count().max(1) as f64
        } else {
            0.0
        }
    }

    /// Whether a column such as `prediction` holds a model's classes, and not claims.
    fn holds_classes(&self, column: usize) -> bool {
        let distinct = self.values(column).collect::<foldhash::HashSet<_>>().len();
        let repeats = distinct <= 20 && distinct * 3 <= self.values(column).count() * 2;
        Role::Probability.rank(&self.table.layout.header[column]).is_some()
            && (repeats || self.share(Role::Outcome, column) > 0.5)
    }

    fn reading(&self, column: usize) -> Reading {
        let mut evidence = ScaleEvidence::default();
        self.values(column).for_each(|text| evidence.see(Chance::of(text)));
        self.options.scale.map_or(evidence.reading(), Reading::As)
    }

    fn values(&self, column: usize) -> impl Iterator<Item = &str> {
        self.table
            .sample
            .iter()
            .filter_map(move |row| row.get(column))
            .map(String::as_str)
            .filter(|text| !is_missing(text))
    }

    fn free(&self) -> impl Iterator<Item = usize> {
        self.table.layout.columns().filter(|column| !self.taken.contains(column))
    }

    fn cannot_tell(&self, role: Role) -> Error {
        let layout = &self.table.layout;
        let everything = Finder { taken: Vec::new(), ..*self };
        let example = |role: Role, given: &Option<String>| {
            let guess =
                everything.by_content(role).first().map(|&column| layout.header[column].clone());
            format!(
                "--{} {}",
                role.flag(),
                shell_word(given.as_ref().or(guess.as_ref()).map_or("COLUMN", String::as_str))
            )
        };
        let flags = format!(
            "{} {}",
            example(Role::Probability, &self.options.probability),
            example(Role::Outcome, &self.options.outcome)
        );
        let several = role == Role::Probability && self.by_content(role).len() > 1;
        let wide = if several { " If each column is one forecaster, use --wide." } else { "" };
        let hint = format!(
            "The columns are: {}. Name them, as in: calibrant score {} {flags}{wide}",
            names(layout, layout.columns()),
            shell_word(&layout.name)
        );
        Error::new(
            Code::UnknownColumn,
            format!("cannot tell which column holds the {}", role.flag()),
            hint,
        )
        .in_file(&layout.name)
    }
}

fn is_none(name: &str) -> bool {
    name.trim().eq_ignore_ascii_case("none")
}

fn only(columns: &[usize]) -> Option<usize> {
    if let [column] = columns { Some(*column) } else { None }
}

fn names(layout: &Layout, columns: impl Iterator<Item = usize>) -> String {
    let names: Vec<_> = columns.map(|column| quoted(&layout.header[column])).take(60).collect();
    names.join(", ")
}

fn shell_word(word: &str) -> String {
    let is_plain =
        !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "_-./".contains(c));
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', "'\\''")) }
}
