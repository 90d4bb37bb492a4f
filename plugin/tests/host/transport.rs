//! Starts, stops, loops, jumps, tempos and time signatures.

use lifesynth::Piece;
use lifesynth::unstable::midi::Message;
use midly::{MidiMessage, Smf, TrackEventKind};

use crate::daw::{Daw, Mode, Setup, USUAL};
use crate::{ALL, Start, assert_alike, assert_none_left_on, groove, piece, starts};

/// The starts and ends of the notes in `render`'s MIDI file, by beat.
fn rendered(piece: &Piece) -> Vec<(f64, Message)> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("piece.mid");
    lifesynth::render(piece, &path, &Default::default()).unwrap();
    let (bytes, mut notes) = (std::fs::read(path).unwrap(), Vec::new());
    for track in Smf::parse(&bytes).unwrap().tracks {
        let mut tick = 0;
        for event in track {
            tick += event.delta.as_int();
            let TrackEventKind::Midi { channel, message } = event.kind else { continue };
            let (beat, channel) = (f64::from(tick) / 960.0, channel.into());
            match message {
                MidiMessage::NoteOn { key, vel } => {
                    let (key, velocity) = (key.into(), vel.into());
                    notes.push((beat, Message::NoteOn { channel, key, velocity }));
                }
                MidiMessage::NoteOff { key, .. } => {
                    notes.push((beat, Message::NoteOff { channel, key: key.into() }));
                }
                _ => {}
            }
        }
    }
    notes
}

fn timed(notes: &[(f64, Message)], frame_of: impl Fn(f64) -> f64) -> Vec<(i64, Message)> {
    notes.iter().map(|(beat, it)| ((frame_of(*beat) + 1e-6).round() as i64, *it)).collect()
}

fn sorted_notes(mut messages: Vec<(i64, Message)>) -> Vec<(i64, Message)> {
    // A file ends a note a tick early where its tracks share a channel, as drums do.
    messages.retain(|(_, it)| match it {
        Message::NoteOff { channel, .. } => *channel != 9,
        _ => matches!(it, Message::NoteOn { .. }),
    });
    messages.sort_by_cached_key(|(frame, message)| (*frame, format!("{message:?}")));
    messages
}

/// The notes that a straight pass from the top has over some beats.
fn straight(state: &str, from: f64, beats: f64) -> Vec<Start> {
    let mut daw = Daw::with(Setup { mode: Mode::Offline, ..USUAL }, state);
    starts(&daw.pass(0.0, from + beats), daw.frames(from)..daw.frames(from + beats))
}

#[test]
fn notes_start_and_end_on_the_frames_of_render_at_any_block_size_and_rate() {
    let setups = [
        ("groove", 8000.0, 1, Mode::Offline),
        ("groove", 8000.0, 4096, Mode::RealTime),
        ("garden", 11_025.0, 37, Mode::RealTime),
        ("waltz", 44_100.0, 512, Mode::Offline),
        ("gamelan", 8000.0, 64, Mode::RealTime),
    ];
    for (name, rate, block, mode) in setups {
        let piece = piece(name, &[("bpm", "187"), ("length", "4 bars")]);
        let mut daw = Daw::with(Setup { rate, block, mode, ..USUAL }, &piece.to_toml());
        daw.bpm = 187.0;
        let heard = daw.pass(0.0, 17.0);
        let wanted = sorted_notes(timed(&rendered(&piece), |beat| beat * 60.0 / 187.0 * rate));
        assert!(wanted.len() > 20, "{name}");
        assert_eq!(sorted_notes(heard), wanted, "{name} in blocks of {block}");
    }
}

#[test]
fn every_pass_of_a_loop_of_odd_length_is_the_same_and_begins_on_time() {
    let (start, beats) = (4.0, 3.37);
    let wanted = straight(&groove(), start, beats);
    assert_eq!(wanted[0].0, 0, "the loop begins with a note");
    for splits_blocks in [true, false] {
        let mut daw = Daw::with(Setup { block: 1000, ..USUAL }, &groove());
        (daw.looped, daw.splits_blocks) = (Some((start, start + beats)), splits_blocks);
        let heard = daw.pass(start, 4.0 * beats);
        for pass in 0..4 {
            let frames =
                daw.frames(f64::from(pass) * beats)..daw.frames(f64::from(pass + 1) * beats);
            assert_alike(&starts(&heard, frames), &wanted, 0);
        }
        assert_none_left_on(&heard);
    }
}

#[test]
fn a_place_has_the_same_notes_whatever_was_played_before() {
    let mut daw = Daw::with(USUAL, &groove());
    let whole = Daw::with(USUAL, &groove()).pass(0.0, 48.0);
    daw.is_playing = true;
    for from in [40.0, 6.5, 21.25, 0.0, 40.0] {
        daw.beat = from;
        let (start, length) = (daw.frame, daw.frames(4.0));
        daw.run(length);
        let jump = daw.frame;
        daw.beat = 13.0;
        daw.run(daw.latency);
        let wanted = starts(&whole, daw.frames(from)..daw.frames(from) + length);
        assert_alike(&starts(&daw.messages, start..jump), &wanted, 0);
    }
    daw.stop();
    assert_none_left_on(&daw.messages);
}

#[test]
fn notes_follow_a_ramp_of_the_tempo_to_the_frame() {
    let piece = piece("groove", &[("length", "4 bars")]);
    let (first, ramp) = (70.0, 0.002);
    let mut daw = Daw::with(Setup { block: 1500, ..USUAL }, &piece.to_toml());
    (daw.bpm, daw.ramp) = (first, ramp);
    let heard = daw.pass(0.0, 12.0);
    let beats = |beat: f64| beat * 60.0 * USUAL.rate;
    let frame_of = |beat| ((first * first + 2.0 * ramp * beats(beat)).sqrt() - first) / ramp;
    assert_alike(&starts(&heard, ALL), &starts(&timed(&rendered(&piece), frame_of), ALL), 1);
}

#[test]
fn a_change_of_tempo_moves_the_notes_and_changes_none() {
    let piece = piece("loops", &[("length", "16 bars")]);
    let mut daw = Daw::with(USUAL, &piece.to_toml());
    (daw.is_playing, daw.bpm) = (true, 480.0);
    daw.run(32_000);
    daw.bpm = 240.0;
    daw.run(65_000);
    let frame_of = |beat: f64| beat * 1000.0 + (beat - 32.0).max(0.0) * 1000.0;
    assert_alike(&starts(&daw.messages, ALL), &starts(&timed(&rendered(&piece), frame_of), ALL), 0);
}

#[test]
fn the_hosts_time_signature_applies_and_a_change_keeps_the_bar_lines() {
    let in_three = piece("groove", &[("bpm", "120"), ("meter", "3/4")]).to_toml();
    let mut daw = Daw::with(USUAL, &groove());
    daw.signature = Some((3, 4, 0.0));
    assert_alike(&starts(&daw.pass(0.0, 9.0), ALL), &straight(&in_three, 0.0, 9.0), 0);
    assert_ne!(straight(&in_three, 0.0, 9.0), straight(&groove(), 0.0, 9.0));

    // Two bars of four come before it, and three of three would reach as far.
    (daw.signature, daw.beat, daw.is_playing) = (Some((4, 4, 0.0)), 0.0, true);
    daw.run(daw.frames(8.0));
    daw.signature = Some((3, 4, 8.0));
    assert_alike(&starts(&daw.pass(8.0, 6.0), ALL), &straight(&in_three, 9.0, 6.0), 0);
}

#[test]
fn a_count_in_is_silent_and_a_stopped_host_gets_no_note() {
    let mut daw = Daw::with(USUAL, &groove());
    daw.run(4000);
    let heard = daw.pass(-2.0, 6.0);
    assert_eq!(starts(&daw.messages, 0..4000 + daw.frames(2.0)), []);
    assert_alike(&starts(&heard, daw.frames(2.0)..i64::MAX), &straight(&groove(), 0.0, 4.0), 0);
}

#[test]
fn ardours_position_is_that_of_the_plug_ins_output() {
    let mut daw = Daw::with(Setup { name: "Ardour (CLAP-as-VST3)", ..USUAL }, &groove());
    let latency = daw.latency as f64 / daw.frames(1.0) as f64;
    let heard = daw.pass(-1.0 - latency, 5.0);
    // It errs by a frame towards late.
    let from = daw.frames(1.0) + 1;
    assert_alike(&starts(&heard, from..i64::MAX), &straight(&groove(), 0.0, 4.0), 0);
}

#[test]
fn a_piece_that_has_ended_plays_again_after_a_jump_back() {
    let mut daw = Daw::with(USUAL, &piece("groove", &[("length", "2 bars")]).to_toml());
    let first = starts(&daw.pass(0.0, 12.0), ALL);
    assert_eq!(starts(&daw.pass(20.0, 2.0), ALL), []);
    daw.audio[0].clear();
    assert_alike(&starts(&daw.pass(0.0, 12.0), ALL), &first, 0);
    assert!(daw.audio[0].iter().any(|sample| sample.abs() > 0.05));
}
