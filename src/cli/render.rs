//! `lifesynth render`.

use std::path::{Path, PathBuf};

use super::piece_args::{Loaded, PieceArgs, Seeding};
use super::progress::Progress;
use super::{Failure, say};
use crate::files::audio::{Depth, is_audio_path};
use crate::files::studio::Studio;
use crate::files::take::{Take, is_take};
use crate::files::{Sources, picture};
use crate::music::{BEAT, Length};
use crate::piece::Piece;
use crate::render::{
    Performance, RenderError, RenderOptions, is_midi_path, render_take, render_watched,
};
use crate::synth::SAMPLE_RATES;
use crate::text::{Invalid, printable_path};

/// Seconds that `play` renders where there is nothing to play on.
const FALLBACK_SECONDS: f64 = 60.0;
/// Ticks into its bar at which a picture is taken: by then notes are lit and new cells have grown.
const PICTURE_TICKS: u64 = 5 * BEAT / 4;

#[derive(clap::Args)]
pub struct Args {
    /// The file to write: .wav, .flac, .mid, or .png for a picture of the window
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
    /// Fade in over this long, such as 5s
    #[arg(long, value_name = "TIME", value_parser = Length::read_seconds)]
    fade_in: Option<f64>,
    /// Fade out over this long, instead of ringing out
    #[arg(long, value_name = "TIME", value_parser = Length::read_seconds)]
    fade_out: Option<f64>,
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
#[command(next_help_heading = "Pictures")]
struct Look {
    /// Pixels across and down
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
            fade_out: self.fade_out.unwrap_or(usual.fade_out),
            start_minute: self.time.unwrap_or(usual.start_minute),
            ..usual
        }
    }
}

pub fn run(args: Args) -> Result<(), Failure> {
    let output = &args.output;
    let is_picture = output.extension().is_some_and(|it| it.eq_ignore_ascii_case("png"));
    if !(is_audio_path(output) || is_midi_path(output) || is_picture) {
        let name = printable_path(output);
        return Err(Failure::usage(format!("{name} must end in .wav, .flac, .mid or .png")));
    }
    let is_for_audio =
        args.stems || args.depth.is_some() || args.fade_in.or(args.fade_out).is_some();
    if is_for_audio && !is_audio_path(output) {
        return Err(Failure::usage("--stems, --depth and fades are for .wav and .flac files"));
    }
    let mut options = args.options();
    if let Some(studio) = &args.studio {
        if !is_midi_path(output) {
            return Err(Failure::usage("--studio is for .mid files"));
        }
        options.destinations = Studio::load(Some(studio))?.destinations;
    }
    if let Some(path) = args.piece.preset.as_deref().filter(|path| is_take(path)) {
        if is_picture || args.piece.has_overrides() || args.from_bar > 1 || args.time.is_some() {
            return Err(Failure::usage(
                "a take is rendered whole and as it was played, to audio or MIDI: leave out the options of a piece",
            ));
        }
        check_output(output, &Sources::default())?;
        report(&write_take(&Take::open(path)?, output, &options)?);
        return Ok(());
    }
    let (loaded, sources) = Sources::of(|| args.piece.load(Seeding::Fixed));
    let loaded = loaded?;
    check_output(output, &sources)?;
    report(&match is_picture {
        true => draw(&loaded.piece, output, &options, &args.look)?,
        false => write(&loaded.piece, output, &options)?,
    });
    Ok(())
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
    let mut studio = Studio::default();
    let given = [
        ("window.theme", look.theme.clone()),
        ("window.size", look.picture_size.clone()),
        ("window.stage", look.stage.then(|| "true".into())),
    ];
    for (key, value) in given {
        value.map_or(Ok(()), |value| studio.set(key, &value.into())).map_err(Failure::usage)?;
    }
    let mut performance = Performance::new(piece, options, &|_| true).map_err(failure)?;
    performance.run_while(|it| it.now().0 < PICTURE_TICKS, &|_| true)?;
    picture::write(path, &performance.sequencer().snapshot(), &studio.window)?;
    Ok(vec![path.to_owned()])
}

fn write(piece: &Piece, path: &Path, options: &RenderOptions) -> Result<Vec<PathBuf>, Failure> {
    let progress = Progress::start("rendering");
    render_watched(piece, path, options, &|done| progress.goes_on(done)).map_err(failure)
}

fn write_take(take: &Take, path: &Path, options: &RenderOptions) -> Result<Vec<PathBuf>, Failure> {
    if take.is_cut {
        say("the take was cut short; all that it holds is rendered");
    }
    let progress = Progress::start("rendering");
    render_take(take, path, options, &|done| progress.goes_on(done)).map_err(failure)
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
pub fn render_fallback(loaded: &Loaded) -> Result<(), Failure> {
    let mut piece = loaded.piece.clone();
    let length = *piece.form.length.get_or_insert(Length::Seconds(FALLBACK_SECONDS));
    let path = PathBuf::from(format!("lifesynth-{}-{}.wav", loaded.name, piece.seed()));
    say(format_args!("no audio device and no display here: rendering {length} to a file instead"));
    let options = RenderOptions { spares_earlier: true, ..RenderOptions::default() };
    report(&write(&piece, &path, &options)?);
    Ok(())
}
