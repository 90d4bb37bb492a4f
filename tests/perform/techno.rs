//! A techno set against the real program: pads, a keyboard, a drum machine and FluidSynth, on JACK.

use std::collections::BTreeSet;
use std::f64::consts::TAU;
use std::fs;
use std::ops::Range;

use jack::{Client, ClientOptions, PortFlags};
use lifesynth::unstable::midi::Message;
use lifesynth::{Event, EventKind, Note};

use crate::music::held;
use crate::ports::{LAUNCHPAD, Simulated};
use crate::program::{Process, under_rig, wait_for};
use crate::stage::*;
use crate::tap::Tap;

const STUDIO: &str = "
destination = [
  { name = 'machine', port = 'jack:tap:first', drums = 'kick=60@1, clap=60@2, hat=60@3, open-hat=60@4, snare=60@5' },
  { name = 'synth', port = 'jack:fluid' },
]
keyboard = [{ mode = 'play', track = 6 }]
map = [
  { control = 'cc 21', target = 'density', mode = 'jump' },
  { control = 'cc 22', target = 'send stab cc 7' },
]";
const BAR: u64 = 3840;
/// At 240 BPM, a bar is a second.
const BAR_FRAMES: usize = 48_000;
const KICK: u8 = 0;
const HATS: u8 = 1;
const ACID: u8 = 4;
const FILLS: u8 = 7;
/// Pads of the step page.
const MUTE_KICK: u8 = 71;
const HOLD_ACID: u8 = 65;
const FILL: u8 = 11;
const TEMP: u8 = 12;

fn options() -> String {
    // The acid line is on the left for a bar, and then on the right.
    let pan = format!("track.acid.cc=74=row,10={}{}", "0 ".repeat(16), "127 ".repeat(16));
    let settings = [
        "track.*.enters=0",
        "track.*.destination=machine",
        "track.acid.destination=synth",
        "track.acid.program=39",
        &pan,
        "track.stab.destination=synth",
        "track.stab.program=80",
        "track.stab.mute=true",
        "track.sparks.output=synth",
    ];
    let settings = settings.map(|setting| format!("--set '{setting}'")).join(" ");
    format!("techno --seed 1 --bpm 240 --midi-in jack:keyboard --midi-in jack:launchpad {settings}")
}

fn last_bar_line(events: &[Event]) -> u64 {
    let is_bar_line = |event: &&Event| matches!(event.kind, EventKind::Beat { beat: 0, .. });
    events.iter().rfind(is_bar_line).map_or(0, |event| event.tick.0)
}

/// Waits for whole bars that begin after whatever has just been asked for, and gives their ticks.
fn listen(stage: &Stage, bars: u64) -> Range<u64> {
    let start = last_bar_line(&stage.events()) + 2 * BAR;
    wait_for("bars", || last_bar_line(&stage.events()) >= start + bars * BAR);
    start..start + bars * BAR
}

/// Each with its tick from the start of `ticks`.
fn notes(stage: &Stage, ticks: &Range<u64>, chosen: impl Fn(&Note) -> bool) -> Vec<(u64, u8)> {
    let note = |event: Event| match event.kind {
        EventKind::NoteOn(note) if ticks.contains(&event.tick.0) && chosen(&note) => {
            Some((event.tick.0 - ticks.start, note.pitch.key()))
        }
        _ => None,
    };
    stage.events().into_iter().filter_map(note).collect()
}

fn of_track(track: u8) -> impl Fn(&Note) -> bool {
    move |note| note.track == track
}

fn power(sound: &[f32]) -> f64 {
    sound.iter().map(|sample| f64::from(*sample).powi(2)).sum::<f64>() / sound.len() as f64
}

/// Of the keys from C4 to C6, the strongest in the next half second of sound.
fn key_heard(tap: &Tap) -> u8 {
    let start = tap.frames() + BAR_FRAMES / 2;
    wait_for("sound", || tap.frames() >= start + BAR_FRAMES / 2);
    let sound = tap.sound();
    let strength = |key: &u8| {
        let turn = TAU * 440.0 * ((f64::from(*key) - 69.0) / 12.0).exp2() / 48_000.0;
        // Short windows, so that the instrument's own vibrato does not count.
        let windows = sound[start..start + BAR_FRAMES / 2].chunks(2400).map(|window| {
            let part = |wave: fn(f64) -> f64| {
                (0..)
                    .zip(window)
                    .map(|(frame, it)| wave(turn * f64::from(frame)) * f64::from(*it))
                    .sum::<f64>()
            };
            part(f64::sin).hypot(part(f64::cos))
        });
        windows.sum::<f64>()
    };
    (60..=84).max_by(|one, other| strength(one).total_cmp(&strength(other))).unwrap()
}

fn perform() {
    let (tap, patchbay) =
        (Tap::start(), Client::new("patchbay", ClientOptions::NO_START_SERVER).unwrap().0);
    let font = "/usr/share/sounds/sf2/TimGM6mb.sf2";
    let _fluid = Process::run(&format!("fluidsynth -a jack -m jack -r 48000 -R 0 -C 0 {font}"));
    wait_for("its sound", || {
        patchbay.connect_ports_by_name("fluidsynth-midi:left", "tap:sound").is_ok()
    });
    let fluid_input = || patchbay.ports(Some("fluid.*midi_00"), None, PortFlags::empty()).pop();
    wait_for("its input", || fluid_input().is_some());
    let (mut keyboard, mut pads) = (Simulated::on_jack("keyboard"), Simulated::on_jack(LAUNCHPAD));
    let folder = room();
    fs::create_dir(folder.path().join("config")).unwrap();
    fs::write(folder.path().join("config/studio.toml"), STUDIO).unwrap();
    let mut stage = Stage::start(folder, "", &options());
    let feed = || patchbay.port_by_name(&fluid_input()?)?.get_connections().pop();
    wait_for("the synth's cable", || {
        feed().is_some_and(|it| patchbay.connect_ports_by_name(&it, "tap:second").is_ok())
    });
    let press = |pad| [0x90, pad, 127];
    let lift = |pad| [0x90, pad, 0];
    pads.wait_to_get(&[0xB0, 96, 21]);
    pads.play(&[[0xB0, 95, 127], [0xB0, 95, 0], [0xB0, 94, 127], [0xB0, 94, 0]]);
    // The line comes in after four bars.
    listen(&stage, 5);

    // Hold: the line repeats its two bars through a new soup, while the hats change.
    pads.play(&[press(HOLD_ACID), lift(HOLD_ACID)]);
    let before = listen(&stage, 2);
    stage.send("/reseed", &[]);
    let start = before.start + (listen(&stage, 3).start - before.start).next_multiple_of(2 * BAR);
    let after = start..start + 2 * BAR;
    let line = notes(&stage, &before, of_track(ACID));
    assert!(line.len() >= 4 && line == notes(&stage, &after, of_track(ACID)), "{line:?}");
    assert_ne!(notes(&stage, &before, of_track(HATS)), notes(&stage, &after, of_track(HATS)));

    // The held line keeps its controllers, and FluidSynth's left side follows them.
    let (sent, sound) = (tap.timed(1), tap.sound());
    let mut sides = [Vec::new(), Vec::new()];
    let recent = sound.len() - 4 * BAR_FRAMES..sound.len() - BAR_FRAMES / 8;
    for pair in sent.windows(2).filter(|pair| recent.contains(&pair[0].0)) {
        if let (Message::Control { controller: 10, value, .. }, Message::NoteOn { .. }) =
            (pair[0].1, pair[1].1)
        {
            sides[usize::from(value / 127)]
                .extend_from_slice(&sound[pair[1].0..][..BAR_FRAMES / 16]);
        }
    }
    let difference = 10.0 * (power(&sides[0]) / power(&sides[1]).max(1e-12)).log10();
    println!("notes panned left are {difference:.1} dB louder there than those panned right");
    assert!(difference > 10.0 && !sides[1].is_empty());

    // Build: one knob fills the hats in, and the kick keeps its four beats.
    let hats = [20, 120].map(|value| {
        keyboard.play(&[[0xB0, 21, value]]);
        let bars = listen(&stage, 2);
        let kicks = notes(&stage, &bars, of_track(KICK));
        assert!(
            kicks.len() <= 8 && kicks.len() >= 6 && kicks.iter().all(|it| it.0 % 960 < 60),
            "{kicks:?}"
        );
        notes(&stage, &bars, of_track(HATS)).len()
    });
    println!("hats in two bars, thinned and built: {hats:?}");
    assert!(hats[1] > hats[0]);
    keyboard.play(&[[0xB0, 21, 64]]);

    // The drop: the kick goes, is armed, and comes back on the first beat of a phrase.
    pads.play(&[press(MUTE_KICK), lift(MUTE_KICK)]);
    let silent = listen(&stage, 1);
    stage.send("/set/quantize/phrase", &[1.0_f32.into()]);
    stage.send("/mute/1", &[0.0_f32.into()]);
    let kicks = || notes(&stage, &(silent.start..u64::MAX), of_track(KICK));
    wait_for("the drop", || !kicks().is_empty());
    let dropped = (silent.start + kicks()[0].0) / 960 * 960;
    let starts_phrase =
        |it: &Event| matches!(&it.kind, EventKind::Marker(text) if text.starts_with("phrase"));
    assert!(stage.events().iter().any(|it| it.tick.0 == dropped && starts_phrase(it)), "{dropped}");
    stage.send("/set/quantize/beat", &[]);

    // A fill, for as long as its pad is held.
    pads.play(&[press(FILL)]);
    let filled = listen(&stage, 1);
    pads.play(&[lift(FILL)]);
    let drums = |bar: &Range<u64>| notes(&stage, bar, of_track(FILLS)).len();
    let hits = [drums(&filled), drums(&listen(&stage, 1))];
    println!("hits in a bar with the fill, and after it: {hits:?}");
    assert!(hits[0] == 16 && hits[1] < 16);

    // Temp: no kick and another key, and then all is as it was.
    pads.play(&[press(TEMP), press(MUTE_KICK), lift(MUTE_KICK)]);
    listen(&stage, 0);
    stage.send("/set/transpose", &[5.into()]);
    let keys = |bars: &Range<u64>| {
        BTreeSet::from_iter(notes(&stage, bars, of_track(ACID)).into_iter().map(|it| it.1))
    };
    let wild = listen(&stage, 2);
    pads.play(&[lift(TEMP)]);
    let tame = listen(&stage, 2);
    assert_eq!(notes(&stage, &wild, of_track(KICK)), []);
    assert_eq!(keys(&wild), keys(&before).iter().map(|key| key + 5).collect());
    assert!(keys(&tame) == keys(&before) && !notes(&stage, &tame, of_track(KICK)).is_empty());

    // The keyboard: FluidSynth follows the wheel, which is centred when the cable is pulled.
    (keyboard.send)(&[0xF0, 0x7F, 0x7F, 0x06, 0x01, 0xF7]);
    pads.wait_to_get(&[0xB0, 96, 1]);
    let was_sent = |message| wait_for("a message", || tap.messages(1).contains(&message));
    keyboard.play(&[[0xB0, 22, 127], [0x90, 72, 110]]);
    was_sent(Message::Control { channel: 5, controller: 7, value: 127 });
    was_sent(Message::NoteOn { channel: 5, key: 72, velocity: 110 });
    assert_eq!(key_heard(&tap), 72);
    keyboard.play(&[[0xE0, 127, 127]]);
    was_sent(Message::Bend { channel: 5, value: 16383 });
    assert_eq!(key_heard(&tap), 74);
    drop(keyboard);
    was_sent(Message::Bend { channel: 5, value: 8192 });
    was_sent(Message::NoteOff { channel: 5, key: 72 });

    // Quitting with a pedal down lifts it.
    stage.send("/send/stab/cc/64", &[1.0_f32.into()]);
    was_sent(Message::Control { channel: 5, controller: 64, value: 127 });
    stage.program.quit(libc::SIGTERM);
    was_sent(Message::Control { channel: 5, controller: 64, value: 0 });
    assert!(held(&tap.messages(0)).is_empty());
    let struck = tap.messages(0).into_iter().filter_map(|message| match message {
        Message::NoteOn { channel, key, .. } => Some((channel, key)),
        _ => None,
    });
    let machine: Vec<(u8, u8)> = struck.collect();
    assert_eq!(BTreeSet::from_iter(machine.clone()), (0..5).map(|channel| (channel, 60)).collect());

    // The take's MIDI file has the machine's notes, the wheel and the controllers of the notes.
    run_in(stage.folder.path(), "", "render set.take -o set.mid --studio config/studio.toml")
        .exits_with(0);
    let bytes = fs::read(stage.path("set.mid")).unwrap();
    let events = midly::Smf::parse(&bytes).unwrap().tracks.into_iter().flatten();
    let in_file: Vec<Message> = events
        .filter_map(|event| {
            let mut bytes = Vec::new();
            event.kind.as_live_event()?.write_std(&mut bytes).unwrap();
            Message::parse(&bytes)
        })
        .collect();
    let kicks =
        in_file.iter().filter(|it| matches!(it, Message::NoteOn { channel: 0, key: 60, .. }));
    assert!(kicks.count() >= machine.iter().filter(|it| it.0 == 0).count());
    assert!(in_file.contains(&Message::Bend { channel: 5, value: 16383 }));
    assert!(in_file.contains(&Message::Control { channel: 4, controller: 10, value: 127 }));
}

#[test]
#[ignore = "needs jackd and fluidsynth"]
fn a_techno_set_with_a_drum_machine_and_fluidsynth() {
    under_rig("with-jack", &[("RIG_FRAMES", "2048")], perform);
}
