//! Recordings and SoundFonts.

use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use lifesynth::unstable::files::sample::decode;
use lifesynth::unstable::music::Pitch;
use lifesynth::unstable::piece::{Bed, SampleChoice, Voice};
use lifesynth::unstable::protocol::{EventKind, Note, NoteId};
use lifesynth::unstable::sample::Sample;
use lifesynth::unstable::synth::{Synth, SynthEvent};

use super::Verdict;

/// Bytes. A few hundred of FLAC can hold far more silence than the fuzzer has memory for.
const ROOM: u64 = 1 << 22;

pub fn sound(bytes: &[u8]) -> Verdict {
    play(Path::new("case.wav"), bytes)
}

pub fn font(bytes: &[u8]) -> Verdict {
    play(Path::new("case.sf2"), bytes)
}

fn play(name: &Path, bytes: &[u8]) -> Verdict {
    let read = decode(name, Cursor::new(bytes.to_vec()), ROOM);
    let recording = Arc::new(read.map_err(|refusal| refusal.to_string())?);
    let files = Sample::new([name]);
    files.load_with(|_| Ok(recording.clone())).unwrap();
    let choice =
        SampleChoice { files: files.clone(), pitch: None, bank: None, program: None, drums: None };
    let voices = [Voice::Sampler, Voice::Grains].into_iter().cycle();
    let notes = (0..).zip(voices.zip([0, 12, 60, 61, 126, 127])).map(|(id, (voice, key))| {
        EventKind::NoteOn(Note::new(NoteId(id), 0, voice, Pitch(key.into()), 100))
    });
    let start = [
        EventKind::Sample { track: 0, choice: Some(Arc::new(choice)) },
        EventKind::Bed(Bed { sample: Some(files), level: 0.0 }),
    ];
    let ends = (0..6).map(|id| EventKind::NoteOff(NoteId(id)));

    let mut synth = Synth::new(48_000);
    for events in [Vec::from_iter(start.into_iter().chain(notes)), ends.collect()] {
        events.iter().filter_map(SynthEvent::from_event).for_each(|event| synth.handle(event));
        let [mut left, mut right] = [[0.0; 512]; 2];
        synth.process(&mut left, &mut right);
        assert!(left.iter().chain(&right).all(|sample| sample.abs() <= 1.0));
    }
    Ok(())
}
