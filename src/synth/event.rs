//! The events that the synth acts on, small enough to cross a ring buffer.

use std::sync::Arc;

use super::notes::{Strike, TRACKS};
use crate::piece::{Bed, Kind, MasterSound, Param, SampleChoice, TrackSound, tidy};
use crate::protocol::{EventKind, Note, NoteId, TrackControl, Transport};

/// An event for the synth. Its values have been brought into range.
#[derive(Clone, Debug)]
pub struct SynthEvent(pub(super) Instruction);

#[derive(Clone, Debug)]
pub(super) enum Instruction {
    NoteOn(Strike),
    NoteOff(NoteId),
    TrackSound(usize, TrackSound),
    /// With a position from 0 to 1.
    Control(usize, TrackControl, f32),
    MasterSound(MasterSound),
    Sample(usize, Option<Arc<SampleChoice>>),
    Bed(Arc<Bed>),
    Playing(bool),
    Tempo(f64),
    Panic,
}

impl SynthEvent {
    /// The synth's part in an event, if it has one.
    pub fn from_event(event: &EventKind) -> Option<Self> {
        let action = match *event {
            EventKind::NoteOn(note) => Instruction::NoteOn(strike(&note)?),
            EventKind::NoteOff(id) => Instruction::NoteOff(id),
            EventKind::TrackSound { track, mut sound } => {
                let numbers = [
                    &mut sound.level,
                    &mut sound.pan,
                    &mut sound.spread,
                    &mut sound.delay,
                    &mut sound.reverb,
                    &mut sound.brightness,
                    &mut sound.colour,
                    &mut sound.attack,
                    &mut sound.decay,
                    &mut sound.motion,
                    &mut sound.drive,
                    &mut sound.chorus,
                    &mut sound.low_cut,
                    &mut sound.high_cut,
                    &mut sound.duck,
                ];
                confine(numbers, TrackSound::PARAMS);
                Instruction::TrackSound(track_index(track)?, sound)
            }
            EventKind::MasterSound(mut sound) => {
                let numbers = [
                    &mut sound.level,
                    &mut sound.filter,
                    &mut sound.tape,
                    &mut sound.delay_time,
                    &mut sound.delay_feedback,
                    &mut sound.delay_tone,
                    &mut sound.reverb_decay,
                    &mut sound.reverb_tone,
                    &mut sound.reverb_shimmer,
                ];
                confine(numbers, MasterSound::PARAMS);
                Instruction::MasterSound(sound)
            }
            EventKind::Sample { track, ref choice } => {
                Instruction::Sample(track_index(track)?, choice.as_deref().cloned().map(Arc::new))
            }
            EventKind::Bed(ref bed) => {
                let mut bed = bed.clone();
                confine([&mut bed.level], Bed::PARAMS);
                Instruction::Bed(Arc::new(bed))
            }
            EventKind::Transport(transport) => {
                Instruction::Playing(matches!(transport, Transport::Playing { .. }))
            }
            EventKind::Control { track, control, value } => {
                // A bend's centre is half of one more than its top.
                let top = control.most() + u16::from(control == TrackControl::Bend);
                let position = (f32::from(value) / f32::from(top)).min(1.0);
                Instruction::Control(track_index(track)?, control, position)
            }
            EventKind::Tempo(tempo) if tempo >= 0.1 && tempo.is_finite() => {
                Instruction::Tempo(tempo)
            }
            EventKind::Panic => Instruction::Panic,
            _ => return None,
        };
        Some(Self(action))
    }

    /// The memory that it shares with the synth. Its sender keeps this for as long as anything else
    /// holds it, so that the audio callback never frees it.
    pub fn shared(&self) -> Option<Arc<dyn Send + Sync>> {
        match &self.0 {
            Instruction::Sample(_, Some(choice)) => Some(choice.clone()),
            Instruction::Bed(bed) => Some(bed.clone()),
            _ => None,
        }
    }

    /// Whether it starts a note.
    pub fn is_note_on(&self) -> bool {
        matches!(self.0, Instruction::NoteOn(_))
    }
}

fn track_index(track: u8) -> Option<usize> {
    Some(usize::from(track)).filter(|&track| track < TRACKS)
}

fn strike(note: &Note) -> Option<Strike> {
    // An octave beyond MIDI's range either way leaves room for any tuning.
    if !(-12.0..140.0).contains(&note.pitch.0) || note.velocity == 0 {
        return None;
    }
    Some(Strike {
        id: note.id,
        track: track_index(note.track)?,
        voice: note.voice,
        key: note.pitch.0 as f32,
        hertz: note.pitch.hertz() as f32,
        velocity: f32::from(note.velocity.min(127)) / 127.0,
        place: if note.pan.is_nan() { 0.0 } else { note.pan.clamp(-1.0, 1.0) },
        is_played: note.cell.is_none(),
    })
}

/// Brings the numeric fields of a struct, in their order, into the ranges of its parameters.
fn confine<const FIELDS: usize>(fields: [&mut f32; FIELDS], params: &[Param]) {
    let ranges = params.iter().filter_map(|param| match param.kind {
        Kind::Number { min, max, .. } => Some((min as f32, max as f32)),
        _ => None,
    });
    for (field, (min, max)) in fields.into_iter().zip(ranges) {
        // To the decimals that a take holds, so that it sounds exactly as it was played.
        *field = if field.is_nan() { 0.0 } else { tidy(*field) as f32 }.clamp(min, max);
    }
}
