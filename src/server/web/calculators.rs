//! The calculators. Each is a form whose answer has an address of its own.

use askama::Template;
use axum::response::Response;

use super::{Visit, form::Form};
use crate::{
    Result,
    operations::calculators::{
        self, BayesUpdate, CombineForecasts, Combined, ConvertOdds, Converted, Fair,
        ImpliedProbabilities, Posterior,
    },
    probability::{MarginMethod, OddsFormat, PoolMethod},
};

#[derive(Template)]
#[template(path = "web/calculators.html")]
struct Calculators {
    bayes: (Form, Option<Posterior>),
    ratios: (Form, Option<Posterior>),
    odds: (Form, Option<Converted>),
    implied: (Form, Option<Fair>),
    pool: (Form, Option<Combined>),
}

/// Each starts with a worked example.
pub fn show(visit: Visit) -> Result<Response> {
    let form = |name| visit.form.named(name);
    let update = |form: &Form| BayesUpdate {
        prior: form.value("prior"),
        likelihood_ratios: Vec::new(),
        hit_rate: None,
        false_alarm: None,
        negative: false,
        times: None,
    };
    let page = Calculators {
        bayes: answered(
            form("bayes").or("prior", "1%").or("hit_rate", "90%").or("false_alarm", "9%"),
            |form| {
                let (negative, times) = (
                    form.text("result").starts_with("clear"),
                    Some(1 + u32::from(form.text("result").ends_with("twice"))),
                );
                calculators::bayes_update(BayesUpdate {
                    hit_rate: Some(form.value("hit_rate")),
                    false_alarm: Some(form.value("false_alarm")),
                    negative,
                    times,
                    ..update(form)
                })
            },
        ),
        ratios: answered(
            form("ratios").or("prior", "30%").or("likelihood_ratios", "4, 0.5"),
            |form| {
                let likelihood_ratios =
                    Some(form.list("likelihood_ratios")).filter(|ratios| !ratios.is_empty());
                calculators::bayes_update(BayesUpdate {
                    likelihood_ratios: likelihood_ratios
                        .unwrap_or_else(|| vec![form.value("likelihood_ratios")]),
                    ..update(form)
                })
            },
        ),
        odds: answered(form("odds").or("value", "5/2"), |form| {
            calculators::convert_odds(ConvertOdds {
                value: form.value("value"),
                from: form.choice("from")?,
            })
        }),
        implied: answered(form("implied").or("odds", "2.6 2.4 4.3"), |form| {
            calculators::implied_probabilities(ImpliedProbabilities {
                odds: form.list("odds"),
                method: form.choice("method")?,
                from: None,
            })
        }),
        pool: answered(form("pool").or("probabilities", "61% 70% 40%"), |form| {
            calculators::combine_forecasts(CombineForecasts {
                probabilities: form.list("probabilities"),
                method: form.given("method"),
                weights: None,
            })
        }),
    };
    visit.page("/calculators", "Calculators", page)
}

fn answered<T>(mut form: Form, calculate: impl FnOnce(&Form) -> Result<T>) -> (Form, Option<T>) {
    let answer = calculate(&form).map_err(|error| form.refuse(error)).ok();
    (form, answer)
}

impl Calculators {
    /// Two hundred dots for the cases with the test's result, and whether each is real.
    fn dots(answer: &Posterior) -> Vec<(usize, usize, bool)> {
        let real = (answer.posterior.get() * 200.0).round() as usize;
        (0..200).map(|dot| (dot / 8 * 14 + 7, dot % 8 * 14 + 7, dot < real)).collect()
    }
}
