//! The fields in which a forecast of each kind is typed.

use super::{field::Field, form::Form};
use crate::{ledger::Kind, operations::Typed};

/// The names of a range's low bound, best guess and high bound.
pub type RangeNames = [&'static str; 3];

pub const AMOUNTS: RangeNames = ["low", "best", "high"];
pub const DAYS: RangeNames = ["earliest", "likeliest", "latest"];

/// `label` is for the one field of a yes/no question.
pub fn fields(form: &Form, kind: &Kind, label: &str) -> Vec<Field> {
    let required = |[low, best, high]: [Field; 3]| vec![low.required(), best, high.required()];
    match kind {
        Kind::YesNo => vec![form.field("probability", label).example("60%").required()],
        Kind::Choice(options) => {
            let field = |(place, option)| {
                form.field(&format!("option-{place}"), option).example("%").required()
            };
            options.iter().enumerate().map(field).collect()
        }
        Kind::Number { .. } => required(amount_fields(form, AMOUNTS)),
        Kind::Date { .. } => required(day_fields(form, DAYS)),
    }
}

pub fn amount_fields(form: &Form, [low, best, high]: RangeNames) -> [Field; 3] {
    [form.field(low, "Low"), form.field(best, "Best guess"), form.field(high, "High")]
}

pub fn day_fields(form: &Form, [low, best, high]: RangeNames) -> [Field; 3] {
    [
        form.field(low, "Earliest").example("next friday").day(),
        form.field(best, "Best guess").day(),
        form.field(high, "Latest").example("end of next month").day(),
    ]
}

/// Returns `None` if all three fields were left empty.
pub fn range(form: &Form, names: RangeNames) -> Option<Typed> {
    let [low, best, high] = names;
    names.iter().find_map(|name| form.reply.given(name))?;
    Some(Typed::from_bounds(&form.text(low), &form.text(high), form.reply.given(best)))
}

/// The forecast in whichever fields a question's page gave.
pub fn sent(form: &Form) -> Typed {
    if let Some(range) = range(form, AMOUNTS).or_else(|| range(form, DAYS)) {
        return range;
    }
    let chances: Vec<_> =
        (0..).map_while(|place| form.reply.given(&format!("option-{place}"))).collect();
    if chances.is_empty() { form.value("probability") } else { Typed::from_percentages(&chances) }
}
