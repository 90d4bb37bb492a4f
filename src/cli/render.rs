//! `lifesynth render`.

use std::path::{Path, PathBuf};

use super::piece_args::{Loaded, PieceArgs, Seeding};
use super::progress::Progress;
use super::{Failure, say};
use crate::files::audio::{
    AlbumTrack, Depth, Tag, Tags, is_audio_path, is_video_path, read_loudness,
};
use crate::files::set::StartedSet;
use crate::files::studio::Studio;
use crate::files::take::{Take, is_take};
use crate::files::{Sources, picture};
use crate::music::{BEAT, Length};
use crate::piece::Piece;
use crate::render::{
    Performance, RenderError, RenderOptions, album_tracks, is_midi_path, render_take,
    render_watched,
};
use crate::synth::SAMPLE_RATES;
use crate::text::{Invalid, printable_path};
use crate::view::{SCALES, WindowSettings};

/// Seconds that `play` renders where there is nothing to play on.
const FALLBACK_SECONDS: f64 = 60.0;
/// Ticks into its bar at which a picture is taken: by then notes are lit and new cells have grown.
const PICTURE_TICKS: u64 = 5 * BEAT / 4;
const VIDEO_SIZE: &str = "1920x1080";

#[derive(clap::Args)]
pub struct Args {
    /// The file to write: .wav, .flac, .opus or .mid; .png or .mp4 for a picture or video of the window
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// From 22050 to 192000
    #[arg(long, value_name = "HZ", default_value_t = RenderOptions::default().sample_rate,
          value_parser = clap::value_parser!(u32).range(i64::from(*SAMPLE_RATES.start())..=i64::from(*SAMPLE_RATES.end())))]
    sample_rate: u32,
    /// Bits a sample: 16 (dithered), 24 or float [default: 16]
    #[arg(long, value_name = "16|24|float", value_parser = depth)]
    depth: Option<Depth>,
    /// Start at this bar, with the notes that it has when the piece is played from bar 1
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    from_bar: u64,
    /// Also write each track and effect return to a file of its own
    #[arg(long)]
    stems: bool,
    /// Write each piece of a set list as a numbered, tagged track; they join without gaps
    #[arg(long, conflicts_with = "stems")]
    album: bool,
    /// Fade in over this long, such as 5s
    #[arg(long, value_name = "TIME", value_parser = Length::read_seconds)]
    fade_in: Option<f64>,
    /// Fade out over this long, instead of ringing out; 0s ends with the last bar
    #[arg(long, value_name = "TIME", value_parser = Length::read_seconds)]
    fade_out: Option<f64>,
    /// Write exactly the bars asked for, with the tail wrapped round, to repeat without a seam
    #[arg(long = "loop", conflicts_with_all = ["fade_in", "fade_out"])]
    is_loop: bool,
    /// Bring the integrated loudness to this figure, such as -16
    #[arg(long, value_name = "LUFS", value_parser = read_loudness, allow_hyphen_values = true)]
    loudness: Option<f64>,
    /// Store a tag, such as artist=Me; may repeat. One with no value is left out
    #[arg(long, value_name = "KEY=VALUE")]
    tag: Vec<Tag>,
    /// The time of day at bar 1, for a piece that shows it [default: 12:00]
    #[arg(long, value_name = "HH:MM", value_parser = minute_of_day)]
    time: Option<u32>,
    /// In a MIDI file, write drums by the drum maps of this studio file, not as General MIDI
    #[arg(long, value_name = "FILE")]
    studio: Option<PathBuf>,
    #[command(flatten)]
    look: Look,
    #[command(flatten)]
    piece: PieceArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Pictures and video")]
struct Look {
    /// Pixels across and down [default: 1200x620, or 1920x1080 for video]
    #[arg(long, value_name = "WxH")]
    picture_size: Option<String>,
    /// The window's colours
    #[arg(long, value_name = "dark|light")]
    theme: Option<String>,
    /// Draw the board alone
    #[arg(long)]
    stage: bool,
}

fn depth(text: &str) -> Result<Depth, Invalid> {
    match text.to_lowercase().as_str() {
        "16" => Ok(Depth::Int16),
        "24" => Ok(Depth::Int24),
        "float" | "32" => Ok(Depth::Float),
        _ => Err(Invalid::is_not(text, "16, 24 or float")),
    }
}

fn minute_of_day(text: &str) -> Result<u32, Invalid> {
    match text.split_once(':').map(|(hour, minute)| (hour.parse::<u32>(), minute.parse::<u32>())) {
        Some((Ok(hour @ ..24), Ok(minute @ ..60))) => Ok(60 * hour + minute),
        _ => Err(Invalid::is_not(text, "a time of day, such as 21:30")),
    }
}

impl Args {
    fn options(&self) -> RenderOptions {
        let usual = RenderOptions::default();
        RenderOptions {
            sample_rate: self.sample_rate,
            from_bar: self.from_bar,
            stems: self.stems,
            depth: self.depth.unwrap_or(usual.depth),
            fade_in: self.fade_in.unwrap_or(usual.fade_in),
            fade_out: self.fade_out,
            is_loop: self.is_loop,
            loudness: self.loudness,
            tags: self.tag.iter().cloned().collect(),
            start_minute: self.time.unwrap_or(usual.start_minute),
            ..usual
        }
    }

    /// Refuses an option that the output has no use for.
    fn check_kind(&self, kind: Kind) -> Result<(), Failure> {
        use Kind::{Lossless, Midi, Opus, Video};
        let (sound, is_faded) = ([Lossless, Opus, Video], self.fade_in.or(self.fade_out).is_some());
        let is_titled = Tags::from_iter(self.tag.clone()).iter().all(|(name, _)| name == "title");
        let uses: [(&str, bool, &[Kind]); 8] = [
            ("--album is", self.album, &[Lossless, Opus]),
            ("--stems is", self.stems, &[Lossless, Opus]),
            ("--depth is", self.depth.is_some(), &[Lossless]),
            ("fades are", is_faded, &sound),
            ("--loudness is", self.loudness.is_some(), &sound),
            ("--tag is", !(self.tag.is_empty() || kind == Midi && is_titled), &sound),
            ("--loop is", self.is_loop, &[Lossless, Opus, Video, Midi]),
            ("--studio is", self.studio.is_some(), &[Midi]),
        ];
        let misused = uses.iter().find(|(_, is_given, kinds)| *is_given && !kinds.contains(&kind));
        misused.map_or(Ok(()), |(subject, _, kinds)| {
            let extensions: Vec<&str> = kinds.iter().map(|kind| kind.extensions()).collect();
            Err(Failure::usage(format!("{subject} for {} files", extensions.join(", "))))
        })
    }

    /// The command that plays the piece again.
    fn command(&self, seed: u64) -> String {
        let mut command = self.piece.play_command(seed);
        if self.from_bar > 1 {
            command += &format!("  # from bar {}", self.from_bar);
        }
        command
    }
}

/// What is written.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Lossless,
    Opus,
    Midi,
    Picture,
    Video,
}

impl Kind {
    fn of(path: &Path) -> Result<Self, Failure> {
        let has = |wanted| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(wanted));
        let kinds = [
            (has("opus"), Self::Opus),
            (is_audio_path(path), Self::Lossless),
            (is_midi_path(path), Self::Midi),
            (has("png"), Self::Picture),
            (is_video_path(path), Self::Video),
        ];
        kinds.into_iter().find_map(|(is_so, kind)| is_so.then_some(kind)).ok_or_else(|| {
            let name = printable_path(path);
            Failure::usage(format!("{name} must end in .wav, .flac, .opus, .mid, .png or .mp4"))
        })
    }

    fn extensions(self) -> &'static str {
        match self {
            Self::Lossless => ".wav, .flac",
            Self::Opus => ".opus",
            Self::Midi => ".mid",
            Self::Picture => ".png",
            Self::Video => ".mp4",
        }
    }
}

impl Look {
    fn settings(&self, usual_size: Option<&str>) -> Result<WindowSettings, Failure> {
        let mut studio = Studio::default();
        let given = [
            ("window.theme", self.theme.as_deref()),
            ("window.size", self.picture_size.as_deref().or(usual_size)),
            ("window.stage", self.stage.then_some("true")),
        ];
        for (key, value) in given {
            value.map_or(Ok(()), |value| studio.set(key, &value.into())).map_err(Failure::usage)?;
        }
        Ok(studio.window)
    }

    /// Text and controls grow with the picture, since a video is mostly seen scaled down.
    fn for_video(&self) -> Result<WindowSettings, Failure> {
        let look = self.settings(Some(VIDEO_SIZE))?;
        let ((width, height), usual) = (look.first_size(), WindowSettings::default().first_size());
        if width % 2 + height % 2 > 0 {
            let problem = format!("a video's width and height must be even, not {width}x{height}");
            return Err(Failure::usage(problem));
        }
        let scale = (width as f32 / usual.0 as f32).min(height as f32 / usual.1 as f32);
        // In quarters, at which lines stay sharp.
        Ok(WindowSettings { scale: ((4.0 * scale).floor() / 4.0).clamp(1.0, SCALES.1), ..look })
    }
}

pub fn run(args: Args) -> Result<(), Failure> {
    let (output, kind) = (&args.output, Kind::of(&args.output)?);
    args.check_kind(kind)?;
    let mut options = args.options();
    if let Some(studio) = &args.studio {
        options.destinations = Studio::load(Some(studio))?.destinations;
    }
    options.look = (kind == Kind::Video).then(|| args.look.for_video()).transpose()?;
    if let Some(path) = args.piece.preset.as_deref().filter(|path| is_take(path)) {
        let is_changed =
            args.piece.has_overrides() || args.album || args.from_bar > 1 || args.time.is_some();
        if kind == Kind::Picture || is_changed {
            return Err(Failure::usage(
                "a take is rendered whole and as it was played, to audio, MIDI or video: leave out the options of a piece",
            ));
        }
        check_output(output, &Sources::default())?;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        options.tags = options.tags.or("comment", format!("from the take {name}"));
        report(&write_take(&Take::open(path)?, output, options)?);
        return Ok(());
    }
    let (loaded, sources) = Sources::of(|| args.piece.load(Seeding::Fixed).map(checked));
    let loaded = loaded?;
    check_output(output, &sources)?;
    let command = args.command(loaded.seed());
    let Loaded { piece, set, .. } = loaded;
    let title = set.as_ref().map(|set| set.player.list().title().to_owned());
    options.set = set;
    match title {
        None if args.album => return Err(Failure::usage("--album is for a set list")),
        Some(_) if args.is_loop => return Err(Failure::usage("--loop is for a single piece")),
        Some(title) if args.album => {
            options.album = album(&piece, output, &options)?;
            options.album.iter().try_for_each(|track| check_output(&track.path, &sources))?;
            let title = options.tags.joined("title").unwrap_or(title);
            options.tags = options.tags.or("album", title);
        }
        Some(title) => options.tags = options.tags.or("title", title),
        None => {}
    }
    options.tags = options.tags.or("comment", command);
    report(&match kind {
        Kind::Picture => draw(&piece, output, &options, &args.look)?,
        _ => write(&piece, output, &options)?,
    });
    Ok(())
}

/// Reads every piece of a set list before the first is rendered, and tells of those that are broken.
fn checked(mut loaded: Loaded) -> Loaded {
    if let Some(StartedSet { player, .. }) = &mut loaded.set {
        let entries = 0..player.list().entries.len();
        entries.flat_map(|entry| player.check(entry)).flatten().for_each(say);
        player.take_warnings().iter().for_each(|fault| say(format_args!("warning: {fault}")));
    }
    loaded
}

fn album(piece: &Piece, path: &Path, options: &RenderOptions) -> Result<Vec<AlbumTrack>, Failure> {
    let performance = Performance::new(piece, options, &|_| true).map_err(failure)?;
    let mut tracks = album_tracks(&performance, path, &|_| true)?;
    for track in &mut tracks {
        // A comment that is given, or left out, goes for every track.
        track.tags = options.tags.named("comment").or_all(&track.tags);
    }
    Ok(tracks)
}

/// Refuses an output that would replace what cannot be made again from it: one of the command's
/// `sources`, a take, or the studio file.
pub fn check_output(output: &Path, sources: &Sources) -> Result<(), Failure> {
    sources.check_output(output).map_err(Failure::usage)?;
    let is_studio = |studio| same_file::is_same_file(studio, output).unwrap_or(false);
    let kind = if !output.is_file() {
        return Ok(());
    } else if is_take(output) {
        "a take"
    } else if Studio::usual_path().filter(|studio| studio.is_file()).is_some_and(is_studio) {
        "the studio file"
    } else {
        return Ok(());
    };
    let name = printable_path(output);
    Err(Failure::usage(format!("cannot write {name}: it is {kind}; choose another name")))
}

fn draw(
    piece: &Piece,
    path: &Path,
    options: &RenderOptions,
    look: &Look,
) -> Result<Vec<PathBuf>, Failure> {
    let settings = look.settings(None)?;
    let mut performance = Performance::new(piece, options, &|_| true).map_err(failure)?;
    performance.run_while(|it| it.now().0 < PICTURE_TICKS, &|_| true)?;
    picture::write(path, &performance.sequencer().snapshot(), &settings)?;
    Ok(vec![path.to_owned()])
}

fn write(piece: &Piece, path: &Path, options: &RenderOptions) -> Result<Vec<PathBuf>, Failure> {
    let progress = Progress::start("rendering");
    render_watched(piece, path, options, &|done| progress.goes_on(done)).map_err(failure)
}

fn write_take(
    take: &Take,
    path: &Path,
    mut options: RenderOptions,
) -> Result<Vec<PathBuf>, Failure> {
    if take.is_cut {
        say("the take was cut short; all that it holds is rendered");
    }
    if let Some(look) = options.look.as_mut().filter(|_| !take.has_views) {
        say("this take does not hold its board, so the video shows its notes alone");
        look.stage = true;
    }
    let progress = Progress::start("rendering");
    render_take(take, path, &options, &|done| progress.goes_on(done)).map_err(failure)
}

fn failure(error: RenderError) -> Failure {
    match error {
        RenderError::NoSuchBar(_) => Failure::usage(error),
        _ => Failure::work(error),
    }
}

fn report(paths: &[PathBuf]) {
    paths.iter().for_each(|path| say(format_args!("wrote {}", printable_path(path))));
}

/// What `play` does with no audio, no display and no output: a new WAV file in this folder.
pub fn render_fallback(
    loaded: Loaded,
    fade_in: Option<f64>,
    fade_out: Option<f64>,
) -> Result<(), Failure> {
    let name = loaded.set.as_ref().map_or(&*loaded.name, |set| &set.player.list().name);
    let path = PathBuf::from(format!("lifesynth-{name}-{}.wav", loaded.seed()));
    let Loaded { mut piece, mut set, .. } = checked(loaded);
    let length = *piece.form.length.get_or_insert(Length::Seconds(FALLBACK_SECONDS));
    set.iter_mut().for_each(|set| set.player.length = Some(length));
    say(format_args!("no audio device and no display here: rendering {length} to a file instead"));
    let fade_in = fade_in.unwrap_or_default();
    let options =
        RenderOptions { spares_earlier: true, fade_in, fade_out, set, ..RenderOptions::default() };
    report(&write(&piece, &path, &options)?);
    Ok(())
}
