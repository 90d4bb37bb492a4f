//! The thread that owns the scheduler, and runs it a short horizon ahead of the listener.

use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError};

use super::clocked_devices::ClockedDevices;
use super::ends::{Publisher, SchedulerJob};
use super::foreseer::Foreseer;
use super::midi_out::Outputs;
use super::outputs::LiveOutputs;
use super::subscribers::Subscribers;
use super::{Ends, LiveFades};
use crate::devices::priority::{Priority, raise_priority, stay_awake};
use crate::devices::threads::receive_until;
use crate::engine::{Dispatcher, LONGEST_TAIL, Scheduler, TransportSource};
use crate::midi::{ClockSettings, Destination, Message, Post};
use crate::piece::Key;
use crate::protocol::{Command, Request};

/// The time between turns, and so the longest that a command waits.
const TURN: Duration = Duration::from_millis(2);
/// The part of a turn that may go into a far jump. The rest is left to other threads, which this
/// one would starve at real-time priority.
const JUMP_TIME: Duration = Duration::from_millis(1);
const JOBS_IN_A_TURN: usize = 256;
const SNAPSHOT_INTERVAL: Duration = Duration::from_millis(12);
/// Seconds of horizon beyond two buffers.
const MARGIN: f64 = 0.005;
/// Seconds of horizon where no device counts frames.
const LEAST_HORIZON: f64 = 0.012;
/// The horizon grows by the worst recent delay of this thread, up to so many seconds. That
/// allowance halves in about a minute.
const MOST_ALLOWANCE: f64 = 0.06;
const ALLOWANCE_DECAY: f64 = 0.999_97;
/// Once it is so many seconds behind, the music resumes where it was and does not rush to catch up.
const STALL: f64 = 0.25;
/// After a standstill this long, the waiting pulses of a followed clock are too old to use.
const SUSPENSION: Duration = Duration::from_secs(2);
/// The longest wait for a device to show its timing.
const SETTLING: Duration = Duration::from_secs(2);
/// Seconds that outside synths get to load their programs before the first note.
const LOADING: f64 = 0.08;
/// Seconds after a piece's end by which the latest port has had its last message.
const LAST_MESSAGE: f64 = 0.15;
/// Seconds of the fade at quitting.
const QUIT_FADE: f32 = 0.08;
/// The key, velocity and seconds of a test note.
const TEST_NOTE: (u8, u8, f64) = (60, 100, 0.5);

pub struct SchedulerThread {
    pub scheduler: Scheduler,
    pub foreseer: Foreseer,
    pub transport: TransportSource,
    pub sink: Dispatcher<LiveOutputs>,
    pub ends: Ends,
    pub jobs: Receiver<SchedulerJob>,
    pub publisher: Publisher,
    /// From one of the system's ports. JACK's come through its device.
    pub clock_messages: Receiver<(Instant, Message)>,
    /// Seconds by which the earliest port is sent to ahead of the sound.
    pub lead: f64,
    /// Seconds added to the horizon for this thread's own delays.
    pub allowance: f64,
    pub fades: LiveFades,
    #[cfg(feature = "link")]
    pub link: super::link::LinkExchange,
}

impl SchedulerThread {
    /// Plays until the instrument quits, or the piece has ended and rung out.
    pub fn run(mut self) {
        raise_priority(Priority::Scheduler);
        stay_awake();
        self.settle();
        let loading = if self.sink.outputs.midi.has_ports() { LOADING } else { 0.0 };
        let delay = self.horizon() + loading;
        self.devices().hold_back(delay);
        let (mut last, mut published) = (Instant::now(), Instant::now());
        while !(self.ends.state.is_quitting() || self.has_rung_out()) {
            self.turn();
            if published.elapsed() >= SNAPSHOT_INTERVAL {
                published = Instant::now();
                self.publish();
            }
            while last.elapsed() < JUMP_TIME && self.scheduler.continue_jump(&mut self.sink) {}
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
        self.devices().poll();
        self.devices().keep_time();
        self.sink.outputs.tend().into_iter().for_each(|port| self.sink.reconnect(port));
        self.do_jobs();
        self.foreseer.serve(&mut self.scheduler, &self.ends.notices);
        self.scheduler.flush(&mut self.sink);
        let level = self.fades.level(&self.scheduler);
        self.devices().feed().into_iter().for_each(|feed| feed.set_level(level));
        let mut now = self.now();
        if let Some(clock) = self.transport.midi_clock() {
            let devices = &mut self.sink.outputs.devices;
            clock.foresees_loops = devices.feed().is_some();
            // JACK's pulses are timed in frames, so a silence between them must be too.
            now = devices.receive_clock(|time, it| clock.receive(time, it)).unwrap_or(now);
        }

        // The horizon is read before the check for a stall. Were it read after, a stall between the
        // two would go unseen and its notes would be played in a burst.
        let horizon = self.horizon();
        let due = self.devices().needed(0).unwrap_or_default().max(self.now());
        if self.transport.leaves_place() && due - self.scheduler.computed() > STALL {
            return self.go_on_from_here();
        }
        #[cfg(feature = "link")]
        self.link.read(&mut self.transport, &self.sink.outputs.devices, &self.ends.notices);
        self.scheduler.advance(now, horizon, &mut self.transport, &mut self.sink);
        #[cfg(feature = "link")]
        self.link.write(&mut self.transport);
    }

    fn devices(&mut self) -> &mut ClockedDevices {
        &mut self.sink.outputs.devices
    }

    /// The second of the piece that is heard now.
    fn now(&self) -> f64 {
        self.sink.outputs.devices.seconds_at(Instant::now())
    }

    /// The second up to which events must have been sent.
    fn horizon(&self) -> f64 {
        let least = self.now() + LEAST_HORIZON;
        let needed = self.sink.outputs.devices.needed(2);
        needed.map_or(least, |needed| least.max(needed + MARGIN)) + self.lead + self.allowance
    }

    fn has_rung_out(&mut self) -> bool {
        let Some((_, ended)) = self.scheduler.finished() else { return false };
        // A device that has stalled never finishes, so the wait has a limit of its own.
        let is_ringing = self.devices().feed().is_some_and(|feed| !feed.has_rung_out())
            && !self.fades.fades_out();
        self.now() - ended > if is_ringing { LONGEST_TAIL } else { LAST_MESSAGE }
    }

    /// Moves the rest of the music to the horizon, so that none of it is late.
    fn go_on_from_here(&mut self) {
        let behind = self.horizon() - self.scheduler.computed();
        self.devices().hold_back(behind.max(0.0));
    }

    /// Sleeps, but wakes for a message of a clock that is followed.
    fn wait(&mut self, until: Instant) {
        let sleep = || std::thread::sleep(until.saturating_duration_since(Instant::now()));
        let Some(clock) = self.transport.midi_clock() else {
            // A channel spins before it sleeps, which would be much of this thread's work.
            self.clock_messages.try_iter().for_each(drop);
            return sleep();
        };
        let first = receive_until(&self.clock_messages, until);
        if first == Err(RecvTimeoutError::Disconnected) {
            sleep();
        }
        for (came, message) in first.into_iter().chain(self.clock_messages.try_iter()) {
            clock.receive(self.sink.outputs.devices.seconds_at(came), message);
        }
    }

    /// Waits until the devices have shown when their frames are heard.
    fn settle(&mut self) {
        let deadline = Instant::now() + SETTLING;
        self.devices().poll();
        while !(self.devices().is_settled() || self.ends.state.is_quitting())
            && Instant::now() < deadline
        {
            std::thread::sleep(TURN);
            self.devices().poll();
        }
        self.devices().keep_time();
    }

    /// Finds the time again after this thread stood still, as the devices may have too.
    fn resume(&mut self, standstill: Duration) {
        self.devices().poll();
        self.devices().unsettle();
        self.settle();
        match self.transport.midi_clock() {
            None => self.go_on_from_here(),
            Some(clock) if standstill > SUSPENSION => {
                self.clock_messages.try_iter().for_each(drop);
                clock.give_up();
            }
            Some(_) => {}
        }
    }

    fn do_jobs(&mut self) {
        let jobs: Vec<SchedulerJob> = self.jobs.try_iter().take(JOBS_IN_A_TURN).collect();
        let is_outdated: Vec<bool> =
            (0..jobs.len()).map(|at| is_replaced(&jobs[at], &jobs[at + 1..])).collect();
        for (job, _) in jobs.into_iter().zip(is_outdated).filter(|(_, outdated)| !outdated) {
            match job {
                SchedulerJob::Command(Command::Undo) => self.undo(),
                SchedulerJob::Command(command) => self.command(command),
                SchedulerJob::CopySequencer(to) => {
                    let _ = to.try_send(self.scheduler.sequencer().clone());
                }
                SchedulerJob::Subscribe(name, to) => {
                    let standing = self.sink.standing().clone();
                    self.subscribers().add(name, to, &standing);
                }
                SchedulerJob::Unsubscribe(name) => self.subscribers().close_those(|it| it == name),
                SchedulerJob::Rewire(mut outputs, done) => {
                    self.rewire(&mut outputs);
                    // Closing a port can take time, so the old ones go back.
                    let _ = done.try_send(outputs);
                }
                SchedulerJob::AddJackPorts(added) => self.devices().add_jack_ports(added),
                SchedulerJob::Follow(clock) => self.follow(&clock),
                SchedulerJob::TestNote(destination) => self.play_test_note(&destination),
                SchedulerJob::TimeOfDay(instant, after_midnight) => {
                    let seconds = self.devices().seconds_at(instant);
                    self.scheduler.set_time_of_day(seconds, after_midnight);
                }
            }
        }
    }

    /// The subscribers, at the first tick not yet computed.
    fn subscribers(&mut self) -> &mut Subscribers {
        let (tick, seconds) = (self.scheduler.sequencer().now(), self.scheduler.computed());
        let deadline = self.devices().instant_of(seconds);
        self.sink.outputs.subscribers.reach(tick, seconds, deadline);
        &mut self.sink.outputs.subscribers
    }

    /// Leaves the old ports in `new`.
    fn rewire(&mut self, new: &mut Outputs) {
        self.lead = new.lead();
        let present = (self.scheduler.sequencer().now(), self.scheduler.timeline());
        let swap = |it: &mut LiveOutputs| it.midi.swap(&mut new.midi, &mut it.devices);
        self.sink.rewire(present, &new.destinations, &new.clock_offsets, swap);
    }

    fn follow(&mut self, clock: &ClockSettings) {
        self.devices().receive_clock(|_, _| {});
        let followed_clock = !self.transport.leaves_place();
        self.transport = TransportSource::new(clock, self.scheduler.sequencer().bpm());
        self.scheduler.change_leader(&self.transport, &mut self.sink);
        if followed_clock && self.transport.leaves_place() {
            self.go_on_from_here();
        }
    }

    fn play_test_note(&mut self, destination: &Destination) {
        let (start, (key, velocity, seconds)) = (self.horizon(), TEST_NOTE);
        let LiveOutputs { midi, devices, .. } = &mut self.sink.outputs;
        let Some(port) = destination.port.as_ref().and_then(|it| midi.index_of(it)) else { return };
        let channel = destination.channel.map_or(0, |channel| channel - 1);
        midi.send(port, Some(start), Message::NoteOn { channel, key, velocity }, devices);
        midi.send(port, Some(start + seconds), Message::NoteOff { channel, key }, devices);
    }

    fn command(&mut self, command: Command) {
        let now = self.now();
        let result = self.scheduler.command(command, now, &mut self.transport, &mut self.sink);
        result.unwrap_or_else(|refusal| self.ends.notices.warn(refusal));
    }

    /// Says so when it takes back a stored scene, the one step of undo that cannot be heard.
    fn undo(&mut self) {
        let before = self.scheduler.sequencer().piece().clone();
        self.command(Command::Undo);
        let after = self.scheduler.sequencer().piece();
        if before.document == after.document && before.scenes != after.scenes {
            self.ends.notices.say("undo took back a stored scene; redo stores it again");
        }
    }

    fn publish(&mut self) {
        let heard = self.sink.outputs.devices.instant_of(self.scheduler.computed());
        self.publisher.publish(heard, self.scheduler.sequencer().snapshot());
        let peak = self.devices().feed().map(|feed| feed.peak()).unwrap_or_default();
        self.publisher.set_meters(peak, self.transport.leader_bpm().map(|bpm| bpm as f32));
    }

    /// Ends every note, and lets the sound fade so that it stops without a click.
    fn finish(mut self) {
        self.ends.requests.send(Request::Quit);
        self.do_jobs();
        self.scheduler.stop(&mut self.sink);
        self.sink.outputs.post_to_all_ports(Post::Release);
        self.sink.outputs.subscribers.close();
        let latency = self.devices().needed(2).map_or(0.0, |needed| needed - self.now());
        if let Some(feed) = self.devices().feed() {
            feed.fade_out(QUIT_FADE);
            std::thread::sleep(Duration::from_secs_f32(QUIT_FADE + latency.clamp(0.0, 0.5) as f32));
        }
    }
}

impl Drop for SchedulerThread {
    /// Also runs in a panic, so that the program ends and unsaved work can be kept.
    fn drop(&mut self) {
        self.publisher.finish(self.scheduler.sequencer());
    }
}

/// Whether a knob's position is replaced by a later one, with nothing but knobs in between.
fn is_replaced(job: &SchedulerJob, later: &[SchedulerJob]) -> bool {
    fn turned(job: &SchedulerJob) -> Option<&Key> {
        match job {
            SchedulerJob::Command(Command::Turn(key, _)) => Some(key),
            _ => None,
        }
    }
    turned(job).is_some_and(|key| later.iter().map_while(turned).any(|other| other == key))
}
