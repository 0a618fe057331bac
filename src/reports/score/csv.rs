//! One table of the report of `score`, as CSV. Its columns are the keys of the JSON.

use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::{
    Code, Error, Result,
    diagnostic::{Change, Control, Remedy},
    operations::score::{KindScores, NAMELESS, Named, ScoreReport, Standings, TableName},
    scoring::ForecastKind,
    tables::write::{csv_lines, value_cell},
};

type Row = Map<String, Value>;

/// The table for the first kind of forecast in the report.
pub fn score_csv(report: &ScoreReport, name: TableName) -> Result<String> {
    let rows = match name {
        TableName::Forecasters => forecasters(report)
            .into_iter()
            .map(|(name, scores)| row("forecaster", &name, &scores))
            .collect(),
        TableName::Groups => groups(report)?,
        TableName::Questions => questions(report),
        TableName::Bins => bins(report),
    };
    if rows.is_empty() {
        let remedy = Remedy::new(
            "Only chances and quantiles that have outcomes have bins, and {} and {} can leave them out.",
            [Change::Use(Control::Only), Control::Use.set("time-weighted")],
        );
        let remedy =
            if report.has_scores() { remedy } else { "No forecast has an outcome yet.".into() };
        return Err(Error::new(Code::NoForecast, format!("there are no {name} to list"), remedy));
    }

    let mut header = Row::new();
    for key in rows.iter().flat_map(Row::keys) {
        header.entry(key).or_insert(Value::Null);
    }
    let mut lines = vec![header.keys().cloned().collect()];
    for row in &rows {
        lines.push(
            header
                .keys()
                .map(|key| value_cell(key, row.get(key).unwrap_or(&Value::Null)))
                .collect(),
        );
    }
    csv_lines(&lines, b',')
}

/// The name and the JSON of each forecaster, best first.
fn forecasters(report: &ScoreReport) -> Vec<(String, Value)> {
    fn listed<T: Serialize>(
        overall: &T,
        each: &[Named<T>],
        standings: &Standings,
    ) -> Vec<(String, Value)> {
        if each.is_empty() {
            return vec![(NAMELESS.to_owned(), json!(overall))];
        }
        standings.sorted(each).into_iter().map(|own| (own.name.clone(), json!(own))).collect()
    }
    fn of_kind<T: Serialize>(scores: Option<&KindScores<T>>) -> Vec<(String, Value)> {
        scores.map(|own| listed(&own.overall, &own.forecasters, &own.standings)).unwrap_or_default()
    }
    match report.kinds().first() {
        None => Vec::new(),
        Some(ForecastKind::YesNo) => {
            listed(&report.overall, &report.forecasters, &report.standings)
        }
        Some(ForecastKind::Choice) => of_kind(report.choice.as_ref()),
        Some(ForecastKind::Number) => of_kind(report.number.as_ref()),
        Some(ForecastKind::Date) => of_kind(report.date.as_ref()),
        Some(ForecastKind::Quantile) => of_kind(report.quantile.as_ref()),
    }
}

fn groups(report: &ScoreReport) -> Result<Vec<Row>> {
    fn rows<T: Serialize>(groups: Option<&[Named<T>]>) -> Option<Vec<Row>> {
        Some(groups?.iter().map(|own| row("group", &own.name, &json!(own))).collect())
    }
    fn of_kind<T: Serialize>(scores: Option<&KindScores<T>>) -> Option<Vec<Row>> {
        rows(scores?.groups.as_deref())
    }
    let found = match report.kinds().first() {
        None => Some(Vec::new()),
        Some(ForecastKind::YesNo) => rows(report.groups.as_deref()),
        Some(ForecastKind::Choice) => of_kind(report.choice.as_ref()),
        Some(ForecastKind::Number) => of_kind(report.number.as_ref()),
        Some(ForecastKind::Date) => of_kind(report.date.as_ref()),
        Some(ForecastKind::Quantile) => of_kind(report.quantile.as_ref()),
    };
    found.ok_or_else(|| {
        let remedy = Remedy::new("Name their column with {}.", [Change::Use(Control::GroupBy)]);
        Error::new(Code::MissingArgument, "no groups were asked for", remedy)
    })
}

fn questions(report: &ScoreReport) -> Vec<Row> {
    let mut rows = Vec::new();
    for own in &report.questions {
        let outcome =
            own.outcome.parse::<f64>().ok().filter(|number| *number < 0.0 && number.is_finite());
        let outcome = outcome.map_or_else(|| json!(own.outcome), |negative| json!(negative));
        let mut row = row("question", &own.question, &json!({ "n": own.n, "outcome": outcome }));
        row.extend(own.means.iter().map(|&(name, mean)| (name.to_owned(), json!(mean))));
        rows.push(row);
    }
    rows
}

/// Those of a choice are by class, and for quantiles the central ranges stand in their place.
fn bins(report: &ScoreReport) -> Vec<Row> {
    let items = |value: &Value, key: &str| value[key].as_array().cloned().unwrap_or_default();
    let mut rows = Vec::new();
    for (name, scores) in forecasters(report) {
        for bin in items(&scores, "bins").iter().chain(&items(&scores, "coverage")) {
            rows.push(row("forecaster", &name, bin));
        }
        for class in std::iter::once(&scores["top_label"]).chain(&items(&scores, "classes")) {
            for bin in items(class, "bins") {
                let mut own = row("forecaster", &name, &json!({ "class": class["name"] }));
                flatten("", &bin, &mut own);
                rows.push(own);
            }
        }
    }
    rows
}

fn row(key: &str, name: &str, values: &Value) -> Row {
    let mut row = Row::from_iter([(key.to_owned(), json!(name))]);
    flatten("", values, &mut row);
    row
}

/// Adds the plain values of an object, naming `a.b` as `a_b`. Lists have tables of their own.
fn flatten(prefix: &str, object: &Value, row: &mut Row) {
    for (key, value) in object.as_object().into_iter().flatten() {
        let name = format!("{prefix}{key}");
        match value {
            _ if key == "name" || key == "reliability" => {}
            Value::Array(_) => {}
            Value::Object(_) => flatten(&format!("{name}_"), value, row),
            Value::Null if key.ends_with("_interval") => {
                flatten(&format!("{name}_"), &json!({ "low": null, "high": null }), row);
            }
            Value::Null if ["fair", "calibration_test", "top_label"].contains(&key.as_str()) => {}
            _ => {
                row.insert(name, value.clone());
            }
        }
    }
}
