//! The reports of each step from the lock to verification.

use super::estimates::{self, SIMULATED};
use crate::{
    Diagnostic,
    diagnostic::Control,
    reports::Report,
    text::counted,
    trial::{
        closing::{BlindAnalysis, Locked, Unblinded},
        export::Exported,
        verify::Verified,
    },
    view::{Block, Document, Table, Words},
};

impl Report for Locked {
    fn document(&self) -> Document {
        let answers = counted(self.answers, "answer");
        let mut blocks = vec![
            Block::strong(format!("Locked {answers} from {} randomised.", self.randomised)),
            Block::text(format!("Data hash: {}", self.hash)),
        ];
        if !self.erased_ids.is_empty() {
            blocks.push(Block::text(format!(
                "These had withdrawn, and their ids are now erased. Pay any that you still owe: {}",
                self.erased_ids.join(" ")
            )));
        }
        let next = "Add that hash to your public registration. Then run `calibrant trial analyse`.";
        blocks.push(Block::Text(Words::with_code(next)));
        Document::untitled(blocks)
    }

    fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

impl Report for BlindAnalysis {
    fn document(&self) -> Document {
        let difference = estimates::difference(self.primary);
        let rows = [("X", self.verdict_if_x_is_a), ("Y", self.verdict_if_y_is_a)];
        let table = Table::with_rows("Verdicts", &rows)
            .text("", |(code, _)| format!("If {code} is arm A"))
            .prose("", |(_, verdict)| verdict.in_words(self.smallest_effect))
            .text("", |(_, verdict)| format!("({verdict})"))
            .finish();
        let next = "Both take the manipulation check as passed, since its result would give the arms away. \
            Next: `calibrant trial unblind`.";
        Document::untitled(vec![
            Block::strong(format!(
                "The difference in calibration error, arm X minus arm Y, is {difference}."
            )),
            Block::text(format!(
                "{} of {} randomised were excluded.",
                self.excluded, self.randomised
            )),
            Block::Table(table),
            Block::Aside(Words::with_code(next)),
        ])
    }
}

impl Report for Unblinded {
    fn document(&self) -> Document {
        let arm = self.x.as_str().to_uppercase();
        let difference = estimates::difference(self.primary);
        let mut document = Document::untitled(vec![
            Block::strong(format!(
                "X was arm {arm}. The verdict: {} ({})",
                self.words, self.verdict
            )),
            Block::text(format!("The difference, arm A minus arm B, is {difference}.")),
            Block::text(format!("Seed: {}", self.seed)),
            Block::Aside(Words::with_code(
                "Next: `calibrant trial report` and `calibrant trial export`.",
            )),
        ]);
        if let Some(notice) = estimates::as_registered(self.verdict_as_registered) {
            document.blocks.insert(1, Block::notice(notice));
        }
        document
    }
}

impl Report for Exported {
    fn document(&self) -> Document {
        let files: Vec<_> = self.rows.iter().collect();
        let table = Table::with_rows("Files", &files)
            .text("file", |(name, _)| *name)
            .count("rows", |(_, count)| **count);
        let mut blocks = vec![
            Block::strong(format!("Wrote the export to {}", self.folder)),
            Block::Table(table.finish()),
        ];
        if self.interim {
            blocks.push(Block::notice(
                "The data are not locked, so this is an interim look. It is logged, and the report will print it.",
            ));
        }
        if self.blind {
            blocks.push(Block::aside(
                "The study is still blind, so it holds no arm, slot or module data. \
                It does hold the items' answers, so do not publish it yet.",
            ));
        }
        Document::untitled(blocks)
    }
}

impl Report for Verified {
    fn document(&self) -> Document {
        let mut checked = self.checked.clone();
        if self.matches_published {
            checked.push("Each hash that you gave is one of this export's.".to_owned());
        }
        let mut blocks: Vec<_> =
            checked.into_iter().map(|text| Block::Verdict(Some(true), text)).collect();
        let hashes: Vec<_> = self.hashes.iter().collect();
        let table = Table::with_rows("Hashes", &hashes)
            .text("hash of", |(name, _)| *name)
            .text("", |(_, hash)| *hash);
        blocks.push(Block::Table(table.finish()));
        blocks.extend(estimates::amended_lines(&self.amendments));

        blocks.push(match self.verdict {
            Some(verdict) => {
                let difference = estimates::difference(self.primary);
                Block::strong(format!("The verdict is {verdict}, with a difference of {difference}."))
            }
            None => Block::text("The study is still blind, so the allocation and the verdict cannot be checked yet."),
        });
        blocks.extend(estimates::as_registered(self.verdict_as_registered).map(Block::notice));
        if self.simulated {
            blocks.push(Block::notice(SIMULATED));
        }
        if !self.matches_published {
            let advice = "This shows that the export agrees with itself. To tie it to the registry, give each published hash to ";
            let command = Control::Expect.after("calibrant trial verify");
            blocks.push(Block::Aside(Words::from(advice).code(command).plain(".")));
        }
        Document::untitled(blocks)
    }

    fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}
