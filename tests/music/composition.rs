//! Life composes: the figures of `docs/music.md`, and what each kind of creature plays in the
//! default piece. `LIFESYNTH_SEEDS` sets how many seeds.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use lifesynth::unstable::life::Creature;
use lifesynth::{Command, Piece};

use crate::craft::*;
use crate::support::*;

const ANY: f64 = f64::MAX;

/// Prints one row of a table, and checks that the first release missed the target if it should.
fn row(
    figure: &str,
    [before, now]: [f64; 2],
    target: RangeInclusive<f64>,
    was_missed: bool,
) -> bool {
    println!("| {figure} | {before:.2} | {now:.2} |");
    target.contains(&now) && target.contains(&before) != was_missed
}

#[test]
fn life_decides_the_notes_of_the_default_piece_as_it_did_not() {
    let means = [first_release("garden", ""), piece("garden", "")].map(|garden| {
        let all: Vec<[f64; 5]> = seeds(6).map(|seed| life_decides(&garden, seed)).collect();
        [0, 1, 2, 3, 4].map(|figure| mean(all.iter().map(|it| it[figure])))
    });
    let targets = [
        ("Same soup, another seed: notes kept", 0.7..=ANY, true),
        ("Same seed, another soup: bass notes kept", 0.0..=0.55, true),
        ("The same: the tune's onsets kept", 0.0..=0.65, true),
        ("Notes from a soup, over notes from scattered blocks", 2.0..=ANY, true),
        // This one guards against hashing the board, which the first release did not do either.
        ("Those blocks, less one: notes kept", 0.5..=ANY, false),
    ];
    let rows = (0..).zip(targets).map(|(at, it)| row(it.0, means.map(|all| all[at]), it.1, it.2));
    assert_eq!(rows.collect::<Vec<_>>(), [true; 5]);
}

#[test]
fn three_presets_have_the_craft_that_they_lacked() {
    type Figure = fn(&Score) -> f64;
    let mut results = Vec::new();
    for name in ["garden", "waltz", "music-box"] {
        let scores = [first_release, piece].map(|open: fn(&str, &str) -> Piece| {
            let score = |seed| Score::of(&open(name, &format!("seed={seed}")), 256);
            seeds(6).map(score).collect::<Vec<_>>()
        });
        let mut figures: Vec<(&str, Figure, _)> = vec![
            ("phrases that close on the tonic", Score::tonic_closes, 0.3..=0.7),
            ("figures that return at another pitch", Score::sequences, 0.05..=ANY),
            ("parallel fifths and octaves", Score::parallels, 0.0..=0.05),
            ("triads in inversion", Score::inversions, 0.15..=ANY),
            ("phrases with an upbeat", Score::upbeats, 0.2..=ANY),
        ];
        if name == "garden" {
            figures.push(("windows in another key", Score::other_keys, 0.1..=ANY));
            let overlap = scores.each_ref().map(|all| {
                let pairs = (0..all.len()).flat_map(|first| (0..first).map(move |it| (first, it)));
                mean(pairs.map(|(first, second)| all[first].overlap(&all[second])))
            });
            results.push(row("`garden`: overlap of two seeds' keys", overlap, 0.0..=0.65, true));
        }
        for (figure, measure, target) in figures {
            let means = scores.each_ref().map(|all| mean(all.iter().map(measure)));
            results.push(row(&format!("`{name}`: {figure}"), means, target, true));
        }
    }
    assert!(results.iter().all(|is_met| *is_met), "{results:?}");
}

/// The default piece on these cells, in one long phrase so that no cadence interrupts it.
fn garden_on(cells: &str) -> Vec<Played> {
    let piece = changed(left_to_life(&piece("garden", ""), cells, 1), "form=A; phrase=16");
    play(&changed(piece, "track.*.humanize=0; motion=0.5"), 15 * BAR)
}

fn of_track(notes: &[Played], track: u8, from: u64, ticks: u64) -> Vec<(u64, f64)> {
    stretch(notes, from, ticks).iter().filter(|it| it.1 == track).map(|it| (it.0, it.2)).collect()
}

#[test]
fn an_oscillator_gives_a_figure_of_its_period() {
    for (name, period) in [("pulsar", 3), ("octagon", 5), ("figure-eight", 8)] {
        let notes = garden_on(name);
        // The pulse's cells, since the chords change its pitches.
        let cells = |beat: u64| -> Vec<_> {
            let within = notes.iter().filter(|it| it.track == 3 && it.start / BEAT == beat);
            within.map(|note| (note.start % BEAT, note.cell.unwrap().0)).collect()
        };
        let repeats_after = |beats: u64| (16..48).all(|beat| cells(beat) == cells(beat + beats));
        assert_eq!((1..=8).find(|beats| repeats_after(*beats)), Some(period), "{name}");
    }
}

#[test]
fn a_climbing_glider_gives_a_rising_sequence() {
    let notes = garden_on("3o$2bo$bo!");
    let bars: Vec<_> = (1..5).map(|bar| of_track(&notes, 0, bar * BAR, BAR)).collect();
    for pair in bars.windows(2) {
        let rises = pair[0].iter().zip(&pair[1]).filter(|(first, second)| first.0 == second.0);
        let rises: Vec<f64> = rises.map(|(first, second)| second.1 - first.1).collect();
        assert!(rises.len() >= 2 && rises.iter().all(|by| (1.0..=2.0).contains(by)), "{bars:?}");
    }
}

#[test]
fn a_dying_pattern_thins_to_silence_and_still_lifes_hold() {
    // Diehard vanishes after 130 generations, which are 33 bars.
    let notes = play(&left_to_life(&piece("garden", ""), "diehard", 1), 40 * BAR);
    let count = |from: u64, bars: u64| stretch(&notes, from * BAR, bars * BAR).len();
    assert!(count(8, 4) > 40 && count(31, 2) < count(8, 2) && count(34, 6) == 0);

    let blocks = garden_on("2o3b2o$2o3b2o2$9b2o$9b2o!");
    assert!((1..30).contains(&blocks.len()), "{}", blocks.len());
    assert!(blocks.iter().any(|note| note.end - note.start >= 4 * BAR));
}

#[test]
fn every_note_comes_from_a_cell_that_is_alive_as_its_step_begins() {
    for name in Piece::preset_names().filter(|name| !["brain", "loops"].contains(name)) {
        let mut player = Player::new(&piece(name, "motion=0; track.*.swing=0; track.*.strum=0"));
        let mut checked = 0;
        for tick in (0..40 * BAR).step_by(40) {
            let seen = player.to(tick).events.len();
            let board = player.to(tick + 1).board();
            for event in &player.events[seen..] {
                if let lifesynth::EventKind::NoteOn(note) = event.kind {
                    let (x, y) = note.cell.unwrap();
                    let layer = player.get(&format!("track.{}.layer", note.track + 1)).parse();
                    let is_in = |layer: u32| board.cells_in_layer(layer - 1).any(|it| it == (x, y));
                    assert!(
                        layer.map_or(board.is_alive(x, y), is_in),
                        "{name}: {note:?} at {tick}"
                    );
                    checked += 1;
                }
            }
        }
        assert!(checked > 20, "{name}");
    }
}

#[test]
fn the_default_board_mostly_shows_creatures_and_its_energy_follows_the_arc() {
    let (mut with_creatures, mut changes) = (Vec::new(), [Vec::new(), Vec::new()]);
    for seed in seeds(3) {
        let mut player = Player::new(&piece("garden", &format!("seed={seed}")));
        for bar in 0..208 {
            let board = player.to(bar * BAR + BEAT + 1).board();
            let cells = board.viewport().live_cells();
            let chaos = cells.iter().filter(|(x, y)| board.creature(*x, *y) == Creature::Chaos);
            with_creatures.push(f64::from(2 * chaos.count() < cells.len()));
            let part = [(0..8).contains(&(bar % 104)), (52..78).contains(&(bar % 104))]
                .iter()
                .position(|it| *it);
            part.inspect(|part| changes[*part].push(f64::from(board.births() + board.deaths())));
        }
    }
    let [valley, peak] = changes.map(mean);
    assert!((0.7..1.0).contains(&mean(with_creatures)) && peak > 2.0 * valley, "{valley} {peak}");
}

#[test]
fn the_key_leaves_by_a_pivot_and_comes_home() {
    let mut player = Player::new(&piece("garden", "scale=major; root=C3"));
    let keys: Vec<(char, String)> = (0..104)
        .map(|bar| player.to(bar * BAR + 1).sequencer.snapshot())
        .map(|snapshot| (snapshot.phrase.unwrap().letter, snapshot.key))
        .collect();
    assert!(keys.iter().all(|(letter, key)| *letter != 'A' || key == "C major"));
    let visited: BTreeSet<&str> = keys.iter().map(|(_, key)| key.as_str()).collect();
    let related = ["C major", "G major", "F major", "A minor", "E minor"].into();
    assert!(visited.len() >= 3 && visited.is_subset(&related), "{visited:?}");
}

#[test]
fn suspensions_resolve_downwards() {
    let mut player = Player::new(&piece("garden", "scale=major; root=C3"));
    let pad: Vec<Played> =
        player.to(200 * BAR).notes().into_iter().filter(|it| it.track == 1).collect();
    let is_suspension = |held: &&Played| {
        let resolves = |next: &Played| {
            next.start == held.end && (1.0..=2.0).contains(&(held.pitch - next.pitch))
        };
        held.end % BAR == BAR / 2 && held.end - held.start > BAR / 2 && pad.iter().any(resolves)
    };
    assert!(pad.iter().filter(is_suspension).count() >= 5);
}

#[test]
fn a_groove_states_its_root_on_beat_one_and_has_fills_and_breakdowns() {
    let mut player = Player::new(&piece("groove", "root=D3"));
    let chords: Vec<String> =
        (0..128).map(|bar| player.to(bar * BAR + 1).sequencer.snapshot().chord).collect();
    let notes = player.to(128 * BAR).notes();
    for (bar, chord) in (0..).zip(&chords) {
        let bass = of_track(&notes, 4, bar * BAR, BEAT / 4);
        let root: lifesynth::Pitch = format!("{}1", &chord[..1]).parse().unwrap();
        assert_eq!((bass[0].1 - root.0) % 12.0, 0.0, "bar {bar}: {chord}");
    }
    let bars_with = |track, from| {
        (0..128).filter(|bar| !of_track(&notes, track, bar * BAR + from, BEAT).is_empty()).count()
    };
    assert!((16..=32).contains(&bars_with(7, 3 * BEAT)) && bars_with(7, BEAT) == 0, "fills");
    assert!((96..128).contains(&bars_with(0, 0)), "the kick drops out, and not for long");
}

#[test]
fn a_seed_picks_from_what_is_offered_and_a_plain_value_overrides_it() {
    let offered = "bpm = '70 to 80 or 140'\nroot = 'C3 or D3'\n[[track]]\nvoice = 'bell OR pluck'";
    let offered = Piece::from_toml(offered).unwrap();
    let picks = |changes: &str| {
        let player = Player::new(&changed(offered.clone(), changes));
        ["bpm", "root", "track.1.voice"].map(|key| player.get(key))
    };
    let all: Vec<_> = (1..=60).map(|seed| picks(&format!("seed={seed}"))).collect();
    let values = |at: usize| all.iter().map(|it| it[at].as_str()).collect::<BTreeSet<_>>();
    assert_eq!((values(1), values(2)), (["C3", "D3"].into(), ["bell", "pluck"].into()));
    let is_offered = |bpm: &str| bpm == "140" || (70..=80).contains(&bpm.parse::<u32>().unwrap());
    assert!(values(0).len() > 6 && values(0).into_iter().all(is_offered));
    assert!((1..9).all(|seed| picks(&format!("root=E3; seed={seed}"))[1] == "E3"));

    // A new seed on stage keeps the tempo, and saving keeps the offers that still stand.
    let mut player = Player::new(&offered);
    let bpm = player.get("bpm");
    let saved = player.send(Command::Reseed).to(BAR).sequencer.saved().to_toml();
    assert!(saved.starts_with(&format!("bpm = {bpm}\nroot = 'C3 or D3'")), "{saved}");
    for wrong in ["bpm = '70 to 900'", "root = 'C3 or'", "scale = 'major or dorain'"] {
        assert!(Piece::from_toml(wrong).is_err(), "{wrong}");
    }
}

#[test]
fn a_loop_keeps_its_seconds_whatever_the_tempo_and_form() {
    for changes in ["bpm=60", "bpm=133; repeat=1"] {
        let piece = drawn(&["O..."], &format!("freeze=true; track.1.loop=1.7; {changes}"));
        let bpm: f64 = Player::new(&piece).get("bpm").parse().unwrap();
        let starts = starts(&play(&piece, 400 * BAR));
        assert!(starts.len() > 400);
        for (lap, start) in (0..).zip(starts) {
            let seconds = start as f64 / BEAT as f64 * 60.0 / bpm;
            assert!((seconds - 1.7 * f64::from(lap)).abs() < 0.001, "{changes}: lap {lap}");
        }
    }
}

#[test]
fn a_letter_may_have_a_length_of_its_own() {
    let mut player = Player::new(&piece("plain", "repeat=0.5; form=A b3 A1; phrase=2"));
    let phrases = (0..8).map(|bar| player.to(bar * BAR + 1).sequencer.snapshot().phrase.unwrap());
    assert_eq!(phrases.map(|it| it.bars).collect::<Vec<_>>(), [2, 2, 3, 3, 3, 1, 2, 2]);
    assert_eq!(player.get("form"), "AB3A1");
    assert!(
        ["4A", "A0", "A65", "A?"].iter().all(|form| piece("plain", "").set("form", *form).is_err())
    );
}

#[test]
fn the_gun_sings_one_figure_every_thirty_generations() {
    let notes = play(&piece("singing-gun", "chords=none"), 100 * BEAT);
    let turn = |number: u64| of_track(&notes, 0, number * 10 * BEAT, 10 * BEAT);
    assert!(turn(4).len() >= 6 && (5..9).all(|later| turn(later) == turn(4)), "{:?}", turn(4));
}
