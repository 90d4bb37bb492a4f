//! A render on several threads, beside the same on one.

use lifesynth::unstable::engine::{AudioSink, Fades, Recorder, RendererEvent, StemAudio};
use lifesynth::unstable::files::audio::{AudioExport, AudioOptions, Depth};
use lifesynth::unstable::piece::Voice;

use crate::files::read;
use crate::score::{Audio, dry, everything, frame};

impl AudioSink for Audio {
    type Error = ();

    fn wants_stems(&self) -> bool {
        false
    }

    fn write_mix(&mut self, left: &[f32], right: &[f32]) -> Result<(), ()> {
        self.left.extend(left);
        self.right.extend(right);
        Ok(())
    }

    fn write_stems(&mut self, _: &[StemAudio]) -> Result<(), ()> {
        Ok(())
    }
}

#[test]
fn a_file_has_the_samples_that_one_thread_makes() {
    // More notes than can sound, and then one that is played while the rest ring out.
    let score = (0..270).fold(everything().track(0.0, 15, dry(Voice::Sine)), |score, note| {
        score.play(15, 1.0, 0.05, 40.0 + f64::from(note) / 7.0, 20)
    });
    let score = score.play(15, 2.55, 0.3, 60.0, 90);
    let folder = tempfile::tempdir().unwrap();
    // A control period is half a block at the first rate, and two blocks at the last.
    for sample_rate in [22_050, 48_000, 96_000] {
        let at = |seconds| frame(seconds, sample_rate);
        let mut events: Vec<(usize, RendererEvent)> =
            score.timeline(sample_rate).into_iter().map(|(at, it)| (at, it.into())).collect();
        events.extend([2.4, 2.6, 3.0].map(|seconds| (at(seconds), RendererEvent::RingOut)));
        events.push((at(2.7), RendererEvent::PlayOn));
        events.sort_by_key(|(at, _)| *at);

        let (path, frames) = (folder.path().join("piece.wav"), at(3.3) as u64);
        let options =
            AudioOptions { sample_rate, frames, depth: Depth::Float, ..AudioOptions::default() };
        let mut export = AudioExport::create(&path, options).unwrap();
        let mut alone = Recorder::new(sample_rate, Fades::default(), Audio::silent(sample_rate, 0));
        for (at, event) in events {
            export.run_to(at as u64).unwrap();
            export.handle(event.clone());
            alone.run_to(at as i64).unwrap();
            alone.handle(event);
        }
        alone.run_to(frames as i64).unwrap();
        let alone = alone.finish(&|| false).unwrap().unwrap();
        let draft = export.finish(&|_| true).unwrap().unwrap().remove(0);
        let (written, _) = read(&draft.commit().unwrap());
        assert!(alone.samples().any(|sample| sample.abs() > 0.1));
        assert!(written.samples().eq(alone.samples()), "at {sample_rate} Hz");
    }
}
