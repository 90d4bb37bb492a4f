//! Takes.

use lifesynth::unstable::files::take::{Take, TakeWriter};
use lifesynth::unstable::midi::Destination;
use lifesynth::unstable::music::TempoMap;
use lifesynth::unstable::render::render_take;
use lifesynth::{Event, EventKind, FileError, RenderOptions};

use super::stage::check_events;
use super::{Verdict, fit_to_show};

pub fn take(bytes: &[u8]) -> Verdict {
    let folder = tempfile::tempdir().unwrap();
    let (take, events) = open(bytes, &folder)?;
    fit_to_show(&take.title);
    assert!(take.seconds.is_finite());
    check_events(&events, &[Destination::default()]);
    survives_a_take(&events);
    let output = folder.path().join("take.mid");
    Ok(render_take(&take, &output, &RenderOptions::default(), &|_| true).map(drop)?)
}

fn open(bytes: &[u8], folder: &tempfile::TempDir) -> Result<(Take, Vec<Event>), FileError> {
    let path = folder.path().join("case.take");
    std::fs::write(&path, bytes).unwrap();
    let take = Take::open(&path)?;
    // What has opened has been found sound.
    let events = take.events().unwrap().map(Result::unwrap).collect();
    Ok((take, events))
}

/// Whatever is recorded opens again, with every event at its tick.
pub fn survives_a_take(events: &[Event]) {
    let (mut writer, mut tempo) = (TakeWriter::new(Vec::new(), "").unwrap(), TempoMap::new(120.0));
    for event in events {
        writer.write(event, tempo.seconds_at(event.tick)).unwrap();
        if let EventKind::Tempo(bpm) = event.kind {
            tempo.set_bpm(event.tick, bpm);
        }
    }
    let (_, reread) = open(writer.out(), &tempfile::tempdir().unwrap()).unwrap();
    let outline = |events: &[Event]| -> Vec<_> {
        // The writer adds tempos of its own to keep time.
        let others = events.iter().filter(|event| !matches!(event.kind, EventKind::Tempo(_)));
        others.map(|event| (event.tick, std::mem::discriminant(&event.kind))).collect()
    };
    assert_eq!(outline(&reread), outline(events));
}
