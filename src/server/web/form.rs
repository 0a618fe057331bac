//! A form on a page: what was sent in it, and why that was refused.

use askama::Template;

use super::field::Field;
use crate::{
    Error, Result, operations::Typed, screen::Reply, secrets, server::controls::explained,
};

/// A page may hold many forms. The one that was sent names itself in the field `form`.
#[derive(Clone, Default)]
pub struct Form {
    name: String,
    pub reply: Reply,
    error: Option<Error>,
}

#[derive(Template)]
#[template(path = "web/form_opening.html")]
pub struct Opening<'a> {
    name: &'a str,
    error: Option<String>,
}

impl Form {
    pub fn new(reply: Reply) -> Self {
        Self { name: reply.given("form").unwrap_or_default().to_owned(), reply, error: None }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// This form if it has that name, and otherwise an empty one.
    pub fn named(&self, name: impl AsRef<str>) -> Self {
        if self.name == name.as_ref() {
            self.clone()
        } else {
            Self::default().renamed(name.as_ref())
        }
    }

    pub fn renamed(self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self }
    }

    /// Fills in a field that was not sent.
    pub fn or(mut self, name: &str, value: impl ToString) -> Self {
        if !self.reply.has(name) {
            self.reply = self.reply.with(name, value);
        }
        self
    }

    /// Gives a field this value, whatever was sent.
    pub fn set(mut self, name: &str, value: impl ToString) -> Self {
        self.reply.0.retain(|(own, _)| own != name);
        self.or(name, value)
    }

    /// The field as it is, even if it is empty.
    pub fn text(&self, name: &str) -> String {
        self.given(name).unwrap_or_default()
    }

    /// Returns `None` for a field that was left empty.
    pub fn given(&self, name: &str) -> Option<String> {
        self.reply.given(name).map(String::from)
    }

    /// As [`Self::given`], for an operation to read.
    pub fn typed(&self, name: &str) -> Option<Typed> {
        self.given(name).map(Typed::Text)
    }

    /// As [`Self::text`], for an operation to read.
    pub fn value(&self, name: &str) -> Typed {
        Typed::Text(self.text(name))
    }

    /// Values with spaces or commas between them, or semicolons if they hold spaces of their own.
    pub fn list(&self, name: &str) -> Vec<Typed> {
        let text = self.text(name).replace(", ", ";").replace("%,", "%;");
        let separator = if text.contains(';') {
            ';'
        } else if text.contains(' ') || has_decimal_comma(&text) {
            ' '
        } else {
            ','
        };
        let values = text.split(separator).map(str::trim).filter(|value| !value.is_empty());
        values.map(|value| Typed::Text(value.to_owned())).collect()
    }

    pub fn refuse(&mut self, error: Error) {
        self.error = Some(error);
    }

    /// The answer to what the form asked. A refusal is kept instead, to be shown on the form.
    pub fn answered<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.refuse(error)).ok()
    }

    pub fn error(&self) -> Option<&Error> {
        self.error.as_ref()
    }

    /// The form's own name, and its error if that belongs to none of its fields.
    pub fn opening(&self) -> Opening<'_> {
        let has_place = self.field_at_fault().is_some_and(|name| self.reply.has(name));
        let error = if has_place { None } else { self.error().map(explained) };
        Opening { name: &self.name, error }
    }

    pub fn field(&self, name: &str, label: impl ToString) -> Field {
        // Forms on one page have fields of the same name, and a form's name may hold anything.
        let id = format!("{}-{name}", &secrets::hashed(self.name.as_bytes())[..8]);
        let field = Field::new(id, name, label.to_string(), self.text(name));
        match self.error() {
            Some(error) if self.field_at_fault() == Some(name) => field.at_fault(explained(error)),
            _ => field,
        }
    }

    pub fn field_at_fault(&self) -> Option<&str> {
        self.error()?.diagnostic().field.as_deref()
    }
}

/// Whether a comma in text without spaces must be a decimal mark, as in `0,6` or `61,5%`.
fn has_decimal_comma(text: &str) -> bool {
    text.split(',').any(|part| part == "0") || text.ends_with('%')
}
