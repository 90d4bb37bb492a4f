//! The follower with what surrounds it: the audio thread's rings, mappings and the host's values.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::{Duration, Instant};

use lifesynth::Command;
use lifesynth::unstable::control::perform::{Input as Midi, Reply};
use lifesynth::unstable::engine::host::{HostFollower, HostTransport, Origin};
use lifesynth::unstable::engine::{Dispatcher, Faults};
use lifesynth::unstable::protocol::{Message, Request, Status};
use lifesynth::unstable::view::WindowSettings;
use ringbuf::traits::{Consumer, Observer, Producer};
use ringbuf::{HeapCons, HeapProd};

use crate::events::Input;
use crate::mappings::{GATHERING, Mappings};
use crate::outputs::{HostOutputs, Rings};
use crate::parameters::{COUNT, Parameters};
use crate::playout::{Playout, Timing};
use crate::project::Project;

/// The longest that a jump holds up a host which has stopped asking for blocks.
const PATIENCE: Duration = Duration::from_secs(2);
const MESSAGES_SHOWN: usize = 8;
/// Frames a second while no host has said.
const IDLE_RATE: f64 = 48_000.0;

/// The worker's ends of the rings to an audio thread.
pub struct Link {
    pub timing: Timing,
    /// The count of outputs, and the longest block.
    pub shape: (usize, usize),
    pub bends: bool,
    pub inputs: HeapCons<Input>,
    pub fresh: HeapProd<Box<Playout>>,
    pub spent: HeapCons<Box<Playout>>,
    pub unsent: Option<Box<Playout>>,
}

/// What the host has yet to hear of.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct News {
    /// Parameters have changed with a scene or a piece, which is not to be recorded as automation.
    pub has_new_values: bool,
    pub is_dirty: bool,
}

pub struct Instrument {
    pub follower: HostFollower<Dispatcher<HostOutputs>>,
    pub window: WindowSettings,
    /// Its lists of pieces, and the last message from a controller.
    pub status: Status,
    pub news: News,
    /// What mappings have asked of the user's files, which are not touched under the lock.
    pub file_requests: Vec<Request>,
    parameters: Arc<Parameters>,
    /// The parameters' values as the score last had them.
    seen: [Option<f64>; COUNT],
    mappings: Mappings,
    link: Option<Link>,
    faults: Arc<Faults>,
    host_frame: Arc<AtomicI64>,
    /// What has come for the present frame. Values act first, then the transport, then MIDI.
    transport: Option<HostTransport>,
    midi: Vec<Midi>,
    /// The frame at which keys that came one by one have made their chord.
    gathered: Option<i64>,
    messages: VecDeque<(Instant, Message)>,
}

impl Instrument {
    pub fn new(project: Project, parameters: Arc<Parameters>, host_frame: Arc<AtomicI64>) -> Self {
        let outputs = HostOutputs::dispatcher(None, true);
        Self {
            seen: std::array::from_fn(|index| parameters.all[index].value_in(&project.score)),
            follower: HostFollower::new(project.score, IDLE_RATE, 0, outputs),
            window: project.window,
            status: Status { is_hosted: true, ..Status::default() },
            news: News::default(),
            file_requests: Vec::new(),
            parameters,
            mappings: project.mappings,
            link: None,
            faults: Arc::default(),
            host_frame,
            transport: None,
            midi: Vec::new(),
            gathered: None,
            messages: VecDeque::new(),
        }
    }

    /// Starts afresh for an audio thread, and gives it what it plays.
    pub fn connect(&mut self, link: Link) -> Box<Playout> {
        self.host_frame.store(0, Ordering::Relaxed);
        let playout = self.start_at(0, link.timing, link.shape, link.bends);
        self.link = Some(link);
        playout
    }

    pub fn disconnect(&mut self) {
        self.link = None;
        self.follower.restart(IDLE_RATE, 0, HostOutputs::dispatcher(None, true));
    }

    fn start_at(
        &mut self,
        frame: i64,
        timing: Timing,
        shape: (usize, usize),
        bends: bool,
    ) -> Box<Playout> {
        let (playout, feed, messages) = Playout::new(timing, shape, frame, self.faults.clone());
        let (faults, host_frame) = (self.faults.clone(), self.host_frame.clone());
        let rings = Rings { timing, start: frame, feed, messages, faults, host_frame };
        self.follower.restart(timing.rate, frame, HostOutputs::dispatcher(Some(rings), bends));
        // The new sequencer holds no key that this could release.
        self.mappings.let_go(&mut Reply::default());
        (self.transport, self.gathered) = (None, None);
        self.midi.clear();
        playout
    }

    /// Works off what the audio thread has sent so far.
    pub fn take_inputs(&mut self, is_offline: bool) {
        let waiting = self.link.as_ref().map_or(0, |link| link.inputs.occupied_len());
        for _ in 0..waiting {
            match self.link.as_mut().and_then(|link| link.inputs.try_pop()) {
                Some(Input::Transport(transport)) => self.transport = Some(transport),
                Some(Input::Parameter { index, value }) => self.automate(index, value),
                Some(Input::Midi(midi)) => self.midi.push(midi),
                Some(Input::Run(until)) => self.run(until, is_offline),
                Some(Input::Reset(frame)) => self.reset(frame),
                None => {}
            }
        }
        if let Some(link) = &mut self.link {
            link.spent.clear();
            link.unsent = link.unsent.take().and_then(|it| link.fresh.try_push(it).err());
        }
        self.follower.sink().outputs.rings.iter_mut().for_each(|rings| rings.feed.flush());
    }

    fn reset(&mut self, frame: i64) {
        if let Some(mut link) = self.link.take() {
            link.unsent = Some(self.start_at(frame, link.timing, link.shape, link.bends));
            self.link = Some(link);
        }
    }

    /// After the audio thread's ring was full: takes the newest values, and lets go of all keys.
    pub fn make_up_for_lost_input(&mut self) {
        (0..COUNT).for_each(|index| self.automate(index, self.parameters.all[index].get()));
        self.control(|mappings, _, reply| mappings.let_go(reply));
    }

    fn run(&mut self, until: i64, is_offline: bool) {
        let (began, is_behind) = (Instant::now(), self.follower.is_behind());
        let timing = self.link.as_ref().map(|link| link.timing);
        let deadline = self.follower.frame() + timing.map_or(0, |it| it.ahead + it.latest());
        let host_frame = self.host_frame.clone();
        // A jump holds everything up for as long as its first notes could still be played.
        let goes_on = || {
            let is_in_time = host_frame.load(Ordering::Relaxed) < deadline;
            is_offline || !is_behind && is_in_time && began.elapsed() < PATIENCE
        };
        if let Some(transport) = self.transport.take() {
            self.follower.report(&transport);
        }
        self.follower.settle(until, &goes_on);
        while self.follower.frame() < until {
            self.take_midi();
            let end = self.gathered.unwrap_or(until).min(until);
            self.follower.sink().outputs.limit = end;
            self.follower.run(end, &goes_on);
            self.follower.sink().outputs.present = self.follower.present();
        }
    }

    fn take_midi(&mut self) {
        let rate = self.link.as_ref().map_or(IDLE_RATE, |link| link.timing.rate);
        let frame = self.follower.frame();
        let mut now = Duration::from_secs_f64(frame as f64 / rate);
        self.gathered.take_if(|gathered| *gathered <= frame);
        if !self.midi.is_empty() {
            for midi in std::mem::take(&mut self.midi) {
                let snapshot = self.follower.sequencer().snapshot();
                self.control(|mappings, _, reply| mappings.receive(midi, now, &snapshot, reply));
            }
            self.follower.set_keys_down(self.mappings.has_keys_down());
            // The keys of a chord in a clip come together, and its first notes must not wait.
            match self.follower.is_on_grid() {
                true => now += GATHERING,
                false => self.gathered = Some(frame + (GATHERING.as_secs_f64() * rate) as i64 + 1),
            }
        }
        self.control(|mappings, status, reply| mappings.tend(now, status, reply));
    }

    /// Has the mappings do something, and carries out what they ask for.
    fn control(&mut self, act: impl FnOnce(&mut Mappings, &mut Status, &mut Reply)) {
        let mut reply = Reply::default();
        act(&mut self.mappings, &mut self.status, &mut reply);
        self.news.is_dirty |= !reply.learned.is_empty();
        reply.notices.into_iter().for_each(|notice| self.say(notice, false));
        for request in reply.requests {
            let for_files = self.ask(request, Origin::Host);
            self.file_requests.extend(for_files);
        }
    }

    /// Carries out a request, or gives it back if it needs the user's files.
    pub fn ask(&mut self, request: Request, origin: Origin) -> Option<Request> {
        match request {
            Request::Command(command) => self.command(command, origin),
            Request::Learn(wanted) => {
                self.control(|it, status, reply| it.learn(wanted, status, reply))
            }
            Request::Quit
            | Request::TapTempo
            | Request::Studio(_)
            | Request::EditStudio(_)
            | Request::Set(_) => {}
            request => return Some(request),
        }
        None
    }

    pub fn command(&mut self, command: Command, origin: Origin) {
        let moves_a_parameter = matches!(
            command,
            Command::Set(..)
                | Command::Turn(..)
                | Command::Nudge(..)
                | Command::Toggle(_)
                | Command::OnTrack(..)
        );
        let recalls = matches!(command, Command::RecallScene(_));
        let before = self.follower.score().clone();
        if let Err(refusal) = self.follower.command(command, origin) {
            self.say(refusal.to_string(), true);
        }
        if *self.follower.score() != before {
            self.news.is_dirty = true;
            self.publish(|is_scene| if is_scene { recalls } else { moves_a_parameter });
        }
    }

    /// Takes a value from the host. One for a track that the piece lacks is only kept.
    pub fn automate(&mut self, index: usize, value: f64) {
        let parameter = &self.parameters.all[index];
        if self.seen[index].is_none_or(|seen| seen as f32 == value as f32) {
            return;
        }
        let result = match parameter.key {
            Some(key) => self.follower.automate(key, parameter.setting(value)),
            None => self.follower.choose_scene(value.round() as u8),
        };
        self.seen[index] = parameter.value_in(self.follower.score());
        result.unwrap_or_else(|refusal| self.say(refusal.to_string(), true));
        self.publish(|_| false);
    }

    /// Shows the host the values that have changed in the score. `is_moved`, which is told whether
    /// it is asked of the scene, says if that was a player's own move.
    fn publish(&mut self, is_moved: impl Fn(bool) -> bool) {
        for (index, parameter) in self.parameters.all.iter().enumerate() {
            let value = parameter.value_in(self.follower.score());
            if let Some(value) = value.filter(|_| value != self.seen[index]) {
                parameter.set(value);
                match is_moved(parameter.key.is_none()) {
                    true => self.parameters.note_moved(index),
                    false => self.news.has_new_values = true,
                }
            }
            self.seen[index] = value;
        }
    }

    /// Does a share of the replaying that can be done between blocks, and says whether more remain.
    pub fn use_spare_time(&mut self) -> bool {
        self.follower.continue_jump() || self.follower.prepare()
    }

    pub fn project(&self) -> Project {
        let values = self.parameters.all.iter().zip(self.seen);
        let others = values.filter(|(parameter, seen)| seen.unwrap_or_default() != parameter.get());
        Project {
            score: self.follower.score().clone(),
            values: others.map(|(parameter, _)| (parameter.id, parameter.get())).collect(),
            mappings: self.mappings.copy_to_save(),
            window: self.window,
        }
    }

    pub fn open(&mut self, project: Project) {
        self.control(|mappings, _, reply| mappings.let_go(reply));
        self.follower.open(project.score);
        (self.mappings, self.window) = (project.mappings, project.window);
        self.parameters.all.iter().for_each(|parameter| _ = parameter.set(0.0));
        self.seen = [None; COUNT];
        self.publish(|_| false);
        for (id, value) in project.values {
            self.parameters.with_id(id).inspect(|parameter| _ = parameter.set(value));
        }
    }

    /// Tells whoever is at the editor.
    pub fn say(&mut self, text: String, is_error: bool) {
        self.messages.retain(|(_, earlier)| earlier.text != text);
        if self.messages.len() == MESSAGES_SHOWN {
            self.messages.pop_front();
        }
        self.messages.push_back((Instant::now(), Message { text, is_error, age: 0.0 }));
    }

    /// The status with its meter, faults and messages.
    pub fn shown_status(&mut self) -> Status {
        let aged = |(raised, message): &(Instant, Message)| Message {
            age: raised.elapsed().as_secs_f32(),
            ..message.clone()
        };
        let rings = self.follower.sink().outputs.rings.as_ref();
        Status {
            peak: rings.map(|rings| rings.feed.peak()).unwrap_or_default(),
            faults: self.faults.summary(),
            messages: self.messages.iter().map(aged).collect(),
            ..self.status.clone()
        }
    }
}
