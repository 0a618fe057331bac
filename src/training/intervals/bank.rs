//! The bank of sourced quantities, and drawing from it.

use std::{collections::BTreeMap, fmt, sync::LazyLock};

use foldhash::HashSet;
use rand::seq::{IndexedRandom, IteratorRandom};
use serde::{Deserialize, Serialize};

use crate::{
    Code, Error, Result, content, probability::Scale, text::capitalised, training::Random,
};

static BANK: LazyLock<Result<Bank>> = LazyLock::new(|| {
    Bank::read(
        include_str!("../../../content/bank/measures.toml"),
        include_str!("../../../content/bank/questions.csv"),
    )
});

pub struct Bank {
    pub quantities: Vec<Quantity>,
    pub credits: Vec<String>,
}

/// Everything about a question, so that a log does not depend on the bank that it came from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Quantity {
    pub id: String,
    pub domain: String,
    pub measure: String,
    pub subject: String,
    pub question: String,
    /// What to ask of two that share these words and a measure.
    pub comparison: String,
    pub unit: String,
    pub scale: Scale,
    /// The standard deviation of the measure on its scale, by which scores are made comparable.
    pub spread: f64,
    pub value: f64,
    pub source: String,
}

#[derive(Deserialize)]
struct Catalogue {
    source: Vec<Source>,
    measure: Vec<Measure>,
}

#[derive(Deserialize)]
struct Source {
    id: String,
    name: String,
    credit: String,
}

#[derive(Deserialize)]
struct Measure {
    id: String,
    domain: String,
    question: String,
    comparison: String,
    unit: String,
    scale: Scale,
}

#[derive(Deserialize)]
struct QuestionRow {
    id: String,
    measure: String,
    subject: String,
    year: String,
    value: f64,
    source: String,
    confirmed_by: String,
}

pub fn bank() -> Result<&'static Bank> {
    BANK.as_ref().map_err(Clone::clone)
}

impl Bank {
    fn read(measures: &str, questions: &str) -> Result<Self> {
        let catalogue: Catalogue = content::parse("measures.toml", measures)?;
        let rows: csv::Result<Vec<QuestionRow>> =
            csv::Reader::from_reader(questions.as_bytes()).deserialize().collect();
        let rows = rows.map_err(broken)?;

        let mut quantities = Vec::new();
        for measure in &catalogue.measure {
            let own: Vec<_> = rows.iter().filter(|row| row.measure == measure.id).collect();
            let places = own.iter().map(|row| measure.scale.place(row.value, row.value));
            let spread = statrs::statistics::Statistics::std_dev(places);
            for row in own {
                let source = catalogue.source.iter().find(|source| source.id == row.source);
                let source = source.ok_or_else(|| broken(&row.id))?;
                quantities.push(Quantity::new(row, measure, source, spread));
            }
        }
        let credits = catalogue.source.into_iter().map(|source| source.credit).collect();
        Ok(Self { quantities, credits })
    }

    /// A domain first, then one of its measures, so that the largest tables do not crowd out the rest.
    pub fn draw(&self, seen: &HashSet<String>, random: &mut Random) -> Option<&Quantity> {
        draw_from(self.unseen(seen), random)
    }

    /// Two of one measure that differ by more than their sources might.
    pub fn draw_pair(&self, seen: &HashSet<String>, random: &mut Random) -> Option<[&Quantity; 2]> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for quantity in self.unseen(seen) {
            groups.entry(quantity.comparable_by()).or_default().push(quantity);
        }
        let mut with_rivals = Vec::new();
        for group in groups.values() {
            with_rivals.extend(
                group.iter().filter(|one| group.iter().any(|other| one.is_apart_from(other))),
            );
        }
        let first = draw_from(with_rivals.into_iter(), random)?;
        let mut rivals = groups.remove(&first.comparable_by())?;
        rivals.retain(|other| first.is_apart_from(other));
        Some([first, *rivals.choose(random)?])
    }

    fn unseen(&self, seen: &HashSet<String>) -> impl Iterator<Item = &Quantity> {
        self.quantities.iter().filter(|quantity| !seen.contains(&quantity.id))
    }
}

impl Quantity {
    fn new(row: &QuestionRow, measure: &Measure, source: &Source, spread: f64) -> Self {
        let filled = |text: &str| {
            capitalised(&text.replace("{subject}", &row.subject).replace("{year}", &row.year))
        };
        Self {
            id: row.id.clone(),
            domain: measure.domain.clone(),
            measure: measure.id.clone(),
            subject: row.subject.clone(),
            question: filled(&measure.question),
            comparison: filled(&measure.comparison),
            unit: measure.unit.clone(),
            scale: measure.scale,
            spread: if spread > 0.0 { spread } else { 1.0 },
            value: row.value,
            source: match row.confirmed_by.as_str() {
                "" => source.name.clone(),
                second => format!("{}, confirmed by {second}", source.name),
            },
        }
    }

    /// What two quantities must share to be compared.
    fn comparable_by(&self) -> (&str, &str) {
        (&self.measure, &self.comparison)
    }

    fn is_apart_from(&self, other: &Self) -> bool {
        let least = if self.scale == Scale::Log { 1.1f64.log10() } else { self.spread / 10.0 };
        let own_place = self.scale.place(self.value, self.value);
        let other_place = self.scale.place(other.value, other.value);
        self.subject != other.subject && (own_place - other_place).abs() >= least
    }
}

fn broken(cause: impl fmt::Display) -> Error {
    Error::new(Code::BadContent, format!("the question bank is broken: {cause}"), "Rebuild it.")
}

fn draw_from<'b>(
    quantities: impl Iterator<Item = &'b Quantity>,
    random: &mut Random,
) -> Option<&'b Quantity> {
    let mut domains = BTreeMap::<_, BTreeMap<_, Vec<_>>>::new();
    for quantity in quantities {
        let measures = domains.entry(&quantity.domain).or_default();
        measures.entry(&quantity.measure).or_default().push(quantity);
    }
    let measures = domains.values().choose(random)?;
    let quantities = measures.values().choose(random)?;
    quantities.choose(random).copied()
}
