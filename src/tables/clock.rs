//! The times of a table's rows, in seconds.

use jiff::{civil, tz::TimeZone};

use crate::{
    Code, Error, Result,
    diagnostic::{Control, Remedy},
    probability::number,
    tables::{
        cells::is_missing,
        dates::{DateOrder, DateReader, time_of_day},
        labelled::Labelled,
    },
    time::{self, Moment},
};

/// Where each column of times is among a row's labels.
#[derive(Clone, Copy)]
pub struct TimeSlots {
    pub time: usize,
    pub time_of_day: Option<usize>,
    pub resolved: Option<usize>,
    pub deadline: Option<usize>,
}

pub struct Clock {
    time: Times,
    time_of_day: Option<Times>,
    resolved: Option<Times>,
    deadline: Option<Times>,
}

/// The seconds of each distinct cell of one column.
struct Times {
    slot: usize,
    seconds: Vec<Option<f64>>,
    /// Whether the column holds rounds or steps, which order rows as well as dates do.
    is_counts: bool,
}

impl Clock {
    pub fn new(columns: Labelled<'_>, order: Option<DateOrder>, slots: TimeSlots) -> Result<Self> {
        let dated = [Some(slots.time), slots.resolved, slots.deadline].into_iter().flatten();
        let cells = dated
            .flat_map(|slot| columns.cells(slot).map(move |(line, text)| ((line, slot), text)));
        let reader = DateReader::fitting(cells, order)
            .map_err(|((line, slot), error)| columns.placed(line, slot, error))?;
        let time = columns.dates(slots.time, reader, Moment::or_day_start)?;
        if let Some(gap) = time.seconds.iter().position(Option::is_none) {
            let remedy =
                Remedy::new("Fill it in, or order by row with {}.", [Control::Time.set("none")]);
            let error = Error::new(Code::BadDate, "there is no time", remedy);
            return Err(columns.placed(columns.values[slots.time].lines[gap], slots.time, error));
        }
        let ending = |slot: Option<usize>| {
            slot.map(|slot| columns.dates(slot, reader, Moment::or_day_end)).transpose()
        };
        Ok(Self {
            time,
            time_of_day: slots.time_of_day.map(|slot| columns.clock_times(slot)).transpose()?,
            resolved: ending(slots.resolved)?,
            deadline: ending(slots.deadline)?,
        })
    }

    pub fn time(&self, labels: &[u32]) -> f64 {
        let since_midnight = self.time_of_day.as_ref().and_then(|times| times.in_row(labels));
        let time = self.time.in_row(labels).unwrap_or_default();
        // A date that has a time of its own needs no other.
        if time % 86_400.0 == 0.0 { time + since_midnight.unwrap_or_default() } else { time }
    }

    /// When the answer became known, unless rounds would be set against dates.
    pub fn resolved(&self, labels: &[u32]) -> Option<f64> {
        self.resolved
            .as_ref()
            .filter(|times| times.is_counts == self.time.is_counts)?
            .in_row(labels)
    }

    pub fn deadline(&self, labels: &[u32]) -> Option<f64> {
        self.deadline.as_ref()?.in_row(labels)
    }
}

impl Times {
    fn in_row(&self, labels: &[u32]) -> Option<f64> {
        self.seconds[labels[self.slot] as usize]
    }
}

impl Labelled<'_> {
    fn dates(
        &self,
        slot: usize,
        reader: DateReader,
        instant: fn(Moment, &TimeZone) -> jiff::Timestamp,
    ) -> Result<Times> {
        let is_counts =
            self.cells(slot).all(|(_, text)| number::decimal(text).is_some() || is_missing(text))
                && self.cells(slot).any(|(_, text)| reader.read(text).is_err());
        let mut seconds = Vec::new();
        for (line, text) in self.cells(slot) {
            if is_counts {
                seconds.push(number::decimal(text));
                continue;
            }
            let moment = reader.read(text).map_err(|error| self.placed(line, slot, error))?;
            seconds.push(moment.map(|moment| time::seconds(instant(moment, &TimeZone::UTC))));
        }
        Ok(Times { slot, seconds, is_counts })
    }

    fn clock_times(&self, slot: usize) -> Result<Times> {
        let mut seconds = Vec::new();
        for (line, text) in self.cells(slot) {
            if is_missing(text) {
                seconds.push(None);
                continue;
            }
            let time = time_of_day(text).map_err(|error| self.placed(line, slot, error))?;
            seconds.push(Some(time.duration_since(civil::Time::midnight()).as_secs_f64()));
        }
        Ok(Times { slot, seconds, is_counts: false })
    }
}
