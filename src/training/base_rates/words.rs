//! A problem in words, and its working.

use super::problem::{Group, Kind, Problem, Setting};
use crate::{
    probability::number::shifted,
    screen::{
        Block, Branch,
        amount::{self, brief},
    },
    text::grouped,
};

/// The phrases of one setting. Those about the crowd read after a count.
struct Story {
    opening: &'static str,
    crowd: &'static str,
    real: &'static str,
    harmless: &'static str,
    flagged: &'static str,
    cleared: &'static str,
    /// What happens to one case: flagged, cleared, or flagged twice.
    results: [&'static str; 3],
    claim: &'static str,
}

pub fn kind_name(kind: Kind) -> &'static str {
    match kind {
        Kind::Counted => "a flag, from counts",
        Kind::Rates => "a flag, from rates",
        Kind::Clear => "a clear result",
        Kind::Twice => "two flags",
    }
}

impl Problem {
    /// The facts, as Markdown.
    pub fn facts(&self) -> String {
        let Story { opening, crowd, real, harmless, flagged, .. } = story(self.setting);
        if self.kind == Kind::Counted {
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
            Kind::Counted | Kind::Rates => format!("{flagged}. How likely is it that {claim}?"),
            Kind::Clear => format!("{cleared}. How likely is it that {claim} all the same?"),
            Kind::Twice => format!("{twice}. How likely is it that {claim}?"),
        }
    }

    /// The crowd as a tree and as a picture, with the odds method beside it.
    pub fn working(&self) -> Block {
        let (story, [real, others]) = (story(self.setting), self.with_result());
        let result = match self.kind {
            Kind::Clear => story.cleared.to_owned(),
            Kind::Twice => format!("{} twice", story.flagged),
            Kind::Counted | Kind::Rates => story.flagged.to_owned(),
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
                Block::Tree(self.tree(&story)),
                Block::Text(counted),
            ],
            vec![
                Block::Heading("Or multiply the odds".into()),
                Block::Prose(self.odds_method()),
                Block::Dots(self.answer(), caption),
            ],
        )
    }

    fn tree(&self, story: &Story) -> Branch {
        let [cases, others] = self.crowd().unwrap_or_default();
        let node =
            |count, phrase: &str, branches| Branch::new(count, agreeing(count, phrase), branches);
        let branch = |group: Group, phrase| {
            let again = node(group.flagged_again, &format!("{} again", story.flagged), Vec::new())
                .used_if(true);
            let flagged = match self.kind {
                Kind::Twice => node(group.flagged, story.flagged, vec![again]),
                kind => node(group.flagged, story.flagged, Vec::new()).used_if(kind != Kind::Clear),
            };
            let cleared = node(group.size.saturating_sub(group.flagged), story.cleared, Vec::new());
            node(group.size, phrase, vec![flagged, cleared.used_if(self.kind == Kind::Clear)])
        };
        Branch::new(
            cases.size + others.size,
            story.crowd,
            vec![branch(cases, story.real), branch(others, story.harmless)],
        )
    }

    fn odds_method(&self) -> String {
        let ([base, ..], (hit, alarm)) =
            (self.rates(), (u32::from(self.hit_rate), u32::from(self.false_alarm_rate)));
        let (result, real, others) = match self.kind {
            Kind::Clear => {
                ("A clear result", 100u32.saturating_sub(hit), 100u32.saturating_sub(alarm))
            }
            Kind::Twice => ("Each flag", hit, alarm),
            Kind::Counted | Kind::Rates => ("A flag", hit, alarm),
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
    let (verb, rest) = phrase.split_at(phrase.find(' ').unwrap_or(phrase.len()));
    match verb {
        _ if count != 1 => phrase.to_owned(),
        "are" => format!("is{rest}"),
        "have" => format!("has{rest}"),
        "do" | "go" | "pass" => format!("{verb}es{rest}"),
        _ => format!("{verb}s{rest}"),
    }
}

fn story(setting: Setting) -> Story {
    match setting {
        Setting::Illness => Story {
            opening: "A clinic screens everyone in a town for an illness.",
            crowd: "people",
            real: "have the illness",
            harmless: "do not have it",
            flagged: "test positive",
            cleared: "test negative",
            results: [
                "Someone tests positive",
                "Someone tests negative",
                "Someone tests positive in two independent tests",
            ],
            claim: "they have the illness",
        },
        Setting::Spam => Story {
            opening: "A filter checks every message that reaches an office.",
            crowd: "messages",
            real: "are spam",
            harmless: "are genuine",
            flagged: "are flagged",
            cleared: "are let through",
            results: [
                "A message is flagged",
                "A message is let through",
                "A message is flagged by two independent filters of this kind",
            ],
            claim: "it is spam",
        },
        Setting::Fraud => Story {
            opening: "A bank checks every card payment for fraud.",
            crowd: "payments",
            real: "are fraudulent",
            harmless: "are honest",
            flagged: "are queried",
            cleared: "go through",
            results: [
                "A payment is queried",
                "A payment goes through",
                "A payment is queried by two independent checks of this kind",
            ],
            claim: "it is fraudulent",
        },
        Setting::Baggage => Story {
            opening: "An airport scans every bag for banned items.",
            crowd: "bags",
            real: "hold a banned item",
            harmless: "hold nothing banned",
            flagged: "set off the alarm",
            cleared: "pass",
            results: [
                "A bag sets off the alarm",
                "A bag passes",
                "A bag sets off the alarm in two independent scans",
            ],
            claim: "it holds a banned item",
        },
        Setting::Factory => Story {
            opening: "A factory inspects every valve that it makes.",
            crowd: "valves",
            real: "are faulty",
            harmless: "are sound",
            flagged: "are rejected",
            cleared: "are accepted",
            results: [
                "A valve is rejected",
                "A valve is accepted",
                "A valve is rejected in two independent inspections",
            ],
            claim: "it is faulty",
        },
        Setting::Banknotes => Story {
            opening: "A ticket machine checks every banknote that it is given.",
            crowd: "notes",
            real: "are forged",
            harmless: "are genuine",
            flagged: "are refused",
            cleared: "are taken",
            results: [
                "A note is refused",
                "A note is taken",
                "A note is refused by two independent machines of this kind",
            ],
            claim: "it is forged",
        },
        Setting::Orchard => Story {
            opening: "A drone surveys a forest for blight.",
            crowd: "trees",
            real: "have blight",
            harmless: "are healthy",
            flagged: "are marked",
            cleared: "are left unmarked",
            results: [
                "A tree is marked",
                "A tree is left unmarked",
                "A tree is marked in two independent surveys",
            ],
            claim: "it has blight",
        },
    }
}
