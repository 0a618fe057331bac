//! The calculators. Each is a form whose answer has an address of its own.

use askama::Template;
use axum::response::Response;

use super::{form::Form, visit::Visit};
use crate::{
    Result,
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
}

struct Calculator {
    form: Form,
    /// Empty if the form was refused.
    answer: Vec<Block>,
}

/// Each starts with a worked example.
pub fn show(visit: Visit) -> Result<Response> {
    let form = |name| visit.form.named(name);
    let page = Calculators {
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
    visit.page("/calculators", "Calculators", page)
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
