//! Drives the synth offline: exact note frames, fades, and a tail that rings out.

use super::dsp::ease;
use super::{Stem, Synth, SynthEvent};

/// The longest that a tail rings, in seconds. It fades over the last [`TAIL_FADE`] of them.
pub const LONGEST_TAIL: f64 = 40.0;
const TAIL_FADE: f64 = 8.0;
/// A tail is over when a stretch of this many seconds stays under [`SILENCE`], -90 dB. One more
/// stretch fades what is left to nothing.
const STRETCH: f64 = 0.1;
const SILENCE: f32 = 3.16e-5;
/// The most frames that are rendered at once.
const CHUNK: usize = 4096;

/// Where a [`Recorder`] puts its audio.
pub trait Sink {
    /// Why it could not take more.
    type Error;

    /// Whether it wants the stems as well as the mix.
    fn wants_stems(&self) -> bool;

    /// Takes the next frames of a stem, or of the mix for `None`. All end up equally long.
    fn write(&mut self, stem: Option<Stem>, left: &[f32], right: &[f32])
    -> Result<(), Self::Error>;
}

/// How a recording begins and ends, in frames.
#[derive(Clone, Debug, Default)]
pub struct Fades {
    /// The length of the fade in.
    pub fade_in: u64,
    /// Where it fades out. It then ends there, without a tail.
    pub fade_out: Option<std::ops::Range<u64>>,
}

impl Fades {
    /// Fades audio that begins at frame `start`, and gives how many of its frames lie before the end.
    fn apply(&self, start: u64, left: &mut [f32], right: &mut [f32]) -> usize {
        let (from, end) =
            self.fade_out.as_ref().map_or((u64::MAX, u64::MAX), |out| (out.start, out.end));
        let frames = end.saturating_sub(start).min(left.len() as u64);
        if start < self.fade_in || start + frames > from {
            for (frame, (left, right)) in (start..start + frames).zip(left.iter_mut().zip(right)) {
                let risen = (frame + 1) as f64 / self.fade_in.max(1) as f64;
                let remaining = (end - 1 - frame) as f64 / (end - from).max(1) as f64;
                let gain = ease(risen as f32) * ease(remaining as f32);
                *left *= gain;
                *right *= gain;
            }
        }
        frames as usize
    }
}

/// A synth that streams into a sink. Give it events in the order of their frames.
pub struct Recorder<S> {
    synth: Synth,
    sink: S,
    fades: Fades,
    /// Frames rendered. The mix is written the limiter's latency behind this, the stems up to it.
    frame: u64,
    mix: [Vec<f32>; 2],
    stems: Vec<(Stem, [Vec<f32>; 2])>,
}

impl<S: Sink> Recorder<S> {
    /// A recorder at frame 0.
    pub fn new(sample_rate: u32, fades: Fades, sink: S) -> Self {
        let mix = [vec![0.0; CHUNK], vec![0.0; CHUNK]];
        Self { synth: Synth::new(sample_rate), sink, fades, frame: 0, mix, stems: Vec::new() }
    }

    /// Acts on an event at the frame that has been run to.
    pub fn handle(&mut self, event: SynthEvent) {
        self.synth.handle(event);
    }

    /// Renders up to `frame`. One that has passed is no error: the next event is then late.
    pub fn run_to(&mut self, frame: u64) -> Result<(), S::Error> {
        while self.frame < frame {
            self.render((frame - self.frame).min(CHUNK as u64) as usize)?;
        }
        Ok(())
    }

    fn render(&mut self, frames: usize) -> Result<(), S::Error> {
        let [left, right] = self.mix.each_mut().map(|channel| &mut channel[..frames]);
        if self.sink.wants_stems() {
            let stems = &mut self.stems;
            self.synth.process_with_stems(left, right, &mut |stem, left, right| {
                let index =
                    stems.iter().position(|(known, _)| *known == stem).unwrap_or_else(|| {
                        stems.push((stem, Default::default()));
                        stems.len() - 1
                    });
                stems[index].1[0].extend_from_slice(left);
                stems[index].1[1].extend_from_slice(right);
            });
        } else {
            self.synth.process(left, right);
        }
        for (stem, [left, right]) in &mut self.stems {
            let kept = self.fades.apply(self.frame, left, right);
            self.sink.write(Some(*stem), &left[..kept], &right[..kept])?;
            left.clear();
            right.clear();
        }

        let latency = self.synth.latency() as u64;
        let trimmed = (latency.saturating_sub(self.frame) as usize).min(frames);
        let (left, right) = (&mut left[trimmed..], &mut right[trimmed..]);
        let kept = self.fades.apply(self.frame.saturating_sub(latency), left, right);
        self.frame += frames as u64;
        self.sink.write(None, &left[..kept], &right[..kept])
    }

    /// Releases every note and lets the sound ring out, then gives back the sink. Gives `None` if
    /// `cancelled`, which is asked ten times in each second of sound, says to stop.
    pub fn finish(mut self, cancelled: &dyn Fn() -> bool) -> Result<Option<S>, S::Error> {
        let rate = f64::from(self.synth.sample_rate());
        let frames = |seconds: f64| (seconds * rate) as u64;
        self.synth.let_go();
        let (latest, stretch) = (self.frame + frames(LONGEST_TAIL), frames(STRETCH));
        let last_fade = latest - frames(TAIL_FADE)..latest;
        let mut ending = self.fades.fade_out.get_or_insert(last_fade).clone();
        loop {
            if cancelled() {
                return Ok(None);
            }
            let (last, was_pending) =
                (ending.end + self.synth.latency() as u64, self.synth.is_pending());
            if self.frame >= last {
                return Ok(Some(self.sink));
            }
            if self.listen_to(last.min(self.frame + stretch))? < SILENCE
                && !was_pending
                && self.frame + stretch < ending.start
            {
                ending = self.frame..self.frame + stretch;
                self.fades.fade_out = Some(ending.clone());
            }
        }
    }

    /// Renders up to `frame`, and gives the highest sample of the mix on the way.
    fn listen_to(&mut self, frame: u64) -> Result<f32, S::Error> {
        let mut peak = 0.0_f32;
        while self.frame < frame {
            let frames = (frame - self.frame).min(CHUNK as u64) as usize;
            self.render(frames)?;
            let samples = self.mix.iter().flat_map(|channel| &channel[..frames]);
            peak = samples.fold(peak, |peak, sample| peak.max(sample.abs()));
        }
        Ok(peak)
    }
}
