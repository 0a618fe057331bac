//! Exporting the ledger.

use std::{io, sync::Arc};

use super::{Context, left_out, responses::RulesView};
use crate::{
    Code, Diagnostic, Result,
    diagnostic::{Change, Control, Remedy},
    exchange,
    keyword::keywords,
    ledger::{Ledger, Question, event},
    text::counted,
};

keywords! {
    /// A form in which the ledger can be exported.
    pub enum ExportFormat as "an export format" {
        Csv = "csv",
        Json = "json",
    }
}

/// The ledger as the caller may see it, ready to be written out.
pub struct Export {
    seen: Vec<Question>,
    ledger: Arc<Ledger>,
    pub warnings: Vec<Diagnostic>,
}

impl Export {
    pub fn new(context: &Context) -> Result<Self> {
        let ledger = context.read()?;
        let mut questions = Vec::new();
        let mut hidden = 0;
        for whole in ledger.questions() {
            let mut seen = context.view(whole).into_owned();
            event::pin_to_utc(&mut seen.notes, &ledger.rules().timezone);
            hidden += usize::from(seen.entries.len() < whole.entries.len());
            questions.push(seen);
        }
        let mut warnings: Vec<_> = left_out(&ledger).into_iter().collect();
        if hidden > 0 {
            let questions = counted(hidden, "open question");
            let message =
                format!("others' forecasts on {questions} are hidden until you have forecast");
            let remedy = Remedy::new("To export them too, {}.", [Change::TurnOn(Control::Reveal)]);
            warnings.push(Diagnostic::warning(Code::LeftOut, message, remedy));
        }
        Ok(Self { seen: questions, ledger, warnings })
    }

    pub fn write(&self, format: ExportFormat, out: &mut dyn io::Write) -> io::Result<()> {
        let rules = self.ledger.rules();
        match format {
            ExportFormat::Csv => exchange::write_csv(&self.seen, &rules.timezone, out),
            ExportFormat::Json => {
                exchange::write_json(&self.seen, &rules.timezone, RulesView::new(rules), out)
            }
        }
    }
}
