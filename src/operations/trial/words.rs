//! A trial's results in words and tables, for the terminal and the report alike.

use crate::{
    operations::score::reading::Listing,
    probability::number::whole_percent,
    text::capitalised,
    trial::{
        analysis::{
            Contrast,
            regression::{Estimate, Mean},
        },
        closing::TrialReport,
        study::Event,
    },
};

/// To three decimals, or fewer for a larger number.
pub fn figure(value: f64) -> String {
    let decimals = match value.abs() {
        ..1.0 => 3,
        ..10.0 => 2,
        _ => 1,
    };
    format!("{value:.decimals$}").replace('-', "−")
}

pub fn interval(low: f64, high: f64) -> String {
    format!("{} to {}", figure(low), figure(high))
}

pub fn p_value(p: f64) -> String {
    if p < 0.001 { "p < 0.001".to_owned() } else { format!("p = {p:.3}") }
}

/// A difference with its interval.
pub fn estimate(estimate: Option<Estimate>) -> String {
    estimate.map_or("not estimable, as too few were analysed".to_owned(), |e| {
        format!("{} (95% interval {})", figure(e.difference), interval(e.low, e.high))
    })
}

impl TrialReport {
    pub fn finding(&self) -> String {
        let modules = &self.materials.protocol.modules;
        format!(
            "The difference in calibration error, arm A ({}) minus arm B ({}), is {}.",
            modules.a,
            modules.b,
            estimate(self.analysis.primary)
        )
    }

    pub fn exclusions(&self) -> String {
        let (flow, limit) =
            (&self.analysis.flow, self.materials.protocol.analysis.most_excluded_percent);
        let share = 100.0 * flow.excluded as f64 / flow.randomised.max(1) as f64;
        format!(
            "{} of {} randomised were excluded: {share:.1}%, against a limit of {limit}%.",
            flow.excluded, flow.randomised
        )
    }

    pub fn manipulation(&self) -> String {
        let check = &self.analysis.manipulation;
        let Some(measure) = self.materials.protocol.analysis.manipulation_check.measure() else {
            return "No manipulation check was registered.".to_owned();
        };
        let test = check.p.map_or("too few were analysed".to_owned(), |p| {
            format!("Welch's test, one-sided {}", p_value(p))
        });
        let (outcome, was) =
            if check.passed { ("passed", "was") } else { ("failed", "was not shown to be") };
        format!(
            "The manipulation check {outcome}: arm A's {measure} {was} lower than arm B's ({test})."
        )
    }

    pub fn widening(&self) -> &'static str {
        let difference = |outcome| {
            self.analysis.secondary.iter().find(|contrast| contrast.outcome == outcome)?.difference
        };
        let is_wider = |outcome| difference(outcome).is_some_and(|width| width.low > 0.0);
        let is_closer = difference("relative_guess_error").is_some_and(|miss| miss.high < 0.0);
        if self.analysis.wider_intervals_only {
            "Wider intervals only: arm A's intervals were wider, and its best guesses on quantities were no closer."
        } else if is_wider("relative_width") {
            "Arm A's intervals were wider, and its best guesses on quantities were also closer."
        } else if is_wider("relative_width_on_quantities") && !is_closer {
            "Arm A's intervals were not shown to be wider overall. On quantities alone they were wider, and its best guesses no closer."
        } else {
            "Arm A's intervals were not shown to be wider."
        }
    }

    /// The primary analysis, and then each sensitivity analysis that could be made.
    pub fn analyses(&self) -> Vec<(&'static str, Estimate)> {
        let others = &self.analysis.sensitivity;
        let all = [
            ("Primary analysis", self.analysis.primary),
            ("HC3 errors", others.hc3),
            ("Everyone with a post-test", others.everyone_with_a_post_test),
            ("Best case for the missing", others.best_case),
            ("Worst case for the missing", others.worst_case),
        ];
        all.into_iter().filter_map(|(name, estimate)| Some((name, estimate?))).collect()
    }

    pub fn analyses_table(&self) -> Listing {
        let row = |(name, e): (&str, Estimate)| {
            vec![name.to_owned(), e.n.to_string(), figure(e.difference), interval(e.low, e.high)]
        };
        let note = "Each is adjusted for pre-test calibration error and stratum.";
        listing(
            "Primary and sensitivity analyses",
            &["~analysis", ">analysed", ">A − B", ">95% interval"],
            self.analyses().into_iter().map(row),
            note,
        )
    }

    pub fn outcomes_table(&self) -> Listing {
        let mean = |arm: Mean| {
            let range = arm
                .mean_interval
                .map(|range| format!(" ({})", interval(range.low(), range.high())));
            arm.mean.map(figure).unwrap_or_default() + &range.unwrap_or_default()
        };
        let row = |contrast: &Contrast| {
            let difference = contrast
                .difference
                .map(|e| format!("{} ({})", figure(e.difference), interval(e.low, e.high)));
            vec![
                contrast.label.to_owned(),
                mean(contrast.a),
                mean(contrast.b),
                difference.unwrap_or_default(),
            ]
        };
        let note = "Means with 95% intervals, among those analysed. They are unadjusted and descriptive. A relative figure is each person's median, over items, of their value divided by the item's median in both arms.";
        let rows = std::iter::once(&self.analysis.calibration_error)
            .chain(&self.analysis.secondary)
            .filter(|contrast| contrast.a.n + contrast.b.n > 0)
            .map(row);
        listing("Outcomes by arm", &["~outcome", ">arm A", ">arm B", ">A − B"], rows, note)
    }

    pub fn baseline_table(&self) -> Listing {
        let rows = self.analysis.baseline.iter().map(|row| {
            let cell = |arm: Mean| match (&row.option, arm.mean) {
                (Some(_), Some(share)) => {
                    format!("{:.0} ({})", share * arm.n as f64, whole_percent(share))
                }
                (None, Some(mean)) => {
                    figure(mean)
                        + &arm.sd.map(|sd| format!(" ({})", figure(sd))).unwrap_or_default()
                }
                (_, None) => String::new(),
            };
            let option =
                row.option.as_ref().map(|option| format!(": {option}")).unwrap_or_default();
            vec![capitalised(&row.name) + &option, cell(row.a), cell(row.b)]
        });
        listing(
            "Baseline",
            &["~measure", ">arm A", ">arm B"],
            rows,
            "Mean (standard deviation) or count (share), among those randomised who did not withdraw.",
        )
    }

    /// When each thing was done, what it was, and its hash.
    pub fn record(&self) -> Vec<(String, &'static str, &str)> {
        let rows = self.history.0.iter().flat_map(|entry| {
            let rows = match &entry.event {
                Event::Registered { hash, seed_hash, .. } => {
                    vec![("Registered", hash.as_str()), ("Committed to the seed", seed_hash)]
                }
                Event::Amended { hash, .. } => vec![("Amended", hash.as_str())],
                Event::Locked { hash } => vec![("Locked the data", hash.as_str())],
                Event::Analysed => vec![("Analysed with coded arms", "")],
                Event::Unblinded => vec![("Unblinded; the seed", self.seed.as_str())],
            };
            rows.into_iter()
                .map(|(what, hash)| (entry.time.strftime("%F %H:%M UTC").to_string(), what, hash))
        });
        rows.collect()
    }
}

fn listing(
    title: &str,
    header: &[&'static str],
    rows: impl Iterator<Item = Vec<String>>,
    note: &str,
) -> Listing {
    Listing {
        title: title.to_owned(),
        header: header.to_vec(),
        rows: rows.collect(),
        note: Some(note.to_owned()),
    }
}
