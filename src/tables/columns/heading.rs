//! What the words of a column's name suggest. They are only ever half of the evidence.

use crate::{tables::role::Role, text::squashed};

const CHANCE_WORDS: &str = "p pr prob probs proba probas probability probabilities probwin winprob \
    probtie pwin phat chance chances likelihood credence pop conf confidence certainty softmax";
/// These may as well be forecasts of an amount.
const FORECAST_WORDS: &str =
    "pred preds predicted prediction predictions forecast fcst yhat hat risk price guess belief";
const SCORE_NAMES: &str = "score scores yscore yscores modelscore predscore";
/// A figure about a probability, and not the probability.
const STATISTIC_WORDS: &str = "value val interval lower upper lo hi std sd se error diff change \
    delta threshold rank bin bucket log logit logits date type id brier entropy";
const MEASUREMENT_WORDS: &str = "weight weights share voteshare pvalue pval loss error brier \
    threshold latency cost temp temperature age accuracy ratio margin spread count n num number \
    total week year season day month round id idx index rank fold epoch step seed points pts goals \
    runs votes amount volume logit logits entropy humidity time duration size length height bmi \
    stake odds min max edge games tokens forecasters traders";
const OUTCOME_WORDS: &str = "outcome outcomes result results resolution actual actuals true truth \
    gt gold observed observation obs happened occurred label labels target targets y class correct \
    correctness won win wins winner hit success succeeded died death dead survived default \
    defaulted churn churned fraud rain rained";
const AFTERWARDS_WORDS: &str =
    "outcome result resolution resolved actual truth observed observation obs realized realised";
/// Yes/no columns that describe a case, and are not what was forecast.
const COVARIATE_WORDS: &str = "sex gender male female smoker smoking married fold split train test \
    treated treatment arm group active closed archived public private featured special incumbent \
    playoff playoffs neutral weekend holiday flag bot valid shown resolved settled";
const EARLIER_WORDS: &str = "prev previous prior last lag yesterday";
/// A name made only of these says how sure, and not of what.
const GENERAL_WORDS: &str = "score scores max top 1 pred predicted prediction model y my stated \
    verbal verbalized verbalised self reported pct percent level answer pick class label";
const PREDICTION_NAMES: &str = "prediction predictions predicted pred preds ypred yhat guess pick \
    choice call modelanswer myanswer response extractedanswer favorite favourite argmax top1";

pub struct Heading {
    pub text: String,
    /// The name without case or punctuation.
    pub key: String,
    pub words: Vec<String>,
    /// How usual it is for each of [`Role::ALL`].
    ranks: [Option<usize>; Role::ALL.len()],
}

impl Heading {
    pub fn new(name: &str) -> Self {
        let name = &name[..name.floor_char_boundary(200)];
        Self {
            text: name.to_owned(),
            key: squashed(name),
            words: words_of(name),
            ranks: Role::ALL.map(|role| role.rank(name)),
        }
    }

    pub fn rank(&self, role: Role) -> Option<usize> {
        self.ranks[role as usize]
    }

    /// Whether it is a usual name for who, what, when or a base rate.
    pub fn has_other_role(&self) -> bool {
        self.rank(Role::Forecaster).or(self.rank(Role::Question)).is_some()
            || self.is_time_or_base_rate()
    }

    pub fn is_time_or_base_rate(&self) -> bool {
        [Role::Time, Role::Resolved, Role::Deadline, Role::BaseRate]
            .iter()
            .any(|&role| self.rank(role).is_some())
    }

    /// The rest of a name that ends as a forecast's or an outcome's does, such as `gpt4` in `gpt4_confidence`.
    pub fn stem(&self) -> Option<String> {
        let (last, rest) = self.words.split_last()?;
        (!rest.is_empty() && (among(CHANCE_WORDS, last) || among(OUTCOME_WORDS, last)))
            .then(|| rest.concat())
    }

    pub fn hints_probability(&self) -> bool {
        if self.is_known_afterwards() {
            return false;
        }
        if self.has(CHANCE_WORDS) {
            return !self.has(STATISTIC_WORDS);
        }
        if self.has("price") && self.has("min max entry exit high low") {
            return false;
        }
        self.is(SCORE_NAMES) || (self.has(FORECAST_WORDS) && !self.is_measurement())
    }

    pub fn names_chance(&self) -> bool {
        self.has(CHANCE_WORDS)
    }

    pub fn hints_outcome(&self) -> bool {
        let is_forecast = self.has(CHANCE_WORDS) || self.has(FORECAST_WORDS);
        self.has(OUTCOME_WORDS) && !self.has(EARLIER_WORDS) && !is_forecast
    }

    /// Whether it names something that no one knew when forecasting.
    pub fn is_known_afterwards(&self) -> bool {
        self.has(AFTERWARDS_WORDS)
    }

    /// Whether it names an amount that only happens to lie where probabilities do.
    pub fn is_measurement(&self) -> bool {
        // "My number" is a fair name for a forecast, and "number of votes" is not.
        let is_own_number = self.is("mynumber number");
        !is_own_number && (self.has(MEASUREMENT_WORDS) || self.is("pvalue pval"))
    }

    pub fn is_covariate(&self) -> bool {
        self.has(COVARIATE_WORDS) || self.has(EARLIER_WORDS) || self.is("home ishome away")
    }

    pub fn is_confidence(&self) -> bool {
        self.has("conf confidence certainty sure") || self.is("maxprob maxproba maxprobability")
    }

    /// Whether it names a probability without saying of what, as `home_win_prob` does.
    pub fn is_general(&self) -> bool {
        self.words.iter().all(|word| among(CHANCE_WORDS, word) || among(GENERAL_WORDS, word))
    }

    /// Whether it names the answer that a model or a person gave.
    pub fn is_prediction(&self) -> bool {
        let is_predicted = self.has("pred preds predicted prediction");
        self.is(PREDICTION_NAMES)
            || (is_predicted && !self.has(CHANCE_WORDS) && !self.is_correctness())
    }

    /// Whether it says that an answer was right, and not what the answer was.
    pub fn is_correctness(&self) -> bool {
        let ends_so = self.words.last().is_some_and(|word| among("correct correctness", word));
        ends_so || self.is("right isright wasright acc accuracy em exactmatch")
    }

    pub fn is_weight(&self) -> bool {
        self.is(
            "weight weights w wt sampleweight sampleweights caseweight rowweight questionweight",
        )
    }

    pub fn is_logit(&self) -> bool {
        self.has("logit logits") || self.key.contains("logodds")
    }

    /// Whether true or false in it says that a question has been resolved.
    pub fn is_resolved_flag(&self) -> bool {
        let last = squashed(self.text.rsplit('.').next().unwrap_or_default());
        among("resolved isresolved hasresolved settled issettled", &last)
    }

    pub fn is_status(&self) -> bool {
        self.is("status state questionstatus marketstatus resolutionstatus")
    }

    /// Whether the name ends with this class, as `prob_1`, `P(spam)` and `1` do.
    pub fn ends_with_class(&self, class: &str) -> bool {
        let class = words_of(class.strip_suffix(".0").unwrap_or(class));
        !class.is_empty() && self.words.ends_with(&class)
    }

    /// Whether any word of the name is in `list`.
    pub fn has(&self, list: &str) -> bool {
        self.words.iter().any(|word| among(list, word))
    }

    /// Whether the whole name is in `list`.
    pub fn is(&self, list: &str) -> bool {
        among(list, &self.key)
    }
}

fn among(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// The words of `homeWin_prob1` are home, win, prob and 1.
pub fn words_of(name: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut previous = ' ';
    for c in name.chars() {
        if c.is_alphanumeric() {
            let starts_word = !previous.is_alphanumeric()
                || (previous.is_lowercase() && c.is_uppercase() && name != "PoP")
                || previous.is_numeric() != c.is_numeric();
            match words.last_mut() {
                Some(word) if !starts_word => word.extend(c.to_lowercase()),
                _ => words.push(c.to_lowercase().collect()),
            }
        }
        previous = c;
    }
    words
}
