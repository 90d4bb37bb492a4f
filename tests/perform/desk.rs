//! A controller wired straight to a sequencer, on a clock that the test moves.

use std::sync::Arc;
use std::time::Duration;

use lifesynth::unstable::control::perform::{Controllers, Device, Input, Reply, Setup};
use lifesynth::unstable::piece::toml::parse;
use lifesynth::unstable::protocol::Request;
use lifesynth::{Command, Piece, PieceError, Sequencer, Value};

pub fn setup(studio: &str) -> Result<Setup, PieceError> {
    Setup::read(parse(studio, 1)?.as_table(), studio)
}

pub fn device_on(port: &str) -> Option<Device> {
    let mut devices = Device::built_in().unwrap();
    devices.retain(|device| device.has_port(port));
    assert!(devices.len() <= 1, "{port} is taken for several devices");
    devices.pop()
}

pub struct Desk {
    pub controllers: Controllers,
    pub sequencer: Sequencer,
    pub reply: Reply,
    pub now: Duration,
}

impl Desk {
    /// `plain` on an empty board, stopped so that nothing waits for a beat.
    pub fn new(studio: &str, port: &str) -> Self {
        let mut piece = Piece::preset("plain").unwrap();
        piece.set("fill", 0.0).unwrap();
        let mut sequencer = Sequencer::new(&piece);
        sequencer.apply(Command::Stop).unwrap();
        let mut controllers = Controllers::new(&setup(studio).unwrap());
        controllers.connect(0, port, device_on(port).map(Arc::new));
        Self { controllers, sequencer, reply: Reply::default(), now: Duration::ZERO }
    }

    /// Sends messages a millisecond apart, and gives what they ask for.
    pub fn send(&mut self, messages: &[&[u8]]) -> Vec<Request> {
        let mut asked = Vec::new();
        for bytes in messages {
            let (message, snapshot) = (Input::parse(bytes).unwrap(), self.sequencer.snapshot());
            self.controllers.receive(0, message, self.now, &snapshot, &mut self.reply);
            asked.extend(self.wait(1));
        }
        asked
    }

    pub fn turn(&mut self, controller: u8, values: &[u8]) {
        values.iter().for_each(|value| drop(self.send(&[&[0xB0, controller, *value]])));
    }

    pub fn wait(&mut self, milliseconds: u64) -> Vec<Request> {
        self.now += Duration::from_millis(milliseconds);
        self.controllers.tend(self.now, &mut self.reply);
        let requests = std::mem::take(&mut self.reply.requests);
        for request in &requests {
            if let Request::Command(command) = request {
                let _ = self.sequencer.apply(command.clone());
            }
        }
        requests
    }

    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.sequencer.apply(Command::Set(key.parse().unwrap(), value.into())).unwrap();
    }

    pub fn get(&self, key: &str) -> String {
        self.sequencer.piece().get(key.parse().unwrap()).to_string()
    }
}

pub fn asking<const COUNT: usize>(commands: [Command; COUNT]) -> Vec<Request> {
    commands.into_iter().map(Request::from).collect()
}
