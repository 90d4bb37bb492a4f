//! The callback of the instrument's client. It never allocates, frees, locks or panics.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::{Duration, Instant};

use jack::{
    AudioOut, Client, Control, MidiIn, MidiOut, Port, ProcessHandler, ProcessScope, RawMidi,
};
use ringbuf::traits::{Consumer, Producer};
use ringbuf::{HeapCons, HeapProd};

use crate::devices::progress::Reporter;
use crate::engine::{Faults, Renderer};
use crate::midi::{AT_ONCE, Message, Outbox, Post};
use crate::piece::MOST_TRACKS;
use crate::synth::Stem;

/// What other threads tell the callback.
#[derive(Debug, Default)]
pub struct Controls {
    /// Frames from the start of a period to its being heard.
    pub latency: AtomicU32,
    /// The client is about to close, so every note must end.
    pub is_closing: AtomicBool,
}

pub struct Outlet {
    pub port: Port<MidiOut>,
    pub posts: HeapCons<Post>,
    pub outbox: Outbox,
}

pub struct Inlet {
    pub port: Port<MidiIn>,
    pub received: HeapProd<(i64, Message)>,
}

/// A MIDI port for a client that is running.
pub enum Addition {
    Outlet(Box<Outlet>),
    Inlet(Inlet),
}

pub struct Process {
    pub audio: Option<(Renderer, [Port<AudioOut>; 2])>,
    pub tracks: Vec<[Port<AudioOut>; 2]>,
    pub additions: HeapCons<Addition>,
    /// With room for every addition. They stay boxed, since unboxing would free memory.
    #[allow(clippy::vec_box)]
    pub outlets: Vec<Box<Outlet>>,
    pub inlet: Option<Inlet>,
    pub reporter: Reporter,
    pub rate: f64,
    pub controls: Arc<Controls>,
    pub faults: Arc<Faults>,
}

impl ProcessHandler for Process {
    fn process(&mut self, _: &Client, scope: &ProcessScope) -> Control {
        let latency = self.controls.latency.load(Ordering::Relaxed);
        let passed = scope.frames_since_cycle_start().min(scope.n_frames());
        let seconds = |frames| Duration::from_secs_f64(f64::from(frames) / self.rate);
        let heard = Instant::now() + seconds(latency);
        let heard = heard.checked_sub(seconds(passed)).unwrap_or(heard);

        for addition in self.additions.pop_iter() {
            match addition {
                Addition::Outlet(outlet) => self.outlets.push(outlet),
                Addition::Inlet(inlet) => self.inlet = Some(inlet),
            }
        }
        // We count frames ourselves, since the server's count skips the periods that we miss.
        let first = self.reporter.frame() as i64;
        if let Some(Inlet { port, received }) = &mut self.inlet {
            for RawMidi { time, bytes } in port.iter(scope) {
                if let Some(message) = Message::parse(bytes).filter(|it| it.channel().is_none()) {
                    let _ = received.try_push((first + i64::from(time), message));
                }
            }
        }
        let is_closing = self.controls.is_closing.load(Ordering::Relaxed);
        for outlet in &mut self.outlets {
            outlet.send(scope, first, is_closing, &self.faults);
        }
        if let Some((renderer, [left, right])) = &mut self.audio {
            self.tracks.iter_mut().flatten().for_each(|port| port.as_mut_slice(scope).fill(0.0));
            let (has_tracks, mut filled) = (!self.tracks.is_empty(), [0; MOST_TRACKS]);
            let mut copy = |stem: Stem, left: &[f32], right: &[f32]| {
                let Stem::Track(track) = stem else { return };
                let Some((ports, filled)) = self.tracks.get_mut(track).zip(filled.get_mut(track))
                else {
                    return;
                };
                for (port, samples) in ports.iter_mut().zip([left, right]) {
                    let room = port.as_mut_slice(scope).iter_mut().skip(*filled);
                    room.zip(samples).for_each(|(to, from)| *to = *from);
                }
                *filled += left.len();
            };
            let stems = has_tracks.then_some(&mut copy as _);
            renderer.process_with_stems(left.as_mut_slice(scope), right.as_mut_slice(scope), stems);
        }
        self.reporter.report(scope.n_frames() as usize, heard);
        Control::Continue
    }
}

impl Outlet {
    fn send(&mut self, scope: &ProcessScope, first: i64, is_closing: bool, faults: &Faults) {
        let mut writer = self.port.writer(scope);
        let mut write = |frame: i64, message: Message| {
            let is_note = matches!(message, Message::NoteOn { .. });
            faults.late.add((is_note && frame != AT_ONCE && frame < first).into());
            let time = frame.saturating_sub(first).max(0) as u32;
            writer.write(&RawMidi { time, bytes: message.encode(&mut [0; 3]) }).is_ok()
        };
        while self.outbox.has_room()
            && let Some(post) = self.posts.try_pop()
        {
            self.outbox.post(post, &mut |message| write(AT_ONCE, message));
        }
        if is_closing {
            self.outbox.post(Post::Release, &mut |message| write(AT_ONCE, message));
        }
        let last = first + i64::from(scope.n_frames()) - 1;
        faults.dropped.add(self.outbox.send_due(last, &mut write));
    }
}
