//! The flow of participants through a trial, as CONSORT draws it.

use askama::Template;

use super::Chart;

#[derive(Template)]
#[template(path = "charts/flow.html")]
pub struct FlowDiagram {
    pub assessed: FlowBox,
    pub left_out: FlowBox,
    pub randomised: FlowBox,
    /// The boxes under each arm, from the top down.
    pub arms: Vec<Vec<FlowBox>>,
}

pub struct FlowBox {
    pub count: usize,
    pub label: String,
    /// The groups that make up the count.
    pub reasons: Vec<String>,
}

impl FlowBox {
    pub fn new(count: usize, label: impl Into<String>) -> Self {
        Self { count, label: label.into(), reasons: Vec::new() }
    }

    pub fn with_reasons(self, reasons: Vec<String>) -> Self {
        Self { reasons, ..self }
    }

    fn draw(&self, indent: &str, lines: &mut Vec<String>) {
        lines.push(format!("{indent}{} {}", self.count, self.label));
        for reason in &self.reasons {
            lines.push(format!("{indent}  · {reason}"));
        }
    }
}

impl Chart for FlowDiagram {
    fn in_text(&self) -> Vec<String> {
        let mut lines = Vec::new();
        self.assessed.draw("", &mut lines);
        self.left_out.draw("  ", &mut lines);
        self.randomised.draw("", &mut lines);
        for arm in &self.arms {
            for (place, group) in arm.iter().enumerate() {
                group.draw(if place == 0 { "  " } else { "    " }, &mut lines);
            }
        }
        lines
    }
}
