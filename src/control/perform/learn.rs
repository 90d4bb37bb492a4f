//! MIDI learn: works out what kind of control is being moved, and writes its mapping down.

use std::time::Duration;

use toml_edit::{ArrayOfTables, DocumentMut, Item, Table};

use super::control::FINE_OFFSET;
use super::mapping::is_on_port;
use super::{Control, Input, Mapping, Mode, Target};
use crate::midi::cc::{NRPN_LOW, RPN_HIGH};
use crate::piece::toml::{put_at, value_at};
use crate::piece::{Key, Kind};

/// Learning ends once the control rests this long, or has moved for `LONGEST`.
const REST: Duration = Duration::from_millis(400);
const LONGEST: Duration = Duration::from_secs(3);
/// What comes this shortly before a note or a program only prepares it, as a bank does.
const PREPARATION: Duration = Duration::from_millis(60);
/// The controller for the third dimension of an MPE note.
const MPE_TIMBRE: u8 = 74;
const MOST_VALUES: usize = 256;
/// The most clicks that an endless encoder reports at once, when it is not spun hard.
const MOST_CLICKS: i32 = 15;
/// Tempos for a learnt knob. Over the whole range, each of its steps would be 5%.
const TEMPOS: [i64; 2] = [40, 200];

/// Listens to the first control that moves.
#[derive(Debug, Clone)]
pub struct Learner {
    pub target: Target,
    heard: Option<Heard>,
}

#[derive(Debug, Clone)]
struct Heard {
    port: String,
    channel: Option<u8>,
    /// Whether it is an MPE pad, which takes another channel at each press.
    is_mpe: bool,
    control: Control,
    values: Vec<u8>,
    first: Duration,
    last: Duration,
}

impl Heard {
    /// Whether it only chooses the parameter that data entry goes to.
    fn is_selector(&self) -> bool {
        matches!(self.control, Control::Cc(NRPN_LOW..=RPN_HIGH))
    }

    /// Whether it was only the start of what `control` sends.
    fn prepares(&self, control: Control, now: Duration) -> bool {
        let is_key = |control| matches!(control, Control::Note(_) | Control::Program(_));
        match control {
            Control::Nrpn(_) => self.is_selector(),
            _ => is_key(control) && !is_key(self.control) && now <= self.first + PREPARATION,
        }
    }
}

impl Learner {
    pub fn new(target: Target) -> Self {
        Self { target, heard: None }
    }

    /// Takes an input, and says whether it is from the control being learnt.
    pub fn hear(&mut self, port: &str, input: Input, now: Duration) -> bool {
        let channel = input.channel();
        let is_here = |heard: &Heard| heard.port == port && heard.channel == channel;
        let Some(control) = Control::of(input) else {
            // A keyboard has announced its bend range or the like, and nobody has moved anything.
            self.heard.take_if(|heard| is_here(heard) && heard.is_selector());
            return false;
        };
        let reading = control.read(input, None);
        // Ignores the release of the button that started the learning.
        let is_release = reading.byte == 0 && !matches!(control, Control::Bend | Control::Nrpn(_));
        if self.heard.is_none() && is_release {
            return false;
        }
        let before =
            self.heard.take_if(|it| is_here(it) && !is_release && it.prepares(control, now));
        let heard = self.heard.get_or_insert_with(|| {
            let is_mpe = channel != Some(0)
                && before.is_some_and(|it| {
                    matches!(
                        it.control,
                        Control::Bend | Control::Pressure | Control::Cc(MPE_TIMBRE)
                    )
                });
            let (port, values) = (port.to_owned(), Vec::new());
            Heard { port, channel, is_mpe, control, values, first: now, last: now }
        });
        if !is_here(heard) {
            return false;
        }
        if let (Control::Cc(first), Control::Cc(second)) = (heard.control, control)
            && first.abs_diff(second) == FINE_OFFSET
            && first.min(second) < FINE_OFFSET
        {
            heard.control = Control::Cc14(first.min(second));
        }
        if !heard.control.sends(input) {
            return false;
        }
        heard.values.extend((heard.values.len() < MOST_VALUES).then_some(reading.byte));
        heard.last = now;
        true
    }

    /// The mapping, once the control has rested or moved for long enough.
    pub fn learned(&self, now: Duration) -> Option<LearnedMapping> {
        let heard = self.heard.as_ref()?;
        if now < heard.last + REST && now < heard.first + LONGEST {
            return None;
        }
        let mode = match (&self.target, heard.control) {
            (Target::Param(address), Control::Cc(_)) => {
                mode_of(&heard.values, matches!(address.param().kind, Kind::Toggle))
            }
            (Target::Send(_), Control::Cc(_)) => mode_of(&heard.values, false),
            _ => Mode::Auto,
        };
        let ends = tempo_ends(&self.target).unwrap_or((0.0, 1.0));
        Some(LearnedMapping(Mapping {
            port: Some(heard.port.clone()),
            channel: heard.channel.filter(|_| !heard.is_mpe).map(|channel| channel + 1),
            control: heard.control,
            target: self.target.clone().for_control(heard.control, mode),
            mode,
            range: ends,
            curve: 0.0,
            travel: 1.0,
        }))
    }
}

fn tempo_ends(target: &Target) -> Option<(f64, f64)> {
    let Target::Param(address) = target else { return None };
    let [from, to] = TEMPOS.map(|bpm| address.position_of(&bpm.to_string()).ok());
    from.zip(to).filter(|_| address.is(Key::BPM))
}

/// Tells buttons, knobs and endless encoders apart by their values.
fn mode_of(values: &[u8], is_switch: bool) -> Mode {
    let is_button = values.iter().all(|value| matches!(value, 0 | 127)) && values.contains(&0);
    if is_button {
        return if is_switch { Mode::Auto } else { Mode::Momentary };
    }
    // A knob sends only when its value changes.
    let repeats = values.windows(2).any(|pair| pair[0] == pair[1]);
    let fits = |mode: &Mode| {
        let is_small = |clicks: i32| (1..=MOST_CLICKS).contains(&clicks.abs());
        repeats && values.iter().all(|value| mode.clicks(*value).is_some_and(is_small))
    };
    let endless =
        [Mode::TwosComplement, Mode::BinaryOffset, Mode::SignMagnitude].into_iter().find(fits);
    match endless {
        _ if is_switch && values.iter().all(|value| *value == 127) => Mode::Auto,
        Some(mode) => mode,
        None if is_switch => Mode::Jump,
        None => Mode::Auto,
    }
}

/// A mapping that has just been learnt. It replaces the one that its target had on that port; one
/// to `nothing` removes those of its control.
#[derive(Debug, Clone, PartialEq)]
pub struct LearnedMapping(pub Mapping);

impl LearnedMapping {
    /// Whether it takes the place of an `earlier` mapping.
    pub(super) fn replaces(&self, earlier: &Mapping) -> bool {
        let learnt = &self.0;
        let is_same_control = earlier.control.overlaps(learnt.control)
            && earlier.channel.zip(learnt.channel).is_none_or(|(one, other)| one == other);
        is_on_port(&earlier.port, learnt.port.as_deref().unwrap_or_default())
            && match (&learnt.target, &earlier.target) {
                (Target::Nothing, _) | (_, Target::Nothing) => is_same_control,
                (learnt, earlier) => learnt == earlier,
            }
    }

    /// Whether it stays momentary, as the mapping of an action that it replaces was.
    pub(super) fn keeps_mode_of(&self, earlier: &Mapping) -> bool {
        let is_action = matches!(earlier.target, Target::Action(_));
        is_action && earlier.mode == Mode::Momentary && self.0.control.has_release()
    }

    /// Writes it into a studio file. A mapping that it replaces keeps its range, curve and
    /// comments.
    pub fn write(&self, studio: &mut DocumentMut) {
        let held = studio.remove("map").and_then(|held| held.into_array_of_tables().ok());
        let read = |table: &Table| Mapping::read(table, "").ok();
        let is_replaced = |table: &Table| read(table).is_some_and(|it| self.replaces(&it));
        let (replaced, mut kept): (Vec<Table>, Vec<Table>) =
            held.unwrap_or_default().into_iter().partition(is_replaced);
        let Mapping { port, channel, control, target, mode, .. } = &self.0;
        if *target != Target::Nothing {
            let is_for_target = |table: &Table| read(table).is_some_and(|it| it.target == *target);
            let earlier = replaced.into_iter().find(is_for_target);
            let is_new = earlier.is_none();
            let keeps_mode =
                earlier.as_ref().and_then(read).is_some_and(|it| self.keeps_mode_of(&it));
            let mut table = earlier.unwrap_or_default();
            // It told of the control that is being replaced.
            table.remove("top");
            put_at(&mut table, "target", target.to_string().into());
            put_at(&mut table, "port", port.as_deref().unwrap_or("any").into());
            put_at(&mut table, "channel", channel.map_or("any".into(), |it| i64::from(it).into()));
            put_at(&mut table, "control", control.to_string().into());
            if !keeps_mode && (*mode != Mode::Auto || value_at(&table, "mode").is_some()) {
                put_at(&mut table, "mode", mode.name().into());
            }
            if is_new && tempo_ends(target).is_some() {
                for (end, bpm) in ["from", "to"].into_iter().zip(TEMPOS) {
                    put_at(&mut table, end, bpm.into());
                }
            }
            kept.push(table);
        }
        if !kept.is_empty() {
            studio.insert("map", Item::ArrayOfTables(ArrayOfTables::from_iter(kept)));
        }
    }
}
