//! Reading the parts of a date and time, one after another.

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// What may stand between the parts of a date with a named month.
const GAPS: [char; 4] = [' ', ',', '-', '.'];

/// The unread text. Each method that returns `None` leaves it as it was.
#[derive(Clone, Copy)]
pub struct Cursor<'a>(pub &'a str);

/// A date as it was written, which may be no real day.
pub struct WrittenDate {
    pub year: i32,
    pub month: i32,
    pub day: i32,
}

/// A time of day as it was written, which may be no real time.
pub struct WrittenTime {
    pub hour: i32,
    pub minute: i32,
    pub second: i32,
    pub nanosecond: i32,
}

impl Cursor<'_> {
    /// `2026-05-31`, or the same with slashes or dots.
    pub fn numeric_date(&mut self) -> Option<WrittenDate> {
        self.attempt(|cursor| {
            let year = cursor.digits(4, 4)?;
            let mark = cursor.one_of(&['-', '/', '.', '‑', '–'])?;
            let month = cursor.digits(1, 2)?;
            let day = cursor.digits_after(mark, 1, 2)?;
            Some(WrittenDate { year, month, day })
        })
    }

    /// `31 May 2026`, `31-May-2026` or `May 31st, 2026`.
    pub fn named_date(&mut self) -> Option<WrittenDate> {
        self.attempt(|cursor| {
            let day_first = cursor.day_of_month();
            let month =
                cursor.word(&MONTHS, |word, month| word.len() >= 3 && month.starts_with(word))?;
            cursor.skip(&GAPS);
            let day = day_first.or_else(|| cursor.day_of_month())?;
            let year = cursor.digits(4, 4)?;
            Some(WrittenDate { year, month: month as i32 + 1, day })
        })
    }

    /// `09:00`, `09:00:30.5` or `9:00 pm`.
    pub fn clock(&mut self) -> Option<WrittenTime> {
        self.attempt(|cursor| {
            cursor.skip(&[' ', ',', 'T', 't', '\u{a0}']);
            let hour = cursor.digits(1, 2)?;
            let minute = cursor.digits_after(':', 2, 2)?;
            let mut time = WrittenTime { hour, minute, second: 0, nanosecond: 0 };
            if let Some(second) = cursor.digits_after(':', 1, 2) {
                time.second = second;
                time.nanosecond = cursor.nanoseconds().unwrap_or(0);
            }
            if hour <= 12
                && let Some(half) = cursor.exact_word(&["am", "pm"])
            {
                time.hour = hour % 12 + 12 * half as i32;
            }
            Some(time)
        })
    }

    /// Seconds east of Greenwich, from `Z`, `UTC`, `+02:00` or `GMT-5`.
    pub fn offset(&mut self) -> Option<i32> {
        let is_named = self.exact_word(&["z", "utc", "gmt"]).is_some();
        self.numeric_offset().or(is_named.then_some(0))
    }

    fn numeric_offset(&mut self) -> Option<i32> {
        self.attempt(|cursor| {
            cursor.skip(&[' ']);
            let sign = if cursor.one_of(&['+', '-', '−'])? == '+' { 1 } else { -1 };
            let (hours, minutes) = match cursor.digits(4, 4) {
                Some(both) => (both / 100, both % 100),
                None => (cursor.digits(1, 2)?, cursor.digits_after(':', 2, 2).unwrap_or(0)),
            };
            (minutes < 60).then_some(sign * (hours * 60 + minutes) * 60)
        })
    }

    fn day_of_month(&mut self) -> Option<i32> {
        let day = self.digits(1, 2)?;
        self.exact_word(&["st", "nd", "rd", "th"]);
        self.skip(&GAPS);
        Some(day)
    }

    /// The fraction of a second, from its point.
    fn nanoseconds(&mut self) -> Option<i32> {
        let before = self.0.len();
        let fraction = self.digits_after('.', 1, 9)?;
        let places = before - self.0.len() - ".".len();
        Some(fraction * 10i32.pow(9 - places as u32))
    }

    /// Moves on only if `read` succeeds.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut copy = *self;
        let value = read(&mut copy)?;
        *self = copy;
        Some(value)
    }

    fn digits(&mut self, fewest: usize, most: usize) -> Option<i32> {
        let count = self.0.bytes().take(most + 1).take_while(u8::is_ascii_digit).count();
        if count < fewest || count > most {
            return None;
        }
        let (digits, rest) = self.0.split_at(count);
        self.0 = rest;
        Some(digits.bytes().fold(0, |value, digit| value * 10 + i32::from(digit - b'0')))
    }

    fn digits_after(&mut self, mark: char, fewest: usize, most: usize) -> Option<i32> {
        self.attempt(|cursor| {
            cursor.one_of(&[mark])?;
            cursor.digits(fewest, most)
        })
    }

    fn one_of(&mut self, marks: &[char]) -> Option<char> {
        let mark = self.0.chars().next().filter(|mark| marks.contains(mark))?;
        self.0 = &self.0[mark.len_utf8()..];
        Some(mark)
    }

    fn skip(&mut self, marks: &[char]) {
        self.0 = self.0.trim_start_matches(marks);
    }

    fn exact_word(&mut self, names: &[&str]) -> Option<usize> {
        self.word(names, |word, name| word == name)
    }

    /// Returns the place of the first of `names` that the next word, in lower case, `matches`.
    fn word(&mut self, names: &[&str], matches: fn(&str, &str) -> bool) -> Option<usize> {
        let text = self.0.trim_start_matches(' ');
        let length = text.bytes().take(12).take_while(u8::is_ascii_alphabetic).count();
        if length == 0 {
            return None;
        }
        let word = text[..length].to_ascii_lowercase();
        let place = names.iter().position(|name| matches(&word, name))?;
        self.0 = &text[length..];
        Some(place)
    }
}
