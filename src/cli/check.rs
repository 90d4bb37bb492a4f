//! `lifesynth check`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::{Failure, say};
use crate::app::{read_device, unknown_presets};
use crate::control::perform::Setup;
use crate::files::set::SetFile;
use crate::files::studio::Studio;
use crate::files::take::{Take, is_take};
use crate::files::{FileError, config_folder, pattern, preset, sample};
use crate::music::Pitch;
use crate::piece::toml;
use crate::sample::Sample;
use crate::setlist::is_set_list;
use crate::text::{plural, printable, printable_path};

#[derive(clap::Args)]
pub struct Args {
    /// Presets, set lists, studios and controllers (.toml), tunings (.scl, .kbm), samples, takes and patterns
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let mut faults = 0;
    for path in &args.files {
        match describe(path) {
            Ok(summary) => writeln!(io::stdout(), "{}: {summary}", printable_path(path))?,
            Err(error) if args.files.len() == 1 => return Err(error.into()),
            Err(error) => {
                say(format_args!("error: {error}"));
                faults += 1;
            }
        }
    }
    match faults {
        0 => Ok(()),
        _ => {
            Err(Failure::work(format!("{faults} of {} files could not be read", args.files.len())))
        }
    }
}

/// Tells a studio and a controller from a preset by the keys that only they have.
fn describe_toml(path: &Path) -> Result<String, FileError> {
    let text = preset::read_text(path)?;
    // Whatever is wrong with it is said by the reader of its kind.
    let (is_controller, is_studio) = toml::parse(&text, i64::MAX).map_or((false, false), |file| {
        let mut tables = file.iter().filter(|(_, item)| is_tables(item));
        (file.contains_key("ports"), tables.any(|(name, _)| Studio::has_section(name)))
    });
    if is_set_list(&text) {
        describe_set(&SetFile::parse(&text, path, config_folder().as_deref())?, path)
    } else if is_controller {
        Ok(format!("the controller {}", printable(read_device(path)?.name())))
    } else if is_studio || path.file_stem().is_some_and(|stem| stem == "studio") {
        let studio = Studio::load(Some(path))?;
        let setup = studio.read_with(Setup::read)?;
        unknown_presets(&setup).into_iter().for_each(say);
        let mappings = plural(setup.mappings.len(), "mapping");
        Ok(format!(
            "a studio with {} and {mappings}",
            plural(studio.destinations.len(), "destination")
        ))
    } else {
        let (piece, notices) = preset::read(path)?;
        notices.into_iter().for_each(say);
        sample::load_all(&piece).into_iter().next().map_or(Ok(()), Err)?;
        let tracks = plural(piece.tracks.len(), "track");
        Ok(format!("a preset with {tracks} on a board of {}", piece.world.size))
    }
}

/// A SoundFont's programs, as a track chooses them, or a recording's length and pitch.
fn describe_sample(path: &Path) -> Result<String, FileError> {
    let named = Sample::new([path]);
    let recording = &sample::load(&named)?[0];
    if recording.is_font {
        let lines = recording.programs.iter().map(|it| {
            format!(
                "\n  bank {:3}  program {:3}  {}",
                it.bank,
                u32::from(it.number) + 1,
                printable(&it.name)
            )
        });
        let count = plural(recording.programs.len(), "program");
        return Ok(format!("a SoundFont with {count}{}", lines.collect::<String>()));
    }
    let wave = &recording.programs[0].zones[0].wave;
    let pitch = recording.pitch.map_or("no clear pitch".to_owned(), |key| {
        let cents = (100.0 * (key - key.round())).round() as i32;
        format!("the pitch {} {cents:+} cents", Pitch(key.into()))
    });
    let sides = if recording.channels.len() == 1 { "mono" } else { "stereo" };
    let repeat = if wave.repeat.is_some() { " and a loop" } else { "" };
    Ok(format!(
        "{:.2} s of {sides} sound, with {pitch}{repeat}",
        wave.frames.len() as f32 / wave.rate
    ))
}

/// Reads every piece of a list, and names each fault.
fn describe_set(file: &SetFile, path: &Path) -> Result<String, FileError> {
    let (count, mut faults, mut before) = (file.list.entries.len(), 0, None);
    for entry in 0..count {
        match file.read_entry(entry, &[]) {
            Ok(read) => {
                read.notices.into_iter().for_each(say);
                let before = before.replace(read.piece);
                before
                    .and_then(|it| file.list.doubt_about_carry(entry, &it))
                    .into_iter()
                    .for_each(say);
            }
            Err(fault) => {
                say(format_args!("error: {fault}"));
                faults += 1;
            }
        }
    }
    let pieces = plural(count, "piece");
    match faults {
        0 => Ok(format!("a set list of {pieces}")),
        _ => Err(FileError::invalid(path, format!("{faults} of {pieces} cannot be played"))),
    }
}

fn is_tables(item: &toml_edit::Item) -> bool {
    let first = item.as_array().and_then(|list| list.get(0));
    item.is_table_like()
        || item.is_array_of_tables()
        || first.is_some_and(|it| it.is_inline_table())
}

fn describe(path: &Path) -> Result<String, FileError> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    Ok(match extension.as_str() {
        _ if is_take(path) => {
            let take = Take::open(path)?;
            let cut = if take.is_cut { ", cut short" } else { "" };
            format!("a take of {} over {:.0} s{cut}", plural(take.notes, "note"), take.seconds)
        }
        "toml" => describe_toml(path)?,
        _ if Sample::is_name(path) => describe_sample(path)?,
        "scl" => format!("a scale of {}", plural(preset::read_scale(path)?.count(), "note")),
        "kbm" => preset::read_keymap(path).map(|_| "a keyboard mapping".to_owned())?,
        _ => {
            let cells = match path.to_str() {
                Some(pattern::STANDARD_INPUT) => pattern::load(path, Path::new(""), None)?,
                _ => pattern::read(path, None)?,
            };
            cells.bounds().map_err(|error| pattern::refusal(path, &error))?;
            cells.warning().into_iter().for_each(say);
            let rule = cells.rule().cloned().unwrap_or_default();
            format!(
                "a pattern of {}, {}, under {rule}",
                plural(cells.population(), "cell"),
                cells.dimensions()
            )
        }
    })
}
