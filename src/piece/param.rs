//! What is known of one parameter: its key, help, range and curve.

use super::Value;
use crate::text::{Invalid, same_name, with_decimal_points};

/// Notches of an endless encoder or an arrow key across a continuous range.
const NOTCHES: f64 = 100.0;

/// The kind of value that a parameter takes.
#[derive(Debug, Clone, Copy)]
pub enum Kind {
    Toggle,
    /// Continuous. On a logarithmic curve, equal turns of a knob give equal ratios.
    Number {
        min: f64,
        max: f64,
        logarithmic: bool,
    },
    Whole {
        min: f64,
        max: f64,
    },
    /// Text, with the names that a knob or an arrow key steps through. Its type may read more.
    Named(fn() -> Vec<String>),
    /// Text that can only be typed.
    Text,
}

/// The one declaration of a parameter. Files, `--set`, MIDI learn, OSC and the panel derive from it.
#[derive(Debug, Clone, Copy)]
pub struct Param {
    pub key: &'static str,
    help: &'static str,
    pub kind: Kind,
    pub unit: &'static str,
    /// What typed text must be, in a few words.
    typed: &'static str,
    /// The word for having no value, where that is allowed.
    pub unset: Option<&'static str>,
    /// Whether a network message may set it.
    pub remote: bool,
    /// Whether a live change waits for the step, beat or bar that `quantize` names.
    pub waits: bool,
    pub effect: Effect,
    /// Whether a piece may offer several values, from which the seed picks.
    pub is_offerable: bool,
    /// What a file holds that its value may name.
    pub file: Option<FileKind>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum FileKind {
    Pattern,
    Scale,
    Keymap,
    Sample,
}

/// What a parameter does besides holding its value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    None,
    /// It decides the first cells, so a live change replaces the board.
    Replants,
    /// A live change makes a new board, which may have no room for some cells.
    Reshapes,
    /// Its value stays through a change to a piece that leaves it at its default.
    CarriesOver,
    /// Its value stays through every change of piece, and an option that sets it is not saved.
    BelongsToRun,
}

impl Param {
    const fn new(kind: Kind) -> Self {
        Self {
            key: "",
            help: "",
            kind,
            unit: "",
            typed: "text",
            unset: None,
            remote: true,
            waits: false,
            effect: Effect::None,
            is_offerable: false,
            file: None,
        }
    }

    pub const fn toggle() -> Self {
        Self::new(Kind::Toggle)
    }

    pub const fn number(min: f64, max: f64) -> Self {
        Self::new(Kind::Number { min, max, logarithmic: false })
    }

    /// A number from 0 to 1.
    pub const fn amount() -> Self {
        Self::number(0.0, 1.0)
    }

    pub const fn logarithmic(min: f64, max: f64) -> Self {
        Self::new(Kind::Number { min, max, logarithmic: true })
    }

    pub const fn whole(min: i64, max: i64) -> Self {
        Self::new(Kind::Whole { min: min as f64, max: max as f64 })
    }

    pub const fn named(names: fn() -> Vec<String>) -> Self {
        Self::new(Kind::Named(names))
    }

    pub const fn text() -> Self {
        Self::new(Kind::Text)
    }

    /// Text of a narrower sort, such as "a whole number".
    pub const fn typed(typed: &'static str) -> Self {
        Self { typed, ..Self::text() }
    }

    pub const fn unit(self, unit: &'static str) -> Self {
        Self { unit, ..self }
    }

    pub const fn or(self, unset: &'static str) -> Self {
        Self { unset: Some(unset), ..self }
    }

    pub const fn local(self) -> Self {
        Self { remote: false, ..self }
    }

    pub const fn waits(self) -> Self {
        Self { waits: true, ..self }
    }

    pub const fn effect(self, effect: Effect) -> Self {
        Self { effect, ..self }
    }

    pub const fn offerable(self) -> Self {
        Self { is_offerable: true, ..self }
    }

    pub const fn or_file(self, kind: FileKind) -> Self {
        Self { file: Some(kind), ..self }
    }

    pub const fn called(self, key: &'static str, help: &'static str) -> Self {
        Self { key, help, ..self }
    }

    pub fn help(&self) -> &'static str {
        self.help.trim()
    }

    pub fn is_continuous(&self) -> bool {
        matches!(self.kind, Kind::Number { .. })
    }

    /// A value as it would be typed.
    pub fn show(&self, value: &Value) -> String {
        match (value, self.unset) {
            (Value::Unset, Some(word)) => word.to_owned(),
            _ => value.to_string(),
        }
    }

    /// What may be typed, for errors and the reference.
    pub fn range(&self) -> String {
        let range = match self.kind {
            Kind::Toggle => "true or false".to_owned(),
            Kind::Number { min, max, .. } => format!("a number from {min} to {max} {}", self.unit),
            Kind::Whole { min, max } => format!("a whole number from {min} to {max} {}", self.unit),
            Kind::Named(names) => match names() {
                few if few.len() <= 9 => few.join(", "),
                many => format!("{}, …", many[..4].join(", ")),
            },
            Kind::Text => self.typed.to_owned(),
        };
        let range = range.trim_end();
        self.unset.map_or_else(|| range.to_owned(), |word| format!("{range}, or {word}"))
    }

    /// Brings a value to this parameter's kind, and refuses it outside the range.
    pub fn check(&self, value: &Value) -> Result<Value, Invalid> {
        let is = |word: &str| matches!(value, Value::Text(text) if same_name(text, word));
        if self.unset.is_some_and(|word| *value == Value::Unset || is(word)) {
            return Ok(Value::Unset);
        }
        let number = match value {
            Value::Number(number) => Some(*number),
            Value::Text(text) if !matches!(self.kind, Kind::Named(_) | Kind::Text) => {
                self.read_number(text)?
            }
            _ => None,
        };
        let within = |min, max| number.filter(|number| (min..=max).contains(number));
        let checked = match self.kind {
            Kind::Toggle if matches!(value, Value::Toggle(_)) => Some(value.clone()),
            Kind::Toggle if number == Some(1.0) || ["true", "on", "yes"].into_iter().any(is) => {
                Some(true.into())
            }
            Kind::Toggle => (number == Some(0.0) || ["false", "off", "no"].into_iter().any(is))
                .then_some(false.into()),
            Kind::Number { min, max, .. } => within(min, max).map(Value::Number),
            Kind::Whole { min, max } => {
                within(min, max).filter(|number| number.fract() == 0.0).map(Value::Number)
            }
            Kind::Named(_) | Kind::Text => Some(value.clone()),
        };
        checked.ok_or_else(|| Invalid::is_not(&value.to_string(), self.range()))
    }

    /// Reads a number, with or without this parameter's unit after it.
    fn read_number(&self, text: &str) -> Result<Option<f64>, Invalid> {
        let text = with_decimal_points(text.trim())?.to_lowercase().replace('−', "-");
        Ok(text.strip_suffix(&self.unit.to_lowercase()).unwrap_or(&text).trim().parse().ok())
    }

    /// The value at a knob's position, from 0 to 1. Typed text has no knob.
    pub fn value_at(&self, position: f64) -> Option<Value> {
        let position = if position.is_nan() { 0.0 } else { position.clamp(0.0, 1.0) };
        Some(match self.kind {
            Kind::Toggle => Value::Toggle(position >= 0.5),
            Kind::Number { min, max, logarithmic } => {
                let number = match logarithmic {
                    true => min * libm::pow(max / min, position),
                    false => min + (max - min) * position,
                };
                Value::Number(((number * 1e4).round() / 1e4).clamp(min, max))
            }
            Kind::Whole { min, max } => Value::Number((min + (max - min) * position).round()),
            Kind::Named(names) => {
                let names = names();
                let index = (names.len().saturating_sub(1) as f64 * position).round() as usize;
                Value::Text(names.into_iter().nth(index)?)
            }
            Kind::Text => return None,
        })
    }

    /// Where a knob stands for `value`, from 0 to 1; `None` for text that is not among the names.
    pub fn position_of(&self, value: &Value) -> Option<f64> {
        match (self.kind, value) {
            (Kind::Toggle, Value::Toggle(on)) => Some(f64::from(u8::from(*on))),
            (Kind::Number { min, max, logarithmic: true }, Value::Number(number)) => {
                Some(libm::log(number / min) / libm::log(max / min))
            }
            (Kind::Number { min, max, .. } | Kind::Whole { min, max }, Value::Number(number)) => {
                Some((number - min) / (max - min))
            }
            (Kind::Named(names), Value::Text(text)) => {
                let index = names().iter().position(|name| name == text)?;
                Some(index as f64 * self.notch())
            }
            _ => None,
        }
    }

    /// How far one click of an encoder or an arrow key moves the knob.
    pub fn notch(&self) -> f64 {
        match self.kind {
            Kind::Toggle | Kind::Text => 1.0,
            Kind::Number { .. } => 1.0 / NOTCHES,
            Kind::Whole { min, max } => 1.0 / (max - min),
            Kind::Named(names) => 1.0 / names().len().saturating_sub(1).max(1) as f64,
        }
    }
}

/// The names of a [`Kind::Named`] parameter.
pub fn names(names: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    names.into_iter().map(|name| name.to_string()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_outside_the_range_or_not_finite_are_refused() {
        let tempo = Param::logarithmic(1.0, 600.0).unit("BPM");
        assert_eq!(tempo.check(&"90 bpm".into()), Ok(Value::Number(90.0)));
        for value in [f64::NAN.into(), "inf".into(), "nan".into(), 0.0.into(), true.into()] {
            let error = tempo.check(&value).unwrap_err().to_string();
            assert!(error.ends_with("is not a number from 1 to 600 BPM"), "{error}");
        }
        assert!(Param::whole(1, 16).check(&1.5.into()).is_err());
    }

    #[test]
    fn a_logarithmic_knob_is_halfway_at_the_geometric_mean() {
        let param = Param::logarithmic(1.0, 100.0);
        assert_eq!(param.value_at(0.5), Some(Value::Number(10.0)));
        assert_eq!(param.position_of(&10.0.into()), Some(0.5));
    }
}
