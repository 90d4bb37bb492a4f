//! Saved pieces: that they go on note for note, and that their text stays as it was written.

use lifesynth::unstable::music::Dice;
use lifesynth::unstable::piece::{Packed, Revision};
use lifesynth::{Command, Piece, Sequencer, Tick};

use crate::support::*;

fn reopened(player: &Player) -> Piece {
    Piece::from_toml(&player.sequencer.saved().to_toml()).unwrap()
}

/// Saves `player` where it stands, and checks the next bars of the saved piece against its own.
#[track_caller]
fn assert_goes_on(player: &mut Player, bars: u64, what: &str) {
    assert_opens_as(&reopened(player), player, bars, what);
}

#[track_caller]
pub fn assert_opens_as(saved: &Piece, player: &mut Player, bars: u64, what: &str) {
    let (now, snapshot) = (player.sequencer.now().0, player.sequencer.snapshot());
    let (offset, ticks) = (snapshot.position.offset, bars * snapshot.meter.bar());
    let again = play(saved, offset + ticks);
    let (expected, found) =
        (stretch(&player.to(now + ticks).notes(), now, ticks), stretch(&again, offset, ticks));
    // Notes that were sounding are struck again, at the opening or with their next tie.
    let all = player.notes();
    let was_sounding = |(start, track, pitch, _): &(u64, u8, f64, u8)| {
        all.iter().any(|it| {
            (it.track, it.pitch) == (*track, *pitch) && it.start < now && it.end > now + start
        })
    };
    let found: Vec<_> =
        found.into_iter().filter(|note| expected.contains(note) || !was_sounding(note)).collect();
    let first_difference = found.iter().zip(&expected).find(|(found, expected)| found != expected);
    assert!(found == expected && !found.is_empty(), "{what} saved at {now}: {first_difference:?}");
}

#[test]
fn every_preset_goes_on_note_for_note_from_anywhere_in_a_bar() {
    for (number, name) in (0..).zip(Piece::preset_names()) {
        let (dice, mut player) = (Dice::new(number), Player::new(&piece(name, "seed=3")));
        for round in 0..4 {
            let (dice, now) = (dice.with(round), player.sequencer.now().0);
            let ahead = u64::from(dice.below(40 * BAR as u32));
            player.to(if round == 0 { ahead / BAR * BAR } else { now + ahead });
            if round % 2 == 1 {
                player
                    .send(Command::SetCell { x: 3, y: 4, alive: true })
                    .set("force", &dice.unit().to_string());
                // Modulation is worked out on each 64th note, and an edit has just moved it on.
                player.to((now + ahead + 1).next_multiple_of(60));
            }
            assert_goes_on(&mut player, 24, name);
        }
    }
}

#[test]
fn cells_off_the_board_and_a_board_that_follows_are_saved() {
    for changes in
        ["pattern=r-pentomino", "pattern=acorn; follow=true", "rule=star-wars; size=24x24"]
    {
        let changes = format!("edges=infinite; generation=1/8; track.1.ageing=1; {changes}");
        assert_goes_on(
            Player::new(&piece("plain", &changes)).to(9 * BAR + 2 * BEAT + 7),
            30,
            &changes,
        );
    }
}

#[test]
fn a_song_is_saved_in_the_middle_of_a_glide_and_on_a_change_of_scene() {
    let text = "song = '1:2 2:3'\nrecall.glide = 6\n[[track]]\nrate = '1/16'\n\
                [[scene]]\ndensity = 0.1\n[[scene]]\ndensity = 0.9\nseed = 4";
    for tick in [2 * BAR, 2 * BAR + 100, 3 * BAR + BEAT, 5 * BAR] {
        assert_goes_on(Player::new(&Piece::from_toml(text).unwrap()).to(tick), 12, "a song");
    }
}

#[test]
fn a_piece_with_a_length_ends_where_it_would_have() {
    for length in ["40 bars", "100s"] {
        let mut player = Player::new(&piece("garden", &format!("length={length}")));
        assert_goes_on(player.to(17 * BAR + 5), 60, length);
        // One that has ended gets its whole length again.
        assert!(Player::new(&reopened(&player)).to(20 * BAR).sequencer.is_playing());
    }
}

#[test]
fn an_untouched_bar_reopens_whole_and_a_drawing_reopens_as_it_was_seen() {
    let notes = play(&piece("plain", "generation=step"), 4 * BAR);
    assert_ne!(stretch(&notes, 3 * BAR, BEAT), []);
    let mut player = Player::new(&piece("plain", "generation=step"));
    player.to(3 * BAR + 2 * BEAT + 1).set("master.level", "-3");
    assert_eq!(
        stretch(&play(&reopened(&player), BAR), 0, 2 * BEAT),
        stretch(&notes, 3 * BAR, 2 * BEAT)
    );

    player.send(Command::Stop).send(Command::Clear).send(Command::SetCell {
        x: 1,
        y: 2,
        alive: true,
    });
    assert_eq!(Player::new(&reopened(&player)).board().to_pattern(), player.board().to_pattern());
}

#[test]
fn edits_to_a_saved_file_are_obeyed() {
    let text = "gardener = 'off'\n[[place]]\npattern = 'glider'";
    let mut player = Player::new(&Piece::from_toml(text).unwrap());
    let saved = player.to(40 * BAR + 1).sequencer.saved().to_toml();
    let opens = |text: &str| {
        let snapshot = Sequencer::new(&Piece::from_toml(text).unwrap()).snapshot();
        (snapshot.position.bar + 1, snapshot.board.population())
    };
    assert_eq!(opens(&saved), (41, 5));
    assert_eq!(opens(&saved.replace("'glider'", "'block'")), (1, 4));
    assert_eq!(opens(&saved.replace("resume.bar = 41", "resume.bar = 7")), (7, 5));
    let without_state: Vec<&str> =
        saved.lines().filter(|it| !it.starts_with("resume.state")).collect();
    assert_eq!(opens(&without_state.join("\n")), (41, 5));
    let damaged = Piece::from_toml(&saved.replace("resume.state = \"", "resume.state = \"AAAA"));
    assert!(damaged.unwrap_err().to_string().contains("resume.state: this is damaged"));
}

#[test]
fn no_number_in_a_saved_state_can_stop_the_music() {
    fn spoil(value: &mut serde_json::Value, dice: Dice) {
        use serde_json::Value::{Array, Number, Object};
        match value {
            Object(fields) => fields.iter_mut().for_each(|(name, it)| spoil(it, dice.about(name))),
            Array(items) => (0..).zip(items).take(8).for_each(|(at, it)| spoil(it, dice.with(at))),
            Number(_) if dice.chance(0.01) => {
                let extremes = [0, 255, u32::MAX.into(), (1 << 40) - 1, u64::MAX];
                *value = extremes[dice.about("extreme").below(5) as usize].into();
            }
            _ => {}
        }
    }
    let saved = Player::new(&piece("garden", "edges=infinite")).to(21 * BAR + 9).sequencer.saved();
    let packed: Packed = saved.get(saved.key("resume.state").unwrap()).to_string().parse().unwrap();
    for seed in 0..150 {
        let (mut state, mut piece) = (packed.unpack::<serde_json::Value>().unwrap(), saved.clone());
        spoil(&mut state, Dice::new(seed));
        piece.set("resume.state", Packed::new(&state).unwrap().to_string()).unwrap();
        assert!(Player::new(&piece).to(5 * BAR).sequencer.is_playing());
    }
}

#[test]
fn saving_changes_only_the_values_that_differ() {
    let text = "version = 1\nwritten-by = \"VERSION\"\n\
        modulate = [\n  { target = 'space' }, # slowly\n]\n\
        # The lead.\n[[track]]\nname = 'lead' # its name\n\n[[track]]\n\n\
        # A gun.\n[[place]]\npattern = 'glider' # small\n\n\
        # The verse.\n[[scene]]\ntrack.lead.level = -6 # softer\n'track.*.pan' = 0.5\n\n\
        [[scene]] # the chorus\nseed = 5\n"
        .replace("VERSION", env!("CARGO_PKG_VERSION"));
    let mut player = Player::new(&Piece::from_toml(&text).unwrap());
    assert_eq!(player.sequencer.piece().to_toml(), text);

    player.set("modulate.1.target", "echo").to(5 * BAR).send(Command::StoreScene(7));
    let saved = player.sequencer.saved().to_toml();
    for line in text.replace("'space'", "\"echo\"").lines() {
        assert!(saved.lines().any(|it| it == line), "{line} in {saved}");
    }
    // A recalled scene has no placed pattern, and the comments on it stay.
    let saved = player.send(Command::RecallScene(7)).to(7 * BAR).sequencer.saved().to_toml();
    assert!(saved.contains("# A gun.") && saved.contains("# small"), "{saved}");
    let mut again = Player::new(&Piece::from_toml(&saved).unwrap());
    again.send(Command::RecallScene(1)).to(1);
    assert_eq!(["track.1.level", "track.2.pan"].map(|key| again.get(key)), ["-6", "0.5"]);
}

#[test]
fn a_renamed_track_keeps_its_music() {
    let text = "[[track]]\nname = 'a'\npick = 'random'\n[[modulate]]\ntarget = 'track.a.chance'\n\
                [[scene]]\ntrack.a.velocity = 50";
    let before = Piece::from_toml(text).unwrap();
    let in_editor = Piece::from_toml(&text.replace("'a'", "'b'").replace(".a.", ".b.")).unwrap();
    assert_ne!(play(&in_editor, 8 * BAR), play(&before, 8 * BAR), "a file keeps its own notes");

    let rename = Command::Set(before.key("track.1.name").unwrap(), "b".into());
    let mut unchanged = Player::new(&before);
    let expected = unchanged.to(4 * BAR).send(Command::RecallScene(1)).to(12 * BAR).notes();
    for command in [rename, revision(&before, &in_editor)] {
        let mut player = Player::new(&before);
        player.to(BAR + 1).send(command).to(4 * BAR).send(Command::RecallScene(1));
        assert_eq!(
            (player.to(12 * BAR).notes(), player.get("track.1.name")),
            (expected.clone(), "b".into())
        );
        assert_goes_on(&mut player, 4, "a renamed track");
    }
}

#[test]
fn an_edit_changes_only_what_it_touches_even_when_tracks_move() {
    let read = |text: &str| Piece::from_toml(text).unwrap();
    let before = read("bpm = 90\nspace = 0.1\n[[track]]\nname = 'a'\n[[track]]\nname = 'b'");
    let after = read(
        "bpm = 70\nspace = 0.2\n[[track]]\nname = 'new'\n[[track]]\nname = 'a'\npan = 1\n[[track]]\nname = 'b'",
    );
    let mut playing = before.clone();
    for (key, number) in [("bpm", 100.0), ("space", 0.9), ("echo", 0.8), ("track.a.level", -9.0)] {
        playing.set(key, number).unwrap();
    }
    let options = [("bpm".parse().unwrap(), 100.0.into())];
    let merged = Player::new(&Revision::new(&before, &after, &options).apply(&playing).piece);
    let keys = ["bpm", "space", "echo", "track.a.level", "track.a.pan", "track.new.level"];
    assert_eq!(keys.map(|key| merged.get(key)), ["100", "0.2", "0.8", "-9", "1", "0"]);
}

#[test]
fn a_bar_back_counts_from_the_bar_that_is_shown() {
    let mut player = Player::new(&piece("plain", "resume.bar=100"));
    for (wanted, reached) in [(101, 101), (100, 100), (50, 99)] {
        let now = player.sequencer.now().0;
        let place = player.to(now + 3 * BAR + 9).sequencer.snapshot().place_of_bar(wanted);
        assert_eq!(player.send(Command::Locate(place)).sequencer.snapshot().position.bar, reached);
    }
}

#[test]
fn a_prepared_jump_lands_where_a_plain_one_does_while_the_music_goes_on() {
    let (mut plain, mut prepared) =
        (Player::new(&piece("garden", "")), Player::new(&piece("garden", "")));
    let mut turns = 0;
    while !prepared.sequencer.prepare_jump(Tick(200 * BAR)) {
        turns += 1;
        prepared.to(turns * 10);
    }
    assert!(turns > 50, "{turns}");
    for player in [&mut plain, &mut prepared] {
        player
            .to(turns * 10)
            .send(Command::Locate(Tick(200 * BAR + BEAT)))
            .to(turns * 10 + 8 * BAR);
    }
    assert_eq!(plain.notes(), prepared.notes());
}

#[test]
fn undoing_a_change_of_edges_brings_back_the_cells_off_the_board() {
    let piece =
        piece("plain", "edges=infinite; pattern=r-pentomino; generation=1/16; quantize=now");
    let mut player = Player::new(&piece);
    player.to(8 * BAR).set("edges", "wrap").send(Command::Undo).to(24 * BAR);
    assert_eq!(player.notes(), play(&piece, 24 * BAR));
}
