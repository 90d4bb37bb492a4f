//! The actions, by the names that mappings, pads and OSC give them.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::Target;
use super::target::trial;
use crate::life::{LIBRARY, MAX_3D_SIDE, Orientation, Pattern};
use crate::music::Pitch;
use crate::piece::{
    Arrangement, FileKind, Key, Kind, MOST_SCENES, MOST_TRACKS, Piece, Role, Value,
};
use crate::protocol::{Command, Learnable, Request, SetRequest, StudioRequest};
use crate::setlist::MOST_PIECES;
use crate::text::{Invalid, printable, same_name, unknown_name, words};

const DIRECTIONS: [(&str, (i32, i32)); 4] =
    [("left", (-1, 0)), ("right", (1, 0)), ("up", (0, -1)), ("down", (0, 1))];
/// A chord has no more notes than a keyboard has keys.
const MOST_CHORD_NOTES: usize = 128;

/// One kind of action.
#[derive(Debug, Clone, Copy)]
pub struct Verb {
    pub name: &'static str,
    /// What follows the name, as in a usage line; empty if nothing does.
    pub argument: &'static str,
    pub about: &'static str,
    read: fn(&str) -> Result<Request, Invalid>,
}

macro_rules! verbs {
    ($($name:literal $argument:literal $about:literal: |$text:pat_param| $request:expr;)+) => {
        &[$(Verb {
            name: $name,
            argument: $argument,
            about: $about,
            read: |$text| Ok($request.into()),
        }),+]
    };
}

/// Everything that a button can do.
pub const ACTIONS: &[Verb] = verbs! {
    "start" "" "Plays on from where the piece stands": |_| Command::Start;
    "stop" "" "Stops, and ends every note": |_| Command::Stop;
    "start-stop" "" "Starts or stops": |_| Command::StartOrStop;
    "restart" "" "Goes back to the first bar": |_| Command::Restart;
    "end" "" "Closes the piece on its tonic within a few bars": |_| Command::End;
    "panic" "" "Silences every output at once": |_| Command::Panic;
    "tap" "" "Sets the tempo from three or more taps": |_| Request::TapTempo;
    "freeze" "" "Holds the world still, or lets it go": |_| Command::Toggle(Key::FREEZE);
    "step" "" "Moves the world on by one generation": |_| Command::Step;
    "clear" "" "Kills every cell": |_| Command::Clear;
    "reseed" "" "Starts a new soup": |_| Command::Reseed;
    "stamp" "PATTERN" "Adds a pattern of the library in the middle of the board":
        |name| Command::Stamp { pattern: Arc::new(built_in_pattern(name)?), at: None };
    "shift" "left|right|up|down" "Moves the cells by one":
        |way| direction(way).map(|(right, down)| Command::Shift(right, down))?;
    "pan" "left|right|up|down" "Moves the board over its world":
        |way| direction(way).map(|(right, down)| Command::Pan(right, down))?;
    "zoom" "in|out|fit" "Halves or doubles the zoom, or shows the whole pattern": |way| zoom(way)?;
    "layer" "NUMBER" "In 3D, shows a layer and draws on it":
        |number| Command::SelectLayer(counted(number, "layer", MAX_3D_SIDE.into())? as u32 - 1);
    "rotate" "" "Turns the cells clockwise": |_| Command::Orient(Orientation::CLOCKWISE);
    "mirror" "" "Swaps left and right": |_| Command::Orient(Orientation::MIRRORED);
    "flip" "" "Swaps top and bottom": |_| Command::Orient(Orientation::FLIPPED);
    "mute" "TRACK" "Mutes or unmutes a track":
        |track| on_track(track, |index| Command::Toggle(Key::TRACK_MUTE.of_item(index)))?;
    "solo" "TRACK" "Solos a track, or ends that":
        |track| on_track(track, |index| Command::Toggle(Key::TRACK_SOLO.of_item(index)))?;
    "add-track" "" "Adds a lead, after the other tracks":
        |_| Command::Arrange(Arrangement::AddTrack(Role::Lead));
    "copy-track" "TRACK" "Adds a copy of a track, after the others":
        |track| on_track(track, |index| Command::Arrange(Arrangement::CopyTrack(index)))?;
    "remove-track" "TRACK" "Removes a track":
        |track| on_track(track, |index| Command::Arrange(Arrangement::RemoveTrack(index)))?;
    "hold" "TRACK" "Makes a track repeat its last sweep, or lets it go":
        |track| on_track(track, |index| Command::Toggle(Key::TRACK_HOLD.of_item(index)))?;
    "fill" "" "Plays a fill, for as long as it is held or to the end of the bar": |_| Command::Fill(None);
    "temp" "" "Takes back the changes made while it is on": |_| Command::ToggleTemp;
    "set" "KEY VALUE" "Sets a parameter, as in `set scale dorian`": |text| setting(text)?;
    "next" "KEY" "Moves a parameter up a notch, as in `next rule`":
        |name| Command::Nudge(turnable(name)?, 1);
    "previous" "KEY" "Moves a parameter down a notch": |name| Command::Nudge(turnable(name)?, -1);
    "chord" "NOTES" "Makes these notes the harmony, as in `chord A3 C4 E4`":
        |notes| Command::HoldChord(chord(notes)?);
    "follow-chords" "" "Returns from a held chord to the piece's own": |_| Command::FollowChords;
    "undo" "" "Takes back what is waiting, or else the last change": |_| Command::Undo;
    "redo" "" "Makes that change again": |_| Command::Redo;
    "scene" "NUMBER" "Recalls a scene on the next bar": |number| Command::RecallScene(scene(number)?);
    "store-scene" "NUMBER" "Stores the settings and cells as a scene":
        |number| Command::StoreScene(scene(number)?);
    "loop" "" "Loops the last `keep` bars as they were heard, or lets them go":
        |_| Command::ToggleLoop;
    "save-bars" "" "Saves those bars as a MIDI file, with a preset that resumes there":
        |_| Request::SaveLastBars;
    "save" "" "Saves the piece, its cells and its scenes as a preset": |_| Request::Save;
    "record" "" "Starts or ends a take": |_| Request::Studio(StudioRequest::Record);
    "new" "" "Opens an unnamed piece with one track": |_| Request::NewPiece;
    "preset" "NAME" "Changes to a preset or a set list, built in or your own, on the next bar":
        |name| Request::OpenPreset(preset_name(name)?);
    "next-preset" "" "Changes to the next preset": |_| Request::BrowsePresets(1);
    "previous-preset" "" "Changes to the preset before": |_| Request::BrowsePresets(-1);
    "next-piece" "" "Changes to the next piece of the set list; a second press cuts to it":
        |_| Command::NextPiece;
    "previous-piece" "" "Changes to the piece before": |_| Request::Set(SetRequest::Previous);
    "piece" "NUMBER" "Changes to any piece of the set list":
        |number| Request::Set(SetRequest::Play(counted(number, "piece", MOST_PIECES as u64)? as usize - 1));
    "keep-piece" "" "Adds the piece to your presets, to play from its top": |_| Request::KeepPiece;
    "learn" "TARGET" "Maps the next control that moves to a parameter or an action":
        |target| Request::Learn(Some(learnable(target)?));
    "cancel-learn" "" "Stops waiting for that control": |_| Request::Learn(None);
    "quit" "" "Ends the program": |_| Request::Quit;
};

/// A verb with its argument, such as `scene 3`.
#[derive(Debug, Clone, PartialEq)]
pub struct NamedAction {
    text: String,
    pub request: Request,
}

impl NamedAction {
    /// For an action that flips something: the request that puts it on or off.
    pub fn switched(&self, is_on: bool) -> Option<Request> {
        let Request::Command(command) = &self.request else { return None };
        switched(command, is_on).map(Request::Command)
    }

    /// For an action that a button can hold: the request of its press, or of its release.
    pub fn held(&self, is_down: bool) -> Option<Request> {
        let Request::Command(command) = &self.request else { return None };
        held(command, is_down).map(Request::Command)
    }

    /// Whether a button holds it unless it is told otherwise.
    pub fn lasts_while_held(&self) -> bool {
        matches!(self.request, Request::Command(Command::Fill(_) | Command::ToggleTemp))
    }

    /// The parameter that it changes, if that is what it does.
    pub fn key(&self) -> Option<Key> {
        match self.request {
            Request::Command(
                Command::Set(key, _) | Command::Toggle(key) | Command::Nudge(key, _),
            ) => Some(key),
            _ => None,
        }
    }

    /// Whether it concerns a track that `piece` does not have.
    pub fn misses(&self, piece: &Piece) -> bool {
        self.key().and_then(Key::track).is_some_and(|it| usize::from(it) >= piece.tracks.len())
    }
}

fn held(command: &Command, is_down: bool) -> Option<Command> {
    match command {
        Command::Set(key, value) => {
            Some(Command::Momentary { key: *key, value: value.clone(), is_down })
        }
        Command::OnTrack(name, it) => {
            Some(Command::OnTrack(name.clone(), Box::new(held(it, is_down)?)))
        }
        _ => switched(command, is_down),
    }
}

fn switched(command: &Command, is_on: bool) -> Option<Command> {
    Some(match command {
        Command::Toggle(key) => Command::Set(*key, is_on.into()),
        Command::OnTrack(name, it) => {
            Command::OnTrack(name.clone(), Box::new(switched(it, is_on)?))
        }
        Command::ToggleLoop => Command::Loop(is_on),
        Command::ToggleTemp => Command::Temp(is_on),
        Command::Fill(_) => Command::Fill(Some(is_on)),
        Command::StartOrStop if is_on => Command::Start,
        Command::StartOrStop => Command::Stop,
        _ => return None,
    })
}

/// The verb that `text` starts with, and the rest.
pub(super) fn split_verb(text: &str) -> Option<(&'static Verb, &str)> {
    let named = |name| ACTIONS.iter().find(|verb| same_name(verb.name, name));
    let (name, argument) = split_word(text);
    named(text).map(|verb| (verb, "")).or_else(|| Some((named(name)?, argument)))
}

impl FromStr for NamedAction {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let names = ACTIONS.iter().map(|verb| verb.name);
        let unknown = || Invalid(unknown_name("action", split_word(text).0, names));
        let (verb, argument) = split_verb(text).ok_or_else(unknown)?;
        if verb.argument.is_empty() != argument.is_empty() {
            let usage = format!("{} {}", verb.name, verb.argument);
            return Err(Invalid::is_not(text, format!("of the form `{}`", usage.trim_end())));
        }
        let text = format!("{} {argument}", verb.name).trim_end().to_owned();
        Ok(Self { request: (verb.read)(argument)?, text })
    }
}

impl fmt::Display for NamedAction {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.text.fmt(out)
    }
}

/// The action that makes a request, if there is one.
pub fn name_of(request: &Request) -> Option<String> {
    let way = |right: &i32, down: &i32| {
        let wanted = (right.signum(), down.signum());
        DIRECTIONS.iter().find(|(_, step)| *step == wanted).map(|(name, _)| name)
    };
    let plain = || {
        let mut verbs = ACTIONS.iter().filter(|verb| verb.argument.is_empty());
        verbs.find(|verb| (verb.read)("").as_ref() == Ok(request)).map(|it| it.name.to_owned())
    };
    let command = match request {
        Request::Command(command) => command,
        Request::Set(SetRequest::Play(entry)) => return Some(format!("piece {}", entry + 1)),
        _ => return plain(),
    };
    Some(match command {
        Command::RecallScene(number) => format!("scene {number}"),
        Command::StoreScene(number) => format!("store-scene {number}"),
        Command::Shift(right, down) => format!("shift {}", way(right, down)?),
        Command::Pan(right, down) => format!("pan {}", way(right, down)?),
        Command::Zoom { steps, .. } => format!("zoom {}", if *steps < 0 { "in" } else { "out" }),
        Command::SelectLayer(layer) => format!("layer {}", layer + 1),
        Command::Nudge(key, 0..) => format!("next {key}"),
        Command::Nudge(key, _) => format!("previous {key}"),
        Command::Toggle(key)
            if matches!(key.of_item(0), Key::TRACK_MUTE | Key::TRACK_SOLO | Key::TRACK_HOLD) =>
        {
            format!("{} {}", key.param().key, key.track()? + 1)
        }
        Command::Stamp { pattern, .. } => {
            format!("stamp {}", LIBRARY.iter().find(|it| it.pattern() == **pattern)?.name)
        }
        _ => plain()?,
    })
}

fn split_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
    (word, rest.trim())
}

fn key(text: &str) -> Result<Key, Invalid> {
    text.parse().map_err(Invalid::because)
}

fn turnable(text: &str) -> Result<Key, Invalid> {
    match key(text)? {
        key if matches!(key.param().kind, Kind::Text) => {
            Err(Invalid::because(format!("`{key}` has to be typed; no knob can set it")))
        }
        key => Ok(key),
    }
}

/// Reads a number from 1 to `most`.
pub(super) fn counted(text: &str, what: &str, most: u64) -> Result<u64, Invalid> {
    let number = text.parse().ok().filter(|number| (1..=most).contains(number));
    number.ok_or_else(|| Invalid::is_not(text, format!("a {what} from 1 to {most}")))
}

fn scene(text: &str) -> Result<u8, Invalid> {
    Ok(counted(text, "scene", MOST_SCENES.into())? as u8)
}

/// A command for a track that is given by its number or its name.
fn on_track(track: &str, command: fn(usize) -> Command) -> Result<Command, Invalid> {
    match counted(track, "track", MOST_TRACKS as u64) {
        Ok(number) => Ok(command(number as usize - 1)),
        Err(problem) if track.parse::<f64>().is_ok() || printable(track) != track => Err(problem),
        Err(_) => Ok(Command::OnTrack(track.into(), Box::new(command(0)))),
    }
}

pub(super) fn direction(text: &str) -> Result<(i32, i32), Invalid> {
    let found = DIRECTIONS.iter().find(|(name, _)| same_name(name, text));
    found.map(|(_, step)| *step).ok_or_else(|| Invalid::is_not(text, "left, right, up or down"))
}

fn zoom(way: &str) -> Result<Command, Invalid> {
    match way {
        _ if same_name(way, "in") => Ok(Command::Zoom { steps: -1, at: None }),
        _ if same_name(way, "out") => Ok(Command::Zoom { steps: 1, at: None }),
        _ if same_name(way, "fit") => Ok(Command::Set(Key::ZOOM, "fit".into())),
        _ => Err(Invalid::is_not(way, "in, out or fit")),
    }
}

fn built_in_pattern(name: &str) -> Result<Pattern, Invalid> {
    let names = LIBRARY.iter().map(|entry| entry.name);
    Pattern::named(name).ok_or_else(|| Invalid(unknown_name("pattern", name, names)))
}

/// Whether there is such a preset shows only when it is opened, since one may be saved meanwhile.
fn preset_name(name: &str) -> Result<String, Invalid> {
    let name = printable(name);
    match name.contains(['/', '\\']) || name.to_lowercase().ends_with(".toml") {
        true => Err(Invalid(format!("unknown preset `{name}`; give its name, and not its file"))),
        false => Ok(name),
    }
}

fn chord(notes: &str) -> Result<Vec<u8>, Invalid> {
    words(notes).take(MOST_CHORD_NOTES).map(|note| note.parse().map(Pitch::key)).collect()
}

fn setting(text: &str) -> Result<Command, Invalid> {
    let (name, value) = split_word(text);
    let set = |key| Ok::<_, Invalid>(Command::Set(key, checked(key, &value.into())?));
    match name.splitn(3, '.').collect::<Vec<_>>()[..] {
        [list, track, rest]
            if same_name(list, "track") && track.starts_with(char::is_alphabetic) =>
        {
            let command = set(key(&format!("track.1.{rest}"))?)?;
            Ok(Command::OnTrack(printable(track).into(), Box::new(command)))
        }
        _ => set(key(name)?),
    }
}

/// A value that a parameter can take. Patterns are taken by name alone.
pub(super) fn checked(key: Key, value: &Value) -> Result<Value, Invalid> {
    let value = key.param().check(value).map_err(|why| Invalid(format!("{key}: {why}")))?;
    if key.param().file == Some(FileKind::Pattern) && value != Value::Unset {
        built_in_pattern(&value.to_string())?;
    }
    // A name, such as a scale's, is checked only when it is put into a piece.
    if let Some((mut piece, first)) = trial(key) {
        piece.put(first, &value).map_err(|error| Invalid(format!("{key}: {}", error.problem)))?;
    }
    Ok(value)
}

fn learnable(text: &str) -> Result<Learnable, Invalid> {
    if split_verb(text).is_some_and(|(verb, _)| verb.name == "learn") {
        return Err(Invalid::because("`learn` cannot be learnt; map it in the studio file"));
    }
    let target: Target = text.parse()?;
    Ok(match text.parse() {
        Ok(key) if matches!(target, Target::Param(_)) => Learnable::Param(key),
        _ => Learnable::Action(target.to_string()),
    })
}
