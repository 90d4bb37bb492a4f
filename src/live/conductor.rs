//! The thread that owns the sequencer, and runs it a short horizon ahead of the listener.

use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError};

use super::handle::Order;
use super::midi_out::TRANSPORT_LEAD;
use super::outputs::Outputs;
use super::tail::Tail;
use super::{Handle, Player};
use crate::devices::threads::{Priority, raise_priority, receive_until};
use crate::midi::{Message, Post};
use crate::protocol::{Command, Request};

/// The time between turns, and so the longest that a command waits.
const TURN: Duration = Duration::from_millis(2);
const ORDERS_IN_A_TURN: usize = 256;
const SNAPSHOT_INTERVAL: Duration = Duration::from_millis(12);
/// Seconds of horizon beyond two buffers; and in all, where no device counts frames.
const MARGIN: f64 = 0.005;
const LEAST_HORIZON: f64 = 0.012;
/// The horizon grows by the worst recent delay of this thread, up to so many seconds. That
/// allowance halves in about a minute.
const MOST_ALLOWANCE: f64 = 0.06;
const ALLOWANCE_DECAY: f64 = 0.999_97;
/// Seconds behind, past which the music resumes where it was and does not rush to catch up.
const STALL: f64 = 0.25;
/// A standstill so long that a followed clock's pulses are past following.
const SUSPENSION: Duration = Duration::from_secs(2);
/// The longest wait for a device to show its timing.
const SETTLING: Duration = Duration::from_secs(2);
/// Seconds that outside synths get to load their programs before the first note.
const LOADING: f64 = 0.08;
/// Seconds of the fade at quitting.
const QUIT_FADE: f32 = 0.08;

pub struct Conductor {
    player: Player,
    outputs: Outputs,
    handle: Handle,
    /// Clock messages from one of the system's ports.
    clock: Receiver<(Instant, Message)>,
    received: Vec<(f64, Message)>,
    /// Seconds by which the earliest port is sent to ahead of the sound.
    lead: f64,
    allowance: f64,
    tail: Tail,
    published: Instant,
}

impl Conductor {
    pub fn new(
        player: Player,
        outputs: Outputs,
        handle: Handle,
        clock: Receiver<(Instant, Message)>,
        lead: f64,
    ) -> Self {
        Self {
            player,
            outputs,
            handle,
            clock,
            received: Vec::new(),
            lead: lead + TRANSPORT_LEAD,
            allowance: 0.0,
            tail: Tail::default(),
            published: Instant::now(),
        }
    }

    /// Plays until the instrument quits.
    pub fn run(mut self) {
        raise_priority(Priority::Conductor);
        self.settle();
        let loading = if self.outputs.midi.has_ports() { LOADING } else { 0.0 };
        self.outputs.rack.hold_back(self.horizon() + loading);
        let mut last = Instant::now();
        while !self.handle.is_quitting() {
            self.turn();
            self.wait(last + TURN);
            let interval = std::mem::replace(&mut last, Instant::now()).elapsed();
            let delay = interval.saturating_sub(TURN).as_secs_f64();
            if delay > STALL {
                self.resume(interval);
                last = Instant::now();
            }
            self.allowance = (self.allowance * ALLOWANCE_DECAY).max(delay.min(MOST_ALLOWANCE));
        }
        self.finish();
    }

    fn turn(&mut self) {
        self.outputs.rack.listen();
        self.outputs.rack.keep_time();
        self.outputs.tend();
        self.obey_orders(self.now());
        self.player.flush(&mut self.outputs);
        // JACK's pulses are timed in frames, and so is their absence.
        let now = self.outputs.rack.receive(&mut self.received).unwrap_or(self.now());
        for (time, message) in self.received.drain(..) {
            self.player.receive(time, message, now, &mut self.outputs);
        }

        // In this order, so that a standstill at any moment is seen before it is played through.
        let horizon = self.horizon();
        let due = self.outputs.rack.needed(0).unwrap_or_default().max(self.now());
        if self.player.follower().is_none() && due - self.player.computed() > STALL {
            return self.go_on_from_here();
        }
        self.player.foresees_loops = self.outputs.rack.feed().is_some();
        self.player.advance(now, horizon, &mut self.outputs);
        self.publish();
        // A performer who ends an endless piece may go on to another.
        let has_length = self.player.sequencer().piece().form.length.is_some();
        let elapsed = self.outputs.ended.filter(|_| has_length).map(|ended| self.now() - ended);
        if self.tail.is_over(elapsed, self.outputs.rack.feed()) {
            self.handle.send(Request::Quit);
        }
    }

    /// The second of the piece that is heard now.
    fn now(&self) -> f64 {
        self.outputs.rack.seconds_at(Instant::now())
    }

    /// The second up to which events must have been sent.
    fn horizon(&self) -> f64 {
        let least = self.now() + LEAST_HORIZON;
        let needed = self.outputs.rack.needed(2).map_or(least, |needed| least.max(needed + MARGIN));
        needed + self.lead + self.allowance
    }

    /// Moves the rest of the music to the horizon, so that none of it is late.
    fn go_on_from_here(&mut self) {
        self.outputs.rack.hold_back((self.horizon() - self.player.computed()).max(0.0));
    }

    /// Sleeps, but wakes for a clock message.
    fn wait(&mut self, until: Instant) {
        let first = receive_until(&self.clock, until);
        if first == Err(RecvTimeoutError::Disconnected) {
            std::thread::sleep(until.saturating_duration_since(Instant::now()));
        }
        let messages = first.into_iter().chain(self.clock.try_iter());
        self.received.extend(messages.map(|(at, it)| (self.outputs.rack.seconds_at(at), it)));
    }

    /// Waits until the devices have shown when their frames are heard.
    fn settle(&mut self) {
        let deadline = Instant::now() + SETTLING;
        self.outputs.rack.listen();
        while !(self.outputs.rack.is_settled() || self.handle.is_quitting())
            && Instant::now() < deadline
        {
            std::thread::sleep(TURN);
            self.outputs.rack.listen();
        }
        self.outputs.rack.keep_time();
    }

    /// Finds the time again after this thread stood still, as the devices may have too.
    fn resume(&mut self, standstill: Duration) {
        self.outputs.rack.listen();
        self.outputs.rack.unsettle();
        self.settle();
        if self.player.follower().is_none() {
            self.go_on_from_here();
        } else if standstill > SUSPENSION {
            self.received.clear();
            self.clock.try_iter().for_each(drop);
            self.player.lose_clock(self.now(), &mut self.outputs);
        }
    }

    fn obey_orders(&mut self, now: f64) {
        let orders: Vec<Order> = self.handle.orders().try_iter().take(ORDERS_IN_A_TURN).collect();
        let is_outdated: Vec<bool> =
            (0..orders.len()).map(|at| is_replaced(&orders[at], &orders[at + 1..])).collect();
        for (order, _) in orders.into_iter().zip(is_outdated).filter(|(_, outdated)| !outdated) {
            match order {
                Order::Command(Command::Undo) => self.undo(now),
                Order::Command(command) => self.command(command, now),
                Order::Visit(visit) => visit(self.player.sequencer()),
                Order::Subscribe(subscriber) => self.outputs.subscribers.push(subscriber),
            }
        }
    }

    fn command(&mut self, command: Command, now: f64) {
        if let Err(refusal) = self.player.command(command, now, &mut self.outputs) {
            self.handle.warn(refusal);
        }
    }

    /// Tells of a scene that it takes back, since every other step of undo can be heard.
    fn undo(&mut self, now: f64) {
        let scenes = self.player.sequencer().piece().scenes.clone();
        self.command(Command::Undo, now);
        if scenes != self.player.sequencer().piece().scenes {
            self.handle.say("undo took back a stored scene; redo stores it again");
        }
    }

    fn publish(&mut self) {
        if self.published.elapsed() >= SNAPSHOT_INTERVAL {
            self.published = Instant::now();
            let heard = self.outputs.rack.instant_of(self.player.computed());
            self.handle.publish(heard, self.player.sequencer().snapshot());
            let peak = self.outputs.rack.feed().map(|feed| feed.peak()).unwrap_or_default();
            let follower = self.player.follower().filter(|follower| follower.is_locked());
            self.handle.set_meters(peak, follower.map(|follower| follower.bpm() as f32));
        }
    }

    /// Ends every note, and lets the sound fade so that it stops without a click.
    fn finish(mut self) {
        self.obey_orders(self.now());
        self.player.stop(&mut self.outputs);
        self.outputs.midi.post_to_all(Post::Release, &mut self.outputs.rack);
        self.outputs.subscribers.clear();
        if let Some(feed) = self.outputs.rack.feed() {
            feed.fade(Some(QUIT_FADE));
            let latency = self.outputs.rack.needed(2).map_or(0.0, |needed| needed - self.now());
            std::thread::sleep(Duration::from_secs_f32(QUIT_FADE + latency.clamp(0.0, 0.5) as f32));
        }
    }
}

/// Whether a knob's position is replaced by a later one, with nothing but knobs in between.
fn is_replaced(order: &Order, later: &[Order]) -> bool {
    fn turned(order: &Order) -> Option<&crate::piece::Key> {
        match order {
            Order::Command(Command::Turn(key, _)) => Some(key),
            _ => None,
        }
    }
    turned(order).is_some_and(|key| later.iter().map_while(turned).any(|other| other == key))
}
