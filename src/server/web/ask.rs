//! A new question: four fields, with the rest of the habit one step away.

use askama::Template;
use axum::response::Response;

use super::{
    actions,
    briefing::BriefingPanel,
    editing,
    estimate::{self, AMOUNTS, DAYS, RangeNames},
    field::Field,
    form::Form,
    visit::Visit,
};
use crate::{
    Code, Error, Result,
    ledger::{KindName, Ledger, Question},
    operations::{
        QuestionFields, Typed,
        questions::{self, AddQuestion},
        today::{self, Memory},
    },
    view::question_address,
};

const KINDS: [(KindName, &str); 4] = [
    (KindName::YesNo, "Yes or no"),
    (KindName::Date, "Date"),
    (KindName::Number, "Number"),
    (KindName::Choice, "Choice"),
];
const DUE_PRESETS: [(&str, &str); 4] = [
    ("friday", "Friday"),
    ("in 2 weeks", "2 weeks"),
    ("in a month", "1 month"),
    ("end of quarter", "Quarter"),
];
/// The stylesheet shows a row only once the one before it is filled.
const OPTION_ROWS: usize = 12;
const MOST_OPTIONS: usize = 100;
const TRIGGER_AMOUNTS: RangeNames = ["trigger-low", "trigger-best", "trigger-high"];
const TRIGGER_DAYS: RangeNames = ["trigger-earliest", "trigger-likeliest", "trigger-latest"];

#[derive(Template)]
#[template(path = "web/ask.html")]
struct Ask<'a> {
    form: Form,
    briefing: BriefingPanel,
    ledger: &'a Ledger,
    words: Vec<Memory>,
}

/// The fields of one option.
struct OptionRow {
    name: Field,
    chance: Field,
    moved: Field,
}

pub fn show(visit: Visit) -> Result<Response> {
    let context = visit.context()?;
    context.check_may("ask a question")?;
    let ledger = context.read()?;
    let mut form = visit.form.clone();
    if let Some(id) = form.given("like") {
        form = filled_like(form, ledger.question(&id)?);
    }
    form = form.or("kind", KindName::YesNo).or("resolves", actions::own_word(&visit)?);
    let briefing = BriefingPanel::new(&form, &context)?;
    if form.reply.has("adopt")
        && let Some((rate, class)) = &briefing.offer
    {
        form = form.set("base_rate", rate).set("reference_class", class);
    }
    let page = Ask { form, briefing, ledger: &ledger, words: today::word_meanings(&context)? };
    visit.page("/new", "New question", page)
}

/// The form with another question's terms, apart from its due date.
fn filled_like(mut form: Form, model: &Question) -> Form {
    let terms = [
        ("title", Some(model.title.clone())),
        ("kind", Some(model.kind.name().to_string())),
        // Whoever asks now is the judge.
        (
            "resolves",
            model.resolves.clone().filter(|text| !text.starts_with(Question::SELF_JUDGED)),
        ),
        ("tags", Some(model.tags.join(", "))),
        ("base_rate", model.base_rate.map(|rate| rate.brief())),
        ("reference_class", model.reference_class.clone()),
        ("unit", model.kind.unit().map(String::from)),
        ("level", model.kind.level().map(|level| level.to_string())),
    ];
    for (name, value) in terms {
        if let Some(value) = value {
            form = form.or(name, value);
        }
    }
    for (place, option) in model.kind.options().iter().enumerate() {
        form = form.or(&format!("name-{place}"), option);
    }
    form
}

impl Ask<'_> {
    fn is_kind(&self, kind: &KindName) -> bool {
        self.form.text("kind").parse().unwrap_or(KindName::YesNo) == *kind
    }

    fn option_rows(&self) -> Vec<OptionRow> {
        let count = named_rows(&self.form)
            .last()
            .map_or(0, |last| last + 2)
            .clamp(OPTION_ROWS, MOST_OPTIONS);
        let field = |stem: &str, place: usize, label: &str| {
            self.form.field(&format!("{stem}-{place}"), format!("{label} {}", place + 1))
        };
        let row = |place| OptionRow {
            name: field("name", place, "Option").example(" "),
            chance: field("chance", place, "Chance of").example("%"),
            moved: field("moved", place, "Option").example("%"),
        };
        (0..count).map(row).collect()
    }

    /// Whether a fold should be open, as it holds the field at fault.
    fn is_open(&self, fields: &[&str]) -> bool {
        self.form.field_at_fault().is_some_and(|name| fields.contains(&name))
    }
}

pub fn act(visit: Visit) -> Result<Response> {
    match request(&visit.form)
        .and_then(|request| questions::add_question(&visit.context()?, request))
    {
        Ok(saved) => {
            visit.done(&question_address(saved.id.as_deref().unwrap_or_default()), saved.into())
        }
        Err(error) => {
            let error = at_shown_field(error, &visit.form);
            visit.again(error, show)
        }
    }
}

fn kind(form: &Form) -> KindName {
    form.text("kind").parse().unwrap_or(KindName::YesNo)
}

/// The form holds the fields of every kind, and only those of the chosen one count.
fn request(form: &Form) -> Result<AddQuestion> {
    let mut fields = QuestionFields {
        kind: Some(kind(form)),
        resolves: Some(form.text("resolves")),
        resolve_by: Some(form.text("resolve_by")),
        tags: Some(editing::tags(&form.text("tags"))),
        ..QuestionFields::default()
    };
    let mut word = None;
    let (first, moved) = match kind(form) {
        KindName::YesNo => {
            fields.base_rate = form.typed("base_rate");
            fields.reference_class = form.given("reference_class");
            word = form.given("word");
            (form.typed("probability"), form.typed("trigger"))
        }
        KindName::Choice => {
            let names = named_rows(form).map(|place| form.text(&format!("name-{place}")));
            fields.options = Some(names.collect());
            (chances(form, "chance")?, chances(form, "moved")?)
        }
        KindName::Number => {
            fields.unit = Some(form.text("unit"));
            fields.level = form.typed("level");
            (estimate::range(form, AMOUNTS), estimate::range(form, TRIGGER_AMOUNTS))
        }
        KindName::Date => {
            fields.level = form.typed("level");
            (estimate::range(form, DAYS), estimate::range(form, TRIGGER_DAYS))
        }
    };
    let mut request = AddQuestion {
        title: Some(form.text("title")),
        fields,
        probability: first,
        why: form.given("why"),
        word,
        ..AddQuestion::default()
    };
    if moved.is_some() || form.given("text").is_some() {
        request.trigger = Some((moved.unwrap_or(form.value("trigger")), form.text("text")));
    }
    Ok(with_single_fields(request, form))
}

/// A program that posts this form may give the options and any forecast as the command line does.
fn with_single_fields(mut request: AddQuestion, form: &Form) -> AddQuestion {
    if form.reply.has("name-0") {
        return request;
    }
    if let Some(options) = &mut request.fields.options {
        *options = form.text("options").split('|').map(String::from).collect();
    }
    request.probability = request.probability.or(form.typed("probability"));
    request.word = form.given("word");
    request
}

/// The places of the rows in which an option is named.
fn named_rows(form: &Form) -> impl Iterator<Item = usize> {
    (0..MOST_OPTIONS).filter(|place| form.reply.given(&format!("name-{place}")).is_some())
}

/// The chance of each option, from the fields whose names start with `stem`, unless all are empty.
fn chances(form: &Form, stem: &str) -> Result<Option<Typed>> {
    let chance = |place: usize| form.reply.given(&format!("{stem}-{place}"));
    if (0..MOST_OPTIONS).all(|place| chance(place).is_none()) {
        return Ok(None);
    }
    let mut chances = Vec::new();
    for place in 0..MOST_OPTIONS {
        let name = format!("name-{place}");
        let (field, lack) = match (form.reply.given(&name), chance(place)) {
            (None, None) => continue,
            (Some(_), Some(chance)) => {
                chances.push(chance);
                continue;
            }
            (None, Some(_)) => (name, "name"),
            (Some(_), None) => (format!("{stem}-{place}"), "chance"),
        };
        let message = format!("option {} has no {lack}", place + 1);
        return Err(
            Error::new(Code::BadEstimate, message, "Give each option both.").in_field(&field)
        );
    }
    Ok(Some(Typed::from_percentages(&chances)))
}

/// An error about the forecast points at the field of a yes/no one, which other kinds hide. It
/// goes to the top of the form instead.
fn at_shown_field(error: Error, form: &Form) -> Error {
    let field = error.diagnostic().field.as_deref();
    if kind(form) != KindName::YesNo && matches!(field, Some("probability" | "trigger")) {
        return error.moved_to_field("forecast");
    }
    error
}
