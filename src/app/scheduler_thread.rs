//! The thread that owns the sequencer, and runs it a short horizon ahead of the listener.

use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError};

use super::ends::{Publisher, SchedulerJob};
use super::midi_out::TRANSPORT_LEAD;
use super::outputs::Outputs;
use super::tail::Tail;
use super::{Ends, Notices, Player, Requests, State};
use crate::devices::threads::{Priority, raise_priority, receive_until};
use crate::midi::{Message, Post};
use crate::protocol::{Command, Request};

/// The time between turns, and so the longest that a command waits.
const TURN: Duration = Duration::from_millis(2);
const JOBS_IN_A_TURN: usize = 256;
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

pub struct SchedulerThread {
    player: Player,
    outputs: Outputs,
    requests: Requests,
    state: State,
    notices: Notices,
    jobs: Receiver<SchedulerJob>,
    publisher: Publisher,
    /// Clock messages from one of the system's ports.
    clock: Receiver<(Instant, Message)>,
    received: Vec<(f64, Message)>,
    /// Seconds by which the earliest port is sent to ahead of the sound.
    lead: f64,
    allowance: f64,
    tail: Tail,
    published: Instant,
}

impl SchedulerThread {
    pub fn new(
        player: Player,
        outputs: Outputs,
        ends: &Ends,
        jobs: Receiver<SchedulerJob>,
        publisher: Publisher,
        clock: Receiver<(Instant, Message)>,
        lead: f64,
    ) -> Self {
        Self {
            player,
            outputs,
            requests: ends.requests.clone(),
            state: ends.state.clone(),
            notices: ends.notices.clone(),
            jobs,
            publisher,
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
        raise_priority(Priority::Scheduler);
        self.settle();
        let loading = if self.outputs.midi.has_ports() { LOADING } else { 0.0 };
        self.outputs.devices.hold_back(self.horizon() + loading);
        let mut last = Instant::now();
        while !self.state.is_quitting() {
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
        self.outputs.devices.listen();
        self.outputs.devices.keep_time();
        self.outputs.tend();
        self.do_jobs(self.now());
        self.player.flush(&mut self.outputs);
        // JACK's pulses are timed in frames, and so is their absence.
        let now = self.outputs.devices.receive(&mut self.received).unwrap_or(self.now());
        for (time, message) in self.received.drain(..) {
            self.player.receive(time, message, now, &mut self.outputs);
        }

        // In this order, so that a standstill at any moment is seen before it is played through.
        let horizon = self.horizon();
        let due = self.outputs.devices.needed(0).unwrap_or_default().max(self.now());
        if self.player.follower().is_none() && due - self.player.computed() > STALL {
            return self.go_on_from_here();
        }
        self.player.foresees_loops = self.outputs.devices.feed().is_some();
        self.player.advance(now, horizon, &mut self.outputs);
        self.publish();
        // A performer who ends an endless piece may go on to another.
        let has_length = self.player.sequencer().piece().form.length.is_some();
        let elapsed = self.outputs.ended.filter(|_| has_length).map(|ended| self.now() - ended);
        if self.tail.is_over(elapsed, self.outputs.devices.feed()) {
            self.requests.send(Request::Quit);
        }
    }

    /// The second of the piece that is heard now.
    fn now(&self) -> f64 {
        self.outputs.devices.seconds_at(Instant::now())
    }

    /// The second up to which events must have been sent.
    fn horizon(&self) -> f64 {
        let least = self.now() + LEAST_HORIZON;
        let needed =
            self.outputs.devices.needed(2).map_or(least, |needed| least.max(needed + MARGIN));
        needed + self.lead + self.allowance
    }

    /// Moves the rest of the music to the horizon, so that none of it is late.
    fn go_on_from_here(&mut self) {
        self.outputs.devices.hold_back((self.horizon() - self.player.computed()).max(0.0));
    }

    /// Sleeps, but wakes for a clock message.
    fn wait(&mut self, until: Instant) {
        let first = receive_until(&self.clock, until);
        if first == Err(RecvTimeoutError::Disconnected) {
            std::thread::sleep(until.saturating_duration_since(Instant::now()));
        }
        let messages = first.into_iter().chain(self.clock.try_iter());
        self.received.extend(messages.map(|(at, it)| (self.outputs.devices.seconds_at(at), it)));
    }

    /// Waits until the devices have shown when their frames are heard.
    fn settle(&mut self) {
        let deadline = Instant::now() + SETTLING;
        self.outputs.devices.listen();
        while !(self.outputs.devices.is_settled() || self.state.is_quitting())
            && Instant::now() < deadline
        {
            std::thread::sleep(TURN);
            self.outputs.devices.listen();
        }
        self.outputs.devices.keep_time();
    }

    /// Finds the time again after this thread stood still, as the devices may have too.
    fn resume(&mut self, standstill: Duration) {
        self.outputs.devices.listen();
        self.outputs.devices.unsettle();
        self.settle();
        if self.player.follower().is_none() {
            self.go_on_from_here();
        } else if standstill > SUSPENSION {
            self.received.clear();
            self.clock.try_iter().for_each(drop);
            self.player.lose_clock(self.now(), &mut self.outputs);
        }
    }

    fn do_jobs(&mut self, now: f64) {
        let jobs: Vec<SchedulerJob> = self.jobs.try_iter().take(JOBS_IN_A_TURN).collect();
        let is_outdated: Vec<bool> =
            (0..jobs.len()).map(|at| is_replaced(&jobs[at], &jobs[at + 1..])).collect();
        for (job, _) in jobs.into_iter().zip(is_outdated).filter(|(_, outdated)| !outdated) {
            match job {
                SchedulerJob::Command(Command::Undo) => self.undo(now),
                SchedulerJob::Command(command) => self.command(command, now),
                SchedulerJob::CopySequencer(to) => {
                    drop(to.try_send(self.player.sequencer().clone()))
                }
                SchedulerJob::Subscribe(subscriber) => self.outputs.subscribers.push(subscriber),
            }
        }
    }

    fn command(&mut self, command: Command, now: f64) {
        if let Err(refusal) = self.player.command(command, now, &mut self.outputs) {
            self.notices.warn(refusal);
        }
    }

    /// Tells of a scene that it takes back, since every other step of undo can be heard.
    fn undo(&mut self, now: f64) {
        let scenes = self.player.sequencer().piece().scenes.clone();
        self.command(Command::Undo, now);
        if scenes != self.player.sequencer().piece().scenes {
            self.notices.say("undo took back a stored scene; redo stores it again");
        }
    }

    fn publish(&mut self) {
        if self.published.elapsed() >= SNAPSHOT_INTERVAL {
            self.published = Instant::now();
            let heard = self.outputs.devices.instant_of(self.player.computed());
            self.publisher.publish(heard, self.player.sequencer().snapshot());
            let peak = self.outputs.devices.feed().map(|feed| feed.peak()).unwrap_or_default();
            let follower = self.player.follower().filter(|follower| follower.is_locked());
            self.publisher.set_meters(peak, follower.map(|follower| follower.bpm() as f32));
        }
    }

    /// Ends every note, and lets the sound fade so that it stops without a click.
    fn finish(mut self) {
        self.do_jobs(self.now());
        self.player.stop(&mut self.outputs);
        self.outputs.midi.post_to_all(Post::Release, &mut self.outputs.devices);
        self.outputs.subscribers.clear();
        if let Some(feed) = self.outputs.devices.feed() {
            feed.fade(Some(QUIT_FADE));
            let latency = self.outputs.devices.needed(2).map_or(0.0, |needed| needed - self.now());
            std::thread::sleep(Duration::from_secs_f32(QUIT_FADE + latency.clamp(0.0, 0.5) as f32));
        }
    }
}

impl Drop for SchedulerThread {
    /// Also runs in a panic, so that the program ends and unsaved work can be kept.
    fn drop(&mut self) {
        self.publisher.finish(self.player.sequencer());
    }
}

/// Whether a knob's position is replaced by a later one, with nothing but knobs in between.
fn is_replaced(job: &SchedulerJob, later: &[SchedulerJob]) -> bool {
    fn turned(job: &SchedulerJob) -> Option<&crate::piece::Key> {
        match job {
            SchedulerJob::Command(Command::Turn(key, _)) => Some(key),
            _ => None,
        }
    }
    turned(job).is_some_and(|key| later.iter().map_while(turned).any(|other| other == key))
}
