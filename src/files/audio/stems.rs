//! The stems of a mix: which sound goes into each, and the names of their files.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use super::format::Container;
use super::seal::Seal;
use crate::engine::StemAudio;
use crate::files::numbered_paths;
use crate::piece::MOST_TRACKS;
use crate::synth::{Stem, ease};

/// The most characters of a stem's name that go into a file's.
const LONGEST_NAME: usize = 60;
/// The stems that follow the tracks'. The last is there only if a bed plays.
const RETURNS: [&str; 3] = ["delay", "reverb", "bed"];
/// Seconds before a handover in which what still rings passes from one stem to the next.
const CROSSFADE: f64 = 0.02;

/// The stems of the tracks.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stems {
    pub names: Vec<String>,
    /// In order. A track's first holds from the start.
    pub handovers: Vec<Handover>,
    pub has_bed: bool,
}

/// From `frame` on, the synth's `track` belongs to a `stem`. Both are indices.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Handover {
    pub frame: u64,
    pub track: usize,
    pub stem: usize,
}

/// Shares the synth's tracks and returns out among the stems, which still add up to them.
pub(super) struct StemMixer {
    /// For each track, the handover in force and those to come.
    handovers: [VecDeque<Handover>; MOST_TRACKS],
    crossfade: u64,
    frame: u64,
    stems: Vec<[Vec<f32>; 2]>,
}

impl StemMixer {
    pub fn new(stems: Stems, sample_rate: u32) -> Self {
        let of_track = |track| stems.handovers.iter().filter(move |it| it.track == track).copied();
        Self {
            handovers: std::array::from_fn(|track| of_track(track).collect()),
            crossfade: (CROSSFADE * f64::from(sample_rate)) as u64,
            frame: 0,
            stems: vec![Default::default(); stems.names.len() + RETURNS.len()],
        }
    }

    /// The next frames of every stem.
    pub fn mix(&mut self, parts: &[StemAudio]) -> &[[Vec<f32>; 2]] {
        let frames = parts.first().map_or(0, |(_, [left, _])| left.len());
        for channel in self.stems.as_flattened_mut() {
            channel.clear();
            channel.resize(frames, 0.0);
        }
        let delay = self.stems.len() - RETURNS.len();
        for (part, audio) in parts {
            match *part {
                Stem::Track(track) => self.share_out(track, audio),
                Stem::Delay => self.stems[delay].clone_from(audio),
                Stem::Reverb => self.stems[delay + 1].clone_from(audio),
                Stem::Bed => self.stems[delay + 2].clone_from(audio),
            }
        }
        self.frame += frames as u64;
        &self.stems
    }

    fn share_out(&mut self, track: usize, audio: &[Vec<f32>; 2]) {
        let handovers = &mut self.handovers[track];
        for (index, frame) in (self.frame..).enumerate().take(audio[0].len()) {
            while handovers.get(1).is_some_and(|next| next.frame <= frame) {
                handovers.pop_front();
            }
            let Some(present) = handovers.front() else { return };
            let next = handovers.get(1).filter(|next| next.frame - frame < self.crossfade);
            for (side, channel) in audio.iter().enumerate() {
                let mut kept = channel[index];
                if let Some(next) = next {
                    let length = self.crossfade.min(next.frame - present.frame);
                    let passed = kept * ease(1.0 - (next.frame - frame) as f32 / length as f32);
                    self.stems[next.stem][side][index] += passed;
                    kept -= passed;
                }
                self.stems[present.stem][side][index] += kept;
            }
        }
    }
}

/// `NAME-TRACK.EXT` beside `mix` for each stem and for the delay, reverb and bed, with their names.
///
/// A name is used if it is free, or holds a stem that an earlier render of this mix wrote and that
/// nobody has changed or made read-only. Otherwise it gets a number.
pub(super) fn stem_paths(
    mix: &Path,
    stems: &Stems,
    container: Container,
) -> Vec<(String, PathBuf)> {
    let returns = &RETURNS[..RETURNS.len() - usize::from(!stems.has_bed)];
    let names = stems.names.iter().map(String::as_str).chain(returns.iter().copied());
    let is_usable = |path: &Path| {
        path.symlink_metadata().map_or(true, |earlier| {
            earlier.is_file()
                && !earlier.permissions().readonly()
                && Seal::new(mix, path, container).is_on(path)
        })
    };
    // Many file systems take no notice of case.
    let folded = |path: &Path| path.to_string_lossy().to_lowercase();
    let mut paths: Vec<(String, PathBuf)> = Vec::new();
    for (index, name) in names.enumerate() {
        let is_new = |path: &Path| paths.iter().all(|(_, taken)| folded(taken) != folded(path));
        let wanted = beside(mix, &safe(name, index));
        let path = numbered_paths(&wanted).find(|it| is_new(it) && is_usable(it));
        paths.extend(path.map(|path| (name.to_owned(), path)));
    }
    paths
}

/// `NAME-WORDS.EXT` beside `mix`, for a text that starts with a number.
pub fn named_beside(mix: &Path, text: &str) -> PathBuf {
    beside(mix, &safe(text, 0))
}

/// A track's name, with nothing that could lead out of the folder or upset a file system.
fn safe(name: &str, index: usize) -> String {
    let words = name.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    let joined = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    match joined.as_str() {
        "" => format!("track{}", index + 1),
        _ => joined.chars().take(LONGEST_NAME).collect(),
    }
}

fn beside(mix: &Path, suffix: &str) -> PathBuf {
    let mut name = mix.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{suffix}."));
    name.push(mix.extension().unwrap_or_default());
    mix.with_file_name(name)
}
