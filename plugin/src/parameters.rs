//! What a host can automate, and the values that it sees.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use lifesynth::unstable::engine::host::Score;
use lifesynth::unstable::piece::{Kind, MOST_SCENES, MOST_TRACKS};
use lifesynth::{Key, PieceError, Value};

/// Each one's id is its index here. Projects hold the ids, so none ever changes.
const OF_THE_PIECE: [(&str, &str); 12] = [
    ("density", "Density"),
    ("repeat", "Repeat"),
    ("brightness", "Brightness"),
    ("space", "Space"),
    ("echo", "Echo"),
    ("sustain", "Sustain"),
    ("motion", "Motion"),
    ("force", "Force"),
    (SCENE, "Scene"),
    ("freeze", "Freeze"),
    ("master.level", "Master level"),
    ("master.filter", "Master filter"),
];
/// A track's number is added to these ids.
const OF_A_TRACK: [(&str, u32); 2] = [("level", 100), ("mute", 200)];
const SCENE: &str = "scene";
const NO_SCENE: &str = "none";

/// Each has a bit of a `u64`.
pub const COUNT: usize = OF_THE_PIECE.len() + OF_A_TRACK.len() * MOST_TRACKS;

/// Values are in the parameter's own unit, and a switch is 0 or 1.
pub struct Parameter {
    pub id: u32,
    pub name: String,
    pub group: String,
    /// `None` for the scene.
    pub key: Option<Key>,
    pub range: (f64, f64),
    pub is_stepped: bool,
    pub default: f64,
    value: AtomicU64,
}

impl Parameter {
    fn new(id: u32, key: &str, name: String, first: &Score) -> Result<Self, PieceError> {
        let key: Option<Key> = (key != SCENE).then(|| key.parse()).transpose()?;
        let (range, is_stepped) = match key.map(|key| key.param().kind) {
            Some(Kind::Number { min, max, .. }) => ((min, max), false),
            Some(_) => ((0.0, 1.0), true),
            None => ((0.0, MOST_SCENES.into()), true),
        };
        let group = key.and_then(Key::track).map(|track| format!("Track {}", track + 1));
        let (group, value) = (group.unwrap_or_default(), AtomicU64::default());
        let mut parameter = Self { id, name, group, key, range, is_stepped, default: 0.0, value };
        parameter.default = parameter.value_in(first).unwrap_or_default();
        parameter.set(parameter.default);
        Ok(parameter)
    }

    pub fn get(&self) -> f64 {
        f64::from_bits(self.value.load(Ordering::Relaxed))
    }

    /// Brings a value into range, stores it and gives it back.
    pub fn set(&self, value: f64) -> f64 {
        let value =
            if value.is_nan() { self.get() } else { value.clamp(self.range.0, self.range.1) };
        self.value.store(value.to_bits(), Ordering::Relaxed);
        value
    }

    /// `None` if the piece lacks its track.
    pub fn value_in(&self, score: &Score) -> Option<f64> {
        match self.key {
            Some(key) => number_of(&score.piece.get(key)),
            None => Some(score.scene_number().unwrap_or(0).into()),
        }
    }

    /// A value as its key takes it.
    pub fn setting(&self, value: f64) -> Value {
        if self.is_stepped { (value >= 0.5).into() } else { value.into() }
    }

    pub fn show(&self, value: f64) -> String {
        match self.key.map(|key| key.param().unit) {
            None if value < 0.5 => NO_SCENE.to_owned(),
            None => format!("{}", value.round()),
            Some(_) if self.is_stepped => if value >= 0.5 { "on" } else { "off" }.to_owned(),
            Some("") => format!("{value:.2}"),
            Some(unit) => format!("{value:.1} {unit}"),
        }
    }

    pub fn read(&self, text: &str) -> Option<f64> {
        match (self.key, text.trim()) {
            (Some(key), text) => number_of(&key.param().check(&text.into()).ok()?),
            (None, text) if text.eq_ignore_ascii_case(NO_SCENE) => Some(0.0),
            (None, text) => text.parse().ok().filter(|it| *it <= MOST_SCENES).map(u8::into),
        }
    }
}

fn number_of(value: &Value) -> Option<f64> {
    match value {
        Value::Number(number) => Some(*number),
        Value::Toggle(is_on) => Some(u8::from(*is_on).into()),
        _ => None,
    }
}

/// Any thread may use them, since nothing here locks or allocates once they are made.
pub struct Parameters {
    pub all: Vec<Parameter>,
    /// A bit for each that a player has moved, until the host has been told.
    moved: AtomicU64,
    /// Whether the host is to be sent every value, as no gesture.
    have_all_changed: AtomicBool,
}

impl Parameters {
    /// Their defaults are the values of the score that an instance starts with.
    pub fn new(first: &Score) -> Result<Self, PieceError> {
        let mut all = Vec::new();
        for (id, (key, name)) in (0..).zip(OF_THE_PIECE) {
            all.push(Parameter::new(id, key, name.to_owned(), first)?);
        }
        for track in 1..=MOST_TRACKS as u32 {
            for (key, base) in OF_A_TRACK {
                let name = format!("Track {track} {key}");
                all.push(Parameter::new(
                    base + track,
                    &format!("track.{track}.{key}"),
                    name,
                    first,
                )?);
            }
        }
        Ok(Self { all, moved: AtomicU64::new(0), have_all_changed: false.into() })
    }

    pub fn index_of(&self, id: u32) -> Option<usize> {
        self.all.iter().position(|parameter| parameter.id == id)
    }

    pub fn with_id(&self, id: u32) -> Option<&Parameter> {
        self.all.get(self.index_of(id)?)
    }

    pub fn note_moved(&self, index: usize) {
        self.moved.fetch_or(1 << index, Ordering::Release);
    }

    pub fn note_all_changed(&self) {
        self.have_all_changed.store(true, Ordering::Release);
    }

    pub fn take_all_changed(&self) -> bool {
        self.have_all_changed.swap(false, Ordering::Acquire)
    }

    pub fn has_moved(&self) -> bool {
        self.moved.load(Ordering::Relaxed) != 0
    }

    pub fn take_moved(&self) -> u64 {
        self.moved.swap(0, Ordering::Acquire)
    }
}
