//! Decides which events go to the synth and which to each MIDI port, and when.

use super::{EventSink, StampedEvent, Standing, Timeline};
use crate::midi::{ClockOut, Destination, Message, Routed, Router};
use crate::music::Tick;
use crate::protocol::{Event, EventKind, NoteId, TrackControl};

/// Seconds by which Start, Continue and the like are sent before their pulse, so that a follower
/// has acted on them when the pulse comes.
pub const TRANSPORT_LEAD: f64 = 0.001;

/// Where a [`Dispatcher`] sends things: devices, or a file. A time of `None` means at once.
pub trait Outputs {
    fn send_to_synth(&mut self, seconds: Option<f64>, kind: &EventKind);

    /// Tells the renderer to ring out from `seconds` on, or to stop doing so.
    fn set_ringing_out(&mut self, is_on: bool, seconds: f64);

    /// `port` counts the router's ports, and then those that get only clock.
    fn send_to_port(&mut self, _port: usize, _seconds: Option<f64>, _message: Message) {}

    /// Gets every event, whichever outputs play it.
    fn publish(&mut self, _stamped: &StampedEvent) {}

    /// As [`EventSink::cancel`].
    fn cancel(&mut self) {}

    /// Ends every note on every port, also those that came from elsewhere.
    fn silence_ports(&mut self) {}

    /// Tells the player of a problem.
    fn warn(&mut self, _problem: &str) {}
}

/// The sink that turns events into what the synth and the MIDI ports take.
pub struct Dispatcher<O> {
    pub outputs: O,
    router: Router,
    clocks: Vec<PortClock>,
    /// A clock that goes nowhere, from which a port that is added later takes its place.
    spare_clock: (ClockOut, Vec<(Tick, Message)>),
    standing: Standing,
    sounding: Vec<NoteId>,
    /// The wheels and pedals that are off their rest, each with its track.
    moved: Vec<(u8, TrackControl)>,
    routed: Vec<Routed>,
    /// Notes from a keyboard. Both their start and their end are sent at once.
    played: Vec<NoteId>,
    /// Why tracks fall back to the built-in voice, as far as the player has been told.
    told: Vec<String>,
}

struct PortClock {
    port: usize,
    /// Seconds.
    offset: f64,
    clock: ClockOut,
}

impl<O: Outputs> Dispatcher<O> {
    /// `clock_offsets` has an entry for each port: its offset in seconds, if it gets clock.
    pub fn new(outputs: O, destinations: &[Destination], clock_offsets: &[Option<f64>]) -> Self {
        let clocks = clock_offsets.iter().enumerate().filter_map(|(port, offset)| {
            Some(PortClock { port, offset: (*offset)?, clock: ClockOut::default() })
        });
        Self {
            outputs,
            router: Router::new(destinations),
            clocks: clocks.collect(),
            spare_clock: Default::default(),
            standing: Standing::default(),
            sounding: Vec::new(),
            moved: Vec::new(),
            routed: Vec::new(),
            played: Vec::new(),
            told: Vec::new(),
        }
    }

    /// The settings that have been announced so far.
    pub fn standing(&self) -> &Standing {
        &self.standing
    }

    /// Ends the MIDI notes and lifts the pedals at the tick `now`, and goes on with other destinations.
    /// `swap` changes the ports of the outputs, and gives the old index of each new one.
    pub fn rewire(
        &mut self,
        (now, timeline): (Tick, &Timeline),
        destinations: &[Destination],
        clock_offsets: &[Option<f64>],
        swap: impl FnOnce(&mut O) -> Vec<Option<usize>>,
    ) {
        for id in std::mem::take(&mut self.sounding) {
            self.router.handle(&Event::new(now, EventKind::NoteOff(id)), &mut self.routed);
        }
        for (track, control) in std::mem::take(&mut self.moved) {
            let rest = EventKind::Control { track, control, value: control.rest().unwrap_or(0) };
            self.router.handle(&Event::new(now, rest), &mut self.routed);
        }
        self.router.advance_to(now + 1, &mut self.routed);
        self.send_routed(Some(timeline));

        let (earlier, mut old) = (swap(&mut self.outputs), std::mem::take(&mut self.clocks));
        for (port, (offset, earlier)) in clock_offsets.iter().zip(earlier).enumerate() {
            let running = old.extract_if(.., |it| Some(it.port) == earlier).next();
            match (*offset, running) {
                (Some(offset), Some(running)) => {
                    self.clocks.push(PortClock { port, offset, ..running })
                }
                (Some(offset), None) => {
                    let mut clock = self.spare_clock.0.clone();
                    clock.reconnect();
                    self.clocks.push(PortClock { port, offset, clock });
                }
                (None, Some(PortClock { offset, .. })) => {
                    let seconds = timeline.seconds_at(now) + offset;
                    self.outputs.send_to_port(port, Some(seconds), Message::Stop);
                }
                (None, None) => {}
            }
        }
        self.router = Router::new(destinations);
        for kind in self.standing.events() {
            self.router.handle(&Event::new(now, kind.clone()), &mut self.routed);
        }
        self.send_routed(Some(timeline));
    }

    /// Sends a port its set-up again, after it has come back or has lost messages.
    pub fn reconnect(&mut self, port: usize) {
        self.clocks.iter_mut().filter(|it| it.port == port).for_each(|it| it.clock.reconnect());
        self.router.reconnect(port, &mut self.routed);
        self.send_routed(None);
    }

    /// Whether an event starts or ends a note from a keyboard, or is a move of its wheels.
    fn is_played(&mut self, kind: &EventKind, is_answer: bool) -> bool {
        match kind {
            EventKind::NoteOn(note) if is_answer && note.cell.is_none() => {
                self.played.push(note.id);
                true
            }
            EventKind::NoteOff(id) => self.played.extract_if(.., |it| it == id).count() > 0,
            EventKind::Control { .. } => is_answer,
            _ => false,
        }
    }

    fn send_midi(&mut self, event: &Event, timeline: &Timeline, is_prompt: bool) {
        self.run_clocks(timeline, |clock, out| clock.handle(event, out));
        self.router.handle(event, &mut self.routed);
        self.send_routed((!is_prompt).then_some(timeline));
        match &event.kind {
            EventKind::Panic => self.outputs.silence_ports(),
            EventKind::Route { route, .. } => {
                let fallback = self.router.fallback(route);
                if let Some(reason) = fallback.filter(|reason| !self.told.contains(reason)) {
                    self.outputs.warn(&reason);
                    self.told.push(reason);
                }
            }
            _ => {}
        }
    }

    fn send_to_synth(&mut self, stamped: &StampedEvent, is_prompt: bool) {
        let kind = &stamped.event.kind;
        if matches!(kind, EventKind::NoteOn(note) if !self.router.reaches_synth(note.track)) {
            return;
        }
        // A knob acts at once, and again at its time, since older values may still be on their way.
        use EventKind::{Bed, MasterSound, Sample, TrackSound};
        let is_sound = matches!(kind, TrackSound { .. } | MasterSound(_) | Sample { .. } | Bed(_));
        if is_prompt || (stamped.is_answer && is_sound) {
            self.outputs.send_to_synth(None, kind);
        }
        if !is_prompt {
            self.outputs.send_to_synth(Some(stamped.seconds), kind);
        }
    }

    fn run_clocks(
        &mut self,
        timeline: &Timeline,
        run: impl Fn(&mut ClockOut, &mut Vec<(Tick, Message)>),
    ) {
        let (spare, messages) = &mut self.spare_clock;
        run(spare, messages);
        messages.clear();
        for PortClock { port, offset, clock } in &mut self.clocks {
            run(clock, messages);
            for (tick, message) in messages.drain(..) {
                let lead = if message == Message::Pulse { 0.0 } else { TRANSPORT_LEAD };
                let seconds = timeline.seconds_at(tick) + *offset - lead;
                self.outputs.send_to_port(*port, Some(seconds), message);
            }
        }
    }

    /// Without a timeline, the messages go at once.
    fn send_routed(&mut self, timeline: Option<&Timeline>) {
        for Routed { tick, port, offset, message, .. } in self.routed.drain(..) {
            let seconds = timeline.map(|timeline| timeline.seconds_at(tick) + offset);
            self.outputs.send_to_port(port, seconds, message);
        }
    }
}

impl<O: Outputs> EventSink for Dispatcher<O> {
    fn handle(&mut self, stamped: &StampedEvent, timeline: &Timeline) {
        let kind = &stamped.event.kind;
        match kind {
            EventKind::NoteOn(note) => self.sounding.push(note.id),
            EventKind::NoteOff(id) => self.sounding.retain(|it| it != id),
            EventKind::Control { track, control, value } => {
                self.moved.retain(|it| *it != (*track, *control));
                self.moved.extend(control.is_off_rest(*value).then_some((*track, *control)));
            }
            _ if Standing::is_setting(kind) => self.standing.keep(kind),
            _ => {}
        }
        let is_played = self.is_played(kind, stamped.is_answer);
        let is_setup = matches!(kind, EventKind::Route { .. } | EventKind::Microtonal(_));
        self.send_midi(&stamped.event, timeline, is_played || (stamped.is_answer && is_setup));
        self.send_to_synth(stamped, is_played || *kind == EventKind::Panic);
        self.outputs.publish(stamped);
    }

    fn advance_to(&mut self, end: Tick, timeline: &Timeline) {
        self.run_clocks(timeline, |clock, out| clock.advance_to(end, out));
        self.router.advance_to(end, &mut self.routed);
        self.send_routed(Some(timeline));
    }

    fn cancel(&mut self) {
        self.outputs.cancel();
    }

    fn set_finished(&mut self, is_finished: bool, seconds: f64) {
        self.outputs.set_ringing_out(is_finished, seconds);
    }

    fn clock_lost(&mut self) {
        self.outputs.warn("the MIDI clock has vanished");
    }
}
