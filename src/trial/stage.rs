//! The parts of a study, and the ways of leaving it.

use crate::keyword::keywords;

keywords! {
    /// A part of the study.
    #[derive(Default, PartialOrd, Ord)]
    pub enum Stage as "a stage" {
        /// Deciding whether to take part.
        #[default]
        Consent = "consent",
        /// The questions on eligibility.
        Screening = "screening",
        /// The test before randomisation.
        PreTest = "pre-test",
        /// The arm's module.
        Module = "module",
        /// The test after the module.
        PostTest = "post-test",
        /// Waiting for the last test, or taking it.
        FollowUp = "follow-up",
        /// Everything is answered.
        Done = "done",
    }
}

keywords! {
    /// Why someone went no further.
    pub enum Ending as "an ending" {
        /// They did not consent.
        Declined = "declined",
        /// They were screened out.
        Ineligible = "ineligible",
        /// The study filled up before they were randomised.
        Full = "full",
        /// They withdrew before the lock.
        Withdrew = "withdrew",
    }
}
