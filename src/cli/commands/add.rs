//! `add`.

use std::process::ExitCode;

use crate::{
    Result,
    cli::{environment::Environment, prompt},
    ledger::{Kind, KindName},
    operations::{
        Context, Typed,
        questions::{self, AddQuestion},
    },
    probability::Probability,
    time,
};

pub fn run(request: AddQuestion, environment: &Environment) -> Result<ExitCode> {
    let context = environment.context()?;
    let mut request = request.with_model(&context)?;
    let incomplete = request.title.is_none()
        || request.fields.resolves.is_none()
        || request.fields.resolve_by.is_none();
    if incomplete && prompt::is_possible() {
        ask(&mut request, &context)?;
    }
    environment.output.show(&questions::add_question(&context, request)?)
}

/// The habit in order: the question, the base rate, and only then the forecast.
fn ask(request: &mut AddQuestion, context: &Context) -> Result<()> {
    let ledger = context.read()?;
    let fields = &mut request.fields;
    prompt::fill(&mut request.title, "What is the question?", prompt::anything)?;
    prompt::fill(&mut fields.resolves, "How could anyone settle it?", prompt::anything)?;
    let date = |text: &str| time::typed_days(text, context.today(&ledger));
    prompt::fill(&mut fields.resolve_by, "By when (2027-03-31, friday, +2w)?", date)?;
    if fields.implied_kind(&Kind::YesNo).is_some_and(|kind| kind != KindName::YesNo) {
        return Ok(());
    }
    if fields.base_rate.is_none() {
        fields.base_rate = prompt::optional(
            "How often do such things happen (Enter to skip)?",
            str::parse::<Probability>,
        )?
        .map(Typed::Text);
    }
    if fields.base_rate.is_some() && fields.reference_class.is_none() {
        fields.reference_class =
            prompt::optional("Which cases does that count (Enter to skip)?", prompt::anything)?;
    }
    if request.probability.is_none() {
        let allowed = |text: &str| ledger.rules().admit_probability(text.parse()?);
        request.probability =
            prompt::optional("Your forecast (Enter to skip)?", allowed)?.map(Typed::Text);
    }
    if request.probability.is_some() && request.why.is_none() {
        request.why = prompt::optional("Why?", prompt::anything)?;
    }
    Ok(())
}
