//! One control tied to one target, as a studio or device file writes it.

use toml_edit::TableLike;

use super::control::WIDE_MAX;
use super::{Control, Input, Target};
use crate::piece::toml::{entries, read_table};
use crate::piece::{Kind, Param, PieceError, choice, settings};
use crate::text::Invalid;

/// The exponent of the steepest curve.
const STEEPEST: f64 = 4.0;

choice! {
    /// How a control's messages move its target.
    pub enum Mode "mode" {
        /// `toggle` for keys and for what is on or off, `jump` for wheels, otherwise `pickup`.
        Auto "auto",
        /// Takes over once the knob reaches the present value.
        Pickup "pickup",
        /// Takes over at once.
        Jump "jump",
        /// An endless encoder that sends 1 for up and 127 for down.
        TwosComplement "twos-complement",
        /// One that sends 65 for up and 63 for down.
        BinaryOffset "binary-offset",
        /// One that sends 1 for up and 65 for down.
        SignMagnitude "sign-magnitude",
        /// Each press flips the target, or does the action.
        Toggle "toggle",
        /// On, or set, while the button is held.
        Momentary "momentary",
    }
}

impl Mode {
    /// The clicks that a data byte stands for, if this is the mode of an endless encoder.
    pub(super) fn clicks(self, byte: u8) -> Option<i32> {
        let value = i32::from(byte);
        match self {
            Self::TwosComplement | Self::SignMagnitude if value < 64 => Some(value),
            Self::TwosComplement => Some(value - 128),
            Self::SignMagnitude => Some(64 - value),
            Self::BinaryOffset => Some(value - 64),
            _ => None,
        }
    }
}

settings! {
    /// The keys of a `[[map]]`.
    pub struct Keys {
        /// Part of the name of the port that it comes from.
        port "port": Option<String> = None, Param::text().or("any");
        /// The channel that it comes on.
        channel "channel": Option<u8> = None, Param::whole(1, 16).or("any");
        /// The knob, key or wheel.
        control "control": Option<Control> = None, Param::text();
        /// The parameter or action.
        target "target": Option<Target> = None, Param::text();
        /// How the control moves it.
        mode "mode": Mode = Mode::Auto, Mode::PARAM;
        /// The value at the bottom of the knob's travel.
        from "from": Option<String> = None, Param::text();
        /// The value at the top.
        to "to": Option<String> = None, Param::text();
        /// Above 0, finer at the bottom of the travel; below 0, finer at the top.
        curve "curve": f64 = 0.0, Param::number(-1.0, 1.0);
        /// What an `nrpn` or `cc14` sends at the top of its travel.
        top "top": u16 = WIDE_MAX as u16, Param::whole(1, WIDE_MAX as i64);
    }
}

/// A control and what it drives.
#[derive(Debug, Clone, PartialEq)]
pub struct Mapping {
    pub port: Option<String>,
    /// From 1.
    pub channel: Option<u8>,
    pub control: Control,
    pub target: Target,
    pub mode: Mode,
    /// The parameter's own knob positions, from 0 to 1, at the two ends of the control's travel.
    pub range: (f64, f64),
    pub curve: f64,
    /// The share of its control's range that the knob covers.
    pub travel: f64,
}

impl Mapping {
    /// Reads a table that was parsed from `text`.
    pub(super) fn read(table: &dyn TableLike, text: &str) -> Result<Self, PieceError> {
        let mut keys = Keys::default();
        read_table(&mut keys, table, text)?;
        let line = entries(table, text).first().and_then(|first| first.place.line());
        Self::checked(keys).map_err(|problem| PieceError::of("map", problem).on_line(line))
    }

    fn checked(keys: Keys) -> Result<Self, Invalid> {
        let Keys { port, channel, control, target, mode, from, to, curve, top } = keys;
        let (Some(control), Some(target)) = (control, target) else {
            return Err(Invalid::because("each needs a `control` and a `target`"));
        };
        let target =
            if from.is_some() || to.is_some() { target } else { target.for_control(control, mode) };
        let end = |value: Option<String>, usual| match (value, &target) {
            (None, _) => Ok(usual),
            (Some(value), Target::Param(address)) => address.position_of(&value),
            (Some(value), Target::Send(outlet)) => outlet.position_of(&value),
            _ => Err(Invalid(format!("`{target}` is no parameter, so it has no `from` or `to`"))),
        };
        let range = (end(from, 0.0)?, end(to, 1.0)?);
        if mode.clicks(0).is_some() && !matches!(control, Control::Cc(_)) {
            return Err(Invalid(format!("an endless encoder sends a `cc`, not `{control}`")));
        }
        let travel = f64::from(top) / WIDE_MAX;
        if travel < 1.0 && !matches!(control, Control::Nrpn(_) | Control::Cc14(_)) {
            return Err(Invalid(format!("`top` is for an `nrpn` or a `cc14`, not `{control}`")));
        }
        if let Target::Action(action) = &target {
            let can_be_held = action.held(true).is_some();
            if !matches!(
                (mode, can_be_held),
                (Mode::Auto | Mode::Toggle, _) | (Mode::Momentary, true)
            ) {
                return Err(Invalid(format!(
                    "the action `{target}` cannot have the mode `{mode}`"
                )));
            }
        }
        Ok(Self { port, channel, control, target, mode, range, curve, travel })
    }

    pub(super) fn hears(&self, port: &str, input: Input) -> bool {
        self.control.sends(input) && is_from(&self.port, self.channel, port, input)
    }

    /// Whether it names this port, as opposed to taking any.
    pub fn names(&self, port: &str) -> bool {
        self.port.is_some() && is_on_port(&self.port, port)
    }

    /// Its mode, with `auto` decided.
    pub(super) fn effective_mode(&self) -> Mode {
        let is_continuous = match &self.target {
            Target::Param(address) => !matches!(address.param().kind, Kind::Toggle),
            Target::Send(_) => true,
            _ => false,
        };
        let lasts_while_held = matches!(&self.target, Target::Action(it) if it.lasts_while_held());
        match (self.mode, self.control) {
            (Mode::Auto, control) if lasts_while_held && control.has_release() => Mode::Momentary,
            (Mode::Auto, Control::Cc(_) | Control::Cc14(_) | Control::Nrpn(_)) if is_continuous => {
                Mode::Pickup
            }
            (Mode::Auto, Control::Bend | Control::Pressure | Control::KeyPressure(_))
                if is_continuous =>
            {
                Mode::Jump
            }
            (Mode::Auto, _) => Mode::Toggle,
            (mode, _) => mode,
        }
    }

    /// The parameter's position for a position of the control.
    pub(super) fn shape(&self, position: f64) -> f64 {
        let position = (position / self.travel).min(1.0);
        let exponent = libm::pow(STEEPEST, self.curve.abs());
        let curved = match self.curve < 0.0 {
            true => 1.0 - libm::pow(1.0 - position, exponent),
            false => libm::pow(position, exponent),
        };
        self.range.0 + (self.range.1 - self.range.0) * curved
    }

    /// The nearest position to which the control can bring its parameter.
    pub(super) fn within_range(&self, position: f64) -> f64 {
        let (from, to) = self.range;
        position.clamp(from.min(to), from.max(to))
    }
}

/// Whether a message passes a filter on its port's name and its channel, counted from 1.
pub(super) fn is_from(
    part: &Option<String>,
    channel: Option<u8>,
    port: &str,
    input: Input,
) -> bool {
    channel.is_none_or(|wanted| input.channel() == wanted.checked_sub(1)) && is_on_port(part, port)
}

pub(super) fn is_on_port(part: &Option<String>, port: &str) -> bool {
    part.as_ref().is_none_or(|part| port.to_lowercase().contains(&part.to_lowercase()))
}
