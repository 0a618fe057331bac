//! What a column can hold, and the names that people give it.

use crate::text::squashed;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Probability,
    Outcome,
    Forecaster,
    Question,
    Time,
    Resolved,
    Deadline,
    BaseRate,
}

impl Role {
    pub const ALL: [Self; 8] = [
        Self::Probability,
        Self::Outcome,
        Self::Forecaster,
        Self::Question,
        Self::Time,
        Self::Resolved,
        Self::Deadline,
        Self::BaseRate,
    ];

    /// How usual `name` is for this role, with 0 the most usual.
    pub fn rank(self, name: &str) -> Option<usize> {
        let names: &[&str] = match self {
            Self::Probability => &[
                "probability",
                "prob p proba yprob yproba pyes probabilityyes probyes predictedprobability predprob forecastprobability",
                "forecast prediction predicted pred ypred yscore confidence chance likelihood credence estimate percent myforecast myprobability",
            ],
            Self::Outcome => &[
                "outcome",
                "result resolution actual y ytrue observed obs happened occurred truth groundtruth cametrue actualoutcome",
                "label correct iscorrect target resolved answer event status",
            ],
            Self::Forecaster => &[
                "forecaster",
                "forecastername forecasterid who",
                "user username userid model modelname agent author predictor",
                "expert participant judge person analyst",
                "name",
            ],
            Self::Question => &[
                "questionid qid ifpid",
                "question",
                "title questiontitle questiontext claim statement",
                "event item prediction description",
                "id",
            ],
            Self::Time => &[
                "time timestamp datetime forecasttime forecastdate",
                "date createdat created madeon datemade when",
            ],
            Self::Resolved => &[
                "resolvedat resolvedon resolveddate resolutiondate dateresolved resolutiontime",
                "resolved",
                "resolvedtime resolvetime settledat settledon",
            ],
            Self::Deadline => &["resolveby due duedate deadline closes closedate by"],
            Self::BaseRate => &["baserate prior"],
        };
        // "Probability (%)" and a JSON path such as "forecast.probability" count too.
        let name = name.get(..name.len().min(200))?.split(['(', '[']).next()?;
        let whole = squashed(name);
        let last = squashed(name.rsplit('.').next()?);
        names.iter().position(|tier| tier.split(' ').any(|usual| usual == whole || usual == last))
    }
}
