//! What must hold however the host behaves.

use std::time::Duration;

use lifesynth::unstable::music::Dice;

use crate::daw::{Cue, Daw, Mode, Setup, USUAL};
use crate::head_start::HeadStart;
use crate::{ALL, assert_alike, assert_none_left_on, groove, piece, starts};

#[test]
fn no_note_is_left_on_whatever_the_host_does() {
    let states = [groove(), piece("drone", &[]).to_toml(), piece("gamelan", &[]).to_toml()];
    let mut daw = Daw::with(USUAL, &states[0]);
    for step in 0..300 {
        let roll = |purpose: &str| Dice::new(step).about(purpose).unit();
        let beat = (roll("beat") * 64.0).floor() / 2.0;
        match (roll("act") * 12.0) as u32 {
            0 => daw.is_playing ^= true,
            1 => daw.beat = beat - 2.0,
            2 => daw.looped = Some((daw.beat, daw.beat + roll("loop"))).filter(|_| beat < 16.0),
            3 => daw.bpm = 20.0 + 500.0 * roll("tempo"),
            4 => {
                daw.signature = Some((beat as u16, 1 << (step % 6), daw.beat)).filter(|it| it.0 > 0)
            }
            5 => daw.reset(),
            6 => daw.activate(),
            7 => assert!(daw.load(states[step as usize % 3].as_bytes())),
            8 => {
                daw.song =
                    vec![(daw.beat, Cue::Value([0, 8, 9, 201, 999][step as usize % 5], beat - 1.0))]
            }
            _ => daw.is_playing = true,
        }
        daw.run((roll("frames") * 2000.0) as i64);
    }
    daw.stop();
    assert!(starts(&daw.messages, ALL).len() > 200);
    assert_none_left_on(&daw.messages);
    assert!(daw.audio.iter().flatten().all(|sample| sample.abs() <= 1.0));
    let messages = daw.instance.view().unwrap().1.messages;
    assert!(messages.iter().all(|it| !it.is_error), "{messages:?}");
}

#[test]
fn a_transport_that_makes_no_sense_does_no_harm() {
    let mut daw = Daw::with(USUAL, &groove());
    let wanted = starts(&daw.pass(0.0, 4.0), ALL);
    daw.is_playing = true;
    for (beat, bpm, ramp) in
        [(1e9, 120.0, 0.0), (-1e9, 0.0, 0.0), (3.0, f64::NAN, f64::NAN), (1.0, 1e12, -1e3)]
    {
        (daw.beat, daw.bpm, daw.ramp) = (beat, bpm, ramp);
        daw.run(256);
    }
    (daw.beat, daw.bpm, daw.ramp) = (0.0, 120.0, 0.0);
    daw.stop();
    assert_alike(&starts(&daw.pass(0.0, 4.0), ALL), &wanted, 0);
    assert_none_left_on(&daw.messages);
}

#[test]
fn a_panic_ends_the_notes_and_the_music_goes_on() {
    let mut daw = Daw::with(USUAL, &groove());
    let wanted = starts(&daw.pass(4.0, 4.0), ALL);
    (daw.beat, daw.is_playing) = (0.0, true);
    daw.run(daw.frames(2.1));
    assert_eq!(daw.instance.with(|_| panic!("on purpose")), None::<()>);
    daw.run(daw.frames(1.9));
    let start = daw.frame;
    daw.pass(4.0, 4.0);
    assert_alike(&starts(&daw.messages, start..i64::MAX), &wanted, 0);
    assert_none_left_on(&daw.messages);
}

#[test]
fn the_audio_thread_goes_on_without_a_worker_that_is_held_up() {
    let mut daw = Daw::with(Setup { mode: Mode::Unaided, block: 4, ..USUAL }, &groove());
    let wanted = starts(&Daw::with(USUAL, &groove()).pass(8.0, 4.0), ALL);
    daw.is_playing = true;
    // More blocks than the ring holds, all while the instrument is locked.
    daw.instance.clone().with(|_| daw.run(daw.frames(6.0)));
    daw.setup.mode = Mode::RealTime;
    daw.run(daw.frames(2.0));
    assert_eq!(starts(&daw.messages, 0..daw.frames(5.5)), []);
    assert_alike(&starts(&daw.pass(8.0, 4.0), ALL), &wanted, 0);
    assert_none_left_on(&daw.messages);
}

#[test]
fn only_a_host_that_is_ahead_of_real_time_is_kept_waiting() {
    let (mut head_start, block) = (HeadStart::default(), Duration::from_millis(2));
    // A device's buffer of 16 ms in eight blocks, on a clock that is 1% fast.
    let gap =
        |count: u32| if count.is_multiple_of(8) { 8 * block * 99 / 100 } else { Duration::ZERO };
    assert!((0..100_000).all(|count| head_start.spare_time(block, gap(count)).is_zero()));
    let in_a_bounce = (0..100_000).map(|_| head_start.spare_time(block, block / 10)).last();
    assert!(in_a_bounce > Some(Duration::from_millis(400)));
    assert!((0..500).any(|_| head_start.spare_time(block, block).is_zero()));
}

#[test]
fn a_bounce_that_is_not_announced_loses_no_note() {
    let mut daw = Daw::with(Setup { mode: Mode::Unaided, block: 4000, ..USUAL }, &groove());
    let wanted = starts(&Daw::with(USUAL, &groove()).pass(0.0, 16.0), ALL);
    daw.run(daw.frames(8.0));
    assert_alike(&starts(&daw.pass(0.0, 16.0), ALL), &wanted, 0);
}

#[test]
fn instances_play_side_by_side_each_on_its_own_worker() {
    let play = |name: &str, rate: f64, mode| {
        // The latency is so long that a worker has seconds for each of the short blocks.
        let block = if mode == Mode::Unaided { 8 * rate as usize } else { 256 };
        let mut daw = Daw::with(Setup { rate, block, mode, ..USUAL }, &piece(name, &[]).to_toml());
        (daw.is_playing, daw.bpm) = (true, 480.0);
        daw.run(daw.frames(8.0));
        daw.is_playing = false;
        daw.run(1);
        while mode == Mode::Unaided && daw.frame < daw.latency {
            std::thread::sleep(Duration::from_millis(40));
            daw.run(rate as i64 / 4);
        }
        daw.stop();
        starts(&daw.messages, ALL)
    };
    std::thread::scope(|scope| {
        for (name, rate) in [("groove", 8000.0), ("waltz", 12_000.0), ("techno", 9999.0)] {
            scope.spawn(move || {
                assert_alike(&play(name, rate, Mode::Unaided), &play(name, rate, Mode::Offline), 0)
            });
        }
    });
}
