//! The piece: every setting, reached by key.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::key::LONGEST_KEY;
use super::offer::Offer;
use super::{
    Bed, Effect, FormSettings, Key, Kind, Macros, MasterSound, Modulation, MusicSettings, Pace,
    PieceError, Placement, Resume, SavedTheme, Scene, Section, Settings, StageSettings, Track,
    Value, WorldSettings,
};
use crate::music::Meter;
use crate::text::{printable, same_name, unknown_name};

/// The most tracks that a piece can have.
pub const MOST_TRACKS: usize = 16;
/// The seed of a piece that names none.
const FIXED_SEED: u64 = 1;

/// All the settings that decide a piece of music. It is always valid: a change that would spoil
/// it is refused.
///
/// ```
/// let mut piece = lifesynth::Piece::preset("plain")?;
/// piece.set("bpm", 90.0)?;
/// piece.set("track.1.voice", "bell")?;
/// assert!(piece.set("scale", "dorain").unwrap_err().to_string().contains("`dorian`"));
/// # Ok::<(), lifesynth::PieceError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Piece {
    pub(crate) name: Arc<str>,
    /// `None` unless the program has opened it.
    pub(crate) document: Option<DocumentId>,
    /// The TOML that it was read from, whose comments saving keeps.
    pub(crate) text: Arc<str>,
    pub(crate) macros: Macros,
    pub(crate) music: MusicSettings,
    pub(crate) world: WorldSettings,
    pub(crate) form: FormSettings,
    pub(crate) master: MasterSound,
    pub(crate) bed: Bed,
    pub(crate) stage: StageSettings,
    pub(crate) resume: Resume,
    /// Never empty.
    pub(crate) tracks: Vec<Track>,
    pub(crate) places: Vec<Placement>,
    pub(crate) modulations: Vec<Modulation>,
    pub(crate) themes: Vec<SavedTheme>,
    pub(crate) scenes: Arc<BTreeMap<u8, Scene>>,
    /// The parameters whose values the seed has picked, with what it picked from.
    pub(crate) offers: Arc<BTreeMap<Key, Offer>>,
    /// The piece's own values of the parameters that the stage has taken over.
    pub(crate) displaced: BTreeMap<Key, Value>,
    /// If it is being rendered as a loop, the bars before that.
    pub(crate) loop_start: Option<u64>,
}

/// Tells the pieces that are open in the program apart, whatever their names and settings.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct DocumentId(pub usize);

/// Borrows the struct that holds a key's parameter, shared or with `mut`.
macro_rules! holder {
    ($piece:expr, $key:expr, $get:ident $(, $mut:tt)?) => {
        Some(match $key.section() {
            Section::Macros => &$($mut)? $piece.macros,
            Section::Music => &$($mut)? $piece.music,
            Section::World => &$($mut)? $piece.world,
            Section::Form => &$($mut)? $piece.form,
            Section::Master => &$($mut)? $piece.master,
            Section::Bed => &$($mut)? $piece.bed,
            Section::Stage => &$($mut)? $piece.stage,
            Section::Resume => &$($mut)? $piece.resume,
            Section::Route => &$($mut)? $piece.tracks.$get($key.item())?.route,
            Section::Play => &$($mut)? $piece.tracks.$get($key.item())?.play,
            Section::Sound => &$($mut)? $piece.tracks.$get($key.item())?.sound,
            Section::Sample => &$($mut)? $piece.tracks.$get($key.item())?.sample,
            Section::Place => $piece.places.$get($key.item())?,
            Section::Modulate => $piece.modulations.$get($key.item())?,
            Section::Theme => $piece.themes.$get($key.item())?,
        })
    };
}

impl Piece {
    /// Every parameter at its default, with one track.
    pub(crate) fn blank() -> Self {
        Self {
            name: "untitled".into(),
            document: None,
            text: "".into(),
            macros: Macros::default(),
            music: MusicSettings::default(),
            world: WorldSettings::default(),
            form: FormSettings::default(),
            master: MasterSound::default(),
            bed: Bed::default(),
            stage: StageSettings::default(),
            resume: Resume::default(),
            tracks: vec![Track::default()],
            places: Vec::new(),
            modulations: Vec::new(),
            themes: Vec::new(),
            scenes: Arc::default(),
            offers: Arc::default(),
            displaced: BTreeMap::new(),
            loop_start: None,
        }
    }

    /// The name of the preset or file that it came from.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its seed; a fixed one if it names none.
    pub fn seed(&self) -> u64 {
        self.music.seed.unwrap_or(FIXED_SEED)
    }

    /// Finds a parameter, such as `bpm`, `track.2.level` or `track.bass.level`.
    pub fn key(&self, text: &str) -> Result<Key, PieceError> {
        match self.keys_matching(text)?[..] {
            [key] => Ok(key),
            _ => Err(PieceError::of(text, "this must name one parameter")),
        }
    }

    /// Sets a parameter by its key; `track.*.voice` sets that of every track.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) -> Result<(), PieceError> {
        let (mut changed, value) = (self.clone(), value.into());
        self.keys_matching(key)?.into_iter().try_for_each(|key| changed.edit(key, &value))?;
        changed.validate()?;
        *self = changed;
        Ok(())
    }

    /// The value of a parameter; [`Value::Unset`] if the piece lacks its track.
    pub fn get(&self, key: Key) -> Value {
        self.holder(key).map_or(Value::Unset, |holder| holder.get(key.field()))
    }

    /// Every parameter of this piece, track by track.
    #[doc(hidden)]
    pub fn keys(&self) -> Vec<Key> {
        let items = Section::LISTS.into_iter().flat_map(|section| {
            (0..self.count(section)).flat_map(move |item| Key::all_of(section.list(), item))
        });
        Key::all_of(None, 0).chain(items).collect()
    }

    /// Where a parameter's knob stands, from 0 to 1.
    #[doc(hidden)]
    pub fn position(&self, key: Key) -> Option<f64> {
        let (param, value) = (key.param(), self.get(key));
        param.position_of(&value).or_else(|| {
            // A rule is shown by its numbers and listed by its name.
            let (Kind::Named(names), Value::Text(_)) = (param.kind, &value) else { return None };
            let mut trial = Self::blank();
            let means_the_same =
                |name: String| trial.put(key, &name.into()).is_ok() && trial.get(key) == value;
            Some(names().into_iter().position(means_the_same)? as f64 * param.notch())
        })
    }

    fn holder(&self, key: Key) -> Option<&dyn Settings> {
        holder!(self, key, get)
    }

    fn holder_mut(&mut self, key: Key) -> Option<&mut dyn Settings> {
        holder!(self, key, get_mut, mut)
    }

    /// How many items a section's list has.
    pub(crate) fn count(&self, section: Section) -> usize {
        match section {
            Section::Route | Section::Play | Section::Sound | Section::Sample => self.tracks.len(),
            Section::Place => self.places.len(),
            Section::Modulate => self.modulations.len(),
            Section::Theme => self.themes.len(),
            _ => 1,
        }
    }

    /// Replaces a section's list with `count` items at their defaults.
    pub(super) fn renew(&mut self, section: Section, count: usize) {
        match section {
            Section::Place => self.places = vec![Placement::default(); count],
            Section::Modulate => self.modulations = vec![Modulation::default(); count],
            Section::Theme => self.themes = vec![SavedTheme::default(); count],
            _ => {
                self.tracks = vec![Track::default(); count.max(1)];
                Arc::make_mut(&mut self.offers).retain(|key, _| key.track().is_none());
            }
        }
    }

    /// The keys that `text` names: several where `*` stands for the item.
    pub(crate) fn keys_matching(&self, text: &str) -> Result<Vec<Key>, PieceError> {
        if text.len() > LONGEST_KEY {
            return Err(PieceError::new(format!("`{}` is too long for a key", printable(text))));
        }
        let Some((section, item, name)) = Key::split(text.trim()) else {
            let key =
                text.parse().map_err(|unknown| self.track_meant(text.trim()).unwrap_or(unknown));
            return Ok(vec![key?]);
        };
        let is_track = section.list() == Some("track");
        let is_meant = |index: &usize| match item.parse::<usize>() {
            Ok(number) => number == index + 1,
            Err(_) if item == "*" => !section.is_memory(),
            Err(_) => is_track && same_name(self.tracks[*index].name(), item),
        };
        let items: Vec<usize> = (0..self.count(section)).filter(is_meant).collect();
        if items.is_empty() && is_track && item.parse::<usize>().is_err() {
            let names = self.tracks.iter().map(Track::name);
            return Err(PieceError::of(text, unknown_name("track", item, names)));
        } else if items.is_empty() {
            return Err(PieceError::of(text, self.too_few(section)));
        }
        items.into_iter().map(|item| Key::find(section.list(), item, name)).collect()
    }

    /// The error for `bass.level`, if the piece has such a track with such a key.
    fn track_meant(&self, text: &str) -> Option<PieceError> {
        let meant = format!("track.{text}");
        Key::split(&meant)?;
        self.keys_matching(&meant).ok()?;
        let (text, meant) = (printable(text), printable(&meant));
        Some(PieceError::new(format!("unknown key `{text}`; did you mean `{meant}`?")))
    }

    fn too_few(&self, section: Section) -> String {
        let list = section.list().unwrap_or_default();
        format!("the piece has {} under [[{list}]]", self.count(section))
    }

    /// Gives a parameter one value, whatever is on offer for it.
    pub(super) fn store(&mut self, key: Key, value: &Value) -> Result<(), PieceError> {
        match self.holder_mut(key) {
            Some(holder) => holder.set(key.field(), value).map_err(|why| PieceError::of(key, why)),
            None => Err(PieceError::of(key, self.too_few(key.section()))),
        }
    }

    /// As [`Self::put`], for a user's change: it becomes the piece's own value, and a renamed track
    /// keeps its music.
    pub(crate) fn edit(&mut self, key: Key, value: &Value) -> Result<(), PieceError> {
        let renamed = self.tracks.get(key.item()).filter(|_| key.of_item(0) == Key::TRACK_NAME);
        let renamed = renamed.cloned();
        self.put(key, value)?;
        self.displaced.remove(&key);
        renamed.inspect(|before| self.follow_rename(key.item(), before));
        Ok(())
    }

    /// This piece after a live change of one parameter, if that leaves it valid.
    pub(crate) fn changed(&self, key: Key, value: &Value) -> Result<Self, PieceError> {
        let mut piece = self.clone();
        piece.edit(key, value)?;
        // Rounded as a file holds it, so that the saved piece plays the same notes.
        piece.put(key, &piece.written(key))?;
        match key.param().effect {
            Effect::Reshapes => piece.drop_cells_that_do_not_fit(),
            Effect::Replants => piece.forget_saved_place(),
            _ => {}
        }
        piece.validate()?;
        Ok(piece)
    }

    /// The layer that a track hears, from 0.
    pub(crate) fn layer_of(&self, track: usize) -> u32 {
        let depth = self.world.dimensions().depth.unwrap_or(1);
        let spread = (2 * track as u32 + 1) * depth / (2 * self.tracks.len() as u32);
        let given = self.tracks.get(track).and_then(|track| track.play.layer);
        given.map_or(spread, |layer| layer - 1).min(depth - 1)
    }

    /// Ticks between generations.
    pub(crate) fn generation_ticks(&self, meter: Meter) -> u64 {
        let first = &self.tracks[0];
        let step = first.play.rate.ticks(meter);
        match self.world.generation {
            Pace::Step => step,
            Pace::Sweep => step * u64::from(first.region(self.world.size.face).width),
            Pace::Every(span) => span.ticks(meter),
        }
    }
}
