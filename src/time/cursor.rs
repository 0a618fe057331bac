//! Reading the parts of a date and time, one after another.

/// The unread text. Each method that returns `None` leaves it as it was.
#[derive(Clone, Copy)]
pub struct Cursor<'a>(pub &'a str);

impl Cursor<'_> {
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut copy = *self;
        read(&mut copy).inspect(|_| *self = copy)
    }

    fn digits(&mut self, fewest: usize, most: usize) -> Option<i32> {
        let count = self.0.bytes().take(most + 1).take_while(u8::is_ascii_digit).count();
        let (digits, rest) = (fewest..=most).contains(&count).then(|| self.0.split_at(count))?;
        self.0 = rest;
        Some(digits.bytes().fold(0, |value, digit| value * 10 + i32::from(digit - b'0')))
    }

    fn one_of(&mut self, marks: &[char]) -> Option<char> {
        let mark = self.0.chars().next().filter(|mark| marks.contains(mark))?;
        self.0 = &self.0[mark.len_utf8()..];
        Some(mark)
    }

    fn skip(&mut self, marks: &[char]) {
        self.0 = self.0.trim_start_matches(marks);
    }

    /// The place in `words` of the next word, in any letter case.
    fn word(&mut self, matches: impl Fn(&str) -> Option<usize>) -> Option<usize> {
        let text = self.0.trim_start_matches(' ');
        let (word, rest) =
            text.split_at(text.bytes().take(12).take_while(u8::is_ascii_alphabetic).count());
        Some(word)
            .filter(|word| !word.is_empty())
            .and_then(|word| matches(&word.to_ascii_lowercase()))
            .inspect(|_| self.0 = rest)
    }

    pub fn numeric_date(&mut self) -> Option<(i32, i32, i32)> {
        self.attempt(|c| {
            let year = c.digits(4, 4)?;
            let mark = c.one_of(&['-', '/', '.', '‑', '–'])?;
            let month = c.digits(1, 2)?;
            c.one_of(&[mark])?;
            Some((year, month, c.digits(1, 2)?))
        })
    }

    /// `31 May 2026`, `31-May-2026` or `May 31st, 2026`.
    pub fn named_date(&mut self) -> Option<(i32, i32, i32)> {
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
        let day = |c: &mut Self| {
            let day = c.digits(1, 2)?;
            c.word(|word| ["st", "nd", "rd", "th"].iter().position(|&suffix| suffix == word));
            c.skip(&[' ', ',', '-', '.']);
            Some(day)
        };
        self.attempt(|c| {
            let day_first = day(c);
            let month = c.word(|word| {
                MONTHS.iter().position(|month| word.len() >= 3 && month.starts_with(word))
            })?;
            c.skip(&[' ', ',', '-', '.']);
            let day = day_first.or_else(|| day(c))?;
            Some((c.digits(4, 4)?, month as i32 + 1, day))
        })
    }

    /// The hour, minute, second and nanosecond.
    pub fn clock(&mut self) -> Option<[i32; 4]> {
        self.attempt(|c| {
            c.skip(&[' ', ',', 'T', 't', '\u{a0}']);
            let mut hour = c.digits(1, 2)?;
            c.one_of(&[':'])?;
            let minute = c.digits(2, 2)?;
            let second = c.attempt(|c| c.one_of(&[':']).and_then(|_| c.digits(1, 2)));
            let nanosecond = second.and_then(|_| {
                c.attempt(|c| {
                    c.one_of(&['.'])?;
                    let before = c.0.len();
                    Some(c.digits(1, 9)? * 10i32.pow(9 - (before - c.0.len()) as u32))
                })
            });
            if let Some(half) =
                c.word(|word| ["am", "pm"].iter().position(|&half| half == word && hour <= 12))
            {
                hour = hour % 12 + 12 * half as i32;
            }
            Some([hour, minute, second.unwrap_or(0), nanosecond.unwrap_or(0)])
        })
    }

    /// Seconds east of Greenwich.
    pub fn offset(&mut self) -> Option<i32> {
        let named = self.word(|word| ["z", "utc", "gmt"].iter().position(|&name| name == word));
        let numbered = self.attempt(|c| {
            c.skip(&[' ']);
            let sign = if c.one_of(&['+', '-', '−'])? == '+' { 1 } else { -1 };
            let (hours, minutes) = match c.digits(4, 4) {
                Some(both) => (both / 100, both % 100),
                None => (
                    c.digits(1, 2)?,
                    c.attempt(|c| c.one_of(&[':']).and_then(|_| c.digits(2, 2))).unwrap_or(0),
                ),
            };
            (minutes < 60).then_some(sign * (hours * 60 + minutes) * 60)
        });
        numbered.or(named.map(|_| 0))
    }
}
