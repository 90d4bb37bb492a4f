//! Runs the program in a folder of its own.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use midly::{MidiMessage, Smf, TrackEventKind};
use tempfile::TempDir;

pub struct Desk(TempDir);

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn files(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_lifesynth"));
        command.current_dir(self.0.path()).env("LIFESYNTH_CONFIG", self.path("config"));
        command
    }

    /// Arguments are divided by spaces.
    pub fn run(&self, arguments: &str) -> Output {
        self.command().args(arguments.split(' ')).output().unwrap()
    }

    /// What a successful call prints.
    pub fn output(&self, arguments: &str) -> String {
        let output = self.run(arguments);
        assert!(
            output.status.success(),
            "{arguments}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap()
    }

    /// The tick, channel and key of each note that `render` writes with these arguments.
    pub fn notes(&self, arguments: &str) -> Vec<(u32, u8, u8)> {
        self.output(&format!("render {arguments} -o notes.mid"));
        let bytes = fs::read(self.path("notes.mid")).unwrap();
        let mut notes = Vec::new();
        for track in Smf::parse(&bytes).unwrap().tracks {
            let mut tick = 0;
            for event in track {
                tick += event.delta.as_int();
                if let TrackEventKind::Midi { channel, message: MidiMessage::NoteOn { key, .. } } =
                    event.kind
                {
                    notes.push((tick, channel.as_int() + 1, key.as_int()));
                }
            }
        }
        notes.sort_unstable();
        notes
    }
}
