//! The reports of looking after a study while it runs.

use super::estimates::amended;
use crate::{
    diagnostic::Control,
    reports::Report,
    text::{counted, listed},
    trial::{
        running::{Backup, Contact, Forgotten, Roster, Withdrawn},
        standing::{Phase, State, Status},
    },
    view::{Block, Document, Table, Words, charts::bar},
};

const BAR_WIDTH: usize = 30;

impl Report for Status {
    fn document(&self) -> Document {
        let share = f64::from(self.randomised) / f64::from(self.target);
        let recruited =
            format!("{} of {} randomised  {}", self.randomised, self.target, bar(share, BAR_WIDTH));
        let count = |state: &State| self.states.get(state.as_str()).copied().unwrap_or(0);
        let states: Vec<_> = State::ALL.iter().copied().filter(|state| count(state) > 0).collect();
        let table =
            Table::with_rows("Participants", &states).text("", |state| *state).count("", count);

        let mut blocks = vec![
            Block::text(recruited.trim_end()),
            Block::text(format!(
                "{} arrived, and {} lost after randomisation.",
                self.arrived, self.lost
            )),
            Block::Table(table.finish()),
        ];
        blocks.extend(self.amendments.iter().map(amended));
        blocks.push(Block::Text(Words::with_code(next_step(self.phase))));
        if let Some(time) = self.last_follow_up_closes {
            let closes = time.strftime("%F at %H:%M UTC");
            blocks.push(Block::aside(format!("The last follow-up so far closes on {closes}.")));
        }
        Document::new(&self.title, blocks)
    }
}

fn next_step(phase: Phase) -> &'static str {
    match phase {
        Phase::Recruiting => "It is recruiting.",
        Phase::FollowingUp => "It is full, and waiting for the last answers.",
        Phase::ReadyToLock => "Every answer is in. Next: `calibrant trial lock`.",
        Phase::Locked => "It is locked. Next: `calibrant trial analyse`.",
        Phase::Analysed => "It has been analysed blind. Next: `calibrant trial unblind`.",
        Phase::Unblinded => {
            "It is unblinded. Next: `calibrant trial report` and `calibrant trial export`."
        }
    }
}

impl Report for Roster {
    fn document(&self) -> Document {
        // Bare ids can be pasted into a platform's bulk forms.
        if self.errand.is_some() {
            let ids = self.participants.iter().map(|contact| Block::text(&contact.id));
            return Document::untitled(ids.collect());
        }
        let opens = |contact: &Contact| match contact.follow_up_opens {
            Some(time) => time.strftime("%F %H:%M UTC").to_string(),
            None => String::new(),
        };
        let table = Table::with_rows("Participants", &self.participants)
            .text("id", |contact| contact.id.clone())
            .text("state", |contact| contact.state)
            .text("reached", |contact| contact.reached)
            .count("failed checks", |contact| contact.attention_failures)
            .text("follow-up opens", opens)
            .text("due", |contact| listed(contact.due.iter().map(|errand| errand.as_str())))
            .finish();
        let listed = counted(self.participants.len(), "participant");
        let count = format!("{listed} with a platform id, and {} without.", self.without_id);
        Document::untitled(vec![Block::Table(table), Block::aside(count)])
    }
}

impl Report for Withdrawn {
    fn document(&self) -> Document {
        let result = if self.answers_erased {
            "Their answers are erased. Their slot and their place in the flow count stay."
        } else {
            "The study is locked, so their answers stay, but nothing now links them to their platform id."
        };
        let caution = "Earlier backups and exports are not changed. Replace them.";
        Document::untitled(vec![Block::strong(result), Block::aside(caution)])
    }
}

impl Report for Forgotten {
    fn document(&self) -> Document {
        let people = counted(self.forgotten, "participant");
        let mut blocks =
            vec![Block::strong(format!("Erased the platform id and private link of {people}."))];
        if self.left_in_pilot > 0 {
            let ids = counted(self.left_in_pilot, "id");
            let command = Control::Pilot.after("calibrant trial forget");
            blocks.push(Block::notice(format!(
                "The pilot still holds {ids}. Erase those with {command}."
            )));
        }
        blocks.push(Block::aside("Backups still hold them. Replace those too."));
        Document::untitled(blocks)
    }
}

impl Report for Backup {
    fn document(&self) -> Document {
        let caution = "It is a whole study folder. It holds platform ids and the secret seed, so keep it private.";
        Document::untitled(vec![
            Block::strong(format!("Copied the study to {}", self.folder)),
            Block::aside(caution),
        ])
    }
}
