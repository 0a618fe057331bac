//! The calculators' answers, with their working.

use super::Report;
use crate::{
    operations::calculators::{Combined, Converted, Fair, Posterior},
    probability::{
        OddsFormat,
        number::{self, brief, plain},
    },
    view::{Block, Document, Table, charts::Dots},
};

impl Report for Posterior {
    fn document(&self) -> Document {
        let answer =
            Block::strong(format!("From {} to {}", self.prior.brief(), self.posterior.brief()));
        let mut blocks = vec![answer, Block::Lines(self.working.clone())];
        if self.crowd.is_some() {
            let caption = "Of 200 cases with this result, the filled ones are real.";
            let dots = Block::captioned(Dots { share: self.posterior.get() }, caption);
            blocks = vec![Block::Beside(blocks, vec![Block::Illustration(vec![dots])])];
        }
        Document::untitled(blocks)
    }
}

impl Report for Combined {
    fn document(&self) -> Document {
        let mut blocks =
            vec![Block::strong(format!("Pooled by {}: {}", self.method, self.probability.brief()))];
        if self.members.iter().any(|member| member.name.is_some()) {
            let mut table = Table::with_rows("Members", &self.members)
                .text("", |member| member.name.clone().unwrap_or_default())
                .figure("", |member| member.probability.brief());
            if self.members.iter().any(|member| member.weight != 1.0) {
                table = table.text("", |member| format!("weight {}", brief(member.weight)));
            }
            blocks.push(Block::Table(table.finish()));
        }
        blocks.push(Block::Lines(self.working.clone()));
        Document::untitled(blocks)
    }
}

impl Report for Converted {
    fn document(&self) -> Document {
        let (american, how_american) = if self.american > 0.0 {
            (format!("+{}", brief(self.american)), "100 × (1 − p) / p")
        } else {
            (brief(self.american), "−100 × p / (1 − p)")
        };
        let rows = [
            ("Probability", self.probability.brief(), "p"),
            ("Decimal", decimal_odds(self.decimal), "1 / p"),
            ("Fractional", self.fractional.clone(), "(1 − p) / p, against"),
            ("American", american, how_american),
            ("In favour", format!("{}:1", brief(self.in_favour)), "p / (1 − p)"),
            ("Log-odds", brief(self.log_odds), "ln(p / (1 − p))"),
        ];
        let table = Table::with_rows("The odds in each notation", &rows)
            .text("", |(name, ..)| *name)
            .figure("", |(_, value, _)| value.clone())
            .text("", |(.., working)| *working)
            .finish();
        let mut blocks = vec![Block::strong(format!("Read as {}", self.from)), Block::Table(table)];
        if self.from == OddsFormat::Fractional {
            let note = "These are a bookmaker's odds against. For a chance such as one in six, write \"1 in 6\".";
            blocks.insert(1, Block::text(note));
        }
        Document::untitled(blocks).with_footer(self.notice)
    }
}

impl Report for Fair {
    fn document(&self) -> Document {
        let outcomes: Vec<_> = (0..self.decimal.len()).collect();
        let table = Table::with_rows("Each outcome", &outcomes)
            .figure("decimal odds", |&outcome| decimal_odds(self.decimal[outcome]))
            .figure("1 / odds", |&outcome| self.quoted[outcome].brief())
            .figure("without margin", |&outcome| self.implied.probabilities[outcome].brief())
            .finish();
        let blocks = vec![
            Block::strong(format!("Probabilities by the {} method", self.method)),
            Block::Table(table),
            Block::Lines(self.working.clone()),
        ];
        Document::untitled(blocks).with_footer(self.notice)
    }
}

/// Near 1, it is the figures after the point that matter.
fn decimal_odds(decimal: f64) -> String {
    if decimal >= 1.1 {
        return brief(decimal);
    }
    let profit = number::to_figures(decimal - 1.0, 3);
    plain(number::to_figures(1.0 + profit, 15))
}
