//! The settings in which a problem can be told.

use super::problem::Setting;

/// The phrases of one setting. Those about the crowd read after a count.
pub struct Story {
    pub opening: &'static str,
    pub crowd: &'static str,
    pub real: &'static str,
    pub harmless: &'static str,
    pub flagged: &'static str,
    pub cleared: &'static str,
    /// What happens to one case: flagged, cleared, or flagged twice.
    pub results: [&'static str; 3],
    pub claim: &'static str,
}

pub fn story(setting: Setting) -> Story {
    match setting {
        Setting::Illness => ILLNESS,
        Setting::Spam => SPAM,
        Setting::Fraud => FRAUD,
        Setting::Baggage => BAGGAGE,
        Setting::Factory => FACTORY,
        Setting::Banknotes => BANKNOTES,
        Setting::Orchard => ORCHARD,
    }
}

const ILLNESS: Story = Story {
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
};

const SPAM: Story = Story {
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
};

const FRAUD: Story = Story {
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
};

const BAGGAGE: Story = Story {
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
};

const FACTORY: Story = Story {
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
};

const BANKNOTES: Story = Story {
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
};

const ORCHARD: Story = Story {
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
};
