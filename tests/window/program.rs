//! The real program, with its LED wall sent to a socket of the test's own on loopback.

use std::io::Read;
use std::net::UdpSocket;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

/// Far longer than anything takes, even on a busy machine.
const PATIENCE: Duration = Duration::from_secs(20);

/// Waits until `probe` gives something.
pub fn eventually<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// A process that ends with its owner.
pub struct Owned(pub Child);

#[cfg(target_os = "linux")]
impl Owned {
    pub fn signal(&self, signal: &str) {
        assert!(
            Command::new("kill")
                .args([signal, &self.0.id().to_string()])
                .status()
                .unwrap()
                .success()
        );
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Program {
    process: Owned,
    wall: UdpSocket,
    _home: TempDir,
}

/// The program, with no display and nothing of the user's own.
pub fn lifesynth(home: &TempDir) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_lifesynth"));
    command.current_dir(home).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
        .env("HOME", home.path())
        .env("XDG_CONFIG_HOME", home.path())
        .env("XDG_DATA_HOME", home.path());
    command.env("XDG_STATE_HOME", home.path());
    command
}

impl Program {
    /// Plays without audio. `wall` holds lines for the studio file's `[wall]`.
    pub fn play(arguments: &str, wall: &str, environment: &[(&str, &str)]) -> Self {
        let (home, socket) = (TempDir::new().unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
        socket.set_read_timeout(Some(PATIENCE)).unwrap();
        let address = socket.local_addr().unwrap();
        let studio =
            format!("version = 1\n[wall]\naddress = \"{address}\"\nbrightness = 1\n{wall}\n");
        std::fs::write(home.path().join("room.toml"), studio).unwrap();
        let mut command = lifesynth(&home);
        command
            .args(["play", "--no-audio", "--studio", "room.toml"])
            .args(arguments.split_whitespace());
        command.envs(environment.iter().copied()).stdin(Stdio::null()).stderr(Stdio::piped());
        Self { process: Owned(command.spawn().unwrap()), wall: socket, _home: home }
    }

    pub fn packet(&self) -> Vec<u8> {
        let mut packet = [0; 2000];
        let length = self.wall.recv(&mut packet).expect("the wall is sent a packet");
        packet[..length].to_vec()
    }

    /// A frame sent after this call, if one packet holds it: red, green and blue for each LED.
    pub fn frame(&self) -> Vec<[u8; 3]> {
        self.wall.set_nonblocking(true).unwrap();
        while self.wall.recv(&mut [0; 2000]).is_ok() {}
        self.wall.set_nonblocking(false).unwrap();
        self.packet()[10..].as_chunks().0.to_vec()
    }

    /// The cells that are lit more brightly than a playhead, row by row.
    pub fn lit(&self, width: u32) -> Vec<(u32, u32)> {
        let leds =
            (0..).zip(self.frame()).filter(|(_, led)| led.iter().any(|channel| *channel > 50));
        leds.map(|(index, _)| (index % width, index / width)).collect()
    }

    /// Waits for it to end, and gives what it wrote on stderr.
    pub fn finish(mut self) -> (ExitStatus, String) {
        let status = eventually("it exits", || self.process.0.try_wait().unwrap());
        let mut said = String::new();
        self.process.0.stderr.take().unwrap().read_to_string(&mut said).unwrap();
        (status, said)
    }

    #[cfg(target_os = "linux")]
    pub fn interrupt(&self) {
        self.process.signal("-INT");
    }
}
