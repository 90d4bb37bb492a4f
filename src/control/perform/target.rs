//! What a control can drive.

use std::fmt;
use std::str::FromStr;

use super::action::split_verb;
use super::outlet::Outlet;
use super::{ACTIONS, Control, Mode, NamedAction};
use crate::piece::{Key, Kind, Param, Piece, text_settings};
use crate::protocol::Learnable;
use crate::text::{Invalid, did_you_mean, printable, same_name};

/// A parameter, an action, or a control of a track's synth.
#[derive(Debug, Clone, PartialEq)]
pub enum Target {
    Param(Address),
    Action(NamedAction),
    Send(Outlet),
    /// Takes a control away from what it would otherwise do.
    Nothing,
}

text_settings!(Target);

impl Target {
    /// `fill` names both a parameter and an action. A knob turns the one, and a button does the other.
    pub(super) fn for_control(self, control: Control, mode: Mode) -> Self {
        let is_key = matches!(control, Control::Note(_)) || !control.has_release();
        let is_button =
            matches!(mode, Mode::Momentary | Mode::Toggle) || (is_key && mode == Mode::Auto);
        let namesake = self.to_string().parse::<NamedAction>().ok();
        namesake.filter(|it| is_button && it.lasts_while_held()).map_or(self, Self::Action)
    }
}

/// A key that suits any piece: its track may be given by name, or as `*`.
#[derive(Debug, Clone, PartialEq)]
pub struct Address {
    text: String,
    /// The key itself, or the first track's if the piece has to say which is meant.
    sample: Key,
}

impl Address {
    pub fn param(&self) -> &'static Param {
        self.sample.param()
    }

    /// Whether it names `key`, which is not a track's.
    pub fn is(&self, key: Key) -> bool {
        self.sample == key
    }

    /// The keys that it names in `piece`; none if the piece lacks the track.
    pub fn keys(&self, piece: &Piece) -> Vec<Key> {
        piece.keys_matching(&self.text).unwrap_or_default()
    }

    /// Where its knob stands, from 0 to 1, for a value as it is typed.
    pub fn position_of(&self, text: &str) -> Result<f64, Invalid> {
        let (param, value) = (self.param(), self.param().check(&text.into())?);
        // A piece knows the other spellings of a name, such as a rule's numbers.
        let by_name = || {
            let (mut piece, key) = trial(self.sample)?;
            piece.put(key, &value).ok()?;
            piece.position(key)
        };
        param.position_of(&value).or_else(by_name).ok_or_else(|| {
            Invalid::is_not(text, format!("on the knob of `{}`: {}", self.text, param.range()))
        })
    }
}

impl FromStr for Address {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let parts: Vec<&str> = text.trim().splitn(3, '.').collect();
        match parts[..] {
            [list, track, name] if same_name(list, "track") && track.parse::<i64>().is_err() => {
                let sample: Key = format!("track.1.{name}").parse().map_err(Invalid::because)?;
                let text = format!("track.{}.{}", printable(track), sample.param().key);
                Ok(Self { text, sample })
            }
            _ => {
                let sample: Key = text.parse().map_err(Invalid::because)?;
                Ok(Self { text: sample.to_string(), sample })
            }
        }
    }
}

impl FromStr for Target {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let near_action = || did_you_mean(text, ACTIONS.iter().map(|verb| verb.name));
        match text.parse::<Address>() {
            _ if same_name(text, "nothing") => Ok(Self::Nothing),
            _ if Outlet::is_meant_by(text) => text.parse().map(Self::Send),
            Ok(address) if matches!(address.param().kind, Kind::Text) => Err(Invalid(format!(
                "`{0}` has to be typed; a button can do `set {0} VALUE`",
                address.text
            ))),
            Ok(address) => Ok(Self::Param(address)),
            Err(_) if split_verb(text).is_some() || text.trim().contains(' ') => {
                text.parse().map(Self::Action)
            }
            Err(unknown) if text.contains('.') || unknown.0.contains("did you mean") => {
                Err(unknown)
            }
            Err(_) => Err(Invalid(format!(
                "`{}` is neither a parameter nor an action (`lifesynth list params` and `list \
                 actions` show them){}",
                printable(text),
                near_action()
            ))),
        }
    }
}

impl TryFrom<&Learnable> for Target {
    type Error = Invalid;

    fn try_from(learnable: &Learnable) -> Result<Self, Invalid> {
        match learnable {
            Learnable::Param(key) => key.to_string().parse(),
            Learnable::Action(name) => name.parse(),
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Param(address) => address.text.fmt(out),
            Self::Action(action) => printable(&action.to_string()).fmt(out),
            Self::Send(outlet) => outlet.fmt(out),
            Self::Nothing => "nothing".fmt(out),
        }
    }
}

/// A piece on which to try values of a parameter, with that parameter's key in it.
pub(super) fn trial(key: Key) -> Option<(Piece, Key)> {
    let piece = Piece::blank();
    let is_there = key.track().is_some() || key.section().list().is_none();
    is_there.then_some((piece, key.of_item(0)))
}
