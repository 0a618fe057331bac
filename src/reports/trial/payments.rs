//! What each person is owed, as a table or as lines to paste.

use crate::{
    Diagnostic,
    diagnostic::Control,
    reports::Report,
    text::counted,
    trial::{
        materials::settings::Money,
        payments::{Payment, Payments},
    },
    view::{Block, Document, Table, Words},
};

impl Report for Payments {
    fn document(&self) -> Document {
        if let Some(form) = self.form {
            let lines = self.payments.iter().filter_map(|payment| payment.line_in(form));
            return Document::untitled(lines.map(Block::text).collect());
        }
        let amount = |money: Money| if money.0 == 0 { String::new() } else { money.to_string() };
        let table = Table::with_rows("Payments", &self.payments)
            .text("id", |payment| payment.id.clone().unwrap_or_else(|| "(none)".to_owned()))
            .text("state", |payment| payment.state)
            .figure("main", |payment| amount(payment.main))
            .figure("follow-up", |payment| amount(payment.follow_up))
            .figure("bonus", |payment| amount(payment.bonus))
            .figure("total", |payment| payment.total)
            .prose("note", note);
        let people = counted(self.payments.len(), "participant");
        let forms = ["approve", "approve-follow-up", "bonus"];
        let [approve, follow_up, bonus] = forms.map(|form| Control::Form.with(form));
        let advice = Words::from("For lines to paste into Prolific, add ")
            .code(approve)
            .plain(", ")
            .code(follow_up)
            .plain(" or ")
            .code(bonus)
            .plain(". Nothing here records what you have paid, so paste the bonuses only once.");
        Document::untitled(vec![
            Block::strong(format!(
                "{} {} is owed in all, among {people}.",
                self.currency, self.total
            )),
            Block::Table(table.finish()),
            Block::Aside(advice),
        ])
    }

    fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

fn note(payment: &Payment) -> &'static str {
    if payment.may_be_rejected {
        "Failed two attention checks, so the main part is not counted"
    } else if payment.may_go_on {
        "May still finish, so left off the forms"
    } else if payment.paid_by_platform.0 > 0 {
        "Paid by the platform"
    } else if payment.withdrew {
        "Withdrew"
    } else {
        ""
    }
}
