//! Stretches of time as musicians write them: `1/8.`, `2 bars`, `10m`.

use std::fmt;
use std::str::FromStr;

use super::time::{BEAT, Meter, WHOLE_NOTE};
use crate::text::{Invalid, with_decimal_points};

const MOST_BARS: u32 = 1024;
/// A year: longer than any installation needs, and far from overflowing a tick count.
const MOST_SECONDS: f64 = 365.0 * 86_400.0;

/// A note value, or a number of bars.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Span {
    Ticks(u32),
    Bars(u32),
}

impl Span {
    /// The usual spans, from fast to slow.
    pub const NAMES: &[&str] = &[
        "1/32", "1/16t", "1/16", "1/8t", "1/16.", "1/8", "1/4t", "1/8.", "1/4", "1/2t", "1/4.",
        "1/2", "1/2.", "1 bar", "2 bars", "4 bars", "8 bars", "16 bars", "32 bars",
    ];
    pub const BEAT: Self = Self::Ticks(BEAT as u32);

    pub fn ticks(self, meter: Meter) -> u64 {
        match self {
            Self::Ticks(ticks) => ticks.into(),
            Self::Bars(bars) => u64::from(bars) * meter.bar(),
        }
    }

    fn read(text: &str) -> Option<Self> {
        let counted = |unit: &str| {
            let count = text.strip_suffix('s').unwrap_or(text).strip_suffix(unit)?.trim();
            let count = if count.is_empty() { 1 } else { count.parse().ok()? };
            (1..=MOST_BARS).contains(&count).then_some(count)
        };
        if let Some(bars) = counted("bar") {
            return Some(Self::Bars(bars));
        }
        if let Some(beats) = counted("beat") {
            return Some(Self::Ticks(beats * BEAT as u32));
        }
        let (fraction, times, over) = match text.strip_suffix(['.', 'd']) {
            Some(dotted) => (dotted, 3, 2),
            None => text.strip_suffix('t').map_or((text, 1, 1), |triplet| (triplet, 2, 3)),
        };
        let (count, unit) = fraction.split_once('/')?;
        let (count, unit): (u32, u32) = (count.trim().parse().ok()?, unit.trim().parse().ok()?);
        let (above, below) = (WHOLE_NOTE * u64::from(count) * times, u64::from(unit) * over);
        let ticks = above.checked_div(below).filter(|_| above % below == 0)?;
        (WHOLE_NOTE / 48..=WHOLE_NOTE * u64::from(MOST_BARS))
            .contains(&ticks)
            .then_some(Self::Ticks(ticks as u32))
    }
}

impl FromStr for Span {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let wanted = "a note value from 1/32t to 1024 bars, such as 1/8, 1/8. (dotted), \
                      1/8t (triplet) or 2 bars";
        Self::read(&text.trim().to_lowercase()).ok_or_else(|| Invalid::is_not(text, wanted))
    }
}

impl fmt::Display for Span {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let ticks = match *self {
            Self::Bars(1) => return write!(out, "1 bar"),
            Self::Bars(bars) => return write!(out, "{bars} bars"),
            Self::Ticks(ticks) => u64::from(ticks),
        };
        for unit in [1, 2, 4, 8, 16, 32] {
            let plain = WHOLE_NOTE / unit;
            for (length, mark) in [(plain, ""), (plain * 3 / 2, "."), (plain * 2 / 3, "t")] {
                if length == ticks {
                    return write!(out, "1/{unit}{mark}");
                }
            }
        }
        let whole = |unit: &u64| (ticks * unit).is_multiple_of(WHOLE_NOTE);
        let unit = (4..WHOLE_NOTE).find(whole).unwrap_or(WHOLE_NOTE);
        write!(out, "{}/{unit}", ticks * unit / WHOLE_NOTE)
    }
}

/// How long a piece lasts.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Length {
    Bars(u64),
    Seconds(f64),
}

impl Length {
    pub const MOST_BARS: u64 = 10_000_000;

    /// Reads `90s`, `10m`, `8h`, `1h30m` or `2:30`. A bare number is seconds.
    pub fn read_seconds(text: &str) -> Result<f64, Invalid> {
        seconds(&with_decimal_points(text.trim())?.to_lowercase())
            .filter(|seconds| (0.0..=MOST_SECONDS).contains(seconds))
            .ok_or_else(|| Invalid::is_not(text, "a time up to a year, such as 90s, 10m or 1h30m"))
    }
}

fn seconds(text: &str) -> Option<f64> {
    let is_numeral = |c: char| c.is_ascii_digit() || c == '.';
    let number = |text: &str| text.parse::<f64>().ok().filter(|_| text.chars().all(is_numeral));
    if text.chars().all(|c| is_numeral(c) || c == ':') {
        return text.split(':').try_fold(0.0, |sum, part| Some(sum * 60.0 + number(part)?));
    }
    let (mut rest, mut sum) = (text, 0.0);
    while !rest.is_empty() {
        let (count, tail) = rest.split_at(rest.find(|c| !is_numeral(c))?);
        let (unit, tail) = tail.split_at(tail.find(is_numeral).unwrap_or(tail.len()));
        let unit = match unit.trim() {
            "s" | "sec" | "second" | "seconds" => 1.0,
            "m" | "min" | "minute" | "minutes" => 60.0,
            "h" | "hour" | "hours" => 3600.0,
            _ => return None,
        };
        sum += number(count)? * unit;
        rest = tail;
    }
    Some(sum)
}

impl FromStr for Length {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let lower = with_decimal_points(text.trim())?.to_lowercase();
        let bars = lower.trim_end_matches("bars").trim_end_matches("bar").trim().parse();
        match (bars, Self::read_seconds(text)) {
            (Ok(bars @ 1..=Self::MOST_BARS), _) => Ok(Self::Bars(bars)),
            (Err(_), Ok(seconds)) if seconds > 0.0 => Ok(Self::Seconds(seconds)),
            _ => Err(Invalid::is_not(
                text,
                "a length: 1 to ten million bars, or a time up to a year such as 90s, 10m or 8h",
            )),
        }
    }
}

impl fmt::Display for Length {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Bars(bars) => write!(out, "{bars} bars"),
            Self::Seconds(seconds) => write!(out, "{seconds}s"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn named_spans_read_back_and_grow() {
        let spans: Vec<Span> = Span::NAMES.iter().map(|name| name.parse().unwrap()).collect();
        assert_eq!(spans.iter().map(Span::to_string).collect::<Vec<_>>(), Span::NAMES);
        assert!(spans.is_sorted_by_key(|span| span.ticks(Meter::COMMON)));
        assert_eq!("1/8.".parse(), Ok(Span::Ticks(720)));
        assert_eq!("1/8T".parse(), Ok(Span::Ticks(320)));
        let longest: Span = "65535/128.".parse().unwrap();
        assert_eq!(longest.to_string().parse(), Ok(longest));
        assert_eq!("5 beats".parse::<Span>().unwrap().to_string(), "5/4");
    }

    #[test]
    fn spans_that_are_no_whole_number_of_ticks_are_refused() {
        for text in ["1/0", "0/4", "1/7", "1/128", "0 bars", "-1/4", "fast", ""] {
            assert!(text.parse::<Span>().is_err(), "{text}");
        }
    }

    #[test]
    fn lengths_are_bars_or_times() {
        assert_eq!("64".parse(), Ok(Length::Bars(64)));
        assert_eq!("1h 30m".parse(), Ok(Length::Seconds(5400.0)));
        assert_eq!("2:30".parse(), Ok(Length::Seconds(150.0)));
        for text in ["0", "0s", "-5s", "nan", "infs", "1e9h", "99999999h", "10x", ""] {
            assert!(text.parse::<Length>().is_err(), "{text}");
        }
    }
}
