//! A trial's report.

use askama::Template;

use super::{Document, ListingTable};
use crate::{
    operations::{score::reading::Listing, trial::words},
    text::capitalised,
    trial::{allocation::Arm, analysis::consort::ArmFlow, closing::TrialReport},
    view::charts::effects::Effects,
};

#[derive(Template)]
#[template(path = "trial/report.html")]
struct Sections<'a>(&'a TrialReport);

pub fn document(report: &TrialReport) -> String {
    let title = format!("{}{}", if report.simulated { "Simulated: " } else { "" }, report.title);
    Document {
        title,
        warnings: Vec::new(),
        body: Sections(report).to_string(),
        footer: "The design follows Fan (2026), doi:10.5281/zenodo.23764998.",
    }
    .to_string()
}

impl Sections<'_> {
    fn plot(&self) -> Effects {
        let rows: Vec<_> = self
            .0
            .analyses()
            .into_iter()
            .filter_map(|(name, found)| Some((name, found.difference, found.interval()?)))
            .collect();
        Effects::new(&rows, self.0.materials.protocol.analysis.smallest_effect)
    }

    fn arms(&self) -> impl Iterator<Item = ((Arm, &str), &ArmFlow)> {
        self.0
            .materials
            .protocol
            .arms()
            .into_iter()
            .zip([&self.0.analysis.flow.a, &self.0.analysis.flow.b])
    }

    fn tables(&self) -> [Listing; 3] {
        [self.0.baseline_table(), self.0.analyses_table(), self.0.outcomes_table()]
    }

    fn disclosure(&self) -> [(String, &str); 9] {
        let fields = self.0.materials.protocol.own_fields();
        fields.map(|(_, name, value)| {
            (
                capitalised(&name.replace('_', " ")),
                if value.is_empty() { "Not yet filled in" } else { value },
            )
        })
    }
}
