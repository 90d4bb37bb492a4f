//! Commands while the piece plays.

use lifesynth::unstable::life::Orientation;
use lifesynth::unstable::protocol::Transport;
use lifesynth::{Command, EventKind, Tick};

use crate::support::*;

#[test]
fn muting_a_track_changes_no_other() {
    let piece = piece("garden", "");
    let whole = play(&piece, 32 * BAR);
    for (key, is_left) in [("track.tune.mute", [false, true]), ("track.tune.solo", [true, false])] {
        let notes = Player::new(&piece).set(key, "true").to(32 * BAR).notes();
        let left = whole.iter().filter(|note| is_left[usize::from(note.track > 0)]);
        assert_eq!(notes, left.copied().collect::<Vec<_>>(), "{key}");
    }
}

#[test]
fn a_muted_drone_ends_and_comes_back_with_its_next_step() {
    let mut player = Player::new(&drawn(
        &["OO", "OO"],
        "generation=step; track.1.tie=true; track.1.pick=lowest; quantize=now",
    ));
    player.to(1500).set("track.1.mute", "true").to(2500).set("track.1.mute", "false").to(BAR);
    let spans: Vec<_> = player.notes().iter().map(|note| (note.start, note.end)).collect();
    assert_eq!(spans, [(0, 1500), (3 * BEAT, u64::MAX)]);
}

#[test]
fn an_action_waits_as_chosen_and_shows_that_it_does() {
    for (quantize, due) in [("step", 1440), ("beat", 1920), ("bar", BAR)] {
        let mut player =
            Player::new(&piece("plain", &format!("track.1.rate=1/8; quantize={quantize}")));
        player.to(1000).send(Command::Clear).to(due);
        assert_eq!(player.sequencer.snapshot().pending, [Command::Clear]);
        assert!(player.board().population() > 0);
        assert_eq!(player.to(due + 1).board().population(), 0, "{quantize}");
    }
}

#[test]
fn toggling_twice_before_the_beat_does_nothing() {
    let mut player = Player::new(&piece("plain", ""));
    let mute = "track.1.mute".parse().unwrap();
    player.to(10).send(Command::Toggle(mute)).send(Command::Toggle(mute));
    assert!(player.sequencer.snapshot().pending.is_empty());
    assert_eq!(player.to(BAR).get("track.1.mute"), "false");
}

#[test]
fn knobs_and_arrows_reach_every_kind_of_parameter() {
    let mut player = Player::new(&piece("plain", "quantize=now"));
    let key = |text: &str| text.parse().unwrap();
    player.send(Command::Turn(key("density"), 0.25)).send(Command::Nudge(key("scale"), 2));
    player.send(Command::Nudge(key("rule"), 1)).send(Command::Nudge(key("track.1.notes"), 2));
    assert_eq!(
        ["density", "scale", "rule", "track.1.notes"].map(|key| player.get(key)),
        ["0.25", "dorian", "B36/S23", "2"]
    );
    assert_eq!(player.send(Command::Nudge(key("track.1.notes"), -2)).get("track.1.notes"), "none");
}

#[test]
fn a_refused_command_changes_nothing() {
    let mut player = Player::new(&piece("plain", "track.1.rows=9-16"));
    let key = |text: &str| text.parse().unwrap();
    for (command, reason) in [
        (Command::Set(key("size"), "8x8".into()), "off the board"),
        (Command::Set(key("bpm"), f64::NAN.into()), "from 1 to 600"),
        (Command::Turn(key("bpm"), f64::INFINITY), "no knob"),
        (Command::Set(key("track.2.mute"), true.into()), "has 1"),
        (Command::SetCell { x: 16, y: 0, alive: true }, "off the 16x16 board"),
        (Command::RecallScene(3), "scene 3 is empty"),
        (Command::Undo, "nothing to undo"),
    ] {
        let error = player.sequencer.apply(command).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
    assert_eq!(player.to(BAR).notes(), play(&piece("plain", "track.1.rows=9-16"), BAR));
}

#[test]
fn undo_takes_back_a_stroke_or_a_turn_whole() {
    let mut player = Player::new(&piece("plain", "fill=0; quantize=now"));
    player.send(Command::BeginStroke);
    (0..5).for_each(|x| _ = player.send(Command::SetCell { x, y: 0, alive: true }));
    player.send(Command::EndStroke).set("space", "0.6").set("space", "0.7");
    player.send(Command::Orient(Orientation { quarter_turns: 1, mirrored: false }));
    let state = |player: &Player| {
        (player.board().is_alive(4, 0), player.board().population(), player.get("space"))
    };
    assert_eq!(state(&player), (false, 5, "0.7".into()));
    assert_eq!(state(player.send(Command::Undo)), (true, 5, "0.7".into()));
    assert_eq!(state(player.send(Command::Undo)), (true, 5, "0.5".into()));
    assert_eq!(state(player.send(Command::Undo)), (false, 0, "0.5".into()));
    assert_eq!(state(player.send(Command::Redo).send(Command::Redo)), (true, 5, "0.7".into()));
}

#[test]
fn a_new_seed_can_be_played_again_from_its_number() {
    let mut player = Player::new(&piece("plain", "quantize=now"));
    let seed = player.send(Command::Reseed).get("seed");
    assert_ne!(seed, "1");
    assert_eq!(player.to(8 * BAR).notes(), play(&piece("plain", &format!("seed={seed}")), 8 * BAR));
}

#[test]
fn stopping_pauses_the_piece_while_ticks_run_on() {
    let piece = piece("plain", "");
    let mut player = Player::new(&piece);
    player.to(BAR + 100).send(Command::Stop).to(2 * BAR + 100);
    assert!(player.notes().iter().all(|note| note.end <= BAR + 100));
    player.send(Command::Start).to(4 * BAR).send(Command::Restart).to(5 * BAR);
    let (notes, unbroken) = (player.notes(), play(&piece, 3 * BAR));
    assert_eq!(stretch(&notes, 2 * BAR + 100, BAR), stretch(&unbroken, BAR + 100, BAR));
    assert_eq!(stretch(&notes, 4 * BAR, BAR), stretch(&unbroken, 0, BAR));

    let transport = player.events.iter().filter_map(|event| match event.kind {
        EventKind::Transport(Transport::Playing { from: Tick(place) }) => {
            Some((event.tick.0, true, place))
        }
        EventKind::Transport(Transport::Stopped { at: Tick(place) }) => {
            Some((event.tick.0, false, place))
        }
        _ => None,
    });
    let pause = BAR + 100;
    assert_eq!(
        transport.collect::<Vec<_>>(),
        [
            (0, true, 0),
            (pause, false, pause),
            (pause + BAR, true, pause),
            (4 * BAR, false, 0),
            (4 * BAR, true, 0)
        ]
    );
}

#[test]
fn a_key_plants_its_pitch_or_plays_it() {
    let mut player = Player::new(&piece("plain", "fill=0"));
    player.to(100).send(Command::Plant { track: 0, key: 55, glider: false });
    player.send(Command::Play { track: 0, key: 70, velocity: 90 }).to(200);
    player.send(Command::Play { track: 0, key: 70, velocity: 0 }).to(BAR);
    let notes: Vec<_> =
        player.notes().iter().map(|it| (it.start, it.end, it.pitch, it.cell)).collect();
    assert_eq!(notes, [(100, 200, 70.0, None), (BEAT, BEAT + 864, 55.0, Some((1, 11)))]);

    let mut player = Player::new(&piece("plain", "fill=0; generation=sweep; size=16x32"));
    player.send(Command::Plant { track: 0, key: 55, glider: true });
    let notes = player.to(9 * 16 * BEAT).notes();
    let lowest = |sweep: u64| {
        stretch(&notes, sweep * 16 * BEAT, 16 * BEAT).iter().map(|it| it.2).fold(128.0, f64::min)
    };
    assert_eq!([0, 4, 8].map(lowest), [55.0, 57.0, 59.0]);
}

#[test]
fn stop_wins_over_a_waiting_restart() {
    let mut player = Player::new(&piece("plain", ""));
    player.to(100).send(Command::Restart).send(Command::Stop).to(BAR);
    assert!(!player.sequencer.is_playing() && player.notes().iter().all(|note| note.end <= 100));
}

#[test]
fn cells_drawn_before_a_place_are_there_after_a_jump_to_it() {
    let draw = |x| Command::SetCell { x, y: 0, alive: true };
    let mut player = Player::new(&piece("plain", "fill=0"));
    player.send(draw(8)).to(BAR + 100).send(draw(9)).to(BAR + 900);
    assert_eq!(player.send(Command::Locate(Tick(BAR + 800))).board().population(), 2);
    assert_eq!(player.send(Command::Locate(Tick(0))).board().population(), 1);
}
