//! The value of a parameter, and its conversion to and from the field that holds it.

use std::fmt;
use std::sync::Arc;

use crate::life::Pattern;
use crate::sample::Sample;
use crate::text::Invalid;

/// Characters of free text, such as a name. Every track and scene has a copy of its own.
const LONGEST_TEXT: usize = 1000;

/// What a parameter is set to. Text is accepted for any parameter, as typed after `--set`.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// On or off.
    Toggle(bool),
    /// A number in the parameter's own unit.
    Number(f64),
    /// A name or other text.
    Text(String),
    /// No value: a parameter that may be left to the program, or left out.
    Unset,
    /// A pattern that has been read already.
    #[doc(hidden)]
    Cells(Arc<Pattern>),
    /// Recordings, which may have been loaded already.
    #[doc(hidden)]
    Sample(Sample),
}

impl From<bool> for Value {
    fn from(on: bool) -> Self {
        Self::Toggle(on)
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Toggle(on) => on.fmt(out),
            Self::Number(number) => number.fmt(out),
            Self::Text(text) => text.fmt(out),
            Self::Unset => "none".fmt(out),
            Self::Sample(sample) => sample.fmt(out),
            Self::Cells(cells) => cells.to_text().fmt(out),
        }
    }
}

/// A type that a parameter can have.
pub trait Setting: Sized {
    /// Converts a value that its parameter has already checked for kind and range.
    fn read(value: &Value) -> Result<Self, Invalid>;
    fn write(&self) -> Value;
}

impl Setting for bool {
    fn read(value: &Value) -> Result<Self, Invalid> {
        Ok(*value == Value::Toggle(true))
    }

    fn write(&self) -> Value {
        Value::Toggle(*self)
    }
}

macro_rules! number_settings {
    ($($type:ty: $widen:expr),*) => {$(
        impl Setting for $type {
            fn read(value: &Value) -> Result<Self, Invalid> {
                match value {
                    Value::Number(number) => Ok(*number as $type),
                    other => Err(Invalid::is_not(&other.to_string(), "a number")),
                }
            }

            fn write(&self) -> Value {
                Value::Number($widen(*self))
            }
        }
    )*};
}

/// Widens to four decimals, so that 0.3 is shown and saved as 0.3.
pub fn tidy(number: f32) -> f64 {
    (f64::from(number) * 1e4).round() / 1e4
}

number_settings!(f64: f64::from, f32: tidy, u8: f64::from, u16: f64::from, u32: f64::from, i32: f64::from);

impl<T: Setting> Setting for Option<T> {
    fn read(value: &Value) -> Result<Self, Invalid> {
        if *value == Value::Unset { Ok(None) } else { T::read(value).map(Some) }
    }

    fn write(&self) -> Value {
        self.as_ref().map_or(Value::Unset, T::write)
    }
}

/// Makes settings of types that have `FromStr` and `Display`.
macro_rules! text_settings {
    ($($type:ty),* $(,)?) => {$(
        impl $crate::piece::Setting for $type {
            fn read(value: &$crate::piece::Value) -> Result<Self, $crate::text::Invalid> {
                value.to_string().parse().map_err($crate::text::Invalid::because)
            }

            fn write(&self) -> $crate::piece::Value {
                $crate::piece::Value::Text(self.to_string())
            }
        }
    )*};
}
pub(crate) use text_settings;

impl Setting for String {
    fn read(value: &Value) -> Result<Self, Invalid> {
        let text = value.to_string();
        match text.chars().nth(LONGEST_TEXT) {
            None => Ok(text),
            Some(_) => Err(Invalid(format!("this is past the limit of {LONGEST_TEXT} characters"))),
        }
    }

    fn write(&self) -> Value {
        Value::Text(self.clone())
    }
}

/// A seed, which has more bits than a [`Value::Number`] keeps.
impl Setting for u64 {
    fn read(value: &Value) -> Result<Self, Invalid> {
        let (text, most) = (value.to_string(), Self::MAX);
        let refusal = |_| Invalid::is_not(&text, format!("a whole number from 0 to {most}"));
        text.trim().parse().map_err(refusal)
    }

    fn write(&self) -> Value {
        Value::Text(self.to_string())
    }
}
