//! `lifesynth list`.

use std::io::{self, IsTerminal, Write};

use serde_json::Value as Json;

use super::Failure;
use crate::control::perform::ACTIONS;
use crate::devices;
use crate::files::set::SetFile;
use crate::files::{config_folder, preset, user_presets};
use crate::life::{LIBRARY, RULES};
use crate::music::SCALES;
use crate::piece::{Piece, Voice};
use crate::text::printable;

#[derive(clap::Args)]
pub struct Args {
    #[arg(
        value_name = "presets|patterns|rules|scales|voices|params|actions|devices|sets",
        hide_possible_values = true
    )]
    what: Topic,
    /// Print a JSON array of objects
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Topic {
    Presets,
    Sets,
    Patterns,
    Rules,
    Scales,
    Voices,
    Params,
    Actions,
    Devices,
}

/// Rows under headings. The first column is always the name.
struct Listing {
    headings: &'static [&'static str],
    rows: Vec<Vec<Json>>,
}

macro_rules! row {
    ($($cell:expr),+) => { vec![$(Json::from($cell)),+] };
}

fn listing(topic: Topic) -> Result<Listing, Failure> {
    let (headings, rows): (&[&str], _) = match topic {
        Topic::Presets => (&["name", "about"], presets()?),
        Topic::Sets => {
            let sets = SetFile::listing(config_folder().as_deref()).into_iter();
            (&["name", "about"], sets.map(|(name, about)| row![name, printable(&about)]).collect())
        }
        Topic::Patterns => {
            let rows =
                LIBRARY.iter().map(|it| row![it.name, it.kind.to_string(), it.period, it.about]);
            (&["name", "kind", "period", "about"], rows.collect())
        }
        Topic::Rules => (
            &["name", "rule", "about"],
            RULES.iter().map(|it| row![it.name, it.rule, it.about]).collect(),
        ),
        Topic::Scales => (
            &["name", "notes", "also"],
            SCALES.iter().map(|it| row![it.name, it.notes, it.aliases.join(", ")]).collect(),
        ),
        Topic::Voices => {
            (&["name", "about"], Voice::ALL.iter().map(|it| row![it.name(), it.help()]).collect())
        }
        Topic::Params => {
            let described = Piece::reference().into_iter();
            let rows =
                described.map(|it| row![it.name, it.default, it.param.range(), it.param.help()]);
            (&["name", "default", "range", "about"], rows.collect())
        }
        Topic::Actions => (
            &["name", "argument", "about"],
            ACTIONS.iter().map(|it| row![it.name, it.argument, it.about]).collect(),
        ),
        Topic::Devices => (
            &["name", "kind"],
            devices::list()
                .into_iter()
                .map(|it| row![printable(&it.name), it.kind.to_string()])
                .collect(),
        ),
    };
    Ok(Listing { headings, rows })
}

fn presets() -> Result<Vec<Vec<Json>>, Failure> {
    let mut rows = Vec::new();
    for name in Piece::preset_names() {
        rows.push(row![name, Piece::preset(name)?.music.about]);
    }
    for (name, path) in user_presets() {
        let about =
            preset::read(&path).map_or_else(|error| error.to_string(), |it| it.0.music.about);
        rows.push(row![name, printable(&about)]);
    }
    Ok(rows)
}

pub fn run(args: Args) -> Result<(), Failure> {
    let Listing { headings, rows } = listing(args.what)?;
    let mut out = io::stdout().lock();
    if args.json {
        let object = |row: Vec<Json>| headings.iter().map(ToString::to_string).zip(row).collect();
        let objects: Vec<Json> = rows.into_iter().map(|row| Json::Object(object(row))).collect();
        return Ok(writeln!(out, "{:#}", Json::Array(objects))?);
    }
    let text = |cell: Json| match cell {
        Json::String(text) => text,
        Json::Null => "-".to_owned(),
        other => other.to_string(),
    };
    let mut lines: Vec<Vec<String>> =
        rows.into_iter().map(|row| row.into_iter().map(text).collect()).collect();
    if !out.is_terminal() {
        return Ok(lines
            .iter()
            .try_for_each(|line| writeln!(out, "{}", line.join("\t").trim_end()))?);
    }
    lines.insert(0, headings.iter().map(|heading| heading.to_uppercase()).collect());
    let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max();
    let widths: Vec<usize> = (0..headings.len()).filter_map(width).collect();
    for line in &lines {
        let cells = line.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}  "));
        writeln!(out, "{}", cells.collect::<String>().trim_end())?;
    }
    Ok(())
}
