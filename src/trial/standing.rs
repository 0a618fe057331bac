//! How far a study and each participant have come, without arms or outcomes.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::Serialize;

use super::{
    flow::{Conditions, Page, Participant},
    materials::Materials,
    stage::{Ending, Stage},
    study::{Amendment, Study},
};
use crate::{Result, keyword::keywords};

keywords! {
    /// Where a participant has got to.
    pub enum State as "a state" {
        /// Not yet randomised.
        Starting = "starting",
        /// Did not consent.
        Declined = "declined",
        /// Screened out.
        Ineligible = "ineligible",
        /// Not randomised before the study filled or closed.
        TurnedAway = "turned-away",
        /// In the module or the post-test.
        InMainPart = "in-main-part",
        /// Randomised, and did not finish the post-test in time.
        DroppedOut = "dropped-out",
        /// Waiting for the follow-up to open.
        Waiting = "waiting",
        /// May take the follow-up now.
        FollowUpOpen = "follow-up-open",
        /// Did not finish the follow-up in time.
        MissedFollowUp = "missed-follow-up",
        /// Answered everything.
        Finished = "finished",
        /// Withdrew before the lock.
        Withdrew = "withdrew",
    }
}

keywords! {
    /// Something that a researcher owes some participants.
    pub enum Errand as "something to do" {
        /// They finished the main part.
        Pay = "pay",
        /// They began the tests, and have stopped short of the end of the main part.
        PayPart = "pay-part",
        /// They finished the follow-up.
        PayFollowUp = "pay-follow-up",
        /// Their follow-up is open.
        Invite = "invite",
        /// They were randomised, and will not reach the debrief by themselves.
        Debrief = "debrief",
    }
}

keywords! {
    /// Where a study has got to.
    pub enum Phase as "a phase" {
        /// Slots are left.
        Recruiting = "recruiting",
        /// It is full, and answers may still come.
        FollowingUp = "following-up",
        /// No more answers can come.
        ReadyToLock = "ready-to-lock",
        /// The data are closed under their hash.
        Locked = "locked",
        /// The blind analysis has been run.
        Analysed = "analysed",
        /// The arms are known.
        Unblinded = "unblinded",
    }
}

#[derive(Serialize)]
pub struct Status {
    pub title: String,
    pub phase: Phase,
    pub arrived: usize,
    pub randomised: u32,
    pub target: u32,
    /// Randomised, and then withdrew or dropped out before the end of the post-test.
    pub lost: usize,
    /// Randomised, and may still answer something.
    pub still_open: usize,
    pub states: BTreeMap<&'static str, usize>,
    /// When the last follow-up that is still to come closes.
    pub last_follow_up_closes: Option<Timestamp>,
    pub hash: String,
    pub amendments: Vec<Amendment>,
}

impl State {
    pub fn of(participant: &Participant, conditions: Conditions<'_>) -> Self {
        match (participant.page(conditions), participant.stage) {
            (Page::Ended(Ending::Declined), _) => Self::Declined,
            (Page::Ended(Ending::Ineligible), _) => Self::Ineligible,
            (Page::Ended(Ending::Full), _) => Self::TurnedAway,
            (Page::Ended(Ending::Withdrew), _) => Self::Withdrew,
            (Page::Finished, _) => Self::Finished,
            (Page::Lapsed, Stage::FollowUp) => Self::MissedFollowUp,
            (Page::Lapsed, _) => Self::DroppedOut,
            (Page::Interlude, _) => Self::Waiting,
            (_, Stage::FollowUp) => Self::FollowUpOpen,
            (_, Stage::Module | Stage::PostTest) => Self::InMainPart,
            _ => Self::Starting,
        }
    }

    fn is_open(self) -> bool {
        matches!(self, Self::InMainPart | Self::Waiting | Self::FollowUpOpen)
    }
}

impl Errand {
    pub fn is_due(self, participant: &Participant, state: State) -> bool {
        match self {
            Self::Pay => participant.stage >= Stage::FollowUp,
            Self::PayPart => {
                (Stage::PreTest..Stage::FollowUp).contains(&participant.stage)
                    && !matches!(state, State::Starting | State::InMainPart)
            }
            Self::PayFollowUp => participant.stage == Stage::Done,
            Self::Invite => state == State::FollowUpOpen,
            Self::Debrief => {
                participant.slot.is_some() && participant.stage < Stage::Done && !state.is_open()
            }
        }
    }
}

impl Status {
    pub fn of(study: &Study<'_>, materials: &Materials, now: Timestamp) -> Result<Self> {
        let (conditions, history, everyone) =
            (study.conditions(materials, now)?, study.history()?, study.everyone()?);
        let people: Vec<_> = everyone
            .iter()
            .map(|person| (&person.participant, State::of(&person.participant, conditions)))
            .collect();
        let open = || people.iter().filter(|(_, state)| state.is_open());
        let is_lost = |(person, state): &&(&Participant, State)| {
            person.slot.is_some() && matches!(state, State::DroppedOut | State::Withdrew)
        };
        Ok(Self {
            title: materials.protocol.title.clone(),
            phase: match history.data_hash() {
                _ if history.is_unblinded() => Phase::Unblinded,
                _ if history.is_analysed() => Phase::Analysed,
                Some(_) => Phase::Locked,
                None if !(conditions.is_full || conditions.is_closed) => Phase::Recruiting,
                None if open().next().is_some() => Phase::FollowingUp,
                None => Phase::ReadyToLock,
            },
            arrived: people.len(),
            randomised: study.randomised()?,
            target: materials.protocol.sample.randomised,
            lost: people.iter().filter(is_lost).count(),
            still_open: open().count(),
            states: State::ALL
                .iter()
                .map(|state| {
                    (state.as_str(), people.iter().filter(|(_, own)| own == state).count())
                })
                .collect(),
            last_follow_up_closes: open()
                .filter_map(|(person, _)| Some(person.window(materials)?[1]))
                .max(),
            hash: study.hash.clone(),
            amendments: study.amendments()?,
        })
    }
}
