//! A problem in words, and its working.

use super::{
    problem::{Group, Problem, ProblemKind},
    story::{Story, story},
};
use crate::{
    probability::number::shifted,
    screen::amount::{self, brief},
    text::grouped,
    view::{
        Block,
        charts::{Branch, Dots, Tree},
    },
};

impl Problem {
    /// The facts, as Markdown.
    pub fn facts(&self) -> String {
        let Story { opening, crowd, real, harmless, flagged, .. } = story(self.setting);
        if self.kind == ProblemKind::Counted {
            let [cases, others] = self.crowd().unwrap_or_default();
            let [all, cases, hits, others, alarms] =
                [cases.size + others.size, cases.size, cases.flagged, others.size, others.flagged]
                    .map(grouped);
            return format!(
                "{opening}\n\n- Out of **{all}** {crowd}, **{cases}** {real}.\n- Of those {cases}, **{hits}** {flagged}.\n\
                 - Of the other {others}, **{alarms}** {flagged} all the same."
            );
        }
        let base = amount::with_unit(shifted(self.base_rate.into(), -3), "%");
        format!(
            "{opening}\n\n- **{base}** of {crowd} {real}.\n- Of those that {real}, **{}%** {flagged}.\n\
             - Of those that {harmless}, **{}%** {flagged} all the same.",
            self.hit_rate, self.false_alarm_rate
        )
    }

    pub fn in_one_line(&self) -> String {
        let facts = self.facts().replace("**", "").replace("\n- ", " ").replace('\n', "");
        format!("{facts} {}", self.question())
    }

    pub fn question(&self) -> String {
        let Story { results: [flagged, cleared, twice], claim, .. } = story(self.setting);
        match self.kind {
            ProblemKind::Counted | ProblemKind::Rates => {
                format!("{flagged}. How likely is it that {claim}?")
            }
            ProblemKind::Clear => format!("{cleared}. How likely is it that {claim} all the same?"),
            ProblemKind::Twice => format!("{twice}. How likely is it that {claim}?"),
        }
    }

    /// The crowd as a tree and as a picture, with the odds method beside it.
    pub fn working(&self) -> Block {
        let story = story(self.setting);
        let [real, others] = self.with_result();
        let result = match self.kind {
            ProblemKind::Clear => story.cleared.to_owned(),
            ProblemKind::Twice => format!("{} twice", story.flagged),
            ProblemKind::Counted | ProblemKind::Rates => story.flagged.to_owned(),
        };
        let [part, rest, whole] = [real, others, real + others].map(grouped);
        let counted = format!(
            "{part} + {rest} = {whole} {} {result}, and {part} of them {}: {part} ÷ {whole} = {}.",
            story.crowd,
            agreeing(real, story.real),
            amount::percent(self.answer())
        );
        let caption = match self.answer() {
            ..0.005 => format!(
                "The {whole} that {result}. Only about 1 in {} {}: less than a dot.",
                brief(self.answer().recip()),
                agreeing(1, story.real)
            ),
            _ => format!("The {whole} that {result}. The filled dots {}.", story.real),
        };
        Block::Beside(
            vec![
                Block::Heading("Count the crowd".into()),
                Block::chart(Tree(self.tree(&story))),
                Block::text(counted),
            ],
            vec![
                Block::Heading("Or multiply the odds".into()),
                Block::Prose(self.odds_method()),
                Block::captioned(Dots { share: self.answer() }, caption),
            ],
        )
    }

    fn tree(&self, story: &Story) -> Branch {
        let [cases, others] = self.crowd().unwrap_or_default();
        let branches =
            vec![self.branch(story, cases, story.real), self.branch(story, others, story.harmless)];
        Branch::new(cases.size + others.size, story.crowd, branches)
    }

    /// A group, divided into those flagged and those cleared.
    fn branch(&self, story: &Story, group: Group, phrase: &str) -> Branch {
        let leaf = |count, phrase: &str| Branch::new(count, agreeing(count, phrase), Vec::new());
        let mut flagged = leaf(group.flagged, story.flagged);
        let mut cleared = leaf(group.size.saturating_sub(group.flagged), story.cleared);
        match self.kind {
            ProblemKind::Counted | ProblemKind::Rates => flagged = flagged.used(),
            ProblemKind::Clear => cleared = cleared.used(),
            ProblemKind::Twice => {
                let again = leaf(group.flagged_again, &format!("{} again", story.flagged));
                flagged.branches.push(again.used());
            }
        }
        Branch::new(group.size, agreeing(group.size, phrase), vec![flagged, cleared])
    }

    fn odds_method(&self) -> String {
        let [base, ..] = self.rates();
        let hit = u32::from(self.hit_rate);
        let alarm = u32::from(self.false_alarm_rate);
        let (result, real, others) = match self.kind {
            ProblemKind::Clear => {
                ("A clear result", 100u32.saturating_sub(hit), 100u32.saturating_sub(alarm))
            }
            ProblemKind::Twice => ("Each flag", hit, alarm),
            ProblemKind::Counted | ProblemKind::Rates => ("A flag", hit, alarm),
        };
        let odds = |share: f64| match share / (1.0 - share) {
            odds if odds < 1.0 => format!("1 to {}", brief(odds.recip())),
            odds => format!("{} to 1", brief(odds)),
        };
        format!(
            "1. Before the test the odds are **{}**.\n2. {result} multiplies them by {real} ÷ {others} = **{}**.\n3. That makes **{}**, or {}.",
            odds(base),
            brief(f64::from(real) / f64::from(others)),
            odds(self.answer()),
            amount::percent(self.answer())
        )
    }
}

/// A phrase that starts with a plural verb, made singular after a count of one.
fn agreeing(count: u64, phrase: &str) -> String {
    if count != 1 {
        return phrase.to_owned();
    }
    let (verb, rest) = phrase.split_at(phrase.find(' ').unwrap_or(phrase.len()));
    match verb {
        "are" => format!("is{rest}"),
        "have" => format!("has{rest}"),
        "do" | "go" | "pass" => format!("{verb}es{rest}"),
        _ => format!("{verb}s{rest}"),
    }
}
