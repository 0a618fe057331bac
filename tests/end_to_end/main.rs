//! The built program, used as people and scripts use it. One binary, so that linking stays quick.
#![allow(clippy::unwrap_used, reason = "a failed step should fail its test")]

mod audit;
mod calculators;
mod class;
mod client;
mod conventions;
mod dates;
mod durability;
mod exchange;
mod files;
mod folder;
mod git;
mod hindsight;
mod journal;
mod kinds;
mod languages;
mod leaving;
mod ledger;
mod manual;
mod mending;
mod misleading;
mod participants;
mod promises;
mod reading;
mod recalibration;
mod reimport;
mod serving;
mod slips;
mod study;
mod tables;
mod teams;
mod training;
mod trial;
mod trial_report;
mod verdicts;
