//! Converts between an event and its line of JSON. Writer and reader both remember the settings
//! so far, so that a line holds only what has changed.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use serde_json::{Map, Value as Json, json};

use crate::files::sample::locate_safely;
use crate::life::MAX_BOARD_SIDE;
use crate::music::{KeySignature, Pitch, Tick};
use crate::piece::{
    Bed, Kind, MOST_TRACKS, MasterSound, SampleChoice, Settings, TrackRoute, TrackSound, Value,
};
use crate::protocol::{Event, EventKind, Note, NoteId, TrackControl, Transport};
use crate::sample::Sample;
use crate::text::{Invalid, printable, unknown_name};

const TEMPOS: RangeInclusive<f64> = 1.0..=600.0;
/// The highest tick accepted. No performance reaches it, and sums of ticks cannot overflow.
pub const LAST_TICK: u64 = 1 << 48;

#[derive(Debug, Clone, Default)]
pub struct Codec {
    /// The take's folder, from which it names its samples.
    folder: Option<PathBuf>,
    master: Option<MasterSound>,
    sounds: [Option<TrackSound>; MOST_TRACKS],
    routes: [Option<TrackRoute>; MOST_TRACKS],
}

impl Codec {
    /// For the take at `path`.
    pub fn beside(path: &Path) -> Self {
        Self { folder: path.parent().map(Path::to_owned), ..Self::default() }
    }

    /// The line for an event, without its newline.
    pub fn write(&mut self, event: &Event) -> String {
        let slot = |track: &u8| usize::from(*track) % MOST_TRACKS;
        let (name, fields) = match &event.kind {
            EventKind::NoteOn(note) => {
                let Note { id, track, pitch, velocity, cell, pan, voice, traits } = *note;
                let fields = json!({
                    "id": id.0, "track": track + 1, "pitch": pitch.0, "velocity": velocity,
                    "voice": voice.name(), "pan": shortest(pan), "cell": cell, "traits": traits,
                });
                ("note", fields)
            }
            EventKind::NoteOff(id) => ("off", json!({ "id": id.0 })),
            EventKind::Tempo(bpm) => ("tempo", json!({ "bpm": within_tempos(*bpm) })),
            EventKind::Meter(meter) => ("meter", json!({ "meter": meter.to_string() })),
            EventKind::KeySignature(KeySignature { sharps, is_minor }) => {
                ("key", json!({ "sharps": sharps, "minor": is_minor }))
            }
            EventKind::Marker(text) => ("marker", json!({ "text": &**text })),
            EventKind::Beat { bar, beat } => ("beat", json!({ "bar": bar + 1, "beat": beat + 1 })),
            EventKind::Transport(Transport::Playing { from }) => {
                ("play", json!({ "place": from.0 }))
            }
            EventKind::Transport(Transport::Stopped { at }) => ("stop", json!({ "place": at.0 })),
            EventKind::TrackSound { track, sound } => {
                let set = changes(&mut self.sounds[slot(track)], sound);
                ("sound", json!({ "track": track + 1, "set": set }))
            }
            EventKind::Route { track, route } => {
                let set = changes(&mut self.routes[slot(track)], route);
                ("route", json!({ "track": track + 1, "set": set }))
            }
            EventKind::MasterSound(sound) => {
                ("master", json!({ "set": changes(&mut self.master, sound) }))
            }
            EventKind::Sample { track, choice: None } => ("sample", json!({ "track": track + 1 })),
            EventKind::Sample { track, choice: Some(choice) } => {
                let SampleChoice { files, pitch, bank, program, drums } = &**choice;
                let fields = json!({
                    "track": track + 1, "files": self.names(files), "pitch": pitch.map(|it| it.0),
                    "bank": bank, "program": program, "drums": drums.as_ref().map(ToString::to_string),
                });
                ("sample", fields)
            }
            EventKind::Bed(Bed { sample, level }) => {
                let files = sample.as_ref().map(|it| self.names(it));
                ("bed", json!({ "files": files, "level": shortest(*level) }))
            }
            EventKind::Microtonal(is_on) => ("microtonal", json!({ "on": is_on })),
            EventKind::Signal { source, value } => {
                ("signal", json!({ "source": source.name(), "value": shortest(*value) }))
            }
            EventKind::Control { track, control, value } => {
                let control = control.to_string();
                ("control", json!({ "track": track + 1, "control": control, "value": value }))
            }
            EventKind::Panic => ("panic", json!({})),
            EventKind::End => ("end", json!({})),
        };
        // Tick and kind first, for whoever reads the file.
        let fields = fields.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
        let fields: String = fields.map(|(key, value)| format!(",\"{key}\":{value}")).collect();
        format!("{{\"tick\":{},\"event\":\"{name}\"{fields}}}", event.tick.0)
    }

    pub fn read(&mut self, line: &Json) -> Result<Event, Invalid> {
        let line = Fields(line);
        let track = || line.whole("track", 1..=MOST_TRACKS as u64).map(|number| number as u8 - 1);
        let id = || line.whole("id", 0..=u64::MAX).map(NoteId);
        let tick = |key| line.whole(key, 0..=LAST_TICK).map(Tick);
        let kind = match line.text("event")? {
            "note" => {
                let pitch = Pitch(line.number("pitch", -1.0..=128.0)?);
                let velocity = line.whole("velocity", 1..=127)? as u8;
                let note = Note::new(id()?, track()?, line.parsed("voice")?, pitch, velocity);
                let (cell, pan) = (line.cell()?, line.number("pan", -1.0..=1.0)? as f32);
                let traits = serde_json::from_value(line.0["traits"].clone())
                    .map_err(|_| line.needs("traits", "a row, column, age, neighbours and step"))?;
                EventKind::NoteOn(Note { cell, pan, traits, ..note })
            }
            "off" => EventKind::NoteOff(id()?),
            "tempo" => EventKind::Tempo(line.number("bpm", TEMPOS)?),
            "meter" => EventKind::Meter(line.parsed("meter")?),
            "key" => EventKind::KeySignature(KeySignature {
                sharps: line.number("sharps", -7.0..=7.0)? as i8,
                is_minor: line.toggle("minor")?,
            }),
            "marker" => EventKind::Marker(line.text("text")?.into()),
            "beat" => EventKind::Beat {
                bar: line.whole("bar", 1..=LAST_TICK)? - 1,
                beat: line.whole("beat", 1..=255)? as u8 - 1,
            },
            "play" => EventKind::Transport(Transport::Playing { from: tick("place")? }),
            "stop" => EventKind::Transport(Transport::Stopped { at: tick("place")? }),
            "sound" => {
                let track = track()?;
                let sound = line.changed(&mut self.sounds[usize::from(track)])?;
                EventKind::TrackSound { track, sound }
            }
            "route" => {
                let track = track()?;
                let route = Arc::new(line.changed(&mut self.routes[usize::from(track)])?);
                EventKind::Route { track, route }
            }
            "master" => EventKind::MasterSound(line.changed(&mut self.master)?),
            "sample" => {
                let choice = self.sample(&line)?.map(|files| line.choice(files).map(Arc::new));
                EventKind::Sample { track: track()?, choice: choice.transpose()? }
            }
            "bed" => {
                let level = line.number("level", -60.0..=18.0)? as f32;
                EventKind::Bed(Bed { sample: self.sample(&line)?, level })
            }
            "microtonal" => EventKind::Microtonal(line.toggle("on")?),
            "signal" => EventKind::Signal {
                source: line.parsed("source")?,
                value: line.number("value", 0.0..=1.0)? as f32,
            },
            "control" => {
                let control: TrackControl = line.parsed("control")?;
                let value = line.whole("value", 0..=control.most().into())? as u16;
                EventKind::Control { track: track()?, control, value }
            }
            "panic" => EventKind::Panic,
            "end" => EventKind::End,
            other => return Err(Invalid(format!("unknown event `{}`", printable(other)))),
        };
        Ok(Event::new(tick("tick")?, kind))
    }

    fn names(&self, sample: &Sample) -> Vec<String> {
        let named = sample.named_from(self.folder.as_deref());
        named.paths().iter().map(|path| path.to_string_lossy().into_owned()).collect()
    }

    fn sample(&self, line: &Fields) -> Result<Option<Sample>, Invalid> {
        let names = serde_json::from_value::<Option<Vec<String>>>(line.0["files"].clone());
        let names = names.map_err(|_| line.needs("files", "a list of files"))?;
        let folder = self.folder.clone().unwrap_or_default();
        names.map(|names| locate_safely(&Sample::new(names).checked()?, &folder)).transpose()
    }
}

/// The nearest tempo that a take can hold. An outside clock may run a little outside them.
pub fn within_tempos(bpm: f64) -> f64 {
    bpm.clamp(*TEMPOS.start(), *TEMPOS.end())
}

/// Converts through the shortest decimal that reads back as the same `f32`, to keep lines short.
fn shortest(number: f32) -> f64 {
    number.to_string().parse().unwrap_or_default()
}

/// The parameters that differ from those `written` last; the first time, all of them, since
/// defaults may change between releases.
fn changes<S: Settings + Clone>(written: &mut Option<S>, now: &S) -> Map<String, Json> {
    let before = written.replace(now.clone());
    let params = now.params().iter().enumerate();
    let changed = params
        .filter(|(field, _)| before.as_ref().is_none_or(|it| it.get(*field) != now.get(*field)));
    let entry = |(field, param): (usize, &crate::piece::Param)| {
        let value = match (now.get(field), param.kind) {
            (Value::Toggle(is_on), _) => is_on.into(),
            // A macro may carry a setting past its range, which a reader would refuse.
            (Value::Number(number), Kind::Number { min, max, .. }) => number.clamp(min, max).into(),
            (Value::Number(number), _) => number.into(),
            (Value::Unset, _) => Json::Null,
            (text, _) => text.to_string().into(),
        };
        (param.key.to_owned(), value)
    };
    changed.map(entry).collect()
}

struct Fields<'a>(&'a Json);

impl Fields<'_> {
    fn needs(&self, key: &str, wanted: impl std::fmt::Display) -> Invalid {
        match &self.0[key] {
            Json::Null => Invalid(format!("`{key}` is missing")),
            value => Invalid(format!("{key}: {}", Invalid::is_not(&value.to_string(), wanted))),
        }
    }

    fn whole(&self, key: &str, range: RangeInclusive<u64>) -> Result<u64, Invalid> {
        let wanted = || format!("a whole number from {} to {}", range.start(), range.end());
        let whole = self.0[key].as_u64().filter(|whole| range.contains(whole));
        whole.ok_or_else(|| self.needs(key, wanted()))
    }

    fn number(&self, key: &str, range: RangeInclusive<f64>) -> Result<f64, Invalid> {
        let wanted = || format!("a number from {} to {}", range.start(), range.end());
        let number = self.0[key].as_f64().filter(|number| range.contains(number));
        number.ok_or_else(|| self.needs(key, wanted()))
    }

    /// A note that was played on a keyboard has none.
    fn cell(&self) -> Result<Option<(u32, u32)>, Invalid> {
        let cell = serde_json::from_value::<Option<(u32, u32)>>(self.0["cell"].clone()).ok();
        let cell = cell.filter(|cell| cell.is_none_or(|(x, y)| x.max(y) < MAX_BOARD_SIDE));
        cell.ok_or_else(|| self.needs("cell", "a column and a row of a board"))
    }

    fn choice(&self, files: Sample) -> Result<SampleChoice, Invalid> {
        let has = |key: &str| !self.0[key].is_null();
        let whole = |key, range| has(key).then(|| self.whole(key, range)).transpose();
        Ok(SampleChoice {
            files,
            pitch: has("pitch")
                .then(|| self.number("pitch", 0.0..=127.0).map(Pitch))
                .transpose()?,
            bank: whole("bank", 0..=16_383)?.map(|it| it as u16),
            program: whole("program", 1..=128)?.map(|it| it as u8),
            drums: has("drums").then(|| self.parsed("drums")).transpose()?,
        })
    }

    fn toggle(&self, key: &str) -> Result<bool, Invalid> {
        self.0[key].as_bool().ok_or_else(|| self.needs(key, "true or false"))
    }

    fn text(&self, key: &str) -> Result<&str, Invalid> {
        self.0[key].as_str().ok_or_else(|| self.needs(key, "text"))
    }

    fn parsed<T: FromStr<Err = Invalid>>(&self, key: &str) -> Result<T, Invalid> {
        self.text(key)?.parse()
    }

    /// The settings `held` so far, with this line's changes.
    fn changed<S: Settings + Clone + Default>(&self, held: &mut Option<S>) -> Result<S, Invalid> {
        let settings = held.get_or_insert_default();
        let params = settings.params();
        for (key, value) in
            self.0["set"].as_object().ok_or_else(|| self.needs("set", "an object"))?
        {
            let unknown = || Invalid(unknown_name("key", key, params.iter().map(|it| it.key)));
            let field = params.iter().position(|param| param.key == key).ok_or_else(unknown)?;
            let value = match value {
                Json::Number(number) => number.as_f64().unwrap_or(f64::NAN).into(),
                Json::Bool(is_on) => (*is_on).into(),
                Json::String(text) => text.as_str().into(),
                Json::Null => Value::Unset,
                _ => return Err(Invalid(format!("{key}: this needs a plain value"))),
            };
            settings.set(field, &value).map_err(|problem| Invalid(format!("{key}: {problem}")))?;
        }
        Ok(settings.clone())
    }
}
