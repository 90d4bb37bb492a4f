//! The preset and the options that `play`, `render`, `show` and `find` share.

use std::path::{Path, PathBuf};

use super::mistakes::{other_kind_of_file, unknown_preset};
use super::{Failure, say};
use crate::files::pattern::STANDARD_INPUT;
use crate::files::preset::{self, References};
use crate::files::set::{ReadTurn, SetFile, SetPlayer, StartedSet};
use crate::files::{FileError, config_folder, user_presets};
use crate::piece::{DEFAULT_PRESET, Key, Overlay, Piece, PieceError};
use crate::session::{Document, fresh_seed};
use crate::setlist::is_set_list;
use crate::text::{printable, printable_path, quoted, same_name};

#[derive(clap::Args, Debug, Clone)]
#[command(next_help_heading = "The piece")]
pub struct PieceArgs {
    /// A preset or a set list, by name (see `list presets`, `list sets`) or as a TOML file; for `render`, also a take
    #[arg(value_name = "PRESET", help_heading = None::<&str>)]
    pub preset: Option<PathBuf>,
    /// The first cells: a name (see `list patterns`), a file, or - for standard input
    #[arg(long, value_name = "NAME|FILE|-")]
    pattern: Option<String>,
    /// The rule, such as B3/S23, or its name (see `list rules`)
    #[arg(long)]
    rule: Option<String>,
    /// The board, up to 256x256; or WxHxD for 3D, up to 100 a side
    #[arg(long, value_name = "WxH")]
    size: Option<String>,
    /// What lies past the board's sides
    #[arg(long, value_name = "wrap|dead|infinite|klein|klein-sides")]
    edges: Option<String>,
    /// Decides the soup and every other roll of the dice [default: the preset's; else random in
    /// `play`, and 1 elsewhere]
    #[arg(long, value_name = "N|random", allow_negative_numbers = true)]
    seed: Option<String>,
    /// Tempo, from 1 to 600
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    bpm: Option<String>,
    /// The key's note, such as C3 or F#2
    #[arg(long, value_name = "NOTE")]
    root: Option<String>,
    /// A scale's name (see `list scales`) or a Scala file
    #[arg(long, value_name = "NAME|FILE.scl")]
    scale: Option<String>,
    /// The voice of every track (see `list voices`)
    #[arg(long, value_name = "NAME")]
    voice: Option<String>,
    /// Set any key (see `list params`), such as density=0.7 or track.2.level=-6
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// End the piece after this many bars [default: never, or 32 in `render`]
    #[arg(long, value_name = "N", conflicts_with = "duration", allow_negative_numbers = true)]
    bars: Option<u64>,
    /// End the piece after this long, such as 90s, 10m or 8h
    #[arg(long, value_name = "TIME", allow_hyphen_values = true)]
    duration: Option<String>,
}

/// The seed of a piece that has been given none.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Seeding {
    /// A new one, which is printed.
    Fresh,
    Fixed,
}

#[derive(Debug, Clone)]
pub struct Loaded {
    pub piece: Piece,
    pub name: String,
    /// Where it came from, and what the options have changed.
    pub document: Document,
    /// The set list that the piece is the first of.
    pub set: Option<StartedSet>,
}

impl Loaded {
    /// That of the piece, or of the whole list.
    pub fn seed(&self) -> u64 {
        self.set.as_ref().map_or(self.piece.seed(), |set| set.player.seed())
    }
}

/// What a name on the command line stands for.
pub enum Found {
    /// With its file, unless it is built in.
    Piece(Box<Piece>, Option<PathBuf>),
    Set(SetFile),
}

/// An option as a preset key, with the flag that it was typed as.
struct Override {
    flag: &'static str,
    key: String,
    value: String,
}

impl PieceArgs {
    fn overrides(&self) -> Result<Vec<Override>, Failure> {
        // A bare number would be bars in `length`, and is seconds here.
        let with_unit = |time: &String| {
            if time.parse::<f64>().is_ok() { format!("{time}s") } else { time.clone() }
        };
        let shorthands = [
            ("--rule", "rule", self.rule.clone()),
            ("--size", "size", self.size.clone()),
            ("--edges", "edges", self.edges.clone()),
            ("--pattern", "pattern", self.pattern.clone()),
            ("--bpm", "bpm", self.bpm.clone()),
            ("--root", "root", self.root.clone()),
            ("--scale", "scale", self.scale.clone()),
            ("--voice", "track.*.voice", self.voice.clone()),
            ("--bars", "length", self.bars.map(|bars| bars.to_string())),
            ("--duration", "length", self.duration.as_ref().map(with_unit)),
        ];
        let given = |(flag, key, value): (_, &str, Option<_>)| {
            Some(Override { flag, key: key.into(), value: value? })
        };
        let mut overrides: Vec<Override> = shorthands.into_iter().filter_map(given).collect();
        for setting in &self.set {
            let (key, value) = setting.split_once('=').ok_or_else(|| {
                Failure::usage(format!(
                    "--set {}: write KEY=VALUE, such as bpm=90",
                    printable(setting)
                ))
            })?;
            let value = value.trim().trim_matches('"').to_owned();
            overrides.push(Override { flag: "--set", key: key.trim().to_owned(), value });
        }
        overrides.extend(given(("--seed", "seed", self.seed.clone())));
        Ok(overrides)
    }

    /// Whether any option changes the preset.
    pub fn has_overrides(&self) -> bool {
        self.overrides().map_or(true, |overrides| !overrides.is_empty())
    }

    /// The command that plays what these arguments give, with a seed.
    pub fn play_command(&self, seed: u64) -> String {
        let preset = self.preset.iter().map(|preset| preset.to_string_lossy().into_owned());
        let overrides = self
            .overrides()
            .unwrap_or_default()
            .into_iter()
            .filter(|it| it.key.parse() != Ok(Key::SEED));
        let words = |Override { flag, key, value }| {
            [flag.to_owned(), if flag == "--set" { format!("{key}={value}") } else { value }]
        };
        let words =
            preset.chain(overrides.flat_map(words)).map(|word| format!(" {}", quoted(&word)));
        format!("lifesynth play{} --seed {seed}", words.collect::<String>())
    }

    /// The seed that `--seed` names, unless that is `random`.
    pub fn seed(&self) -> Option<u64> {
        self.seed.as_ref()?.trim().parse().ok()
    }

    /// The preset or set list that is named, as its text has it.
    pub fn find(&self) -> Result<Found, Failure> {
        // After `--set KEY VALUE` the value is taken for a preset, which is not the mistake to name.
        self.overrides()?;
        find(self.preset.as_deref().unwrap_or(Path::new(DEFAULT_PRESET)))
    }

    pub fn load(&self, seeding: Seeding) -> Result<Loaded, Failure> {
        self.load_found(self.find()?, seeding)
    }

    pub fn load_found(&self, found: Found, seeding: Seeding) -> Result<Loaded, Failure> {
        let is_asked_for = self.overrides()?.iter().any(|it| it.key.parse() == Ok(Key::SEED));
        let is_fresh = seeding == Seeding::Fresh || is_asked_for;
        let (written, path) = match found {
            Found::Piece(written, path) => (*written, path),
            Found::Set(file) => return self.start_set(file, is_fresh),
        };
        let mut piece = written.clone();
        let (named, notices) = apply(self.overrides()?, &mut piece)?;
        notices.into_iter().for_each(say);
        let document = Document::first(written, path, &mut piece, &named);
        if is_fresh && piece.music.seed.is_none() {
            piece.set_seed(Some(fresh_seed()));
            say(format_args!("{}, seed {}", piece.name(), piece.seed()));
        }
        Ok(Loaded { name: piece.name().to_owned(), piece, document, set: None })
    }

    /// The seed and the length are those of the whole list. Other options go for every piece.
    fn start_set(&self, file: SetFile, is_fresh: bool) -> Result<Loaded, Failure> {
        let is_of_run = |it: &Override| matches!(it.key.parse(), Ok(Key::SEED | Key::LENGTH));
        let (of_run, of_pieces): (Vec<_>, Vec<_>) =
            self.overrides()?.into_iter().partition(is_of_run);
        if of_pieces
            .iter()
            .any(|it| it.value == STANDARD_INPUT && it.key.parse() == Ok(Key::PATTERN))
        {
            return Err(Failure::usage("a set list reads its pattern for each piece: name a file"));
        }
        let mut run = Piece::blank();
        run.set_seed(file.list.settings.seed);
        apply(of_run, &mut run)?;
        let name = printable(file.list.title());
        if is_fresh && run.music.seed.is_none() {
            run.set_seed(Some(fresh_seed()));
            say(format_args!("{name}, seed {}", run.seed()));
        }
        let options = of_pieces.into_iter().map(|it| (it.key, it.value.into())).collect();
        let mut player = SetPlayer::new(file, options, run.seed(), run.form.length);
        let Some(ReadTurn { mut turn, source }) = player.read_next() else {
            let fault = player.fault(0).map_or("", String::as_str);
            return Err(Failure::work(format!("no piece of the set list can be played; {fault}")));
        };
        let mut piece = source.piece;
        let document = Document::first(source.written, source.path, &mut piece, &source.named);
        turn.piece = piece.clone().into();
        Ok(Loaded { name, piece, document, set: Some(StartedSet { player, first: turn.into() }) })
    }
}

/// Changes `piece` as the options say, and returns the keys that they name and the notices that
/// came of it.
fn apply(overrides: Vec<Override>, piece: &mut Piece) -> Result<(Vec<Key>, Vec<String>), Failure> {
    let rule = overrides
        .iter()
        .rfind(|it| it.key.parse() == Ok(Key::RULE))
        .and_then(|it| it.value.parse().ok());
    let (mut references, mut overlay) = (References::new(Path::new(""), rule), Overlay::on(piece));
    for Override { flag, key, value } in overrides {
        let refuse = |mut error: PieceError| {
            if flag != "--set" {
                error.key = None;
            }
            Failure::usage(format!("{flag}{} {error}", if error.key.is_none() { ":" } else { "" }))
        };
        for key in overlay.piece.keys_matching(&key).map_err(refuse)? {
            let value = references.resolve(key.param(), value.as_str().into())?;
            overlay.set(key, &value).map_err(refuse)?;
        }
    }
    references.notices.extend(overlay.fit_pattern().map_err(Failure::work)?);
    let (named, doubts) = overlay.finish().map_err(Failure::usage)?;
    references.notices.extend(doubts);
    Ok((named, references.notices))
}

/// A built-in preset, else one of the user's by name, else a file, else a set list by name.
fn find(wanted: &Path) -> Result<Found, Failure> {
    let (name, config) = (wanted.to_string_lossy(), config_folder());
    let own = user_presets();
    let namesake = own.iter().find(|(known, _)| same_name(known, &name)).map(|(_, path)| path);
    let is_own = Piece::gives_way(&name) && (namesake.is_some() || wanted.is_file());
    if !is_own && Piece::preset_names().any(|known| same_name(known, &name)) {
        if let Some(path) = namesake {
            let path = printable_path(path);
            say(format_args!("this is the built-in preset; for your own, name its file: {path}"));
        }
        return Ok(Found::Piece(Piece::preset(&name)?.into(), None));
    }
    let path = match (namesake, SetFile::named(&name, config.as_deref())) {
        (Some(path), _) => path.clone(),
        (None, Some(file)) if !wanted.is_file() => return Ok(Found::Set(file?)),
        _ if wanted.is_file() || name.contains(['.', '/', '\\']) => wanted.to_owned(),
        _ => {
            let names =
                Piece::preset_names().map(str::to_owned).chain(own.into_iter().map(|it| it.0));
            let names = names.chain(SetFile::names(config.as_deref()));
            return Err(unknown_preset(&name, names.collect()));
        }
    };
    let explained = |error: FileError| other_kind_of_file(&path).unwrap_or_else(|| error.into());
    let text = preset::read_text(&path).map_err(explained)?;
    if is_set_list(&text) {
        return Ok(Found::Set(SetFile::parse(&text, &path, config.as_deref())?));
    }
    let (piece, notices) = preset::parse(&text, &path).map_err(explained)?;
    notices.into_iter().for_each(say);
    Ok(Found::Piece(piece.into(), Some(path)))
}
