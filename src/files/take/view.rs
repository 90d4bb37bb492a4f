//! The lines of a take that hold what the window showed, so that it can be made into a video.
//!
//! A line has only the fields that have changed. Writer and reader both step a copy of the board,
//! so cells are written only where that copy is wrong.

use std::io::{Read, Write};
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json, json};

use crate::life::{Board, Creature, Frame, Size};
use crate::music::{BEAT, Kit, Pitch, Tick};
use crate::piece::Piece;
use crate::protocol::{PhraseView, Row, Snapshot, TrackView};
use crate::text::Invalid;

pub const EVENT: &str = "view";
/// Ticks for which a changed piece may wait, so that a turning knob does not flood the file.
const PIECE_TICKS: u64 = BEAT / 2;
/// A field of more bytes is left out, so that no line passes the limit.
const LONGEST_FIELD: usize = 24 << 10;
/// The most generations that the copy takes at once. More is a jump.
const MOST_STEPS: u64 = 8;

type Fields = Map<String, Json>;

/// What is shown of a track, but for its playhead.
#[derive(Serialize, Deserialize)]
struct Lane {
    ride: Option<(Creature, Frame)>,
    audible: bool,
    resting: bool,
}

/// The fields so far, and the board that they give.
#[derive(Debug, Clone, Default)]
pub struct View {
    fields: Fields,
    board: Option<Board>,
    /// The piece that was written last, and when.
    written: Option<(Arc<Piece>, Tick)>,
}

impl View {
    /// The fields of the line for a snapshot; none if nothing has changed.
    pub fn write(&mut self, snapshot: &Snapshot) -> Fields {
        let mut changes = fields_of(snapshot);
        changes.retain(|key, value| self.fields.get(key) != Some(value));
        let (piece, is_urgent) =
            (&snapshot.piece, ["name", "world"].map(|it| changes.contains_key(it)));
        let is_due = |(known, tick): &(Arc<Piece>, Tick)| {
            !Arc::ptr_eq(known, piece)
                && (snapshot.tick - *tick >= PIECE_TICKS || is_urgent.contains(&true))
        };
        if self.written.as_ref().is_none_or(is_due) {
            self.written = Some((piece.clone(), snapshot.tick));
            let text = Json::from(settings_of(piece));
            if self.fields.get("piece") != Some(&text) {
                changes.insert("piece".into(), text);
            }
        }
        // What does not fit now comes in a later line.
        let mut room = 2 * LONGEST_FIELD;
        changes.retain(|key, value| {
            let bytes = key.len() + value.to_string().len();
            let fits = bytes <= room.min(LONGEST_FIELD);
            room -= if fits { bytes } else { 0 };
            fits
        });
        // These fields are all readable.
        let _ = self.take_in(&changes);
        if let Some(board) = &mut self.board
            && board.fingerprint() != snapshot.board.fingerprint()
            && let Some(flips) = correct(board, &snapshot.board)
        {
            changes.insert("flips".into(), flips.into());
        }
        changes
    }

    /// Takes the fields of the next line.
    pub fn take_in(&mut self, changes: &Fields) -> Result<(), Invalid> {
        self.fields.extend(changes.iter().map(|(key, value)| (key.clone(), value.clone())));
        if changes.contains_key("world") {
            let (width, height, rule, edges): (_, _, String, String) = self.needed("world")?;
            let (rule, edges) =
                (rule.parse().unwrap_or_default(), edges.parse().unwrap_or_default());
            self.board = Some(Board::new(Size { width, height }, rule, edges));
        }
        let (generation, origin) =
            (self.get::<u64>("generation"), self.get::<(i32, i32)>("origin"));
        let Some(board) = &mut self.board else { return Ok(()) };
        if let Some(generation) = generation.filter(|it| *it != board.generation() && *it < 1 << 62)
        {
            let steps = generation.checked_sub(board.generation()).filter(|it| *it <= MOST_STEPS);
            (0..steps.unwrap_or(0)).for_each(|_| board.step());
            board.set_generation(generation);
        }
        if let Some((x, y)) = origin.map(|(x, y)| (i64::from(x), i64::from(y)))
            && let (Ok(dx), Ok(dy)) =
                ((x - board.origin().0).try_into(), (y - board.origin().1).try_into())
            && (dx, dy) != (0, 0)
        {
            board.pan(dx, dy);
        }
        changes.get("flips").map_or(Ok(()), |flips| flip(board, flips.as_str().unwrap_or_default()))
    }

    /// The settings, if they can be read.
    pub fn piece(&self) -> Option<Piece> {
        let piece = Piece::from_toml(self.fields.get("piece")?.as_str()?).ok()?;
        Some(Piece { name: self.get::<String>("name")?.into(), ..piece })
    }

    /// Puts what it knows into a snapshot of its piece.
    pub fn show(&self, snapshot: &mut Snapshot) {
        if let Some(board) = &self.board {
            snapshot.board = board.clone();
        }
        if let Some((key, tonic, chord)) = self.get::<(_, f64, _)>("harmony") {
            (snapshot.key, snapshot.tonic, snapshot.chord) = (key, playable(tonic), chord);
        }
        let phrase = self.get::<(_, _, u16, _)>("phrase");
        snapshot.phrase = phrase.map(|(letter, returning, bar, bars)| PhraseView {
            letter,
            returning,
            bar: bar.into(),
            bars,
        });
        let size = snapshot.board.size();
        let tracks = snapshot.tracks.iter_mut().zip(&snapshot.piece.tracks);
        for (number, (shown, track)) in (1..).zip(tracks) {
            shown.region = track.region(size);
            self.show_track(shown, number, size, track.is_drums());
        }
    }

    fn show_track(&self, shown: &mut TrackView, number: usize, size: Size, is_drums: bool) {
        if let Some((column, step, ticks)) = self.get::<(u32, u32, u32)>(&format!("head{number}")) {
            (shown.column, shown.step, shown.step_ticks) = (column, step.into(), ticks.into());
        }
        shown.column = shown.column.min(size.width - 1);
        if let Some(Lane { ride, audible, resting }) = self.get(&format!("lane{number}")) {
            (shown.ride, shown.audible, shown.resting) = (ride, audible, resting);
        }
        shown.held = self.get(&format!("held{number}")).unwrap_or_default();
        shown.held.retain(|(x, y)| *x < size.width && *y < size.height);
        if let Some(rows) = self.get::<Vec<Json>>(&format!("rows{number}")) {
            let row = |row: &Json| match (row.as_str(), row.as_f64()) {
                (Some(name), _) if is_drums => {
                    let mut names = (0..128).filter_map(Kit::name_of);
                    Row::Drum(names.find(|known| *known == name).unwrap_or("drum"))
                }
                (_, Some(pitch)) => {
                    Row::Pitched { pitch: playable(pitch.abs()), in_chord: pitch < 0.0 }
                }
                _ => Row::Silent,
            };
            shown.rows = rows.iter().map(row).collect();
        }
        shown.rows.resize(shown.region.height as usize, Row::Silent);
    }

    fn get<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        T::deserialize(self.fields.get(key)?).ok()
    }

    fn needed<T: DeserializeOwned>(&self, key: &str) -> Result<T, Invalid> {
        self.get(key).ok_or_else(|| Invalid(format!("`{key}` cannot be read")))
    }
}

fn playable(pitch: f64) -> Pitch {
    Pitch(pitch.clamp(0.0, 127.0))
}

fn fields_of(snapshot: &Snapshot) -> Fields {
    let (board, size) = (&snapshot.board, snapshot.board.size());
    let (rule, edges) = (board.rule().to_string(), board.edges().to_string());
    let whole = [
        ("name", json!(snapshot.piece.name())),
        ("world", json!((size.width, size.height, rule, edges))),
        ("generation", json!(board.generation())),
        ("origin", json!(board.origin())),
        ("harmony", json!((&snapshot.key, snapshot.tonic.0, &snapshot.chord))),
        ("phrase", json!(snapshot.phrase.map(|it| (it.letter, it.returning, it.bar, it.bars)))),
    ];
    let tracks = (1..).zip(&snapshot.tracks).flat_map(|(number, track)| {
        let row = |row: &Row| match *row {
            Row::Silent => Json::Null,
            Row::Pitched { pitch, in_chord } => json!(if in_chord { -pitch.0 } else { pitch.0 }),
            Row::Drum(name) => json!(name),
        };
        let lane = Lane { ride: track.ride, audible: track.audible, resting: track.resting };
        let fields = [
            ("head", json!((track.column, track.step as u32, track.step_ticks))),
            ("lane", json!(lane)),
            ("held", json!(track.held)),
            ("rows", track.rows.iter().map(row).collect()),
        ];
        fields.map(|(key, value)| (format!("{key}{number}"), value))
    });
    whole.into_iter().map(|(key, value)| (key.to_owned(), value)).chain(tracks).collect()
}

/// A piece's text without its comments, cells, scenes and memory.
fn settings_of(piece: &Piece) -> String {
    let mut bare = Piece { text: "".into(), scenes: Arc::default(), ..piece.clone() };
    bare.forget_cells(false);
    bare.world.pattern = None;
    bare.to_toml()
}

fn cells(size: Size) -> impl Iterator<Item = (u32, u32)> {
    (0..size.height).flat_map(move |y| (0..size.width).map(move |x| (x, y)))
}

/// Gives `copy` the live cells of `board`. If any differed: a bit for each cell, row by row and
/// lowest first, deflated and in base 64.
fn correct(copy: &mut Board, board: &Board) -> Option<String> {
    let mut bits = vec![0_u8; cells(copy.size()).count().div_ceil(8)];
    for (index, (x, y)) in cells(copy.size()).enumerate() {
        if copy.is_alive(x, y) != board.is_alive(x, y) {
            copy.set(x, y, board.is_alive(x, y));
            bits[index / 8] |= 1 << (index % 8);
        }
    }
    bits.iter().find(|byte| **byte != 0)?;
    let mut deflater = DeflateEncoder::new(Vec::new(), Compression::default());
    deflater.write_all(&bits).and_then(|()| deflater.finish()).ok().map(|it| BASE64.encode(it))
}

fn flip(board: &mut Board, flips: &str) -> Result<(), Invalid> {
    let mut bits = vec![0_u8; cells(board.size()).count().div_ceil(8)];
    let deflated = BASE64.decode(flips).unwrap_or_default();
    DeflateDecoder::new(&deflated[..])
        .read_exact(&mut bits)
        .map_err(|_| Invalid("`flips` does not fit the board".into()))?;
    for (index, (x, y)) in cells(board.size()).enumerate() {
        if bits[index / 8] >> (index % 8) & 1 == 1 {
            board.set(x, y, !board.is_alive(x, y));
        }
    }
    Ok(())
}
