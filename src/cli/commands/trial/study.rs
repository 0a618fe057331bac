//! Setting a study up and looking after it, as terminal text.

use crate::{
    Diagnostic,
    cli::{output::Report, page::Page},
    text::{counted, listed},
    trial::{
        running::{Backup, Forgotten, Roster, Withdrawn},
        setup::{Amended, Checked, Registered, Restored, Started},
        standing::{Phase, State, Status},
    },
    view::charts::terminal::bar,
};

impl Report for Started {
    fn render(&self, page: &mut Page) {
        let folder = &self.folder;
        page.strong(format!("Wrote the default study to {folder}."));
        page.item("  1. ", format!("Try it: `calibrant trial preview {folder}` and `calibrant trial rehearse {folder}`."));
        page.item(
            "  2. ",
            "Fill in the contact, ethics and disclosure fields of its protocol.toml.",
        );
        page.item("  3. ", format!("Check and freeze it: `calibrant trial check {folder}`, then `calibrant trial register {folder}`."));
        page.aside("Ethics approval and fair pay are your duty, and the consent text promises to publish whatever the trial shows.");
    }
}

impl Report for Checked {
    fn render(&self, page: &mut Page) {
        page.strong(match self.diagnostics.len() {
            0 => "The study passes every check.".to_owned(),
            count if self.ok => format!("The study passes, with {}.", counted(count, "warning")),
            count => format!("The study has {}.", counted(count, "problem")),
        });
    }

    fn warnings(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

impl Report for Registered {
    fn render(&self, page: &mut Page) {
        page.strong("The study is registered.");
        page.table(
            &["", ""],
            [
                vec!["study hash".into(), self.hash.clone()],
                vec!["seed hash".into(), self.seed_hash.clone()],
            ],
        );
        page.say(format!("Post {} in a public registry, such as OSF, before anyone takes part. Then run `calibrant trial serve`.", self.file));
    }

    fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

impl Report for Amended {
    fn render(&self, page: &mut Page) {
        page.strong("The amendment is recorded, and the report will print it.");
        page.say(if self.changed.is_empty() {
            "No file changed.".to_owned()
        } else {
            format!("Changed: {}.", listed(&self.changed))
        });
        self.lines.iter().for_each(|line| page.item("  ", line));
        if self.closed {
            page.say("The study is closed, and takes no more answers.");
        }
        page.aside(format!("Study hash: {}", self.hash));
    }
}

impl Report for Restored {
    fn render(&self, page: &mut Page) {
        page.strong(if self.restored.is_empty() {
            "Every file is as registered.".to_owned()
        } else {
            format!("Restored {}.", listed(&self.restored))
        });
        self.kept.iter().for_each(|path| page.aside(format!("Your version is at {path}")));
    }
}

impl Report for Status {
    fn render(&self, page: &mut Page) {
        page.strong(&self.title);
        page.say(
            format!(
                "{} of {} randomised  {}",
                self.randomised,
                self.target,
                bar(f64::from(self.randomised) / f64::from(self.target), 30)
            )
            .trim_end(),
        );
        page.say(format!("{} arrived, and {} lost after randomisation.", self.arrived, self.lost));
        page.gap();
        let counts =
            State::ALL.iter().filter_map(|state| Some((state, *self.states.get(state.as_str())?)));
        page.table(
            &["", ">"],
            counts
                .filter(|&(_, count)| count > 0)
                .map(|(state, count)| vec![state.to_string(), count.to_string()]),
        );
        page.gap();
        self.amendments.iter().for_each(|amendment| page.item("Amended ", amendment.summary()));
        page.say(match self.phase {
            Phase::Recruiting => "It is recruiting.",
            Phase::FollowingUp => "It is full, and waiting for the last answers.",
            Phase::ReadyToLock => "Every answer is in. Next: `calibrant trial lock`.",
            Phase::Locked => "It is locked. Next: `calibrant trial analyse`.",
            Phase::Analysed => "It has been analysed blind. Next: `calibrant trial unblind`.",
            Phase::Unblinded => {
                "It is unblinded. Next: `calibrant trial report` and `calibrant trial export`."
            }
        });
        self.last_follow_up_closes.iter().for_each(|time| {
            page.aside(format!(
                "The last follow-up so far closes on {}.",
                time.strftime("%F at %H:%M UTC")
            ))
        });
    }
}

impl Report for Roster {
    fn render(&self, page: &mut Page) {
        // Bare ids can be pasted into a platform's bulk forms.
        if self.errand.is_some() {
            return self.participants.iter().for_each(|contact| page.say(&contact.id));
        }
        let rows = self.participants.iter().map(|contact| {
            let opens =
                contact.follow_up_opens.map(|time| time.strftime("%F %H:%M UTC").to_string());
            let due = listed(contact.due.iter().map(|errand| errand.as_str()));
            vec![
                contact.id.clone(),
                contact.state.to_string(),
                contact.reached.to_string(),
                contact.attention_failures.to_string(),
                opens.unwrap_or_default(),
                due,
            ]
        });
        page.table(&["id", "state", "reached", ">failed checks", "follow-up opens", "due"], rows);
        page.aside(format!(
            "{} with a platform id, and {} without.",
            counted(self.participants.len(), "participant"),
            self.without_id
        ));
    }
}

impl Report for Withdrawn {
    fn render(&self, page: &mut Page) {
        page.strong(match self.answers_erased {
            true => "Their answers are erased. Their slot and their place in the flow count stay.",
            false => "The study is locked, so their platform id is erased and their answers stay.",
        });
        page.aside("Earlier backups and exports are not changed. Replace them.");
    }
}

impl Report for Forgotten {
    fn render(&self, page: &mut Page) {
        page.strong(format!(
            "Erased the platform id and private link of {}.",
            counted(self.forgotten, "participant")
        ));
        page.aside("Backups still hold them. Replace those too.");
    }
}

impl Report for Backup {
    fn render(&self, page: &mut Page) {
        page.strong(format!("Copied the study to {}", self.folder));
        page.aside("It is a whole study folder. It holds platform ids and the secret seed, so keep it private.");
    }
}
