//! A controller as its TOML file describes it.

use std::fmt;
use std::str::FromStr;

use super::ButtonPage;
use super::role::{Role, USUAL_PAGE, USUAL_STEPS};
use crate::control::perform::setup::read_mappings;
use crate::control::perform::{Control, Mapping};
use crate::life::Size;
use crate::midi::Message;
use crate::piece::toml::{Entry, entries, parse};
use crate::piece::{Param, PieceError, Settings, settings, text_settings};
use crate::text::{Invalid, same_name, unknown_name, words};

/// The version of the format of device files.
const FORMAT: i64 = 1;
/// Keys that are not one plain value.
const OTHER_KEYS: [&str; 9] = [
    "version",
    "ports",
    "except",
    "enter",
    "leave",
    "grid.controls",
    "grid.steps",
    "map",
    "buttons",
];
const LONGEST_MESSAGE: usize = 256;

macro_rules! devices {
    ($($name:literal),+ $(,)?) => {
        &[$(include_str!(concat!("../../../../controllers/", $name, ".toml"))),+]
    };
}

const BUILT_IN: &[&str] = devices![
    "apc-mini",
    "apc-mini-mk2",
    "launchpad-mini-mk3",
    "launchpad-mk2",
    "launchpad-pro-mk3",
    "launchpad-s",
    "launchpad-x",
    "nanokontrol2",
];

/// A colour for each track in turn. It is never empty.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Palette(Vec<u8>);

text_settings!(Palette);

impl Palette {
    pub fn of(&self, track: usize) -> u8 {
        self.0[track % self.0.len()]
    }
}

impl FromStr for Palette {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let colours =
            words(text).map(|word| word.parse::<u8>().ok().filter(|colour| *colour < 128));
        let colours = colours.collect::<Option<Vec<u8>>>().filter(|all| !all.is_empty());
        colours.map(Self).ok_or_else(|| Invalid::is_not(text, "a list of colours from 0 to 127"))
    }
}

impl fmt::Display for Palette {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().map(u8::to_string).collect::<Vec<_>>().join(" ").fmt(out)
    }
}

const COLOUR: Param = Param::whole(0, 127);

settings! {
    /// The plain values of a device file. The usual colours are of Novation's palette.
    pub struct Traits {
        /// What messages call it.
        name "name": String = String::new(), Param::text();
        /// The most messages that it is sent in a second.
        rate "rate": u32 = 2000, Param::whole(30, 100_000);
        /// Pads across; 0 where there is no grid.
        columns "grid.columns": u32 = 0, Param::whole(0, 16);
        /// Pads upwards.
        rows "grid.rows": u32 = 0, Param::whole(0, 16);
        /// The note of the bottom left pad.
        first "grid.first": i32 = 0, Param::whole(0, 127);
        /// What a note rises by from one row to the one above.
        row_step "grid.row-step": i32 = 8, Param::whole(-64, 64);
        /// The channel on which pads are lit.
        channel "grid.channel": u8 = 1, Param::whole(1, 16);
        /// An unlit pad.
        off "colours.off": u8 = 0, COLOUR;
        /// A button at rest.
        dim "colours.dim": u8 = 1, COLOUR;
        /// A live cell.
        cell "colours.cell": u8 = 2, COLOUR;
        /// A cell whose note has just started, and a pressed button.
        note "colours.note": u8 = 3, COLOUR;
        /// What is on, or playing.
        green "colours.green": u8 = 21, COLOUR;
        /// What is stored, or waiting.
        amber "colours.amber": u8 = 9, COLOUR;
        /// What is muted, or drastic.
        red "colours.red": u8 = 5, COLOUR;
        /// A lit button, where buttons have only one colour. Otherwise they take the pads' colours.
        button "colours.button": Option<u8> = None, Param::whole(1, 127).or("none");
        /// A live cell under each track's playhead.
        tracks "colours.tracks": Palette = Palette(vec![9, 41, 29, 57, 13, 49, 5, 33]), Param::text();
        /// An empty one.
        playheads "colours.playheads": Palette = Palette(vec![11, 43, 31, 59, 15, 51, 7, 35]),
            Param::text();
    }
}

/// A kind of controller.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Device {
    pub(super) traits: Traits,
    ports: Vec<String>,
    except: Vec<String>,
    enter: Vec<Vec<u8>>,
    leave: Vec<Vec<u8>>,
    pub(super) buttons: Vec<(Control, Role)>,
    /// From the top row down.
    page: Vec<Vec<Role>>,
    step_page: Vec<Vec<Role>>,
    piece_page: Vec<Vec<Role>>,
    pub(super) mappings: Vec<Mapping>,
    /// Every pad and button that has a light.
    pub(super) lamps: Vec<Control>,
}

impl Device {
    pub fn built_in() -> Result<Vec<Self>, PieceError> {
        BUILT_IN.iter().map(|text| Self::from_toml(text)).collect()
    }

    pub fn from_toml(text: &str) -> Result<Self, PieceError> {
        let (document, mut device) = (parse(text, FORMAT)?, Self::default());
        device.page = page(USUAL_PAGE).map_err(PieceError::new)?;
        device.step_page = page(USUAL_STEPS).map_err(PieceError::new)?;
        for entry in entries(document.as_table(), text) {
            device.read_entry(&entry, text)?;
        }
        if device.traits.name.is_empty() {
            return Err(PieceError::new("a controller needs a `name`"));
        }
        let Size { width, height } = device.grid();
        let pieces = |row| (1..=width).map(move |it| format!("piece {}", row * width + it).parse());
        let rows = (0..height).map(|row| pieces(row).collect());
        device.piece_page = rows.collect::<Result<_, _>>().map_err(PieceError::new)?;
        for (column, row) in (0..height).flat_map(|row| (0..width).map(move |column| (column, row)))
        {
            let note = device.traits.first + row as i32 * device.traits.row_step + column as i32;
            let pad = u8::try_from(note).ok().filter(|note| *note < 128).map(Control::Note);
            let problem = "each pad needs a note of its own, from 0 to 127";
            let pad = pad.filter(|pad| !device.lamps.contains(pad));
            device.lamps.push(pad.ok_or_else(|| PieceError::of("grid", problem))?);
        }
        for (button, _) in &device.buttons {
            if !device.lamps.contains(button) {
                device.lamps.push(*button);
            }
        }
        Ok(device)
    }

    fn read_entry(&mut self, entry: &Entry, text: &str) -> Result<(), PieceError> {
        let refuse = |problem: Invalid| entry.error(problem);
        let messages = || {
            texts(entry)?
                .into_iter()
                .map(|it| message(it).map_err(refuse))
                .collect::<Result<_, _>>()
        };
        let lowered = || texts(entry).map(|all| all.into_iter().map(str::to_lowercase).collect());
        if let Some(control) = entry.key.strip_prefix("buttons.") {
            let control = control.parse().map_err(refuse)?;
            if !matches!(control, Control::Cc(_) | Control::Note(_)) {
                return Err(entry.error("a button sends a `note` or a `cc`"));
            }
            self.buttons.push((control, entry.value()?.to_string().parse().map_err(refuse)?));
            return Ok(());
        }
        match OTHER_KEYS.into_iter().find(|key| same_name(key, &entry.key)) {
            Some("version") => {}
            Some("ports") => self.ports = lowered()?,
            Some("except") => self.except = lowered()?,
            Some("enter") => self.enter = messages()?,
            Some("leave") => self.leave = messages()?,
            Some("grid.controls") => self.page = page(texts(entry)?).map_err(refuse)?,
            Some("grid.steps") => self.step_page = page(texts(entry)?).map_err(refuse)?,
            Some("map") => self.mappings = read_mappings(entry, text)?,
            Some(_) => {
                return Err(entry.error("write lines like `\"cc 91\" = \"undo\"` under [buttons]"));
            }
            None => {
                let keys = Traits::PARAMS.iter().map(|param| param.key);
                let field = keys.clone().position(|key| same_name(key, &entry.key));
                let unknown = || unknown_name("key", &entry.key, keys.chain(OTHER_KEYS));
                let field =
                    field.ok_or_else(|| PieceError::new(unknown()).on_line(entry.place.line()))?;
                self.traits.set(field, &entry.value()?).map_err(refuse)?;
            }
        }
        Ok(())
    }

    pub fn name(&self) -> &str {
        &self.traits.name
    }

    /// Whether this is the port of such a device, for input or output.
    pub fn has_port(&self, port: &str) -> bool {
        let port = port.to_lowercase();
        let fits = |pattern: &String| {
            let mut parts = pattern.split('*');
            parts.try_fold(port.as_str(), |rest, part| Some(rest.split_once(part)?.1)).is_some()
        };
        self.ports.iter().any(fits) && !self.except.iter().any(fits)
    }

    /// Of `outputs`, the one that belongs to the same unit as `input`.
    pub fn output_for(&self, input: &str, outputs: Vec<String>) -> Option<String> {
        let own = outputs.into_iter().filter(|output| self.has_port(output));
        own.min_by_key(|output| strsim::levenshtein(input, output))
    }

    /// The messages that take the device over.
    pub fn greeting(&self) -> &[Vec<u8>] {
        &self.enter
    }

    /// The messages that give it back: its own, or else those that put out every light.
    pub fn farewell(&self) -> Vec<Vec<u8>> {
        let dark = |lamp: &Control| self.lighting(*lamp, self.traits.off).to_vec();
        if self.leave.is_empty() {
            self.lamps.iter().map(dark).collect()
        } else {
            self.leave.clone()
        }
    }

    pub(super) fn grid(&self) -> Size {
        Size { width: self.traits.columns, height: self.traits.rows }
    }

    /// The column and row, from the bottom left, of a pad.
    pub(super) fn pad_of(&self, control: Control) -> Option<(u32, u32)> {
        let Size { width, height } = self.grid();
        let pads = self.lamps.iter().take((width * height) as usize);
        let index = pads.into_iter().position(|pad| *pad == control)? as u32;
        Some((index % width, index / width))
    }

    /// A pad's role on a page of buttons. A small grid shows the page's bottom left.
    pub(super) fn page_role(&self, (column, row): (u32, u32), page: ButtonPage) -> Option<&Role> {
        let page = match page {
            ButtonPage::Pieces => &self.piece_page,
            ButtonPage::Controls => &self.page,
            ButtonPage::Steps => &self.step_page,
        };
        page.iter().rev().nth(row as usize)?.get(column as usize)
    }

    /// The message that gives a light a colour.
    pub(super) fn lighting(&self, lamp: Control, colour: u8) -> [u8; 3] {
        let channel = if self.pad_of(lamp).is_some() { self.traits.channel - 1 } else { 0 };
        let message = match lamp {
            Control::Note(key) => Message::NoteOn { channel, key, velocity: colour },
            Control::Cc(controller) => Message::Control { channel: 0, controller, value: colour },
            _ => Message::NoteOn { channel: 0, key: 0, velocity: 0 },
        };
        let mut bytes = [0; 3];
        message.encode(&mut bytes);
        bytes
    }
}

/// One text, or a list of them.
fn texts<'a>(entry: &'a Entry) -> Result<Vec<&'a str>, PieceError> {
    let texts = match entry.item.as_array() {
        Some(list) => list.iter().map(|item| item.as_str()).collect(),
        None => entry.item.as_str().map(|text| vec![text]),
    };
    let texts = texts.filter(|texts| texts.iter().all(|text| !text.trim().is_empty()));
    texts.ok_or_else(|| entry.error("this needs some text in quotes, or a list of such"))
}

fn page<'a>(rows: impl IntoIterator<Item = &'a str>) -> Result<Vec<Vec<Role>>, Invalid> {
    rows.into_iter().map(|row| row.split(',').map(str::parse).collect()).collect()
}

/// Reads one whole MIDI message in hex.
fn message(text: &str) -> Result<Vec<u8>, Invalid> {
    let bytes: Option<Vec<u8>> = words(text).map(|it| u8::from_str_radix(it, 16).ok()).collect();
    let is_whole = |bytes: &Vec<u8>| match &bytes[..] {
        [0xF0, data @ .., 0xF7] => data.len() <= LONGEST_MESSAGE && data.is_ascii(),
        bytes => Message::parse(bytes).is_some(),
    };
    let refusal = || Invalid::is_not(text, "one MIDI message in hex, such as \"B0 00 00\"");
    bytes.filter(is_whole).ok_or_else(refusal)
}
