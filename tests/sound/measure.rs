//! Figures of rendered sound.

use std::f64::consts::{PI, TAU};

use ebur128::{EbuR128, Mode};
use realfft::RealFftPlanner;

use crate::score::Audio;

pub fn decibels(amplitude: f64) -> f64 {
    20.0 * amplitude.max(1e-15).log10()
}

pub fn hertz(key: f64) -> f64 {
    440.0 * ((key - 69.0) / 12.0).exp2()
}

/// The highest sample, in decibels.
pub fn peak(audio: &Audio) -> f64 {
    assert!(audio.samples().all(f32::is_finite));
    decibels(audio.samples().fold(0.0_f32, |peak, sample| peak.max(sample.abs())).into())
}

/// The RMS level of one channel, in decibels.
pub fn channel_level(samples: &[f32]) -> f64 {
    decibels((dot(samples, samples) / samples.len() as f64).sqrt())
}

/// The RMS level, in decibels.
pub fn level(audio: &Audio) -> f64 {
    channel_level(&audio.samples().collect::<Vec<_>>())
}

fn dot(first: &[f32], second: &[f32]) -> f64 {
    first.iter().zip(second).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum()
}

pub fn correlation(first: &[f32], second: &[f32]) -> f64 {
    dot(first, second) / (dot(first, first) * dot(second, second)).sqrt()
}

/// What is left of `first` without `second`.
pub fn difference(first: &Audio, second: &Audio) -> Audio {
    let less =
        |first: &[f32], second: &[f32]| first.iter().zip(second).map(|(a, b)| a - b).collect();
    let (left, right) = (less(&first.left, &second.left), less(&first.right, &second.right));
    Audio { left, right, rate: first.rate }
}

fn meter(audio: &Audio, mode: Mode) -> EbuR128 {
    let mut meter = EbuR128::new(2, audio.rate, mode).expect("a stereo meter");
    meter.add_frames_planar_f32(&[&audio.left, &audio.right]).expect("two channels");
    meter
}

/// Integrated loudness, in LUFS.
pub fn loudness(audio: &Audio) -> f64 {
    meter(audio, Mode::I).loudness_global().expect("the mode has it")
}

/// In decibels, by ITU-R BS.1770.
pub fn true_peak(audio: &Audio) -> f64 {
    let meter = meter(audio, Mode::TRUE_PEAK);
    let side = |side| meter.true_peak(side).expect("the mode has it");
    decibels(side(0).max(side(1)))
}

/// The amplitudes of the left channel's frequencies.
pub struct Spectrum {
    pub amplitudes: Vec<f64>,
    /// Hertz from one to the next.
    pub step: f64,
}

impl Spectrum {
    /// Through a Blackman-Harris window, whose leakage is 92 dB down beyond four steps.
    pub fn of(audio: &Audio) -> Self {
        let length = audio.left.len();
        let windowed = audio.left.iter().enumerate().map(|(index, &sample)| {
            let cosine = |multiple: f64| (multiple * TAU * index as f64 / length as f64).cos();
            let window =
                0.35875 - 0.48829 * cosine(1.0) + 0.14128 * cosine(2.0) - 0.01168 * cosine(3.0);
            f64::from(sample) * window * 2.0 / (0.35875 * length as f64)
        });
        let transform = RealFftPlanner::new().plan_fft_forward(length);
        let mut bins = transform.make_output_vec();
        transform.process(&mut windowed.collect::<Vec<_>>(), &mut bins).expect("matching lengths");
        let amplitudes = bins.iter().map(|bin| bin.norm()).collect();
        Self { amplitudes, step: f64::from(audio.rate) / length as f64 }
    }

    /// Frequencies and their powers.
    pub fn band(&self, low: f64, high: f64) -> impl Iterator<Item = (f64, f64)> + '_ {
        let bins = self.amplitudes.iter().enumerate();
        let bins = bins.map(|(index, amplitude)| (index as f64 * self.step, amplitude * amplitude));
        bins.filter(move |(hertz, _)| (low..=high).contains(hertz))
    }

    /// The level of a band, in decibels.
    pub fn level(&self, low: f64, high: f64) -> f64 {
        decibels(self.band(low, high).map(|(_, power)| power).sum::<f64>().sqrt())
    }

    /// The level of what lies within a quarter tone, or the window's width, of a frequency.
    pub fn level_at(&self, hertz: f64) -> f64 {
        let reach = self.reach(hertz);
        self.level(hertz - reach, hertz + reach)
    }

    /// The mean frequency of that same sound.
    pub fn mean_near(&self, hertz: f64) -> f64 {
        let reach = self.reach(hertz);
        self.centroid(hertz - reach, hertz + reach)
    }

    fn reach(&self, hertz: f64) -> f64 {
        (0.03 * hertz).max(5.0 * self.step)
    }

    /// The mean frequency of a band, weighted by power.
    pub fn centroid(&self, low: f64, high: f64) -> f64 {
        let weighted: f64 = self.band(low, high).map(|(hertz, power)| hertz * power).sum();
        weighted / self.band(low, high).map(|(_, power)| power).sum::<f64>()
    }
}

/// Through an eighth-order Butterworth high-pass.
pub fn above(audio: &Audio, cutoff: f64) -> Audio {
    let tangent = (PI * cutoff / f64::from(audio.rate)).tan();
    let filter = |samples: &[f32]| {
        let mut sections = [[0.0_f64; 2]; 4];
        let run = |&sample: &f32| {
            (0..).zip(&mut sections).fold(f64::from(sample), |input, (section, [band, low])| {
                let damping = 2.0 * (PI * f64::from(2 * section + 1) / 16.0).sin();
                let high = (input - (damping + tangent) * *band - *low)
                    / (1.0 + tangent * (damping + tangent));
                *low += 2.0 * tangent * (tangent * high + *band);
                *band += 2.0 * tangent * high;
                high
            }) as f32
        };
        samples.iter().map(run).collect()
    };
    Audio { left: filter(&audio.left), right: filter(&audio.right), rate: audio.rate }
}
