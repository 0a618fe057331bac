//! One labelled field of a form, as markup.

use askama::Template;

use crate::view::People;

/// The most choices that a menu offers.
const MOST_CHOICES: usize = 200;

#[derive(Default, Template)]
#[template(path = "web/field.html")]
pub struct Field {
    id: String,
    name: String,
    label: String,
    value: String,
    hint: String,
    placeholder: String,
    error: Option<String>,
    required: bool,
    focused: bool,
    /// For a date, whether it lies `ahead` or is `near`. A script adds a picker, and says how it is read.
    day: &'static str,
    /// The id of a list of suggestions.
    list: &'static str,
    /// The value and text of each choice, which make it a menu.
    choices: Vec<(String, String)>,
}

impl Field {
    pub fn new(id: String, name: &str, label: String, value: String) -> Self {
        Self { id, name: name.to_owned(), label, value, ..Self::default() }
    }

    pub fn at_fault(self, error: String) -> Self {
        Self { error: Some(error), focused: true, ..self }
    }

    pub fn hint(self, hint: impl ToString) -> Self {
        Self { hint: hint.to_string(), ..self }
    }

    pub fn example(self, example: impl ToString) -> Self {
        Self { placeholder: example.to_string(), ..self }
    }

    pub fn required(self) -> Self {
        Self { required: true, ..self }
    }

    pub fn focused_if(self, is_wanted: bool) -> Self {
        Self { focused: self.focused || is_wanted, ..self }
    }

    pub fn day(self) -> Self {
        Self { day: "ahead", ..self }
    }

    pub fn past_day(self) -> Self {
        Self { day: "near", ..self }
    }

    /// A menu of forecasters, each by their name on a page.
    pub fn people(self, any: &str, names: &[&str], people: &People) -> Self {
        let mut menu = self.menu(any, names);
        for (_, text) in &mut menu.choices {
            *text = people.name(text).to_owned();
        }
        menu
    }

    pub fn suggesting(self, list: &'static str) -> Self {
        Self { list, ..self }
    }

    /// One of several fields with one name.
    pub fn numbered(self, number: usize, value: &str) -> Self {
        Self { id: format!("{}-{number}", self.id), value: value.to_owned(), ..self }
    }

    /// A menu of values, each with the text that stands for it.
    pub fn choices(self, choices: Vec<(String, String)>) -> Self {
        Self { choices, ..self }
    }

    /// A menu. Unless `any` is empty, it names a first choice that stands for no choice.
    pub fn menu(mut self, any: &str, choices: impl IntoIterator<Item: ToString>) -> Self {
        if !any.is_empty() {
            self.choices.push((String::new(), any.to_owned()));
        }
        for choice in choices.into_iter().take(MOST_CHOICES) {
            self.choices.push((choice.to_string(), choice.to_string()));
        }
        self
    }

    fn is_chosen(&self, choice: &str) -> bool {
        self.value == choice
    }
}
