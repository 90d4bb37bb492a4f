//! Chords as they are written down: a plain list, or bars between bar lines.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use super::pitch::split_note_name;
use super::symbol::{Names, unknown_chord};
use super::{Chord, Meter};
use crate::text::Invalid;

const MOST_IN_A_BAR: usize = 16;
/// Chords change on multiples of this many ticks, at each of which the sequencer looks at them.
const GRID: u64 = 60;
const HYPHENS: [char; 2] = ['-', '–'];

/// A written progression, with its repeats played out.
#[derive(Debug, Clone, PartialEq)]
pub struct Chart {
    text: String,
    /// Never empty.
    chords: Vec<Chord>,
    /// Each bar's share of `chords`; none in a plain list.
    bars: Vec<Range<usize>>,
}

impl Chart {
    pub fn chords(&self) -> &[Chord] {
        &self.chords
    }

    pub fn has_bars(&self) -> bool {
        !self.bars.is_empty()
    }

    /// How many chords have passed at `tick`, as its bars go round. It must have bars.
    pub fn index_at(&self, tick: u64, meter: Meter) -> u64 {
        let (number, bars) = (tick / meter.bar(), self.bars.len() as u64);
        let bar = &self.bars[(number % bars) as usize];
        let within = place_in_bar(tick % meter.bar(), bar.len() as u64, meter);
        number / bars * self.chords.len() as u64 + bar.start as u64 + within
    }

    /// Adds a word of the text. `passage` is the bar to which a repeat sign goes back.
    fn take(&mut self, word: &str, names: Names, passage: &mut usize) -> Result<(), Invalid> {
        let nothing_before =
            || Invalid(format!("`{word}` repeats, but too little comes before it"));
        let last = self.chords.last().cloned().ok_or_else(nothing_before);
        match word {
            _ if is_bar_line(word) => {
                self.end_bar()?;
                if word.starts_with(':') {
                    self.repeat_bars(*passage..self.bars.len());
                }
                if word.contains(':') {
                    *passage = self.bars.len();
                }
            }
            "%" | "%%" if self.has_bars() && self.open_bar().is_empty() => {
                let first = self.bars.len().checked_sub(word.len()).ok_or_else(nothing_before)?;
                self.repeat_bars(first..self.bars.len());
            }
            "%" | "/" | "." => self.chords.push(last?),
            _ => self.chords.push(Chord::read(word, names).ok_or_else(|| unknown_chord(word))?),
        }
        Ok(())
    }

    /// The chords since the last bar line.
    fn open_bar(&self) -> Range<usize> {
        self.bars.last().map_or(0, |bar| bar.end)..self.chords.len()
    }

    /// Two bar lines in a row, as at the end of one line and the start of the next, make no bar.
    fn end_bar(&mut self) -> Result<(), Invalid> {
        let bar = self.open_bar();
        if bar.len() > MOST_IN_A_BAR {
            return Err(Invalid(format!("a bar holds at most {MOST_IN_A_BAR} chords")));
        }
        self.bars.extend((!bar.is_empty()).then_some(bar));
        Ok(())
    }

    fn repeat_bars(&mut self, bars: Range<usize>) {
        for index in bars {
            self.chords.extend_from_within(self.bars[index].clone());
            self.bars.push(self.open_bar());
        }
    }
}

/// Which of a bar's `count` chords is in force `offset` ticks into it. They take whole beats if
/// there are enough, and the earlier ones take those left over: three in 4/4 last 2, 1 and 1.
fn place_in_bar(offset: u64, count: u64, meter: Meter) -> u64 {
    let beats = meter.bar().div_ceil(meter.pulse());
    if count > beats {
        return (offset - offset % GRID) * count / meter.bar();
    }
    let start = |place: u64| place * (beats / count) + place.min(beats % count);
    (1..count).filter(|place| start(*place) <= offset / meter.pulse()).count() as u64
}

fn is_bar_line(word: &str) -> bool {
    word.contains('|') && word.chars().all(|letter| matches!(letter, '|' | ':'))
}

/// Splits at spaces and commas outside brackets, and around bar lines.
fn split_words(text: &str) -> Vec<String> {
    let (mut words, mut in_brackets) = (vec![String::new()], false);
    let mut was_line = false;
    for letter in text.chars() {
        let is_line = matches!(letter, '|' | ':');
        in_brackets = letter == '(' || in_brackets && letter != ')' && !is_line;
        let is_gap = letter.is_whitespace() || letter == ',' && !in_brackets;
        if std::mem::replace(&mut was_line, is_line) != is_line || is_gap && !in_brackets {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| !is_gap) {
            word.push(letter);
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

/// The chord symbols, bar lines and repeat signs of a text.
fn symbols(text: &str) -> Vec<String> {
    let is_chord = |text: &str| Chord::read_any(text).is_some();
    let mut symbols: Vec<String> = Vec::new();
    for word in split_words(text) {
        // `C7 (b9)` is one chord.
        if let Some(last) = symbols.last_mut()
            && word.starts_with('(')
            && is_chord(&format!("{last}{word}"))
        {
            last.push_str(&word);
            continue;
        }
        // `I-vi-IV` and `C7-b9` are lists, while `C-`, `C-7` and `C7-9` are one chord each.
        let parts = word.split(HYPHENS).filter(|part| !part.is_empty());
        let is_minor = word.strip_suffix('-').is_some_and(|root| {
            split_note_name(root).is_some_and(|(_, rest)| rest.is_empty())
                || root
                    .trim_start_matches(['b', '#', '♭', '♯'])
                    .chars()
                    .all(|it| "ivIV".contains(it))
        });
        match is_chord(&word) && (is_minor || !parts.clone().all(is_chord)) {
            true => symbols.push(word),
            false => symbols.extend(parts.map(str::to_owned)),
        }
    }
    symbols
}

impl FromStr for Chart {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let symbols = symbols(text);
        let is_german = |it: &String| {
            Chord::read(it, Names::English).is_none() && Chord::read(it, Names::German).is_some()
        };
        let names = if symbols.iter().any(is_german) { Names::German } else { Names::English };
        let mut chart = Self { text: symbols.join(" "), chords: Vec::new(), bars: Vec::new() };
        let mut passage = 0;
        symbols.iter().try_for_each(|symbol| chart.take(symbol, names, &mut passage))?;
        if symbols.iter().any(|symbol| is_bar_line(symbol)) {
            chart.end_bar()?;
        }
        if chart.chords.is_empty() {
            return Err(Invalid::is_not(text, "a list of chords such as \"I vi IV V\", or wander"));
        }
        Ok(chart)
    }
}

impl fmt::Display for Chart {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.text.fmt(out)
    }
}
