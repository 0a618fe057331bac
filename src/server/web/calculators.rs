//! The calculators. Each is a form whose answer has an address of its own.

use askama::Template;
use axum::response::Response;

use super::{form::Form, visit::Visit};
use crate::{
    Code, Error, Result,
    operations::calculators::{
        self, BayesUpdate, CombineForecasts, Combined, ConvertOdds, Converted, Fair,
        ImpliedProbabilities, Posterior,
    },
    probability::{MarginMethod, OddsFormat, PoolMethod},
    reports::Report,
    view::{Block, html::Blocks},
};

#[derive(Template)]
#[template(path = "web/calculators.html")]
struct Calculators {
    bayes: Calculator,
    ratios: Calculator,
    odds: Calculator,
    implied: Calculator,
    pool: Calculator,
    /// What the others hold goes with each form, so that using one does not reset the rest.
    kept: Vec<(String, String)>,
}

struct Calculator {
    form: Form,
    /// Empty if the form was refused.
    answer: Vec<Block>,
}

/// Each starts with a worked example.
pub fn show(visit: Visit) -> Result<Response> {
    let form = |name| own_form(&visit.form, name);
    let mut page = Calculators {
        kept: Vec::new(),
        bayes: Calculator::new(
            form("bayes").or("prior", "1%").or("hit_rate", "90%").or("false_alarm", "9%"),
            after_test,
        ),
        ratios: Calculator::new(
            form("ratios").or("prior", "30%").or("likelihood_ratios", "4, 0.5"),
            after_evidence,
        ),
        odds: Calculator::new(form("odds").or("value", "5/2"), converted),
        implied: Calculator::new(form("implied").or("odds", "2.6 2.4 4.3"), without_margin),
        pool: Calculator::new(form("pool").or("probabilities", "61% 70% 40%"), pooled),
    };
    for calculator in [&page.bayes, &page.ratios, &page.odds, &page.implied, &page.pool] {
        if calculator.form.error().is_none() {
            let name = calculator.form.name();
            let typed = own_form(&visit.form, name).reply.0;
            page.kept
                .extend(typed.into_iter().map(|(field, value)| (format!("{name}.{field}"), value)));
        }
    }
    visit.page("/calculators", "Calculators", page)
}

/// The fields of one calculator: as it sent them, or as another kept them, under `NAME.FIELD`.
fn own_form(sent: &Form, name: &str) -> Form {
    let mut form = Form::default().renamed(name);
    for (field, value) in &sent.reply.0 {
        match field.split_once('.') {
            None if sent.name() == name && field != "form" => form = form.or(field, value),
            Some((owner, field)) if owner == name && sent.name() != name => {
                form = form.or(field, value)
            }
            _ => {}
        }
    }
    form
}

impl Calculator {
    fn new<T: Report>(mut form: Form, calculate: fn(&Form) -> Result<T>) -> Self {
        let report = form.answered(calculate(&form));
        Self { form, answer: report.map(|report| report.document().blocks).unwrap_or_default() }
    }
}

fn after_test(form: &Form) -> Result<Posterior> {
    let result = form.text("result");
    calculators::bayes_update(BayesUpdate {
        prior: form.value("prior"),
        likelihood_ratios: Vec::new(),
        hit_rate: Some(form.value("hit_rate")),
        false_alarm: Some(form.value("false_alarm")),
        negative: result.starts_with("clear"),
        times: Some(if result.ends_with("twice") { 2 } else { 1 }),
    })
}

fn after_evidence(form: &Form) -> Result<Posterior> {
    let mut likelihood_ratios = form.list("likelihood_ratios");
    // One ratio is enough here, so "2,5" may be one or two.
    let typed = form.text("likelihood_ratios");
    if let [first, second] = &likelihood_ratios[..]
        && typed.chars().all(|letter| letter.is_ascii_digit() || letter == ',')
    {
        let one = if second.to_string().len() == 3 { "" } else { "." };
        let hint =
            format!("Write {first}{one}{second} for one ratio, or {first} {second} for two.");
        let error = Error::new(Code::BadValue, format!("{typed} could be read two ways"), hint);
        return Err(error.in_field("likelihood_ratios"));
    }
    // With none at all, the refusal would ask for a test's rates, which this form does not have.
    if likelihood_ratios.is_empty() {
        likelihood_ratios.push(form.value("likelihood_ratios"));
    }
    calculators::bayes_update(BayesUpdate {
        prior: form.value("prior"),
        likelihood_ratios,
        hit_rate: None,
        false_alarm: None,
        negative: false,
        times: None,
    })
}

fn converted(form: &Form) -> Result<Converted> {
    calculators::convert_odds(ConvertOdds {
        value: form.value("value"),
        from: form.reply.keyword("from")?,
    })
}

fn without_margin(form: &Form) -> Result<Fair> {
    calculators::implied_probabilities(ImpliedProbabilities {
        odds: form.list("odds"),
        method: form.reply.keyword("method")?,
        from: None,
    })
}

fn pooled(form: &Form) -> Result<Combined> {
    calculators::combine_forecasts(CombineForecasts {
        probabilities: form.list("probabilities"),
        method: form.given("method"),
        weights: None,
    })
}
