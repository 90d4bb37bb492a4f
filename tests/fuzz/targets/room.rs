//! Studio and controller files, with every control that they name then moved.

use std::sync::Arc;
use std::time::Duration;

use lifesynth::unstable::control::perform::{Control, Controllers, Device, Input, Reply, Setup};
use lifesynth::unstable::files::studio::Studio;
use lifesynth::unstable::midi::Message;
use lifesynth::unstable::text::decode;

use super::stage::{Stage, check_events, small_piece};
use super::{Verdict, fit_to_show};

const PORT: usize = 0;

/// One MIDI input, wired to a stage.
pub struct Room {
    pub stage: Stage,
    pub controllers: Controllers,
    pub now: Duration,
    reply: Reply,
}

impl Room {
    pub fn new(setup: &Setup, device: Option<Arc<Device>>) -> Self {
        let (stage, mut controllers) = (Stage::new(&small_piece()), Controllers::new(setup));
        controllers.connect(PORT, "keys", device);
        Self { stage, controllers, now: Duration::ZERO, reply: Reply::default() }
    }

    pub fn receive(&mut self, message: impl Into<Input>) {
        let snapshot = self.stage.sequencer.snapshot();
        self.controllers.receive(PORT, message, self.now, &snapshot, &mut self.reply);
        self.controllers.take_monitor().inspect(|line| fit_to_show(line));
    }

    /// Time passes at a tick a millisecond.
    pub fn wait(&mut self, milliseconds: u64) {
        self.now += Duration::from_millis(milliseconds);
        self.controllers.tend(self.now, &mut self.reply);
        self.reply.notices.drain(..).for_each(|notice| fit_to_show(&notice));
        for request in std::mem::take(&mut self.reply.requests) {
            self.stage.ask(request);
        }
        self.stage.play(milliseconds);
    }

    /// Checks the lights, and unplugs the input.
    pub fn leave(mut self) -> Stage {
        for light in self.controllers.lights(PORT, self.now, &self.stage.sequencer.snapshot()) {
            assert!(Message::parse(&light).is_some(), "{light:?}");
        }
        self.controllers.disconnect(PORT, &mut self.reply);
        self.wait(1);
        self.stage
    }
}

fn sent_by(control: Control, channel: u8, value: u8) -> Input {
    let message = match control {
        Control::Cc(controller) | Control::Cc14(controller) => {
            Message::Control { channel, controller, value }
        }
        Control::Note(key) if value == 0 => Message::NoteOff { channel, key },
        Control::Note(key) => Message::NoteOn { channel, key, velocity: value },
        Control::Bend => Message::Bend { channel, value: u16::from(value) << 7 },
        Control::Pressure => Message::Pressure { channel, value },
        Control::KeyPressure(key) => Message::KeyPressure { channel, key, value },
        Control::Program(program) => Message::Program { channel, program },
        Control::Nrpn(number) => {
            return Input::Nrpn { channel, number, value: u16::from(value) << 7 };
        }
        Control::Mmc(command) => return Input::Mmc(command),
        Control::Start => Message::Start,
        Control::Continue => Message::Continue,
        Control::Stop => Message::Stop,
    };
    message.into()
}

pub fn studio(bytes: &[u8]) -> Verdict {
    let studio = Studio::from_text(&decode(bytes))?;
    let setup = studio.read_with(Setup::read)?;
    for port in studio.output_ports().iter().chain(&studio.midi_in) {
        fit_to_show(&port.to_string());
        assert!(studio.clock_offset(port).is_none_or(|seconds| seconds.abs() <= 0.1));
    }
    studio.audio.device.as_ref().inspect(|device| fit_to_show(&device.to_string()));

    let mut room = Room::new(&setup, None);
    let mapped = setup.mappings.iter().map(|it| (it.control, it.channel.unwrap_or(1) - 1));
    for (control, channel) in mapped.chain([(Control::Note(60), 0)]) {
        for value in [1, 127, 0] {
            room.receive(sent_by(control, channel, value));
            room.wait(100);
        }
    }
    check_events(&room.leave().finish(), &studio.wired());
    Ok(())
}

pub fn controller(bytes: &[u8]) -> Verdict {
    let device = Arc::new(Device::from_toml(&decode(bytes))?);
    device.output_for("keys", vec!["Launchpad".to_owned()]);
    for message in device.greeting().iter().chain(&device.farewell()) {
        assert!(message[0] == 0xF0 || Message::parse(message).is_some(), "{message:?}");
    }
    let mut room = Room::new(&Setup::default(), Some(device));
    // Each length of file tries another eighth of the controls, which keeps a run short.
    for number in (bytes.len() % 8..128).step_by(8) {
        for control in [Control::Cc(number as u8), Control::Note(number as u8)] {
            room.receive(sent_by(control, 0, 127));
            room.receive(sent_by(control, 0, 0));
        }
        room.wait(50);
    }
    room.leave().finish();
    Ok(())
}
