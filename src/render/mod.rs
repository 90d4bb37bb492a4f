//! The offline loop: the live program's engine, run into a file.

mod export;
#[cfg(feature = "app")]
mod film;
mod outline;
mod performance;
mod recording;
#[cfg(feature = "app")]
mod set;
#[cfg(feature = "app")]
mod take;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub use export::{Export, is_midi_path};
#[cfg(feature = "app")]
use film::Film;
pub use performance::Performance;
#[cfg(feature = "app")]
pub use set::album_tracks;
#[cfg(feature = "app")]
pub use take::render_take;

use crate::files::FileError;
use crate::files::audio::{AlbumTrack, AudioOptions, Depth, Tags};
use crate::midi::Destination;
use crate::music::{Length, TempoMap};
use crate::piece::{Piece, PieceError};
use crate::synth::Graph;
use crate::text::printable_path;

/// Bars that are rendered of a piece without a `length`.
const USUAL_BARS: u64 = 32;

/// How [`render`] writes a piece.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct RenderOptions {
    /// From 22,050 to 192,000 Hz.
    pub sample_rate: u32,
    /// The first bar to write, from 1.
    pub from_bar: u64,
    /// Whether each track and effect return also gets a file of its own.
    pub stems: bool,
    /// Instruments of your own, each by the name or number of the track that it plays.
    pub voices: BTreeMap<String, Graph>,
    /// The same, with the tracks' indices in the piece that is being rendered.
    pub(crate) graphs: Vec<(usize, Graph)>,
    pub(crate) depth: Depth,
    /// Seconds.
    pub(crate) fade_in: f64,
    /// Without one, the sound rings out.
    pub(crate) fade_out: Option<f64>,
    pub(crate) is_loop: bool,
    /// In LUFS.
    pub(crate) loudness: Option<f64>,
    /// The title is the piece's name unless these give one.
    pub(crate) tags: Tags,
    /// If there are any, the mix is divided among these files, which join without gaps.
    pub(crate) album: Vec<AlbumTrack>,
    /// The set list that the piece is the first of.
    #[cfg(feature = "app")]
    pub(crate) set: Option<crate::files::set::StartedSet>,
    /// How a video looks. Without it, none can be written.
    #[cfg(feature = "app")]
    pub(crate) look: Option<crate::view::WindowSettings>,
    /// Minutes after midnight at the first bar, for a piece that shows the time.
    pub(crate) start_minute: u32,
    /// Whether an audio file takes a numbered name rather than replace a file.
    pub(crate) spares_earlier: bool,
    /// Those whose drum maps a MIDI file follows.
    pub(crate) destinations: Vec<Destination>,
}

impl Default for RenderOptions {
    fn default() -> Self {
        Self {
            sample_rate: 48_000,
            from_bar: 1,
            stems: false,
            voices: BTreeMap::new(),
            graphs: Vec::new(),
            depth: Depth::default(),
            fade_in: 0.0,
            fade_out: None,
            is_loop: false,
            loudness: None,
            tags: Tags::default(),
            album: Vec::new(),
            #[cfg(feature = "app")]
            look: None,
            #[cfg(feature = "app")]
            set: None,
            start_minute: 12 * 60,
            spares_earlier: false,
            destinations: Vec::new(),
        }
    }
}

impl RenderOptions {
    /// For tests that compare samples exactly.
    #[cfg(feature = "unstable")]
    #[doc(hidden)]
    pub fn with_float_samples(self) -> Self {
        Self { depth: Depth::Float, ..self }
    }

    fn has_set(&self) -> bool {
        #[cfg(feature = "app")]
        return self.set.is_some();
        #[cfg(not(feature = "app"))]
        false
    }

    /// The options of an audio file of so many seconds, but for its stems and marks.
    fn audio(&self, seconds: f64) -> AudioOptions {
        AudioOptions {
            sample_rate: self.sample_rate,
            depth: self.depth,
            fade_in: self.fade_in,
            fade_out: self.fade_out,
            frames: (seconds * f64::from(self.sample_rate)).round() as u64,
            is_loop: self.is_loop,
            loudness: self.loudness,
            tags: self.tags.clone(),
            album: self.album.clone(),
            spares_earlier: self.spares_earlier,
            graphs: self.graphs.clone(),
            ..AudioOptions::default()
        }
    }

    /// Each of [`Self::voices`] with the index of its track.
    fn place_voices(&self, piece: &Piece) -> Result<Vec<(usize, Graph)>, PieceError> {
        let placed = |(track, graph): (&String, &Graph)| {
            Ok((piece.key(&format!("track.{track}.voice"))?.item(), graph.clone()))
        };
        self.voices.iter().map(placed).collect()
    }
}

/// Why nothing was rendered. Any earlier file of that name is as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RenderError {
    /// The file could not be written.
    #[error(transparent)]
    File(#[from] FileError),
    /// The file's extension names no format.
    #[error("{} must end in .wav, .flac, .opus or .mid", printable_path(.0))]
    UnknownFormat(PathBuf),
    /// The piece does not have the first bar that was asked for.
    #[error(
        "the piece has no bar {0}: its length counts from bar 1, whichever bar is written first"
    )]
    NoSuchBar(u64),
    /// One of [`RenderOptions::voices`] names no track.
    #[error(transparent)]
    NoSuchTrack(PieceError),
    /// The world outgrew a limit, as the text says.
    #[doc(hidden)]
    #[error("{0}; nothing was written, but the bars before that can be")]
    Outgrown(String),
    /// It was interrupted.
    #[error("interrupted; nothing was written")]
    Cancelled,
}

/// Writes a piece as a `.wav`, `.flac`, `.opus` or `.mid` file: up to its `length`, or else 32 bars.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("garden.mid");
/// let piece = lifesynth::Piece::preset("garden")?;
/// lifesynth::render(&piece, &path, &lifesynth::RenderOptions::default())?;
/// assert!(std::fs::read(&path)?.starts_with(b"MThd"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn render(
    piece: &Piece,
    path: impl AsRef<Path>,
    options: &RenderOptions,
) -> Result<(), RenderError> {
    render_watched(piece, path.as_ref(), options, &|_| true).map(drop)
}

/// Renders, and returns the files written. `goes_on` is told the share that is done, from 0 to 1,
/// and cancels by returning false.
pub fn render_watched(
    piece: &Piece,
    path: &Path,
    options: &RenderOptions,
    goes_on: &dyn Fn(f64) -> bool,
) -> Result<Vec<PathBuf>, RenderError> {
    let looped = options.is_loop.then(|| as_loop(piece, options));
    // A DAW fits a loop to its own tempo by this.
    let bpm = looped.as_ref().map(|piece| piece.music.bpm.to_string()).unwrap_or_default();
    let graphs = options.place_voices(piece).map_err(RenderError::NoSuchTrack)?;
    let tags = options.tags.clone().or("bpm", bpm);
    let options = &RenderOptions { tags, graphs, ..options.clone() };
    let performance = Performance::new(looped.as_ref().unwrap_or(piece), options, goes_on)?;
    let seconds = performance.seconds_left(goes_on)?;
    recording::write(&performance, (piece.name(), seconds), path, options, goes_on)
}

/// The piece with no ending, and with a length in time rounded to whole bars.
fn as_loop(piece: &Piece, options: &RenderOptions) -> Piece {
    let mut piece = Piece { loop_start: Some(options.from_bar.saturating_sub(1)), ..piece.clone() };
    if let Some(Length::Seconds(seconds)) = piece.form.length {
        let (ticks, bar) =
            (TempoMap::new(piece.music.bpm).tick_at(seconds), piece.music.meter.bar());
        piece.form.length = Some(Length::Bars(((ticks.0 + bar / 2) / bar).max(1)));
    }
    piece
}
