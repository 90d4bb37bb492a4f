//! Draws the window or the stage for each frame of a finished sound, and has ffmpeg join them.

use std::io::{self, BufReader, Seek};
use std::path::Path;

use flac_codec::decode::{FlacSampleReader, Metadata};

use super::recording::Snapshots;
use super::{RenderError, RenderOptions};
use crate::files::video::{FRAME_RATE, VideoOptions, VideoWriter, check_ffmpeg};
use crate::files::{Draft, FileError};
use crate::protocol::{Link, Status};
use crate::view::{Painter, ViewState, WindowSettings, compose};

/// Seconds in which the level meter falls by 60 dB, as in the window.
const PEAK_FALL: f32 = 1.5;

/// A video that has been found possible, and awaits its sound.
pub struct Film {
    draft: Draft,
    look: WindowSettings,
    options: VideoOptions,
}

impl Film {
    /// Fails now, and not after the sound has been rendered, if ffmpeg cannot do its part.
    pub fn prepare(path: &Path, options: &RenderOptions) -> Result<Self, RenderError> {
        let look = options.look.ok_or_else(|| RenderError::UnknownFormat(path.to_owned()))?;
        let draft = Draft::new(path)?;
        check_ffmpeg().map_err(|cause| draft.error(cause))?;
        let (fade_in, fade_out) = (options.fade_in, options.fade_out.unwrap_or(0.0));
        let options = VideoOptions { size: look.first_size(), fade_in, fade_out };
        Ok(Self { draft, look, options })
    }

    /// `sound` holds FLAC, and the video lasts as long.
    pub fn shoot(
        self,
        sound: &Draft,
        mut snapshots: Snapshots,
        goes_on: &dyn Fn(f64) -> bool,
    ) -> Result<Draft, RenderError> {
        let Self { draft, look, options } = self;
        let mut meter = Meter::open(sound)?;
        let seconds = meter.seconds();
        let frames = (seconds * f64::from(FRAME_RATE)).ceil().max(1.0) as u64;
        let mut video =
            VideoWriter::start(&draft, sound, seconds, options).map_err(|it| draft.error(it))?;
        let (mut painter, state) = (Painter::default(), ViewState::new(look));
        let mut status = Status { audio: Link::Working(String::new()), ..Status::default() };
        // Ctrl-C reaches ffmpeg too, and its end is then no fault.
        let failure = |cause| match goes_on(1.0) {
            true => draft.error(cause).into(),
            false => RenderError::Cancelled,
        };
        for frame in 0..frames {
            if !goes_on(frame as f64 / frames as f64) {
                return Err(RenderError::Cancelled);
            }
            // A frame shows the middle of its time, so it is never more than half of that out.
            let snapshot = snapshots((frame as f64 + 0.5) / f64::from(FRAME_RATE))?;
            status.peak = meter.peak_of(frame).map_err(|cause| draft.error(cause))?;
            painter.paint(&compose(&snapshot, &status, &state, options.size));
            video.write(painter.pixels()).map_err(failure)?;
        }
        video.finish().map_err(failure)?;
        Ok(draft)
    }
}

/// Reads the sound back for the level meter.
struct Meter {
    sound: FlacSampleReader<BufReader<std::fs::File>>,
    samples: Vec<i32>,
    peak: [f32; 2],
}

impl Meter {
    fn open(sound: &Draft) -> Result<Self, FileError> {
        let mut file = sound.file()?;
        file.rewind().map_err(|cause| sound.error(cause))?;
        let reader = FlacSampleReader::new(BufReader::new(file));
        let sound = reader.map_err(|error| sound.error(io::Error::other(error)))?;
        Ok(Self { sound, samples: Vec::new(), peak: [0.0; 2] })
    }

    fn seconds(&self) -> f64 {
        self.sound.total_samples().unwrap_or(0) as f64 / f64::from(self.sound.sample_rate())
    }

    /// The falling peak of each side, for each frame of the video in turn.
    fn peak_of(&mut self, frame: u64) -> io::Result<[f32; 2]> {
        let start = |frame| frame * u64::from(self.sound.sample_rate()) / u64::from(FRAME_RATE);
        self.samples.resize(2 * (start(frame + 1) - start(frame)) as usize, 0);
        let mut filled = 0;
        while filled < self.samples.len()
            && let read @ 1.. =
                self.sound.read(&mut self.samples[filled..]).map_err(io::Error::other)?
        {
            filled += read;
        }
        let full = (1_u32 << (self.sound.bits_per_sample() - 1)) as f32;
        let fall = 0.001_f32.powf(1.0 / (PEAK_FALL * FRAME_RATE as f32));
        self.peak = self.peak.map(|peak| peak * fall);
        for (sample, side) in self.samples[..filled].iter().zip([0, 1].into_iter().cycle()) {
            self.peak[side] = self.peak[side].max(sample.unsigned_abs() as f32 / full);
        }
        Ok(self.peak)
    }
}
