//! Runs a renderer offline: it removes the limiter's delay, and adds fades and stems.

use std::ops::Range;
use std::sync::Arc;

use super::ring_out::fade_out_gain;
use super::{Feed, Forerunner, Passage, Renderer, RendererEvent};
use crate::synth::{Graph, Stem, ease};

/// The most frames that are rendered at once.
const CHUNK: usize = 4096;

/// Where a [`Recorder`] puts its audio.
pub trait AudioSink {
    /// Why it could not take more.
    type Error;

    /// Whether it wants the stems as well as the mix.
    fn wants_stems(&self) -> bool;

    /// Takes the next frames of the mix.
    fn write_mix(&mut self, left: &[f32], right: &[f32]) -> Result<(), Self::Error>;

    /// Takes equally many frames of every track and return. They end up as long as the mix.
    fn write_stems(&mut self, stems: &[StemAudio]) -> Result<(), Self::Error>;
}

/// A track or an effect's return, with its left and right.
pub type StemAudio = (Stem, [Vec<f32>; 2]);

/// How a recording begins and ends, in frames.
#[derive(Clone, Debug, Default)]
pub struct Fades {
    /// The length of the fade in.
    pub fade_in: i64,
    /// Where it fades out. It then ends there, without a tail.
    pub fade_out: Option<Range<i64>>,
}

impl Fades {
    /// Fades audio that begins at frame `first`.
    fn apply(&self, first: i64, left: &mut [f32], right: &mut [f32]) {
        let fade_out = self.fade_out.as_ref().filter(|out| first + left.len() as i64 > out.start);
        if first < self.fade_in || fade_out.is_some() {
            for (frame, (left, right)) in (first..).zip(left.iter_mut().zip(right)) {
                let risen = ease(((frame + 1) as f64 / self.fade_in.max(1) as f64) as f32);
                let gain = risen * fade_out.map_or(1.0, |fade| fade_out_gain(fade, frame));
                (*left, *right) = (*left * gain, *right * gain);
            }
        }
    }
}

/// A renderer that streams into a sink. Give it events in the order of their frames.
pub struct Recorder<S> {
    renderer: Renderer,
    feed: Feed,
    sink: S,
    fades: Fades,
    /// Frames rendered. The stems are written up to here, and the mix the limiter's delay less.
    frame: i64,
    mix: [Vec<f32>; 2],
    stems: Vec<StemAudio>,
}

impl<S: AudioSink> Recorder<S> {
    /// A recorder at frame 0.
    pub fn new(sample_rate: u32, fades: Fades, sink: S) -> Self {
        let (renderer, feed) = Renderer::new(sample_rate, Arc::default());
        let mix = [vec![0.0; CHUNK], vec![0.0; CHUNK]];
        Self { renderer, feed, sink, fades, frame: 0, mix, stems: Vec::new() }
    }

    /// Has a graph play every note of a track. Call it before any event.
    pub fn host(&mut self, track: usize, graph: &Graph) {
        self.renderer.synth.host(track, graph);
    }

    /// Gives the voices to a forerunner, which then takes the events. Call it once, at frame 0.
    pub fn lend_voices(&mut self) -> Option<Forerunner> {
        self.renderer.synth.lend_voices().map(Forerunner::new)
    }

    /// Renders the forerunner's next passage, and leaves it empty.
    pub fn follow(&mut self, passage: &mut Passage) -> Result<(), S::Error> {
        self.renderer.synth.exchange(&mut passage.dry);
        for (frame, event) in passage.events.drain(..) {
            self.run_to(frame)?;
            self.handle(event);
        }
        passage.frames = 0;
        self.run_to(passage.end)
    }

    /// Goes on alone, having followed every passage.
    pub fn take_back(&mut self, forerunner: Forerunner) {
        self.renderer.synth.take_back(forerunner.voices);
    }

    /// Acts on an event at the frame that has been run to.
    pub fn handle(&mut self, event: RendererEvent) {
        self.feed.send_now(event);
        // Emptying the ring each time means that no crowd of notes can overflow it.
        self.renderer.process(&mut [], &mut []);
    }

    /// Renders up to `frame`. One that has passed is no error: the next event is then late.
    pub fn run_to(&mut self, frame: i64) -> Result<(), S::Error> {
        while self.frame < frame {
            self.render((frame - self.frame).min(CHUNK as i64) as usize)?;
        }
        Ok(())
    }

    /// Lets the sound ring out, then gives back the sink. Gives `None` if `is_cancelled`, which is
    /// asked after every few thousand frames, says to stop.
    pub fn finish(mut self, is_cancelled: &dyn Fn() -> bool) -> Result<Option<S>, S::Error> {
        self.handle(RendererEvent::RingOut);
        while !is_cancelled() {
            if self.last_fade().is_none_or(|fade| self.frame >= fade.end + self.feed.latency()) {
                return Ok(Some(self.sink));
            }
            self.render(CHUNK)?;
        }
        Ok(None)
    }

    /// The fade with which the recording ends, once that is known.
    fn last_fade(&self) -> Option<Range<i64>> {
        self.fades.fade_out.clone().or(self.renderer.tail_fade())
    }

    fn render(&mut self, frames: usize) -> Result<(), S::Error> {
        let [left, right] = self.mix.each_mut().map(|channel| &mut channel[..frames]);
        let stems = &mut self.stems;
        let mut collect = |stem: Stem, left: &[f32], right: &[f32]| {
            let index = stems.iter().position(|(known, _)| *known == stem).unwrap_or_else(|| {
                stems.push((stem, Default::default()));
                stems.len() - 1
            });
            stems[index].1[0].extend_from_slice(left);
            stems[index].1[1].extend_from_slice(right);
        };
        let collect = self.sink.wants_stems().then_some(&mut collect as _);
        self.renderer.process_with_stems(left, right, collect);

        // The renderer has faded the tail of the mix, but not that of the stems.
        let stem_fades = Fades { fade_out: self.last_fade(), ..self.fades };
        let end = stem_fades.fade_out.as_ref().map_or(i64::MAX, |fade| fade.end);
        let before_end = |first: i64| end.saturating_sub(first).clamp(0, frames as i64) as usize;
        for (_, channels) in &mut self.stems {
            channels.iter_mut().for_each(|channel| channel.truncate(before_end(self.frame)));
            let [left, right] = channels;
            stem_fades.apply(self.frame, left, right);
        }
        self.sink.write_stems(&self.stems)?;
        self.stems.iter_mut().flat_map(|(_, channels)| channels).for_each(Vec::clear);

        let first = self.frame - self.feed.latency();
        let kept = (-first).clamp(0, frames as i64) as usize..before_end(first);
        let [left, right] = self.mix.each_mut().map(|channel| &mut channel[kept.clone()]);
        self.fades.apply(first.max(0), left, right);
        self.frame += frames as i64;
        self.sink.write_mix(left, right)
    }
}
