//! Advice for the calls that a newcomer tries first.

use std::path::Path;

use clap::error::{ContextKind, ErrorKind};
use clap::{CommandFactory, ValueEnum};

use super::list::Topic;
use super::{Cli, Failure};
use crate::files::audio::is_audio_path;
use crate::files::pattern;
use crate::files::take::is_take;
use crate::piece::Key;
use crate::render::is_midi_path;
use crate::text::{did_you_mean, printable, printable_path, unknown_name, without_controls};

/// Other programs' words for our options.
const SYNONYMS: [(&str, &str); 4] =
    [("--tempo", "--bpm"), ("--key", "--root"), ("--length", "--duration"), ("--mode", "--scale")];

/// Words clap's refusal better where we can. Otherwise clap reports it, and the process ends.
pub fn refused_call(refusal: clap::Error) -> Failure {
    let words: Vec<String> =
        std::env::args_os().skip(1).map(|it| it.to_string_lossy().into()).collect();
    let first = words.first().map_or("", String::as_str);
    let advice = match refusal.kind() {
        ErrorKind::UnknownArgument | ErrorKind::ArgumentConflict => {
            let flag = refusal.get(ContextKind::InvalidArg).map(ToString::to_string);
            let flag = flag.filter(|_| refusal.kind() == ErrorKind::UnknownArgument);
            misspelt_command(first).or_else(|| unknown_option(&flag?, first))
        }
        _ => None,
    };
    // clap repeats a refused word as it is, and that may be the name of a stranger's file.
    let is_unprintable = words.iter().any(|word| word.contains(char::is_control));
    match advice {
        Some(advice) => Failure::usage(advice),
        None if is_unprintable && refusal.use_stderr() => {
            let text = without_controls(&refusal.to_string());
            Failure::usage(text.trim_start_matches("error: ").trim_end())
        }
        None => refusal.exit(),
    }
}

fn commands() -> Vec<String> {
    Cli::command().get_subcommands().map(|command| command.get_name().to_owned()).collect()
}

/// One slip of a finger apart.
fn is_near(name: &str, typed: &str) -> bool {
    strsim::damerau_levenshtein(name, typed) == 1
}

fn misspelt_command(word: &str) -> Option<String> {
    let meant = commands().into_iter().find(|name| name.len() > 3 && is_near(name, word))?;
    Some(format!("unknown command `{}`; did you mean `{meant}`?", printable(word)))
}

fn unknown_option(flag: &str, command: &str) -> Option<String> {
    let is_playing = command == "play" || !commands().iter().any(|name| name == command);
    if !(is_playing || ["render", "show", "find"].contains(&command)) {
        return None;
    }
    let advice = match SYNONYMS.iter().find(|(theirs, _)| *theirs == flag) {
        Some((_, ours)) => format!("did you mean {ours}?"),
        None if is_playing && matches!(flag, "-o" | "--output") => {
            "files are written by `lifesynth render`".to_owned()
        }
        None => {
            let (name, cli) = (flag.strip_prefix("--")?, Cli::command());
            let mut options = cli.find_subcommand(command).unwrap_or(&cli).get_arguments();
            let near = options.find_map(|it| it.get_long().filter(|long| is_near(long, name)));
            match name.parse::<Key>() {
                Ok(key) => format!("write --set {key}=VALUE"),
                Err(_) => format!("did you mean --{}?", near?),
            }
        }
    };
    Some(format!("there is no option {}; {advice}", printable(flag)))
}

/// For a word that is neither one of the `presets` nor a file.
pub fn unknown_preset(name: &str, presets: Vec<String>) -> Failure {
    let shown = printable(name);
    let advice = if Path::new(&format!("{name}.toml")).is_file() {
        format!("did you mean `{shown}.toml`?")
    } else if Topic::from_str(name, true).is_ok() {
        format!("did you mean `lifesynth list {shown}`?")
    } else if let Some(advice) =
        misspelt_command(name).filter(|_| did_you_mean(name, &presets).is_empty())
    {
        return Failure::usage(advice);
    } else {
        let problem = unknown_name("preset", name, presets);
        return Failure::usage(format!("{problem} (`lifesynth list presets` shows them all)"));
    };
    Failure::usage(format!("unknown preset `{shown}`; {advice}"))
}

/// For a file that could not be read as a preset, if it is something else that we know.
pub fn other_kind_of_file(path: &Path) -> Option<Failure> {
    let name = printable_path(path);
    // A pipe cannot be read a second time.
    let (kind, advice) = if !path.is_file() {
        return None;
    } else if is_take(path) {
        ("a take", format!("hear it with `lifesynth render {name} -o FILE.wav`"))
    } else if is_audio_path(path) || is_midi_path(path) {
        ("a rendered file", "open it in a player or a DAW".to_owned())
    } else if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml")) {
        // A saved piece holds cells too, and its own mistake is the one to name.
        return None;
    } else if pattern::read(path, None).is_ok_and(|cells| cells.population() > 0) {
        ("a pattern", format!("play it with --pattern {name}"))
    } else {
        return None;
    };
    Some(Failure::usage(format!("{name} is {kind}, not a preset: {advice}")))
}
