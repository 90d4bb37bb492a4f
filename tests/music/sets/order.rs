//! Which piece plays when.

use std::collections::BTreeSet;

use lifesynth::unstable::music::Dice;
use lifesynth::{Command, load};

use super::*;

const CUTS: &str = "transition = 'cut'; length = 4";
const THREE: [&str; 3] = ["dawn", "noon", "dusk"];

#[test]
fn a_list_plays_each_piece_for_its_length_and_then_ends() {
    let mut run =
        Run::start(&list(CUTS, &["dawn", "noon; length = '12s'; title = 'High noon'", "dusk"]));
    assert_eq!(run.to(20 * BAR).story(), "dawn 0, High noon 4, dusk 11");
    let end = run.player.events.iter().find(|event| event.kind == EventKind::End).unwrap();
    assert_eq!(end.tick.0, 15 * BAR);
    assert!(run.player.notes().iter().all(|note| note.end <= 15 * BAR));
}

#[test]
fn cues_reach_the_next_the_previous_and_any_piece() {
    let mut run = Run::start(&list(&format!("{CUTS}; advance = 'cue'"), &THREE));
    run.request(SetRequest::Previous).to(9 * BAR + 5).player.send(Command::NextPiece);
    run.to(11 * BAR + 5)
        .request(SetRequest::Previous)
        .to(13 * BAR + 5)
        .request(SetRequest::Play(2));
    run.to(15 * BAR + 5).request(SetRequest::Play(3)).to(30 * BAR);
    assert_eq!(run.story(), "dawn 0, noon 10, dawn 12, dusk 14");
    assert!(
        run.said.contains("the first piece") && run.said.contains("no piece 4"),
        "{}",
        run.said
    );
    let refusal = run.player.sequencer.apply(Command::NextPiece).unwrap_err();
    assert_eq!(refusal.to_string(), "this is the last piece of the set list");
    assert!(run.player.sequencer.is_playing());
}

#[test]
fn a_cue_waits_for_quantize_and_can_be_taken_back_or_hurried() {
    let text = list("transition = 'cut'; advance = 'cue'; quantize = '8 bars'", &THREE);
    let mut run = Run::start(&text);
    run.to(BAR + 5).player.send(Command::NextPiece).send(Command::Undo);
    run.to(9 * BAR + 5).player.send(Command::NextPiece);
    run.to(17 * BAR + 5).player.send(Command::NextPiece).send(Command::NextPiece);
    assert_eq!(run.to(20 * BAR).story(), "dawn 0, noon 16, dusk 18");
}

#[test]
fn a_broken_piece_is_reported_at_the_start_and_passed_over() {
    let pieces = ["dawn", "nooon", "noon; bpm = 9000", "gig.toml", "noon; lenght = 3", "dusk"];
    let mut run = Run::start(&list(&format!("{CUTS}; endless = true"), &pieces));
    for fault in ["piece 2 of gig: unknown preset `nooon`", "9000", "is a set list", "`length`?"] {
        assert!(run.said.contains(fault), "{fault} in {}", run.said);
    }
    assert_eq!(run.to(13 * BAR).story(), "dawn 0, dusk 4, dawn 8, dusk 12");
    assert_eq!(run.said.matches("passed over").count(), 4);
}

#[test]
fn an_endless_shuffle_has_new_seeds_and_no_piece_twice_running_in_flat_memory() {
    let own = "transition = 'cut'; length = 2; shuffle = true; endless = true";
    let mut run = Run::start(&list(own, &["dawn", "dawn", "noon", "dusk"]));
    run.to(200 * BAR);
    let names: Vec<&str> = run.arrivals().into_iter().map(|(_, name)| name).collect();
    assert_eq!(names.len(), 100);
    assert!(names.windows(2).all(|pair| pair[0] != pair[1]), "{names:?}");
    assert!(THREE.iter().all(|name| names.iter().filter(|it| *it == name).count() >= 20));
    assert_eq!(run.said.lines().collect::<BTreeSet<_>>().len(), 100, "{}", run.said);
    assert!(run.session.statuses().len() <= 4);
}

#[test]
fn each_station_goes_on_with_no_piece_twice_running() {
    for name in SetFile::names(None) {
        let mut player =
            SetPlayer::new(SetFile::named(&name, None).unwrap().unwrap(), Vec::new(), 3, None);
        let (mut last, mut entries) = (String::new(), BTreeSet::new());
        for _ in 0..40 {
            let turn = player.read_next().unwrap().turn;
            player.note_playing(Some(turn.serial));
            assert_ne!(std::mem::replace(&mut last, turn.piece.name().to_owned()), last, "{name}");
            entries.insert(turn.entry);
        }
        assert_eq!((entries.len(), player.take_warnings()), (player.list().entries.len(), vec![]));
    }
}

#[test]
fn the_command_that_it_names_and_the_piece_that_it_keeps_play_the_same_notes() {
    let mut run = Run::start(&list(
        "transition = 'blend 2 bars'",
        &["dawn; length = 4", "garden; length = 16; density = 0.4"],
    ));
    run.to(9 * BAR).ask(Session::keep_piece).to(20 * BAR);
    let seed = run.player.get("seed");
    let command =
        format!("now garden: lifesynth play garden --set density=0.4 --seed {seed} --bars 16\n");
    assert!(run.said.contains(&command), "{}", run.said);
    let heard = stretch(&run.player.notes(), 7 * BAR, 13 * BAR);
    let kept = load(run.path(&format!("presets/garden-{seed}.toml"))).unwrap();
    for again in [kept, piece("garden", &format!("density=0.4; seed={seed}; length=16"))] {
        assert!(heard.len() > 30);
        assert_eq!(stretch(&play(&again, 16 * BAR), 3 * BAR, 13 * BAR), heard);
    }
}

#[test]
fn an_edited_piece_is_found_as_it_was_left() {
    let mut run = Run::start(&list("transition = 'cut'; advance = 'cue'", &THREE));
    run.to(5).player.set("space", "0.9").send(Command::NextPiece);
    assert_eq!(run.to(2 * BAR + 5).player.get("space"), "0.5");
    run.request(SetRequest::Play(2)).to(4 * BAR + 5).request(SetRequest::Play(0)).to(6 * BAR);
    assert_eq!(
        (run.story().as_str(), run.player.get("space").as_str()),
        ("dawn 0, noon 1, dusk 3, dawn 5", "0.9")
    );
}

#[test]
fn a_name_reaches_the_users_own_preset_or_a_list_and_the_list_goes_on_at_a_cue() {
    let mut run = Run::start(&list(CUTS, &["dawn", "noon"]));
    run.to(5).ask(|session, it| session.open_preset(it, "Dusk")).to(9 * BAR + 5);
    run.player.send(Command::NextPiece);
    assert_eq!(run.to(11 * BAR).story(), "dawn 0, dusk 1, noon 10");
    run.ask(|session, it| session.open_preset(it, "../gig"));
    assert!(run.said.contains("unknown preset `../gig`"), "{}", run.said);
    run.ask(|session, it| session.open_preset(it, "radio")).to(16 * BAR);
    assert_eq!((run.arrivals().len(), &*run.session.set_status().unwrap().list.name), (4, "radio"));
}

#[test]
fn any_commands_during_any_transitions_leave_no_note_on() {
    let pieces = [
        "dawn",
        "noon; transition = 'pause 2s'; meter = '3/4'",
        "dusk; carry = 'tempo, key, world, track.bass'",
        "dawn; transition = 'cut'; size = '12x9'; carry = 'world, track.tune'",
    ];
    let text = list("transition = 'blend 4 bars'; length = 5; endless = true", &pieces);
    for seed in seeds(12) {
        let mut run = Run::start(&text);
        for step in 0..80 {
            let dice = Dice::new(seed).with(step);
            let key = |name: &str| name.parse().unwrap();
            let commands = [
                Command::NextPiece,
                Command::Undo,
                Command::StartOrStop,
                Command::Start,
                Command::Start,
                Command::ToggleLoop,
                Command::ToggleTemp,
                Command::End,
                Command::Restart,
                Command::Panic,
                Command::Locate(lifesynth::Tick(dice.below(9 * BAR as u32).into())),
                Command::Toggle(key("track.1.hold")),
                Command::Toggle(key("track.3.hold")),
                Command::Toggle(key("track.2.mute")),
                Command::Arrange(lifesynth::unstable::piece::Arrangement::RemoveTrack(1)),
                Command::StoreScene(1),
                Command::RecallScene(1),
            ];
            match commands.get(dice.about("what").below(20) as usize) {
                Some(command) => _ = run.player.sequencer.apply(command.clone()),
                None => _ = run.request(SetRequest::Play(dice.below(4) as usize)),
            }
            run.to(run.player.sequencer.now().0 + u64::from(dice.about("wait").below(BAR as u32)));
        }
        let end = run.player.sequencer.now().0 + 1;
        assert!(
            run.player.send(Command::Stop).to(end).notes().iter().all(|it| it.end < end),
            "{seed}"
        );
    }
}
