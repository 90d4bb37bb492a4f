//! Values from which the seed picks: `"major or dorian"`, `"72 to 92"`.

use std::sync::Arc;

use super::{Key, Kind, Piece, PieceError, Value};
use crate::music::Dice;
use crate::text::Invalid;

const MOST_CHOICES: usize = 64;

/// What a piece offers for one parameter.
#[derive(Debug, Clone, PartialEq)]
pub struct Offer {
    text: Arc<str>,
    /// Each is one value, or the two ends of a range of numbers.
    choices: Arc<[(Value, Option<f64>)]>,
}

impl Offer {
    /// `None` if `value` is a plain one.
    fn read(key: Key, value: &Value) -> Option<Result<Self, Invalid>> {
        let (param, Value::Text(text)) = (key.param(), value) else { return None };
        let has_word = |word: &str| text.split_whitespace().any(|it| it.eq_ignore_ascii_case(word));
        if !(param.is_offerable && (has_word("or") || param.is_continuous() && has_word("to"))) {
            return None;
        }
        let split = |text: &str, at: &str| -> Vec<String> {
            let words: Vec<&str> = text.split_whitespace().collect();
            words.split(|word| word.eq_ignore_ascii_case(at)).map(|part| part.join(" ")).collect()
        };
        let choice = |text: &String| match (param.kind, &split(text, "to")[..]) {
            (Kind::Number { .. }, [from, to]) => match param.check(&to.as_str().into())? {
                Value::Number(to) => Ok((param.check(&from.as_str().into())?, Some(to))),
                _ => Err(Invalid::is_not(text, "a range of numbers")),
            },
            _ => Ok((text.as_str().into(), None)),
        };
        let texts = split(text, "or");
        if texts.len() > MOST_CHOICES {
            return Some(Err(Invalid(format!("this is past the limit of {MOST_CHOICES} choices"))));
        }
        let choices: Result<_, _> = texts.iter().map(choice).collect();
        Some(choices.map(|choices| Self { text: text.as_str().into(), choices }))
    }

    fn pick(&self, dice: Dice) -> Value {
        match &self.choices[dice.below(self.choices.len() as u32) as usize] {
            (Value::Number(from), Some(to)) => {
                let number = (from + (to - from) * dice.about("range").unit()).round();
                Value::Number(number.clamp(from.min(*to), from.max(*to)))
            }
            (value, _) => value.clone(),
        }
    }
}

impl Piece {
    /// Sets a parameter to a value or an offer, without checking that the piece as a whole is
    /// still valid.
    pub(crate) fn put(&mut self, key: Key, value: &Value) -> Result<(), PieceError> {
        match Offer::read(key, value).transpose().map_err(|why| PieceError::of(key, why))? {
            Some(offer) => {
                let mut trial = self.clone();
                offer.choices.iter().try_for_each(|(choice, _)| trial.store(key, choice))?;
                self.store(key, &offer.pick(self.dice_of(key)))?;
                Arc::make_mut(&mut self.offers).insert(key, offer);
            }
            None => {
                self.store(key, value)?;
                self.keep_pick(key);
            }
        }
        if key == Key::SEED {
            self.set_seed(self.music.seed);
        }
        Ok(())
    }

    /// Gives the piece a seed, which picks again from its offers.
    pub(crate) fn set_seed(&mut self, seed: Option<u64>) {
        self.music.seed = seed;
        for (key, offer) in self.offers.clone().iter() {
            // Each choice was tried when the offer was made.
            let _ = self.store(*key, &offer.pick(self.dice_of(*key)));
        }
    }

    /// Makes the present value of a parameter its only one.
    pub(crate) fn keep_pick(&mut self, key: Key) {
        if self.offers.contains_key(&key) {
            Arc::make_mut(&mut self.offers).remove(&key);
        }
    }

    /// A parameter as a file holds it: its offer, or else its value.
    pub(crate) fn written(&self, key: Key) -> Value {
        self.offers.get(&key).map_or_else(|| self.get(key), |offer| Value::from(&*offer.text))
    }

    fn dice_of(&self, key: Key) -> Dice {
        Dice::new(self.seed()).about("offer").about(key.param().key).with(key.item() as u64)
    }
}
