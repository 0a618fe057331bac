//! Forms that change what is already there, and send on only what their user changed.
//!
//! Each field goes out with a hidden twin that holds the value it was given. A field that comes back
//! equal to its twin was not touched, so a stale form cannot undo what someone else has since done.

use super::form::Form;
use crate::operations::{QuestionFields, Typed, detail::QuestionDetail, questions::EditQuestion};

/// Starts the name of a field's hidden twin.
const WAS: &str = "was-";

/// A form of present values, as its page shows it.
pub struct Prefilled {
    pub form: Form,
    /// The name and the value of each hidden twin.
    pub twins: Vec<(String, String)>,
}

/// `sent` may be this form, refused. What its user changed is then kept, and the rest is brought
/// up to date.
fn prefilled(sent: &Form, name: &str, values: Vec<(String, String)>) -> Prefilled {
    let mut form = sent.named(name);
    let mut twins = Vec::new();
    for (field, value) in values {
        if changed(&form, &field).is_none() {
            form = form.set(&field, &value);
        }
        twins.push((format!("{WAS}{field}"), value));
    }
    Prefilled { form, twins }
}

/// The field's text, which may be empty, unless it was left as it was given.
pub fn changed(form: &Form, name: &str) -> Option<String> {
    let twin = format!("{WAS}{name}");
    let is_untouched = form.reply.has(&twin) && form.text(&twin) == form.text(name);
    (form.reply.has(name) && !is_untouched).then(|| form.text(name))
}

pub fn edit_form(sent: &Form, question: &QuestionDetail) -> Prefilled {
    let row = &question.row;
    let terms = [
        ("title", Some(row.title.clone())),
        ("resolves", question.resolves.clone()),
        ("resolve_by", row.resolve_by.map(|day| day.to_string())),
        ("tags", Some(row.tags.join(", "))),
        ("base_rate", row.base_rate.map(|rate| rate.to_string())),
        ("reference_class", question.reference_class.clone()),
        ("unit", question.unit.clone()),
        ("level", question.level.map(|level| level.to_string())),
    ];
    let mut values = named(terms);
    for (place, option) in row.options.iter().enumerate() {
        values.push((format!("option-{place}"), option.clone()));
    }
    prefilled(sent, "edit", values)
}

pub fn correction_form(sent: &Form, question: &QuestionDetail) -> Prefilled {
    let outcome = question.row.outcome.as_ref().map(ToString::to_string).unwrap_or_default();
    // The menu spells yes and no with capitals.
    let in_menu =
        question.row.kind.outcomes().into_iter().find(|own| own.eq_ignore_ascii_case(&outcome));
    let values = named([
        ("outcome", Some(in_menu.map_or(outcome.clone(), String::from))),
        ("source", question.source.clone()),
        ("at", question.resolved_when.clone()),
    ]);
    prefilled(sent, "correct", values)
}

fn named<const N: usize>(values: [(&str, Option<String>); N]) -> Vec<(String, String)> {
    values.map(|(name, value)| (name.to_owned(), value.unwrap_or_default())).into()
}

/// Returns `None` if nothing was changed.
pub fn request(id: &str, form: &Form) -> Option<EditQuestion> {
    let changed = |name| changed(form, name);
    let fields = QuestionFields {
        resolves: changed("resolves"),
        resolve_by: changed("resolve_by"),
        tags: changed("tags").map(|text| tags(&text)),
        base_rate: changed("base_rate").map(Typed::Text),
        reference_class: changed("reference_class"),
        kind: None,
        options: options(form),
        unit: changed("unit"),
        level: changed("level").map(Typed::Text),
    };
    let title = changed("title");
    let note = form.given("note");
    if title.is_none() && note.is_none() && fields == QuestionFields::default() {
        return None;
    }
    Some(EditQuestion { id: id.to_owned(), title, new_id: None, note, fields })
}

/// Every option, if one was renamed or added.
fn options(form: &Form) -> Option<Vec<String>> {
    let names = (0..).map(|place| format!("option-{place}"));
    let names: Vec<_> = names.take_while(|name| form.reply.has(name)).collect();
    let added = form.given("new_option");
    if added.is_none() && names.iter().all(|name| changed(form, name).is_none()) {
        return None;
    }
    Some(names.iter().map(|name| form.text(name)).chain(added).collect())
}

pub fn tags(text: &str) -> Vec<String> {
    text.split(',').map(String::from).collect()
}
