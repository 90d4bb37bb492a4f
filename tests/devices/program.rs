//! Runs the real program, and the servers and peers around it.

use std::fs::{self, File};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::music::settings;

/// Long enough for an emulated machine on a busy host.
const PATIENCE: Duration = Duration::from_secs(90);
const INSIDE: &str = "LIFESYNTH_TEST_RIG";

/// Runs the calling test again under each `scripts/rig/NAME`, where it runs `body`. The rig's
/// server is that of the last name.
pub fn under_rig(names: &str, environment: &[(&str, &str)], body: fn()) {
    if std::env::var_os(INSIDE).is_some() {
        return body();
    }
    let test = std::thread::current().name().unwrap().to_owned();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("scripts/rig");
    let mut rigs = names.split(' ').map(|name| folder.join(name));
    let output = Command::new(rigs.next().unwrap())
        .args(rigs)
        .arg(std::env::current_exe().unwrap())
        .args([&test, "--exact", "--ignored", "--nocapture"])
        .env(INSIDE, names)
        .envs(environment.iter().copied())
        .output()
        .unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    println!("{text}");
    assert!(output.status.success() && text.contains("1 passed"), "failed under {names}");
}

#[track_caller]
pub fn wait_for(what: &str, mut is_done: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !is_done() {
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// Sends a signal to a process that a test or its rig has started.
fn signal(process: u32, signal: i32) {
    // SAFETY: `kill` takes no pointer.
    assert_eq!(unsafe { libc::kill(process as i32, signal) }, 0);
}

pub fn signal_the_rigs_server(number: i32) {
    signal(std::env::var("RIG_SERVER_PID").unwrap().parse().unwrap(), number);
}

/// A process in a folder of its own, which is killed when dropped.
pub struct Process {
    child: Child,
    folder: TempDir,
    logs: TempDir,
}

impl Process {
    pub fn start(command: &mut Command) -> Self {
        let (folder, logs) = (TempDir::new().unwrap(), TempDir::new().unwrap());
        let log = |name| File::create(logs.path().join(name)).unwrap();
        command.current_dir(&folder).stdin(Stdio::piped()).stdout(log("out")).stderr(log("err"));
        command.env("HOME", logs.path()).env("LIFESYNTH_CONFIG", logs.path());
        // Tests that run under `nohup` would otherwise pass on its ignoring of SIGHUP.
        // SAFETY: `signal` takes no pointer, and may be called between `fork` and `exec`.
        unsafe {
            command.pre_exec(|| {
                libc::signal(libc::SIGHUP, libc::SIG_DFL);
                Ok(())
            })
        };
        let child = command.spawn().unwrap_or_else(|error| panic!("{command:?}: {error}"));
        Self { child, folder, logs }
    }

    /// A program and its arguments, divided at spaces.
    pub fn run(line: &str) -> Self {
        let words: Vec<&str> = line.split(' ').collect();
        Self::start(Command::new(words[0]).args(&words[1..]))
    }

    pub fn output(&self) -> Vec<u8> {
        fs::read(self.logs.path().join("out")).unwrap()
    }

    pub fn errors(&self) -> String {
        fs::read_to_string(self.logs.path().join("err")).unwrap()
    }

    pub fn files(&self) -> Vec<PathBuf> {
        fs::read_dir(&self.folder).unwrap().map(|entry| entry.unwrap().path()).collect()
    }

    pub fn signal(&self, number: i32) {
        signal(self.child.id(), number);
    }

    /// The names of its threads that have real-time priority.
    pub fn real_time_threads(&self) -> Vec<String> {
        let threads = fs::read_dir(format!("/proc/{}/task", self.child.id())).unwrap();
        let stats = threads.flat_map(|thread| fs::read_to_string(thread?.path().join("stat")));
        let name_if_raised = |stat: String| {
            let (name, fields) = stat.split_once('(')?.1.rsplit_once(") ")?;
            // The 40th field, of which two come before these.
            (fields.split(' ').nth(37)? != "0").then(|| name.to_owned())
        };
        stats.filter_map(name_if_raised).collect()
    }

    pub fn is_suspended(&self) -> bool {
        fs::read_to_string(format!("/proc/{}/stat", self.child.id())).unwrap().contains(") T ")
    }

    #[track_caller]
    pub fn wait_to_say(&mut self, text: &str) {
        wait_for(text, || self.child.try_wait().unwrap().is_some() || self.errors().contains(text));
        assert!(self.errors().contains(text), "no `{text}` in:\n{}", self.errors());
    }

    /// Waits for its end, and gives what it wrote to stderr.
    #[track_caller]
    pub fn exits_with(&mut self, code: i32) -> String {
        wait_for("an exit", || self.child.try_wait().unwrap().is_some());
        assert_eq!(self.child.wait().unwrap().code(), Some(code), "{}", self.errors());
        self.errors()
    }

    /// Ends it with a signal, which is no failure.
    #[track_caller]
    pub fn quit(&mut self, signal: i32) -> String {
        self.signal(signal);
        self.exits_with(0)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("--- a process said:\n{}", self.errors());
        }
        let _ = (self.child.kill(), self.child.wait());
    }
}

/// The program with arguments that are divided at spaces, and no display.
pub fn lifesynth(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_lifesynth"));
    command.args(arguments.split_whitespace()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

/// A command such as `play`, on the tests' piece with more settings.
pub fn on_piece(command: &str, more: &[&str], options: &str) -> Process {
    let mut command = lifesynth(&format!("{command} plain --seed 1 {options}"));
    command.args(settings(more).iter().flat_map(|setting| ["--set", setting]));
    Process::start(&mut command)
}

/// A studio file, and the option that names it.
pub fn studio(text: &str) -> (tempfile::NamedTempFile, String) {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, text).unwrap();
    let option = format!("--studio {}", file.path().display());
    (file, option)
}
