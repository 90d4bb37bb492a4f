//! Runs the real program in a folder of its own, and reads what it costs.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Child, Command};
use std::thread::sleep;
use std::time::{Duration, Instant};

use tempfile::TempDir;

const PROGRAM: &str = env!("CARGO_BIN_EXE_lifesynth");
const PATIENCE: Duration = Duration::from_secs(30);

#[track_caller]
pub fn wait_for<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + PATIENCE;
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        sleep(Duration::from_millis(2));
    }
}

/// A preset with the same short, dry note on every beat.
pub fn metronome(bpm: u64) -> String {
    format!(
        "bpm = {bpm}\nsize = '1x1'\nfill = 1\nfreeze = true\nrepeat = 0\n[[track]]\nvoice = 'sine'\n\
         pick = 'all'\nrange = 'C5-C6'\nlength = 0.2\ndynamics = 0\nmotion = 0\nreverb = 0\n\
         attack = 0\ndecay = 0"
    )
}

/// A process that ends with its owner.
pub struct Owned(pub Child);

impl Drop for Owned {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

/// The working, config and runtime folder of whatever is started in it.
pub struct Room(TempDir);

pub struct Cost {
    pub cpu_seconds: f64,
    pub peak_megabytes: f64,
}

impl Room {
    /// Beside the build, since hours of sound may not fit in the system's temporary folder.
    pub fn large() -> Self {
        Self(TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap())
    }

    /// With a path that is short enough for a server's socket.
    pub fn small() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// A program and its arguments, divided at spaces.
    pub fn command(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace()).current_dir(&self.0).env_remove("PULSE_SERVER");
        command.envs(["HOME", "LIFESYNTH_CONFIG", "XDG_RUNTIME_DIR"].map(|it| (it, self.0.path())));
        command
    }

    /// Runs the program to its end, under GNU time.
    pub fn cost(&self, arguments: &str) -> Cost {
        let mut timed = self.command("time", "-o cost -f %U,%S,%M");
        let output = timed.arg(PROGRAM).args(arguments.split_whitespace()).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let cost = fs::read_to_string(self.path("cost")).unwrap();
        let figures: Vec<f64> = cost.trim().split(',').map(|it| it.parse().unwrap()).collect();
        Cost { cpu_seconds: figures[0] + figures[1], peak_megabytes: figures[2] / 1024.0 }
    }

    pub fn play(&self, arguments: &str) -> Playing {
        let log = self.path("log");
        let mut command = self.command(PROGRAM, arguments);
        Playing {
            process: Owned(command.stderr(File::create(&log).unwrap()).spawn().unwrap()),
            log,
        }
    }
}

pub struct Playing {
    process: Owned,
    log: PathBuf,
}

/// What a running process holds.
#[derive(Debug, Clone, Copy)]
pub struct Holdings {
    /// Its own memory: neither its code nor the large buffers that JACK shares.
    pub megabytes: f64,
    pub threads: usize,
    pub files: usize,
}

impl Playing {
    pub fn said(&self) -> String {
        fs::read_to_string(&self.log).unwrap()
    }

    pub fn holdings(&self) -> Holdings {
        let folder = PathBuf::from(format!("/proc/{}", self.process.0.id()));
        let status = fs::read_to_string(folder.join("status")).unwrap();
        let resident = status.split_once("RssAnon:").unwrap_or_else(|| panic!("{}", self.said())).1;
        let kilobytes: f64 = resident.split_whitespace().next().unwrap().parse().unwrap();
        let count = |name| folder.join(name).read_dir().unwrap().count();
        Holdings { megabytes: kilobytes / 1024.0, threads: count("task"), files: count("fd") }
    }

    /// Ends it as Ctrl-C does, and gives what it said.
    pub fn quit(mut self) -> String {
        Command::new("kill").args(["-INT", &self.process.0.id().to_string()]).status().unwrap();
        assert!(self.process.0.wait().unwrap().success(), "{}", self.said());
        self.said()
    }
}
