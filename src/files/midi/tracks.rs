//! The tracks of a MIDI file: one for each track of each piece.

use std::io;
use std::path::Path;

use midly::TrackEventKind;
use midly::live::LiveEvent;

use super::chunk::Chunk;
use crate::files::lineup::{Lineup, MOST_PARTS, Part};
use crate::midi::{Message, Routed, Router};
use crate::music::Tick;
use crate::piece::MOST_TRACKS;

/// Controllers that only mean something in a sequence: data entry, NRPN and RPN.
const SEQUENCED: [u8; 8] = [6, 38, 96, 97, 98, 99, 100, 101];

#[derive(Debug)]
struct FileTrack {
    part: Part,
    chunk: Chunk,
    channel: Option<u8>,
    /// Whether it was there from the start or has notes. Others are left out.
    is_kept: bool,
    /// Whether it has taken over from another, and has had no note since.
    has_taken_over: bool,
}

#[derive(Debug, Default)]
pub struct FileTracks {
    tracks: Vec<FileTrack>,
    /// The index that each track of the events has now.
    present: [Option<usize>; MOST_TRACKS],
    /// The channel and key of each sounding note, with the index of its track.
    sounding: Vec<((u8, u8), usize)>,
    /// The latest of each channel's program and controllers, with the index that holds it.
    settings: Vec<(Message, usize)>,
}

impl FileTracks {
    /// Gives each track of the events the file's track for the part that it is now.
    pub fn follow(&mut self, lineup: &Lineup, router: &Router, folder: &Path) -> io::Result<()> {
        let is_start = self.tracks.is_empty();
        for (track, present) in (0..).zip(&mut self.present) {
            let Some(part) = lineup.part(track) else { continue };
            let known = self.tracks.iter().position(|known| known.part == part);
            let index = match (known, *present) {
                (Some(known), _) => known,
                (None, Some(present)) if self.tracks.len() >= MOST_PARTS => present,
                (None, _) => {
                    let (chunk, channel, is_kept) = (Chunk::new(folder)?, None, is_start);
                    let new = FileTrack { part, chunk, channel, is_kept, has_taken_over: false };
                    self.tracks.push(new);
                    self.tracks.len() - 1
                }
            };
            self.tracks[index].has_taken_over |=
                present.replace(index).is_some_and(|it| it != index);
            self.tracks[index].channel = router.home_channel(track);
        }
        Ok(())
    }

    pub fn write(&mut self, Routed { mut tick, track, message, .. }: Routed) -> io::Result<()> {
        let Some(mut index) = self.present[usize::from(track)] else { return Ok(()) };
        match message {
            Message::NoteOn { channel, key, .. } => {
                self.sounding.push(((channel, key), index));
                self.tracks[index].is_kept = true;
                if std::mem::take(&mut self.tracks[index].has_taken_over) {
                    self.repeat_settings(index, tick, channel)?;
                }
            }
            Message::NoteOff { channel, key, .. } => {
                if let Some(place) = self.sounding.iter().position(|it| it.0 == (channel, key)) {
                    index = self.sounding.remove(place).1;
                }
                // Players merge a tick's events track by track, so a note-off here would cut the
                // same key that an earlier track strikes on this tick.
                let shares = self.tracks[..index].iter().any(|it| it.channel == Some(channel));
                tick = Tick(tick - Tick(shares.into()));
            }
            _ => {
                if let Some(setting) = setting_of(message) {
                    self.settings.retain(|(known, _)| setting_of(*known) != Some(setting));
                    self.settings.push((message, index));
                }
            }
        }
        push(&mut self.tracks[index].chunk, tick, message)
    }

    /// Each with its name.
    pub fn finish(mut self) -> impl Iterator<Item = (String, Chunk)> {
        self.tracks.retain(|track| track.is_kept);
        let names = Part::names(self.tracks.iter().map(|track| &track.part));
        names.into_iter().zip(self.tracks.into_iter().map(|track| track.chunk))
    }

    /// A channel is not told again what it has already, but a DAW gives each track its own synth.
    fn repeat_settings(&mut self, index: usize, tick: Tick, channel: u8) -> io::Result<()> {
        for (message, holder) in &mut self.settings {
            if message.channel() == Some(channel) && std::mem::replace(holder, index) != index {
                push(&mut self.tracks[index].chunk, tick, *message)?;
            }
        }
        Ok(())
    }
}

/// The channel and any controller that a message sets for good.
fn setting_of(message: Message) -> Option<(u8, Option<u8>)> {
    match message {
        Message::Program { channel, .. } => Some((channel, None)),
        Message::Control { channel, controller, .. } if !SEQUENCED.contains(&controller) => {
            Some((channel, Some(controller)))
        }
        _ => None,
    }
}

fn push(chunk: &mut Chunk, tick: Tick, message: Message) -> io::Result<()> {
    match message.to_live() {
        LiveEvent::Midi { channel, message } => {
            chunk.push(tick, TrackEventKind::Midi { channel, message })
        }
        _ => Ok(()),
    }
}
