//! What each person is owed.

use jiff::SignedDuration;
use serde::Serialize;

use super::{
    Folder,
    flow::{Conditions, Participant},
    materials::{
        Materials,
        settings::{self, Money, Pay},
    },
    running::Cohort,
    stage::{Ending, Stage},
    standing::State,
    study::{FAILURES_THAT_FORFEIT, Person, Study},
};
use crate::{Code, Diagnostic, Error, Result, keyword::keywords};

keywords! {
    /// One of Prolific's forms for paying many people at once.
    pub enum BulkForm as "a form" {
        /// The ids to approve in the main study.
        Approve = "approve",
        /// The ids to approve in the follow-up study.
        ApproveFollowUp = "approve-follow-up",
        /// An id and an amount on each line, for those who have no submission to approve.
        Bonus = "bonus",
    }
}

#[derive(Serialize)]
pub struct Payments {
    pub currency: String,
    /// In the order of their ids. Those without one come first.
    pub payments: Vec<Payment>,
    pub total: Money,
    pub warnings: Vec<Diagnostic>,
    #[serde(skip)]
    pub form: Option<BulkForm>,
}

#[derive(Serialize)]
pub struct Payment {
    /// It is `None` for someone who came without a platform, or whose id has been erased.
    pub id: Option<String>,
    pub state: State,
    pub withdrew: bool,
    /// Paid by approving their submission in the main study.
    pub main: Money,
    /// Paid by approving their submission in the follow-up study.
    pub follow_up: Money,
    /// For a part, or for being screened out.
    pub bonus: Money,
    /// What the platform has paid by itself, for their screen-out code.
    pub paid_by_platform: Money,
    pub total: Money,
    /// They finished the main part, but failed enough attention checks to forfeit its pay.
    pub may_be_rejected: bool,
    /// They may yet finish the main part, so their bonus is kept off the form.
    pub may_go_on: bool,
}

pub fn payments(folder: &Folder, cohort: Cohort, form: Option<BulkForm>) -> Result<Payments> {
    let Some(pay) = folder.settings()?.pay else {
        let hint = "Add a [pay] table with `currency`, `main`, `follow_up`, `screen_out`, `pre_test` and `part`.";
        let error = Error::new(Code::MissingField, "the amounts to pay are not given", hint);
        return Err(folder.located(error.in_file(settings::NAME)));
    };
    let (mut payments, warning) = cohort.read(folder, |study, materials| {
        Ok((owed(study, materials, &pay, folder)?, pay.unlike(&materials.protocol.ethics.payment)))
    })?;
    let warnings = Vec::from_iter(warning);
    payments.retain(|payment| payment.id.is_some() || payment.total.0 > 0);
    payments.sort_by(|one, other| (&one.id, one.total.0).cmp(&(&other.id, other.total.0)));
    let total = Money(payments.iter().map(|payment| payment.total.0).sum());
    Ok(Payments { currency: pay.currency, payments, total, warnings, form })
}

fn owed(
    study: &Study<'_>,
    materials: &Materials,
    pay: &Pay,
    folder: &Folder,
) -> Result<Vec<Payment>> {
    let conditions = study.conditions(materials, folder.clock.now())?;
    let failures = study.attention_failures(materials)?;
    let mut people = study.unlinked("", [])?;
    let has_kept_the_unlinked = !people.is_empty();
    for person in study.everyone()? {
        // A row with no token is someone who is listed among the unlinked.
        if person.token.is_some() || !has_kept_the_unlinked {
            let failed = failures.get(&person.participant.id).copied().unwrap_or(0);
            people.push((person, failed >= FAILURES_THAT_FORFEIT));
        }
    }
    let payment =
        |(person, has_failed_checks)| Payment::new(person, has_failed_checks, pay, conditions);
    Ok(people.into_iter().map(payment).collect())
}

impl Payment {
    fn new(person: Person, has_failed_checks: bool, pay: &Pay, conditions: Conditions<'_>) -> Self {
        let participant = &person.participant;
        let state = State::new(participant, conditions);
        let none = Money::default();
        let has_finished = participant.stage >= Stage::FollowUp;
        let main = if has_finished && !has_failed_checks { pay.main } else { none };
        let follow_up = if participant.stage == Stage::Done { pay.follow_up } else { none };
        let for_a_part = match (participant.stage, participant.ending) {
            (Stage::Screening, Some(Ending::Ineligible | Ending::Full)) => pay.screen_out,
            (Stage::Consent | Stage::Screening | Stage::FollowUp | Stage::Done, _) => none,
            (Stage::PreTest, _) => pay.pre_test,
            (Stage::Module | Stage::PostTest, _) => pay.part,
        };
        let is_paid_by_code = state == State::Ineligible && pay.platform_pays_screen_out;
        let (bonus, paid_by_platform) =
            if is_paid_by_code { (none, for_a_part) } else { (for_a_part, none) };
        Self {
            state,
            withdrew: participant.has_withdrawn(),
            main,
            follow_up,
            bonus,
            paid_by_platform,
            total: Money(main.0 + follow_up.0 + for_a_part.0),
            may_be_rejected: has_finished && has_failed_checks,
            may_go_on: may_go_on(participant, state, conditions),
            id: person.platform_id,
        }
    }

    /// Its line in the form, if it has one.
    pub fn line_in(&self, form: BulkForm) -> Option<String> {
        let id = self.id.as_ref()?;
        match form {
            BulkForm::Approve => (self.main.0 > 0).then(|| id.clone()),
            BulkForm::ApproveFollowUp => (self.follow_up.0 > 0).then(|| id.clone()),
            BulkForm::Bonus => {
                (self.bonus.0 > 0 && !self.may_go_on).then(|| format!("{id},{}", self.bonus))
            }
        }
    }
}

/// The pre-test has no time limit, so someone is taken to have stopped after the main part's.
fn may_go_on(participant: &Participant, state: State, conditions: Conditions<'_>) -> bool {
    let limit =
        SignedDuration::from_hours(conditions.materials.protocol.tests.hours_to_finish.into());
    let is_recent =
        participant.last_at.is_some_and(|last| conditions.now.duration_since(last) <= limit);
    state == State::InMainPart || (state == State::Starting && is_recent)
}
