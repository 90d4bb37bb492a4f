//! What a saved piece keeps beside its cells, so that it goes on as it would have.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{FileKind, Packed, Param, Setting, Shape, Value, settings, text_settings};
use crate::text::{Invalid, words};

const LAST_BAR: i64 = 1 << 30;

text_settings!(Touches);

/// A letter of the form.
impl Setting for char {
    fn read(value: &Value) -> Result<Self, Invalid> {
        let text = value.to_string();
        let letter = text.parse().ok().filter(Self::is_ascii_alphabetic);
        letter.map(|it| it.to_ascii_uppercase()).ok_or_else(|| Invalid::is_not(&text, "a letter"))
    }

    fn write(&self) -> Value {
        Value::Text(self.to_string())
    }
}

settings! {
    /// Where a saved piece stood.
    pub struct Resume {
        /// The bar at which a saved piece opens.
        bar "resume.bar": u32 = 1, Param::whole(1, LAST_BAR).local();
        /// The board there, in place of the first cells.
        cells "resume.cells": Option<Shape> = None, Param::text().or("none").local();
        /// All else that it needs to go on note for note: ages, phrases, cells off the board.
        state "resume.state": Option<Packed> = None, Param::text().or("none").local();
        /// Without a state: the bar of material that it plays there.
        material "resume.material": u32 = 1, Param::whole(1, LAST_BAR).local();
        /// Without a state: the bar from which its phrases are counted.
        form "resume.form": u32 = 1, Param::whole(1, LAST_BAR).local();
        /// Without a state: the letter of the earlier phrase that it is playing again, if any.
        returning "resume.returning": Option<char> = None, Param::text().or("none").local();
    }
}

settings! {
    /// A phrase that a piece saved without a `resume.state` can return to.
    pub struct SavedTheme {
        /// Its letter in the form; none for the place where new material goes on.
        letter "letter": Option<char> = None, Param::text().or("none").local();
        /// The bar of material at which it starts.
        material "material": u32 = 1, Param::whole(1, LAST_BAR).local();
        /// The board at its start.
        pattern "pattern": Option<Shape> = None,
            Param::text().or("none").or_file(FileKind::Pattern).local();
        /// Cells changed during it, as tick:x:y:state from the top left; `!` marks those drawn by
        /// hand.
        touches "touches": Touches = Touches::default(), Param::text().local();
    }
}

/// One cell changed by the gardener or by hand.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "SavedTouch", into = "SavedTouch")]
pub struct Touch {
    /// Ticks into the phrase.
    pub offset: u64,
    pub x: u32,
    pub y: u32,
    pub alive: bool,
    pub by_hand: bool,
}

/// Offset, column, row, and 1 for alive plus 2 for by hand. A new soup is thousands of these.
type SavedTouch = (u64, u32, u32, u8);

impl From<Touch> for SavedTouch {
    fn from(touch: Touch) -> Self {
        (touch.offset, touch.x, touch.y, u8::from(touch.alive) | u8::from(touch.by_hand) << 1)
    }
}

impl From<SavedTouch> for Touch {
    fn from((offset, x, y, flags): SavedTouch) -> Self {
        Self { offset, x, y, alive: flags & 1 != 0, by_hand: flags & 2 != 0 }
    }
}

/// The touches of a phrase, in order of time.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Touches(pub Vec<Touch>);

impl FromStr for Touches {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let touch = |word: &str| {
            let numbers = word.trim_end_matches('!').split(':').map(str::parse);
            let numbers: Vec<u32> = numbers.collect::<Result<_, _>>().ok()?;
            let [offset, x, y, state @ 0..=1] = numbers[..] else { return None };
            Some(Touch {
                offset: offset.into(),
                x,
                y,
                alive: state == 1,
                by_hand: word.ends_with('!'),
            })
        };
        let read = |word| touch(word).ok_or_else(|| Invalid::is_not(word, "tick:x:y:state"));
        let mut touches: Vec<Touch> = words(text).map(read).collect::<Result<_, _>>()?;
        touches.sort_by_key(|touch| touch.offset);
        Ok(Self(touches))
    }
}

impl fmt::Display for Touches {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let word = |Touch { offset, x, y, alive, by_hand }: &Touch| {
            format!("{offset}:{x}:{y}:{}{}", u8::from(*alive), if *by_hand { "!" } else { "" })
        };
        self.0.iter().map(word).collect::<Vec<_>>().join(" ").fmt(out)
    }
}
