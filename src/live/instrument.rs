//! The instrument as a whole: its devices, its conductor, and the order in which they stop.

use std::time::Instant;

use super::conductor::Conductor;
use super::outputs::Outputs;
use super::rack::Rack;
use super::wiring::Wiring;
use super::{Handle, Keeper, Player};
use crate::devices::DeviceError;
use crate::devices::jack::Patchbay;
use crate::devices::threads::Worker;
use crate::files::studio::Studio;
use crate::midi::PortName;
use crate::piece::Piece;
use crate::protocol::Request;

/// What must be there at the start. All else that the studio names is waited for.
#[derive(Debug, Clone, Default)]
pub struct Demands {
    pub audio: bool,
    pub ports: Vec<PortName>,
}

/// Dropping it ends every note, fades the sound and closes the devices, also in a panic.
pub struct Instrument {
    handle: Handle,
    /// The conductor, until it begins.
    waiting: Option<Conductor>,
    conducting: Option<Worker>,
    keepers: Vec<Keeper>,
}

impl Instrument {
    /// Opens the devices. Nothing plays until [`Self::begin`].
    pub fn open(piece: &Piece, studio: &Studio, demands: &Demands) -> Result<Self, DeviceError> {
        let mut player = Player::new(piece, &studio.clock);
        let handle = Handle::new(player.sequencer().snapshot());
        let (epoch, patchbay, keepers) = (Instant::now(), Patchbay::default(), Vec::new());
        let mut wiring = Wiring { studio, demands, handle: &handle, epoch, patchbay, keepers };
        let rack = Rack::new(wiring.open_devices()?, epoch);
        let outputs = Outputs::new(rack, wiring.open_midi_out()?, handle.clone());
        let clock = wiring.open_clock_in()?;
        let earliest = studio.wired().iter().fold(0.0, |earliest, it| it.offset.min(earliest));
        let conductor = Conductor::new(player, outputs, handle.clone(), clock, -earliest / 1000.0);
        let keepers = wiring.keepers;
        Ok(Self { handle, waiting: Some(conductor), conducting: None, keepers })
    }

    pub fn handle(&self) -> &Handle {
        &self.handle
    }

    /// Starts the music.
    pub fn begin(&mut self) {
        if let Some(conductor) = self.waiting.take() {
            let quitter = QuitOnDrop(self.handle.clone());
            self.conducting = Some(Worker::spawn("conductor", move || {
                let _quitter = quitter;
                conductor.run();
            }));
        }
    }
}

impl Drop for Instrument {
    fn drop(&mut self) {
        self.handle.send(Request::Quit);
        (self.waiting, self.conducting) = (None, None);
        // Ports before the JACK client that carries them.
        while self.keepers.pop().is_some() {}
    }
}

/// Ends the performance even if the conductor panics.
struct QuitOnDrop(Handle);

impl Drop for QuitOnDrop {
    fn drop(&mut self) {
        self.0.send(Request::Quit);
    }
}
