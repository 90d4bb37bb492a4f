//! The real program with a config folder, an OSC port and a take of its own.

use std::fs;
use std::net::UdpSocket;
use std::path::{Path, PathBuf};
use std::process::Command;

use lifesynth::unstable::files::take::Take;
use lifesynth::{Event, EventKind, Piece};
use rosc::OscType;
use tempfile::TempDir;

use crate::osc::message;
use crate::program::{Process, wait_for};

/// Five bars a second, and the same note on every beat.
pub const PRESET: &str = r#"# My piece.
bpm = 600 # as fast as it goes
meter = '2/4'
size = '8x8'
pattern = "x = 8, y = 8\n8o!"
freeze = true
gardener = 'off'

[[track]]
pick = 'all'
"#;

pub struct Stage {
    pub folder: TempDir,
    pub program: Process,
    pub port: u16,
}

/// A folder with `mine.toml` in it.
pub fn room() -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("mine.toml"), PRESET).unwrap();
    folder
}

/// Runs the program in `folder`, after some shell commands.
pub fn run_in(folder: &Path, shell: &str, arguments: &str) -> Process {
    let script = format!("cd \"$1\"; {shell} LIFESYNTH_CONFIG=config exec \"$0\" {arguments}");
    let program = env!("CARGO_BIN_EXE_lifesynth");
    Process::start(Command::new("sh").args(["-c", &script, program]).arg(folder))
}

impl Stage {
    pub fn start(folder: TempDir, shell: &str, arguments: &str) -> Self {
        let arguments = format!("{arguments} --no-audio --no-window --osc 0 --record set.take");
        let mut program = run_in(folder.path(), shell, &arguments);
        let mut port = None;
        program.wait_to_say("taking OSC on 127.0.0.1:");
        wait_for("a port", || {
            let errors = program.errors();
            let line = errors.split_once("127.0.0.1:").and_then(|(_, rest)| rest.split_once('\n'));
            port = line.and_then(|(port, _)| port.parse().ok());
            port.is_some()
        });
        Self { folder, program, port: port.unwrap() }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn send_bytes(&self, packet: &[u8]) {
        UdpSocket::bind("127.0.0.1:0").unwrap().send_to(packet, ("127.0.0.1", self.port)).unwrap();
    }

    pub fn send(&self, address: &str, args: &[OscType]) {
        self.send_bytes(&rosc::encoder::encode(&message(address, args)).unwrap());
    }

    /// What the take holds so far.
    pub fn events(&self) -> Vec<Event> {
        Take::open(&self.path("set.take")).unwrap().events().unwrap().map(Result::unwrap).collect()
    }

    #[track_caller]
    pub fn wait_for_event(&self, what: &str, is_it: impl Fn(&EventKind) -> bool) {
        wait_for(what, || self.events().iter().any(|event| is_it(&event.kind)));
    }

    pub fn wait_for_bars(&self, bars: usize) {
        let count = || {
            self.events()
                .iter()
                .filter(|it| matches!(it.kind, EventKind::Beat { beat: 0, .. }))
                .count()
        };
        let enough = count() + bars;
        wait_for("bars", || count() >= enough);
    }

    pub fn preset(&self, name: &str) -> Piece {
        wait_for(name, || self.path(name).exists());
        lifesynth::load(self.path(name)).unwrap()
    }

    /// Saves the preset as editors do: beside it, and then over it.
    pub fn edit(&self, from: &str, to: &str) {
        let text = fs::read_to_string(self.path("mine.toml")).unwrap();
        assert!(text.contains(from));
        fs::write(self.path("draft"), text.replace(from, to)).unwrap();
        fs::rename(self.path("draft"), self.path("mine.toml")).unwrap();
    }
}

pub fn value(piece: &Piece, key: &str) -> String {
    piece.get(piece.key(key).unwrap()).to_string()
}

/// The keys of a MIDI file's notes, track after track.
pub fn keys_in(path: &Path) -> Vec<u8> {
    let bytes = fs::read(path).unwrap();
    let events = midly::Smf::parse(&bytes).unwrap().tracks.into_iter().flatten();
    let key = |event: midly::TrackEvent| match event.kind {
        midly::TrackEventKind::Midi { message: midly::MidiMessage::NoteOn { key, .. }, .. } => {
            Some(key.as_int())
        }
        _ => None,
    };
    events.filter_map(key).collect()
}
