//! The studio file: what belongs to the room and not to the music.

mod audio;
mod edit;
mod read;

use std::io;
use std::path::{Path, PathBuf};

pub use audio::{AudioName, AudioSettings};
use toml_edit::{DocumentMut, Table};

use super::{Draft, FileError, config_folder, read_text};
use crate::life::{MAX_BOARD_SIDE, Size};
use crate::midi::{ClockSettings, Destination, PortName, Router};
use crate::piece::toml::parse;
use crate::piece::{PieceError, Settings, Value};
use crate::text::{Invalid, same_name, unknown_name};
use crate::view::{LONGEST_SIDE, WallSettings, WindowSettings};

/// The version of the format that this program writes, and the newest that it reads.
const FORMAT: i64 = 1;
const FILE_NAME: &str = "studio.toml";

/// Devices, ports and the like. Options change the fields, and never the file.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Studio {
    pub audio: AudioSettings,
    pub clock: ClockSettings,
    pub clock_out: Vec<PortName>,
    pub midi_in: Vec<PortName>,
    pub destinations: Vec<Destination>,
    pub window: WindowSettings,
    pub wall: WallSettings,
    /// Where it is saved, whether or not a file is there yet.
    path: Option<PathBuf>,
    text: String,
}

impl Studio {
    /// Reads the `named` file, or else the one in the config folder if there is one.
    pub fn load(named: Option<&Path>) -> Result<Self, FileError> {
        let Some(path) = named.map(Path::to_owned).or_else(Self::usual_path) else {
            return Ok(Self::default());
        };
        let text = if named.is_some() || path.exists() { read_text(&path)? } else { String::new() };
        let studio = Self::from_text(&text).map_err(|error| FileError::invalid(&path, error))?;
        Ok(Self { path: Some(path), ..studio })
    }

    /// As its file has it.
    pub fn without_options(&self) -> Self {
        Self { path: self.path.clone(), ..Self::from_text(&self.text).unwrap_or_default() }
    }

    /// What its file holds now, if that has changed. Editors remove or empty a file before they
    /// write it, so that is no change.
    pub fn read_again(&self) -> Result<Option<Self>, FileError> {
        let Some(path) = self.path.as_deref().filter(|path| path.is_file()) else {
            return Ok(None);
        };
        let again = Self::load(Some(path))?;
        Ok((again.text != self.text && !again.text.trim().is_empty()).then_some(again))
    }

    /// Replaces the file with this studio's text.
    pub fn write(&self) -> Result<(), FileError> {
        self.edit(|document| *document = self.text.parse().unwrap_or_default())
    }

    pub fn has_path(&self) -> bool {
        self.path.is_some()
    }

    /// Where the studio file is, unless another is named.
    pub fn usual_path() -> Option<PathBuf> {
        Some(Self::path_in(&config_folder()?))
    }

    pub fn path_in(config: &Path) -> PathBuf {
        config.join(FILE_NAME)
    }

    /// Sets a key of the audio, clock, window or wall section.
    pub fn set(&mut self, key: &str, value: &Value) -> Result<(), Invalid> {
        let most = [("window.size", LONGEST_SIDE), ("wall.size", MAX_BOARD_SIDE)];
        if let Some((_, side)) = most.into_iter().find(|(sized, _)| same_name(sized, key))
            && let Ok(size) = value.to_string().parse::<Size>()
            && size.width.max(size.height) > side
        {
            return Err(Invalid(format!("{size} is past the limit of {side}x{side}")));
        }
        for section in self.sections() {
            if let Some(field) = section.params().iter().position(|it| same_name(it.key, key)) {
                return section.set(field, value);
            }
        }
        let keys = self.sections().into_iter().flat_map(|it| it.params()).map(|param| param.key);
        Err(Invalid::because(unknown_name("key", key, keys)))
    }

    /// Sends the tracks that name no destination to `port`.
    pub fn set_midi_out(&mut self, port: PortName) {
        match self.destinations.iter_mut().find(|destination| destination.name.is_empty()) {
            Some(unnamed) => unnamed.port = Some(port),
            None => self.destinations.push(Destination { port: Some(port), ..Default::default() }),
        }
    }

    /// The destinations that have a port.
    pub fn wired(&self) -> Vec<Destination> {
        self.destinations.iter().filter(|it| it.port.is_some()).cloned().collect()
    }

    /// Each port once: those that get notes, in the router's order, then those that get only clock.
    pub fn output_ports(&self) -> Vec<PortName> {
        let mut ports = Router::new(&self.wired()).ports().to_vec();
        for port in &self.clock_out {
            if !ports.contains(port) {
                ports.push(port.clone());
            }
        }
        ports
    }

    /// The ports that a clock comes from or goes to.
    pub fn clocked_ports(&self) -> Vec<PortName> {
        let sent = self.output_ports().into_iter().filter(|port| self.clock_offset(port).is_some());
        sent.chain(self.clock.input.clone()).collect()
    }

    /// If a port gets clock: the seconds by which that is offset, as the notes of its synth are.
    pub fn clock_offset(&self, port: &PortName) -> Option<f64> {
        let mut there = self.destinations.iter().filter(|it| it.port.as_ref() == Some(port));
        let listed = self.clock_out.contains(port);
        let follower = there.clone().find(|it| it.clock).or(there.next().filter(|_| listed));
        follower.map(|follower| follower.offset / 1000.0).or(listed.then_some(0.0))
    }

    /// Lets another module read its sections from the file's table and text, as they were loaded.
    pub fn read_with<T>(
        &self,
        read: impl FnOnce(&Table, &str) -> Result<T, PieceError>,
    ) -> Result<T, FileError> {
        let result =
            parse(&self.text, FORMAT).and_then(|parsed| read(parsed.as_table(), &self.text));
        result.map_err(|error| FileError::invalid(self.path(), error))
    }

    /// Changes the file as it is on disk now, keeping its comments, or makes it.
    pub fn edit(&self, change: impl FnOnce(&mut DocumentMut)) -> Result<(), FileError> {
        let homeless = || FileError::write(self.path(), io::Error::other("no config folder"));
        let path = self.path.as_deref().ok_or_else(homeless)?;
        let text = if path.exists() { read_text(path)? } else { format!("version = {FORMAT}\n") };
        let parsed = parse(&text, FORMAT).map_err(|error| FileError::invalid(path, error))?;
        let mut document = parsed.into_mut();
        change(&mut document);
        if let Some(folder) = path.parent() {
            std::fs::create_dir_all(folder).map_err(|cause| FileError::write(path, cause))?;
        }
        Draft::write(path, document.to_string().as_bytes())
    }

    pub fn path(&self) -> &Path {
        self.path.as_deref().unwrap_or(Path::new(FILE_NAME))
    }

    fn sections(&mut self) -> [&mut dyn Settings; 4] {
        [&mut self.audio, &mut self.clock, &mut self.window, &mut self.wall]
    }
}
