//! Matching two forecasters' answers by question.

use super::{Observation, stakes::Answer};

/// Two forecasters' losses on one question.
#[derive(Clone, Copy, Debug)]
pub struct Pair {
    pub cluster: u32,
    pub weight: f64,
    pub a: f64,
    pub b: f64,
    /// The least that `a − b` could have been, under any outcome.
    pub least: f64,
    pub greatest: f64,
}

/// Whether two answers to one question always meet the same outcome.
#[derive(Clone, Copy, PartialEq)]
pub enum Outcomes {
    Shared,
    /// Each is right or wrong by itself, as the confidences of two models are.
    Separate,
}

/// One forecaster's answers to one question, which count as their mean.
struct Side<'a> {
    answers: &'a [Answer],
    mass: f64,
}

/// One pair for each question that both answered, in order of question.
pub fn pair_up(mut a: Vec<Answer>, mut b: Vec<Answer>, outcomes: Outcomes) -> Vec<Pair> {
    for answers in [&mut a, &mut b] {
        answers.retain(|answer| answer.footing.question != Observation::ALONE);
        answers.retain(|answer| answer.footing.mass() > 0.0);
        answers.sort_by_key(|answer| answer.footing.question);
    }
    let mut pairs = Vec::new();
    let mut points = Vec::new();
    let mut others = sides(&b).peekable();
    for own in sides(&a) {
        while others.next_if(|other| other.question() < own.question()).is_some() {}
        if let Some(other) = others.next_if(|other| other.question() == own.question()) {
            pairs.push(pair(&own, &other, outcomes, &mut points));
        }
    }
    pairs
}

fn sides(sorted: &[Answer]) -> impl Iterator<Item = Side<'_>> {
    let runs = sorted.chunk_by(|a, b| a.footing.question == b.footing.question);
    runs.map(|answers| Side {
        answers,
        mass: answers.iter().map(|answer| answer.footing.mass()).sum(),
    })
}

/// `points` is only room to work in.
fn pair(a: &Side<'_>, b: &Side<'_>, outcomes: Outcomes, points: &mut Vec<f64>) -> Pair {
    points.clear();
    for answer in a.answers.iter().chain(b.answers) {
        answer.stakes.add_turning_points(points);
    }
    points.sort_unstable_by(f64::total_cmp);
    points.dedup();

    let mut pair = Pair {
        cluster: a.answers[0].footing.cluster,
        weight: a.weight().midpoint(b.weight()),
        a: a.mean(Answer::loss),
        b: b.mean(Answer::loss),
        least: f64::INFINITY,
        greatest: f64::NEG_INFINITY,
    };
    for own in 0..points.len() {
        let theirs = if outcomes == Outcomes::Shared { own..own + 1 } else { 0..points.len() };
        for other in theirs {
            pair.admit(a.loss_if(points[own]) - b.loss_if(points[other]));
        }
    }
    // Fewer quantiles, or other ones, give another score for the same belief.
    if !a.answers[0].stakes.has_levels_of(&b.answers[0].stakes) {
        pair.admit(f64::NAN);
    }
    // Ranges of different levels drift apart without limit as the answer moves away from both.
    for direction in 0..2 {
        let own = a.mean(|answer| answer.stakes.far_slopes()[direction]);
        let other = b.mean(|answer| answer.stakes.far_slopes()[direction]);
        if (own - other).abs() > 1e-9 * own.max(other) {
            pair.admit(f64::INFINITY.copysign(own - other));
        }
    }
    pair
}

impl Pair {
    /// Two unweighted losses on a yes/no question, each given for no and then for yes.
    pub fn yes_no(cluster: u32, a: [f64; 2], b: [f64; 2], happened: bool) -> Self {
        let if_no = a[0] - b[0];
        let if_yes = a[1] - b[1];
        Self {
            cluster,
            weight: 1.0,
            a: a[usize::from(happened)],
            b: b[usize::from(happened)],
            least: if_no.min(if_yes),
            greatest: if_no.max(if_yes),
        }
    }

    pub fn difference(&self) -> f64 {
        self.a - self.b
    }

    /// Widens the extremes to hold a difference. One that is undefined could be anything.
    fn admit(&mut self, difference: f64) {
        if difference.is_nan() {
            self.least = f64::NEG_INFINITY;
            self.greatest = f64::INFINITY;
        }
        self.least = self.least.min(difference);
        self.greatest = self.greatest.max(difference);
    }
}

impl Side<'_> {
    fn question(&self) -> u32 {
        self.answers[0].footing.question
    }

    fn weight(&self) -> f64 {
        self.mass / self.answers.iter().map(|answer| answer.footing.share).sum::<f64>()
    }

    fn loss_if(&self, outcome: f64) -> f64 {
        self.mean(|answer| answer.stakes.loss_if(outcome))
    }

    fn mean(&self, value: impl Fn(&Answer) -> f64) -> f64 {
        if let [only] = self.answers {
            return value(only);
        }
        let weighted = self.answers.iter().map(|answer| answer.footing.mass() * value(answer));
        weighted.sum::<f64>() / self.mass
    }
}
