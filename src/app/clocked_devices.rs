//! The devices that count frames, and the clock that they set. The scheduler's thread owns them.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::Receiver;
use ringbuf::traits::{Consumer, Producer};

use crate::devices::{AddedPorts, Attachment};
use crate::engine::{Feed, FrameFit, MasterClock};
use crate::midi::{AT_ONCE, Message, Post};

struct Device {
    id: u64,
    attachment: Attachment,
    fit: FrameFit,
    /// Whether it has been given the state of the music.
    has_joined: bool,
}

/// At most an audio device and a JACK client, which may be one and the same.
pub struct ClockedDevices {
    /// The one with audio first, since the first is the master.
    devices: Vec<Device>,
    arrivals: Receiver<Attachment>,
    arrived: u64,
    clock: MasterClock,
    epoch: Instant,
}

impl ClockedDevices {
    pub fn new(arrivals: Receiver<Attachment>, epoch: Instant) -> Self {
        Self { devices: Vec::new(), arrivals, arrived: 0, clock: MasterClock::default(), epoch }
    }

    /// Takes in new devices and their reports, and lets failed ones go.
    pub fn poll(&mut self) {
        for attachment in self.arrivals.try_iter() {
            self.arrived += 1;
            let fit = FrameFit::new(attachment.progress.rate);
            self.devices.push(Device { id: self.arrived, attachment, fit, has_joined: false });
            self.devices.sort_by_key(|device| device.attachment.feed.is_none());
        }
        self.devices.retain(|device| !device.attachment.progress.vitals.has_failed());
        for Device { attachment, fit, .. } in &mut self.devices {
            while let Some(report) = attachment.progress.next_report() {
                fit.observe(report.frame, report.frames, (report.heard - self.epoch).as_secs_f64());
            }
            attachment.feed.iter_mut().for_each(Feed::flush);
        }
    }

    /// Gives new MIDI ports to the JACK client that they belong to, if that is still open.
    pub fn add_jack_ports(&mut self, added: AddedPorts) {
        self.poll();
        let mut all = self.devices.iter_mut().map(|device| &mut device.attachment);
        if let Some(client) = all.find(|it| Arc::ptr_eq(&it.progress.vitals, &added.vitals)) {
            client.outlets.extend(added.outlets);
            client.inlet = client.inlet.take().or(added.inlet);
        }
    }

    /// Sets the clock by the first device whose timing is known.
    pub fn keep_time(&mut self) {
        let master = self.devices.iter().find(|device| device.fit.is_locked());
        self.clock.follow(master.map(|device| (device.id, &device.fit)));
    }

    pub fn is_settled(&self) -> bool {
        self.devices.iter().all(|device| device.fit.is_locked())
    }

    /// Forgets every device's timing, after the process stood still.
    pub fn unsettle(&mut self) {
        self.devices.iter_mut().for_each(|device| device.fit.unlock());
    }

    pub fn hold_back(&mut self, seconds: f64) {
        self.clock.hold_back(seconds);
    }

    /// The second of the piece that is heard at `instant`.
    pub fn seconds_at(&self, instant: Instant) -> f64 {
        self.clock.seconds_at((instant - self.epoch).as_secs_f64())
    }

    pub fn instant_of(&self, seconds: f64) -> Instant {
        self.epoch + Duration::from_nanos(self.nanoseconds_of(seconds).max(0) as u64)
    }

    /// Nanoseconds from the epoch to when a second of the piece is heard.
    pub fn nanoseconds_of(&self, seconds: f64) -> i64 {
        (self.clock.time_of(seconds) * 1e9) as i64
    }

    /// The latest second that any device will need within so many more `buffers`.
    pub fn needed(&self, buffers: i64) -> Option<f64> {
        let needs = self.devices.iter().filter(|device| device.fit.is_locked()).map(|device| {
            let latency = device.attachment.feed.as_ref().map_or(0, Feed::latency);
            self.seconds_of(device, buffers * i64::from(device.fit.buffer()) + latency)
        });
        needs.reduce(f64::max)
    }

    pub fn feed(&mut self) -> Option<&mut Feed> {
        self.devices.first_mut()?.attachment.feed.as_mut()
    }

    /// The feed of an audio device whose timing has just become known, once.
    pub fn newly_joined(&mut self) -> Option<&mut Feed> {
        let device = self.devices.first_mut().filter(|device| device.fit.is_locked())?;
        let is_new = !std::mem::replace(&mut device.has_joined, true);
        device.attachment.feed.as_mut().filter(|_| is_new)
    }

    /// The audio device's frame for a second of the piece, while its timing is known.
    pub fn audio_frame(&self, seconds: f64) -> Option<i64> {
        self.frame_of(self.devices.first()?, seconds)
    }

    /// The frame of JACK's MIDI outputs for a second of the piece.
    pub fn outlet_frame(&self, seconds: f64) -> i64 {
        let device = self.devices.iter().find(|device| !device.attachment.outlets.is_empty());
        device.and_then(|device| self.frame_of(device, seconds)).unwrap_or(AT_ONCE)
    }

    /// Posts to one of JACK's MIDI outputs, and says whether there was room.
    pub fn post(&mut self, outlet: usize, post: Post) -> bool {
        let mut rings =
            self.devices.iter_mut().filter_map(|it| it.attachment.outlets.get_mut(outlet));
        rings.next().is_none_or(|ring| ring.try_push(post).is_ok())
    }

    /// Hands over what JACK's clock input has received, each message with its second, and gives
    /// the second up to which it has listened.
    pub fn receive_clock(&mut self, mut take: impl FnMut(f64, Message)) -> Option<f64> {
        let is_listening = |it: &Device| it.attachment.inlet.is_some() && it.fit.is_locked();
        let index = self.devices.iter().position(is_listening)?;
        let listened = self.seconds_of(&self.devices[index], 0);
        let Device { attachment, fit, .. } = &mut self.devices[index];
        let received = attachment.inlet.as_mut()?.pop_iter();
        received.for_each(|(frame, it)| take(self.clock.seconds_at(fit.time_of(frame)), it));
        Some(listened)
    }

    fn frame_of(&self, device: &Device, seconds: f64) -> Option<i64> {
        device.fit.is_locked().then(|| self.clock.frame_of(seconds, device.id, &device.fit))
    }

    /// The second of the piece so many frames after the last that a device has made.
    fn seconds_of(&self, device: &Device, frames_ahead: i64) -> f64 {
        let frame = device.attachment.progress.vitals.frames() as i64 + frames_ahead;
        self.clock.seconds_at(device.fit.time_of(frame))
    }
}
