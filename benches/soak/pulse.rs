//! A private PulseAudio server, and a recorder of its output.

use std::io::Read;
use std::os::unix::net::UnixStream;
use std::process::Stdio;
use std::time::Instant;

use crate::program::{Owned, Room, wait_for};

/// -60 dB.
const AUDIBLE: f32 = 0.001;

/// Starts a server, and returns once it takes connections. Dropping it is `kill -9`.
pub fn serve(room: &Room, rate: u32) -> Owned {
    let mut command =
        room.command("pulseaudio", "-n --daemonize=no --exit-idle-time=-1 --use-pid-file=no");
    command.args(["-L", &format!("module-null-sink sink_name=null rate={rate} norewinds=1")]);
    command.args(["-L", "module-native-protocol-unix auth-anonymous=1"]);
    let server = Owned(command.stderr(Stdio::null()).spawn().unwrap());
    wait_for("PulseAudio", || UnixStream::connect(room.path("pulse/native")).ok());
    server
}

pub struct Ear(Owned);

impl Ear {
    /// Returns once samples are arriving.
    pub fn open(room: &Room) -> Self {
        let options = "-d null.monitor --latency-msec=5 --format=float32le --channels=1";
        let mut ear =
            Self(Owned(room.command("parec", options).stdout(Stdio::piped()).spawn().unwrap()));
        ear.sample();
        ear
    }

    /// Waits for sound, and gives the time at which it arrived here.
    pub fn hear(&mut self) -> Instant {
        let half_a_minute = 30 * 48_000;
        assert!((0..half_a_minute).any(|_| self.sample().abs() > AUDIBLE), "there is no sound");
        Instant::now()
    }

    fn sample(&mut self) -> f32 {
        let mut bytes = [0; 4];
        self.0.0.stdout.as_mut().unwrap().read_exact(&mut bytes).unwrap();
        f32::from_le_bytes(bytes)
    }
}
