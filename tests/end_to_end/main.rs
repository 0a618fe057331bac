//! The built program, used as people and scripts use it. One binary, so that linking stays quick.
#![allow(clippy::unwrap_used, reason = "a failed step should fail its test")]

mod calculators;
mod client;
mod conventions;
mod durability;
mod exchange;
mod folder;
mod git;
mod kinds;
mod ledger;
mod manual;
mod participants;
mod promises;
mod reading;
mod recalibration;
mod reimport;
mod serving;
mod study;
mod tables;
mod training;
mod trial;
mod verdicts;
