//! One step of a drill, lesson or study, described once for both the browser and the terminal.

pub mod amount;
mod guess;
pub mod prose;
mod reply;

pub use reply::{Reply, refusal};

use crate::{scoring::Reliability, view::charts::lines::Lines};

#[derive(Default)]
pub struct Screen {
    pub title: String,
    /// Where the player is, such as "Round 2 of 8".
    pub status: String,
    /// How much is done, from 0 to 1.
    pub progress: Option<f64>,
    pub blocks: Vec<Block>,
    pub inputs: Vec<Input>,
    /// What sends the inputs, or moves on. Options that are buttons need none.
    pub button: Option<String>,
    /// Only a screen at rest has settings.
    pub settings: Vec<Input>,
    pub is_at_rest: bool,
    pub seconds_left: Option<u32>,
}

pub enum Block {
    Heading(String),
    Text(String),
    Aside(String),
    Question(String),
    /// Markdown.
    Prose(String),
    /// Right, wrong or neither, and what to say about it.
    Verdict(Option<bool>, String),
    Readouts(Vec<Readout>),
    Tree(Branch),
    /// The share of a group that is real, and a caption.
    Dots(f64, String),
    Range(RangePlot),
    Lines(Lines),
    Calibration(Reliability),
    Clue(Clue),
    Dial(Dial),
    /// Something to copy.
    Code(String),
    Link {
        address: String,
        text: String,
    },
    Beside(Vec<Block>, Vec<Block>),
    /// Hidden behind its summary until it is opened.
    Folded(String, Vec<Block>),
}

pub struct Readout {
    pub name: String,
    pub value: String,
    pub note: String,
}

/// A group in a crowd, and how it divides.
pub struct Branch {
    pub count: u64,
    pub label: String,
    /// Whether the answer is made from this count.
    pub is_used: bool,
    pub branches: Vec<Branch>,
}

/// A guess and the truth. Each has its place on the question's own scale, and a label.
pub struct RangePlot {
    pub low: (f64, String),
    pub guess: f64,
    pub high: (f64, String),
    pub truth: (f64, String),
}

pub struct Clue {
    pub source: String,
    pub text: String,
    pub is_for: bool,
    /// From 0 to 1, unless it is hidden.
    pub reliability: Option<f64>,
    pub strength: String,
}

/// Beliefs, in percent.
pub struct Dial {
    /// Where the needle swings from.
    pub from: f64,
    pub belief: f64,
    pub ghost: Option<f64>,
    pub speed: &'static str,
}

pub struct Input {
    pub name: String,
    pub label: String,
    pub control: Control,
}

pub enum Control {
    Text,
    /// A number in this unit, which may be empty.
    Amount(String),
    /// A whole percentage from 1 to 99, and where it starts.
    Slider(u8),
    /// Options, numbered from 1, that send the reply when pressed.
    Buttons(Vec<String>),
    /// Options, numbered from 1.
    Radios(Vec<String>),
    /// The value and text of each choice, and the present value.
    Menu(Vec<(String, String)>, String),
    Whole(u32),
    Tick(bool),
}

impl Screen {
    pub fn new(title: impl Into<String>, blocks: Vec<Block>) -> Self {
        Self { title: title.into(), blocks, ..Self::default() }
    }

    pub fn at(self, status: impl Into<String>, done: usize, of: usize) -> Self {
        Self { status: status.into(), progress: Some(done as f64 / of.max(1) as f64), ..self }
    }

    pub fn asking(self, inputs: Vec<Input>) -> Self {
        let sends_itself = inputs.iter().any(|input| matches!(input.control, Control::Buttons(_)));
        Self { button: (!sends_itself).then(|| "Submit".to_owned()), inputs, ..self }
    }

    pub fn then(self, button: impl Into<String>) -> Self {
        Self { button: Some(button.into()), ..self }
    }

    pub fn at_rest(self, settings: Vec<Input>) -> Self {
        Self { settings, is_at_rest: true, ..self }.then("Start")
    }
}

impl Readout {
    pub fn new(name: impl Into<String>, value: impl Into<String>, note: impl Into<String>) -> Self {
        Self { name: name.into(), value: value.into(), note: note.into() }
    }
}

impl RangePlot {
    /// The low end, guess, high end and truth, from 0 at the left to 1 at the right.
    pub fn shares(&self) -> [f64; 4] {
        let (left, right) = (self.low.0.min(self.truth.0), self.high.0.max(self.truth.0));
        [self.low.0, self.guess, self.high.0, self.truth.0]
            .map(|place| if right > left { (place - left) / (right - left) } else { 0.5 })
    }
}

impl Branch {
    pub fn new(count: u64, label: impl Into<String>, branches: Vec<Branch>) -> Self {
        Self { count, label: label.into(), is_used: false, branches }
    }

    pub fn used_if(self, is_used: bool) -> Self {
        Self { is_used, ..self }
    }
}

impl Input {
    pub fn new(name: impl Into<String>, label: impl Into<String>, control: Control) -> Self {
        Self { name: name.into(), label: label.into(), control }
    }

    pub fn percent(name: impl Into<String>, label: impl Into<String>) -> Self {
        Self::new(name, label, Control::Amount("%".to_owned()))
    }

    pub fn menu<V: ToString, T: ToString>(
        name: &str,
        label: &str,
        choices: impl IntoIterator<Item = (V, T)>,
        chosen: V,
    ) -> Self {
        let choices =
            choices.into_iter().map(|(value, text)| (value.to_string(), text.to_string()));
        Self::new(name, label, Control::Menu(choices.collect(), chosen.to_string()))
    }
}
