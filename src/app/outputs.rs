//! Hands each event to the synth, the MIDI ports and the subscribers.

use crossbeam_channel::Sender;

use super::clocked_devices::ClockedDevices;
use super::midi_out::MidiOut;
use super::synth_out::SynthOut;
use super::{EventSink, Notices, TimedEvent, Timeline};
use crate::midi::Post;
use crate::music::Tick;
use crate::protocol::{Event, EventKind, NoteId, Transport};

pub struct Outputs {
    pub devices: ClockedDevices,
    pub midi: MidiOut,
    pub subscribers: Vec<Sender<TimedEvent>>,
    /// The second at which the piece ended, while it stays ended.
    pub ended: Option<f64>,
    synth: SynthOut,
    /// Notes from a keyboard, which skip the horizon at both ends.
    played: Vec<NoteId>,
    /// Subscribers never see time go back, though an outside clock may pull it back a little.
    latest: f64,
    /// Fallbacks that the player has been told of.
    told: Vec<String>,
    notices: Notices,
}

impl Outputs {
    pub fn new(devices: ClockedDevices, midi: MidiOut, notices: Notices) -> Self {
        Self {
            devices,
            midi,
            subscribers: Vec::new(),
            ended: None,
            synth: SynthOut::default(),
            played: Vec::new(),
            latest: 0.0,
            told: Vec::new(),
            notices,
        }
    }

    /// Looks after devices and ports that have come or gone.
    pub fn tend(&mut self) {
        self.synth.welcome(&mut self.devices);
        self.midi.tend(&mut self.devices);
    }

    /// Whether an event starts or ends a note from a keyboard.
    fn is_played(&mut self, kind: &EventKind, is_answer: bool) -> bool {
        match kind {
            EventKind::NoteOn(note) if is_answer && note.cell.is_none() => {
                self.played.push(note.id);
                true
            }
            EventKind::NoteOff(id) => self.played.extract_if(.., |it| it == id).count() > 0,
            _ => false,
        }
    }

    fn observe(&mut self, kind: &EventKind, seconds: f64) {
        match kind {
            EventKind::End => self.ended = Some(seconds),
            EventKind::Transport(Transport::Playing { .. }) => self.ended = None,
            EventKind::Panic => self.midi.post_to_all(Post::Silence, &mut self.devices),
            EventKind::Route { route, .. } => {
                let fallback = self.midi.router.fallback(route);
                if let Some(reason) = fallback.filter(|reason| !self.told.contains(reason)) {
                    self.notices.warn(&reason);
                    self.told.push(reason);
                }
            }
            _ => {}
        }
    }
}

impl EventSink for Outputs {
    fn advance_to(&mut self, end: Tick, timeline: &Timeline) {
        self.midi.advance_to(end, timeline, &mut self.devices);
    }

    fn handle(&mut self, event: &Event, timeline: &Timeline, is_answer: bool) {
        let (kind, seconds) = (&event.kind, timeline.seconds_at(event.tick));
        let is_played = self.is_played(kind, is_answer);
        let is_sound = matches!(kind, EventKind::TrackSound { .. } | EventKind::MasterSound(_));
        let is_setup = matches!(kind, EventKind::Route { .. } | EventKind::Microtonal(_));
        let is_prompt = is_played || *kind == EventKind::Panic;
        self.midi.handle(event, timeline, is_played || (is_answer && is_setup), &mut self.devices);
        self.observe(kind, seconds);

        if !matches!(kind, EventKind::NoteOn(note) if !self.midi.router.reaches_synth(note.track)) {
            // A knob acts at once, and again in its turn, after older values that are on their way.
            if is_prompt || (is_answer && is_sound) {
                self.synth.send(kind, None, &mut self.devices);
            }
            if !is_prompt {
                self.synth.send(kind, Some(seconds), &mut self.devices);
            }
        }

        self.latest = self.latest.max(seconds);
        let (seconds, deadline) = (self.latest, self.devices.instant_of(seconds));
        self.subscribers.retain(|subscriber| {
            subscriber.try_send(TimedEvent { event: event.clone(), seconds, deadline }).is_ok()
        });
    }

    fn cancel(&mut self) {
        self.devices.feed().into_iter().for_each(|feed| feed.cancel());
        self.midi.post_to_all(Post::Cancel, &mut self.devices);
    }

    fn clock_lost(&mut self) {
        self.notices.warn("the MIDI clock has vanished");
    }
}
