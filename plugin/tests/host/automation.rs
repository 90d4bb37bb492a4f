//! Parameters, chords and mappings.

use clack_extensions::params::{ParamInfoBuffer, PluginParams};
use lifesynth::unstable::midi::Message;
use lifesynth::unstable::protocol::{Learnable, Request};
use lifesynth::{Command, Key};

use crate::daw::{Cue, Daw, Mode, Setup, USUAL};
use crate::{ALL, assert_alike, assert_none_left_on, groove, piece, starts};

pub fn key(name: &str) -> Key {
    name.parse().unwrap()
}

fn chord(beats: std::ops::Range<f64>, keys: &[u8]) -> Vec<(f64, Cue)> {
    let on = |key: &u8| {
        (beats.start, Cue::Midi(Message::NoteOn { channel: 0, key: *key, velocity: 90 }))
    };
    let off = |key: &u8| (beats.end, Cue::Midi(Message::NoteOff { channel: 0, key: *key }));
    keys.iter().map(on).chain(keys.iter().map(off)).collect()
}

/// One low note on each beat, which is the root of the chord.
const ROOTS: &str = r#"
chords = "I"
size = "4x4"
pattern = "4o!"
freeze = true
gardener = "off"
avoid-clashes = false

[[track]]
rate = "1/4"
follows = "root"

[[scene]]
track.1.rate = "1/8"
"#;

#[test]
fn the_ids_are_those_of_the_manual() {
    let mut daw = Daw::new(USUAL);
    let handle = daw.plugin.plugin_handle();
    let params = handle.get_extension::<PluginParams>().unwrap();
    let describe = |index| {
        let mut buffer = ParamInfoBuffer::new();
        let info = params.get_info(&handle, index, &mut buffer).unwrap();
        format!("{} {}", info.id.get(), String::from_utf8_lossy(info.name))
    };
    let listed: Vec<String> = (0..params.count(&handle)).map(describe).collect();
    let first = "0 Density, 1 Repeat, 2 Brightness, 3 Space, 4 Echo, 5 Sustain, 6 Motion, 7 Force, \
        8 Scene, 9 Freeze, 10 Master level, 11 Master filter, 101 Track 1 level, 201 Track 1 mute";
    assert_eq!(listed[..14].join(", "), first);
    assert_eq!(listed[42..].join(", "), "116 Track 16 level, 216 Track 16 mute");
}

#[test]
fn a_bounce_equals_what_was_heard_with_automation_and_chords() {
    let mut song = [chord(0.0..3.9, &[62, 65, 69]), chord(4.13..7.0, &[55, 62])].concat();
    song.extend(
        [(0.0, 0, 0.5), (0.0, 201, 0.0), (2.3, 0, 0.9), (5.0, 201, 1.0)]
            .map(|(beat, id, value)| (beat, Cue::Value(id, value))),
    );
    song.extend(
        (0..80).map(|step| (f64::from(step) / 10.0, Cue::Value(11, -f64::from(step) / 100.0))),
    );
    let play = |setup, song: &[(f64, Cue)]| {
        let mut daw = Daw::with(setup, &groove());
        daw.song = song.to_vec();
        let messages = daw.pass(0.0, 8.0);
        let audio = daw.audio[0][daw.latency as usize..][..daw.frames(8.0) as usize].to_vec();
        assert_eq!(starts(&daw.pass(0.0, 8.0), ALL), starts(&messages, ALL), "the second time");
        (messages, audio)
    };
    let heard = play(Setup { block: 96, ..USUAL }, &song);
    let bounced = play(Setup { block: 2048, mode: Mode::Offline, ..USUAL }, &song);
    assert_eq!(heard.0, bounced.0);
    assert!(heard.1 == bounced.1, "the sound differs");
    assert_ne!(starts(&heard.0, ALL), starts(&play(USUAL, &[]).0, ALL));
}

#[test]
fn a_chord_on_a_beat_is_heard_on_that_beat_and_is_not_carried_over_a_jump() {
    let mut daw = Daw::with(USUAL, ROOTS);
    daw.song = [chord(1.0..2.0, &[65, 69, 72]), chord(2.0..3.0, &[67, 71, 74])].concat();
    daw.looped = Some((0.0, 4.0));
    let roots: Vec<u8> = starts(&daw.pass(0.0, 8.0), ALL).iter().map(|it| it.2 % 12).collect();
    assert_eq!(roots, [0, 5, 7, 7, 0, 5, 7, 7]);
}

#[test]
fn a_chord_that_is_still_held_outlasts_a_loop() {
    let mut daw = Daw::with(USUAL, ROOTS);
    daw.song = chord(1.0..99.0, &[65, 69, 72]);
    daw.looped = Some((0.0, 2.0));
    let roots: Vec<u8> = starts(&daw.pass(0.0, 4.0), ALL).iter().map(|it| it.2 % 12).collect();
    assert_eq!(roots, [0, 5, 5, 5]);
}

#[test]
fn a_mute_and_a_scene_act_on_their_bar_line_and_no_scene_goes_back() {
    let mut daw = Daw::with(USUAL, ROOTS);
    let values = [(0.0, 8, 0.0), (4.0, 8, 1.0), (6.0, 201, 1.0), (7.0, 201, 0.0)];
    daw.song = values.map(|(beat, id, value)| (beat, Cue::Value(id, value))).to_vec();
    for _ in 0..2 {
        let heard = daw.pass(0.0, 8.0);
        let beats: Vec<f64> = starts(&heard, ALL).iter().map(|it| it.0 as f64 / 4000.0).collect();
        assert_eq!(beats, [0.0, 1.0, 2.0, 3.0, 4.0, 4.5, 5.0, 5.5, 7.0, 7.5]);
        assert_none_left_on(&heard);
    }
    assert_eq!(daw.told, [""; 0], "automation is not echoed");
}

#[test]
fn a_jump_gives_the_notes_of_the_present_values() {
    let mut daw = Daw::with(USUAL, &groove());
    daw.song = vec![(1.0, Cue::Value(0, 0.9)), (2.0, Cue::Value(102, -3.0))];
    daw.pass(0.0, 20.0);
    let dense = piece("groove", &[("bpm", "120"), ("meter", "4/4"), ("density", "0.9")]);
    let wanted = starts(&Daw::with(USUAL, &dense.to_toml()).pass(16.0, 4.0), ALL);
    assert_alike(&starts(&daw.pass(16.0, 4.0), ALL), &wanted, 0);
}

#[test]
fn a_jump_into_automation_that_has_been_heard_gives_the_notes_of_a_bounce() {
    let mut daw = Daw::with(USUAL, &piece("plain", &[("fill", "0.4")]).to_toml());
    for number in [1, 2] {
        daw.instance.ask(Command::Reseed);
        daw.instance.ask(Command::StoreScene(number));
    }
    daw.instance.ask(Command::Reseed);
    // The second scene comes a little early, and so waits for its bar.
    let lanes = [(0.0, 8, 0.0), (0.0, 9, 0.0), (3.0, 9, 1.0), (7.0, 9, 0.0), (12.0, 8, 1.0)];
    let lanes =
        [&lanes[..], &[(19.9, 8, 2.0), (25.0, 9, 1.0), (30.0, 9, 0.0), (32.0, 8, 0.0)]].concat();
    let mut play_from = |from: f64, beats: f64| {
        // A host that jumps gives each parameter its value for the new place.
        let value = |id| lanes.iter().rfind(|it| it.1 == id && it.0 <= from).unwrap().2;
        let chased = [(from, 8, value(8)), (from, 9, value(9))];
        let later = lanes.iter().copied().filter(|it| it.0 > from);
        let cue = |(beat, id, value)| (beat, Cue::Value(id, value));
        daw.song = chased.into_iter().chain(later).map(cue).collect();
        daw.pass(from, beats)
    };
    let unheard = starts(&play_from(14.0, 6.0), ALL);
    let whole = play_from(0.0, 40.0);
    let part = |from: f64| starts(&whole, (from * 4000.0) as i64..(from * 4000.0) as i64 + 24_000);
    assert_ne!(unheard, part(14.0), "the place of a change matters");
    for from in [14.0, 4.0, 27.0, 12.0, 8.0, 34.0, 18.0, 20.0, 1.0, 22.5] {
        println!("from beat {from}");
        assert_alike(&starts(&play_from(from, 6.0), ALL), &part(from), 0);
    }
}

#[test]
fn a_move_in_the_editor_reaches_the_host_as_one_gesture() {
    let mut daw = Daw::new(USUAL);
    for position in [0.25, 0.75] {
        daw.instance.ask(Command::Turn(key("space"), position));
        daw.run(256);
    }
    daw.run(8000);
    assert_eq!(daw.told, ["begin", "3 = 0.25", "3 = 0.75", "end"]);
    assert!(daw.plugin.access_shared_handler(|it| {
        it.wants_main_thread.swap(false, std::sync::atomic::Ordering::Relaxed)
    }));
}

#[test]
fn a_learnt_knob_works_and_is_kept_with_the_project() {
    let knob =
        |beat, value| (beat, Cue::Midi(Message::Control { channel: 0, controller: 21, value }));
    let mut daw = Daw::new(USUAL);
    daw.instance.ask(Request::Learn(Some(Learnable::Param(key("echo")))));
    daw.song = vec![knob(0.0, 10), knob(0.1, 20), knob(0.2, 30)];
    daw.pass(0.0, 2.0);

    let mut reopened = Daw::with(USUAL, &daw.save());
    reopened.song = vec![knob(0.0, 60), knob(0.1, 70), knob(0.2, 127)];
    reopened.pass(0.0, 1.0);
    assert_eq!((daw.value(4), reopened.value(4)), (0.5, 1.0));
}

#[test]
fn clap_gets_controllers_and_bends_and_vst3_gets_a_channel_for_each_track() {
    let settings = [("concert-pitch", "432"), ("track.1.cc", "74=row")];
    let state = piece("plain", &settings).to_toml();
    let clap = Daw::with(USUAL, &state).pass(0.0, 4.0);
    assert!(clap.iter().any(|(_, it)| matches!(it, Message::Bend { value: ..8000, .. })));
    assert!(clap.iter().any(|(_, it)| matches!(it, Message::Control { controller: 74, .. })));

    let vst3 = Daw::with(Setup { name: "Other (CLAP-as-VST3)", ..USUAL }, &state).pass(0.0, 4.0);
    let notes = starts(&vst3, ALL);
    assert!(notes.len() > 4 && notes.iter().all(|(_, channel, ..)| *channel == 0));
}
