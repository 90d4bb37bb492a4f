//! Plays a spooled mix through a gain and the limiter, and finds the gain for a wanted loudness.

use std::io;
use std::ops::RangeInclusive;
use std::path::Path;

use ebur128::{EbuR128, Mode};

use super::format::Format;
use super::opus;
use super::spool::{CHUNK, Spool};
use crate::files::FileError;
use crate::synth::{PeakLimiter, ease};
use crate::text::{Invalid, with_decimal_points};

/// The figures that may be asked for, in LUFS.
const LOUDNESSES: RangeInclusive<f64> = -60.0..=-5.0;
/// Misses in LU: one that ends the search, and the most that is promised.
const CLOSE: f64 = 0.1;
const TOLERANCE: f64 = 0.4;
const MOST_TRIALS: u32 = 8;
/// The most that the limiter may take off the highest peak, in dB. Past that it is distortion.
const MOST_LIMITING: f64 = 12.0;
/// A lossy codec raises peaks, so its ceiling is so many dB lower.
const LOSSY_HEADROOM: f64 = 1.0;
/// Seconds of a loop's end that run through the limiter first, so that its start is limited as it
/// is when it comes round.
const PRIMING: u64 = 2;
/// Frames over which the end of a loop is led into that first run's gain.
const BLEND: u64 = 4096;

/// Reads a figure such as `-16` or `-16 LUFS`.
pub fn read_loudness(text: &str) -> Result<f64, Invalid> {
    let lower = with_decimal_points(text.trim())?.to_lowercase().replace('\u{2212}', "-");
    let number = lower.trim_end_matches("lufs").trim().parse().ok();
    number.filter(|number| LOUDNESSES.contains(number)).ok_or_else(|| {
        let (least, most) = LOUDNESSES.into_inner();
        Invalid::is_not(text, format!("a loudness from {least} to {most} LUFS, such as -16"))
    })
}

/// Why a pass over the spool ended early.
pub(super) enum Stop {
    Cancelled,
    Failed(FileError),
}

impl From<FileError> for Stop {
    fn from(error: FileError) -> Self {
        Self::Failed(error)
    }
}

/// Takes the number of a first frame, and the two channels from there on.
pub(super) type Take<'a> = &'a mut dyn FnMut(i64, &[f32], &[f32]) -> Result<(), FileError>;

/// Makes passes over a spool.
pub(super) struct Mastering<'a> {
    pub spool: Spool,
    pub format: Format,
    /// The file that errors name.
    pub path: &'a Path,
    /// Told the share of a pass that is done. It cancels by returning false.
    pub goes_on: &'a mut dyn FnMut(f64) -> bool,
}

impl Mastering<'_> {
    /// The gain in dB at which the limited mix has the `wanted` integrated loudness.
    pub fn find_gain(&mut self, wanted: f64) -> Result<f64, Stop> {
        let (mut loudness, peak) = self.measure(None)?;
        let refuse = |path, reason: &str| {
            Err(FileError::invalid(path, format!("cannot reach {wanted} LUFS: {reason}")).into())
        };
        if !loudness.is_finite() {
            return refuse(self.path, "it is silent, or shorter than the 0.4 s that a meter needs");
        }
        let ceiling = decibels(PeakLimiter::CEILING.into()) - self.headroom();
        let most = ceiling + MOST_LIMITING - decibels(peak);
        // Each further decibel gives less as the limiter works harder, so the slope is learnt.
        let (mut gain, mut slope) = (0.0, 1.0);
        for trial in 0..MOST_TRIALS {
            let next = (gain + (wanted - loudness) / slope).min(most);
            if trial > 0 && ((wanted - loudness).abs() < CLOSE || next == gain) {
                break;
            }
            let (reached, _) = self.measure(Some(next))?;
            if next != gain && trial > 0 {
                slope = ((reached - loudness) / (next - gain)).clamp(0.05, 1.0);
            }
            (gain, loudness) = (next, reached);
        }
        if (wanted - loudness).abs() <= TOLERANCE {
            return Ok(gain);
        }
        let reason = format!(
            "its peaks would have to be cut by more than {MOST_LIMITING} dB; the nearest is \
             {loudness:.1} LUFS"
        );
        refuse(self.path, &reason)
    }

    /// Gives `take` every frame, and a margin on each side of a loop. With a `gain` in dB they have
    /// been through that and the limiter.
    pub fn play(&mut self, gain: Option<f64>, take: Take) -> Result<(), Stop> {
        let (frames, is_loop) = (self.spool.frames() as i64, self.spool.is_loop());
        let rate = self.format.sample_rate;
        let (mut first, end) = match is_loop {
            true => (-((PRIMING * u64::from(rate)) as i64), frames + opus::MARGIN as i64),
            false => (0, frames),
        };
        let mut limiter = gain.map(|gain| {
            let [before, after] = [gain + self.headroom(), -self.headroom()].map(amplitude);
            PeakLimiter::new(rate, before, after)
        });
        let latency = limiter.as_ref().map_or(0, |limiter| limiter.latency() as i64);
        let mut seam = Seam::new(if is_loop { frames } else { 0 });
        let [mut left, mut right] = [(); 2].map(|()| vec![0.0; CHUNK]);
        let wanted = first;
        first -= latency;
        while first < end {
            // What comes out while the limiter fills is a chunk of its own, and is dropped.
            let length = if first < wanted { latency } else { (end - first).min(CHUNK as i64) };
            let (left, right) = (&mut left[..length as usize], &mut right[..length as usize]);
            self.spool.read(first + latency, left, right).map_err(|cause| self.error(cause))?;
            limiter.iter_mut().for_each(|limiter| limiter.process(left, right));
            if first >= wanted {
                seam.blend(first, [left, right]);
                take(first, left, right)?;
            }
            first += length;
            if !(self.goes_on)((first as f64 / end.max(1) as f64).max(0.0)) {
                return Err(Stop::Cancelled);
            }
        }
        Ok(())
    }

    /// The integrated loudness by ITU-R BS.1770, and the highest sample.
    fn measure(&mut self, gain: Option<f64>) -> Result<(f64, f64), Stop> {
        let (path, frames) = (self.path, self.spool.frames() as i64);
        let fault = |error| FileError::write(path, io::Error::other(error));
        // A histogram keeps memory flat.
        let mode = Mode::I | Mode::HISTOGRAM;
        let mut meter = EbuR128::new(2, self.format.sample_rate, mode).map_err(fault)?;
        let mut peak = 0.0_f32;
        self.play(gain, &mut |first, left, right| {
            let index = |frame: i64| (frame - first).clamp(0, left.len() as i64) as usize;
            let channels = [left, right].map(|channel| &channel[index(0)..index(frames)]);
            peak = channels.into_iter().flatten().fold(peak, |peak, it| peak.max(it.abs()));
            meter.add_frames_planar_f32(&channels).map_err(fault)
        })?;
        Ok((meter.loudness_global().map_err(fault)?, peak.into()))
    }

    fn headroom(&self) -> f64 {
        if self.format.is_lossy { LOSSY_HEADROOM } else { 0.0 }
    }

    fn error(&self, cause: io::Error) -> FileError {
        FileError::write(self.path, cause)
    }
}

/// The limiter does not release at just the same moments on each lap. So the end of a loop fades
/// into the same frames as they were just before its start, and no step in gain is left.
struct Seam {
    frames: i64,
    before_start: [Vec<f32>; 2],
}

impl Seam {
    fn new(frames: i64) -> Self {
        Self {
            frames,
            before_start: [(); 2].map(|()| vec![0.0; frames.min(BLEND as i64) as usize]),
        }
    }

    fn blend(&mut self, first: i64, channels: [&mut [f32]; 2]) {
        for (channel, kept) in channels.into_iter().zip(&mut self.before_start) {
            let (length, end) = (kept.len() as i64, first + channel.len() as i64);
            for frame in first.max(-length)..end.min(0) {
                kept[(frame + length) as usize] = channel[(frame - first) as usize];
            }
            for frame in first.max(self.frames - length)..end.min(self.frames) {
                let index = (frame + length - self.frames) as usize;
                let sample = &mut channel[(frame - first) as usize];
                *sample += (kept[index] - *sample) * ease((index + 1) as f32 / length as f32);
            }
        }
    }
}

fn decibels(amplitude: f64) -> f64 {
    20.0 * amplitude.log10()
}

fn amplitude(decibels: f64) -> f32 {
    10_f64.powf(decibels / 20.0) as f32
}
