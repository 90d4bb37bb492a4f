//! Set lists on the command line: as one file, as an album, and when they are wrong.

use std::fs;

use midly::{MetaMessage, Smf, TrackEventKind};

use crate::publishing::comments;
use crate::support::Desk;

/// Three pieces of a second or so each.
const GIG: &str = r#"title = "Day: one"
length = 2
bpm = 480
transition = "blend 1 bar"

[[piece]]
preset = "plain"
title = "Dawn / $(x)"

[[piece]]
preset = "pieces/noon.toml"
seed = 5

[[piece]]
preset = "plain"
bpm = 400
transition = "cut"
"#;

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("gig/day.toml", GIG);
    desk.write("gig/pieces/noon.toml", "root = 'D3'\n[[track]]\nname = 'bell'\nvoice = 'bell'\n");
    desk
}

fn samples(desk: &Desk, name: &str) -> Vec<f32> {
    hound::WavReader::open(desk.path(name)).unwrap().into_samples().map(Result::unwrap).collect()
}

fn refusal(desk: &Desk, arguments: &str) -> (i32, String) {
    let output = desk.run(arguments);
    (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn the_tracks_of_an_album_join_into_the_one_file() {
    let (desk, render) =
        (desk(), "render gig/day.toml --fade-out 0s --depth float --sample-rate 24000");
    desk.output(&format!("{render} -o whole.wav"));
    desk.output(&format!("{render} --album -o day.wav"));
    let names = ["day-01-Dawn-x.wav", "day-02-noon.wav", "day-03-plain.wav"];
    assert_eq!(desk.files(), [&names[..], &["gig", "whole.wav"]].concat());
    let tracks = names.map(|name| samples(&desk, name));
    assert_eq!(tracks.each_ref().map(|track| track.len() / 2), [24_000, 24_000, 28_800]);
    assert!(tracks.concat() == samples(&desk, "whole.wav"));
}

#[test]
fn an_album_is_tagged_and_one_file_has_chapters() {
    let (desk, render) = (desk(), "render gig/day.toml --fade-out 0s --sample-rate 24000");
    desk.output(&format!("{render} --album --tag artist=Ada -o day.flac"));
    let expected = [
        "TITLE=noon",
        "TRACKNUMBER=2",
        "TRACKTOTAL=3",
        "COMMENT=lifesynth play gig/pieces/noon.toml --set bpm=480 --seed 5 --bars 2",
        "ARTIST=Ada",
        "ALBUM=Day: one",
    ];
    assert_eq!(comments(&desk, "day-02-noon.flac")[..6], expected);
    assert_eq!(comments(&desk, "day-01-Dawn-x.flac")[0], "TITLE=Dawn / $(x)");
    desk.output(&format!("{render} -o day.flac"));
    let whole = comments(&desk, "day.flac");
    let wanted = [
        "TITLE=Day: one",
        "CHAPTER003=00:00:02.000",
        "COMMENT=lifesynth play gig/day.toml --seed 1",
    ];
    assert!(wanted.iter().all(|it| whole.contains(&(*it).to_owned())), "{whole:?}");
}

#[test]
fn midi_files_and_stems_have_the_tracks_of_each_piece() {
    let desk = desk();
    desk.output("render gig/day.toml -o day.mid");
    let bytes = fs::read(desk.path("day.mid")).unwrap();
    let events = Smf::parse(&bytes).unwrap().tracks.into_iter().flatten();
    let words = events.filter_map(|event| match event.kind {
        TrackEventKind::Meta(MetaMessage::TrackName(text) | MetaMessage::Marker(text)) => {
            str::from_utf8(text).ok()?.split(", phrase").next()
        }
        _ => None,
    });
    let expected = "Day: one|Dawn / $(x)|noon|plain|Dawn / $(x): sine|noon: bell|plain: sine";
    assert_eq!(words.collect::<Vec<_>>().join("|"), expected);
    desk.output("render gig/day.toml --stems --fade-out 0s --sample-rate 24000 -o a.wav");
    let stems = ["a-Dawn-x-sine.wav", "a-delay.wav", "a-noon-bell.wav", "a-plain-sine.wav"];
    assert_eq!(desk.files()[..4], stems);
}

#[test]
fn the_seed_and_length_are_the_lists_and_other_options_go_for_every_piece() {
    let desk = desk();
    let whole = desk.notes("gig/day.toml");
    assert_ne!(desk.notes("gig/day.toml --seed 2"), whole);
    assert!(desk.notes("gig/day.toml --bars 3").iter().all(|note| note.0 < 3 * 3840));
    let raised = |(tick, channel, key): (u32, u8, u8)| (tick, channel, key + 12);
    assert!(whole.into_iter().map(raised).eq(desk.notes("gig/day.toml --set transpose=12")));

    desk.write(
        "config/sets/mine.toml",
        "endless = true\nadvance = 'cue'\nlength = 2\n[[piece]]\npreset = 'plain'",
    );
    let last_bar = |arguments| desk.notes(arguments).last().unwrap().0 / 3840 + 1;
    assert_eq!([last_bar("mine"), last_bar("mine --bars 7")], [2, 7]);
}

#[test]
fn lists_are_listed_shown_and_checked() {
    let desk = desk();
    desk.write("config/sets/mine.toml", desk.output("show radio"));
    let listed = desk.output("list sets");
    let names: Vec<_> = listed.lines().filter_map(|line| line.split('\t').next()).collect();
    assert_eq!(names, ["radio", "radio-sleep", "radio-focus", "mine"]);
    assert_eq!(desk.output("check gig/day.toml"), "gig/day.toml: a set list of 3 pieces\n");
    desk.write("config/presets/radio.toml", "bpm = 77");
    assert!(desk.output("show radio").contains("bpm = 77"));
}

#[test]
fn a_broken_piece_fails_a_check_and_is_passed_over_in_a_render() {
    let desk = desk();
    desk.write("gig/pieces/noon.toml", "bpm = 'quick'");
    let (status, said) = refusal(&desk, "check gig/day.toml");
    assert!(status == 1 && said.contains("piece 2 of day") && said.contains("line 1"), "{said}");
    let (status, said) = refusal(&desk, "render gig/day.toml -o day.mid");
    assert!(status == 0 && said.matches("passed over").count() == 1, "{said}");
}

#[test]
fn what_a_list_cannot_do_is_refused() {
    let desk = desk();
    desk.write("empty.toml", "[[piece]]\npreset = 'gardne'");
    for (arguments, expected, words) in [
        ("render plain --album -o a.flac", 2, "for a set list"),
        ("render radio --album -o a.mid", 2, "--album is for"),
        ("render radio --loop -o a.wav", 2, "a single piece"),
        ("render radio --pattern - -o a.mid", 2, "name a file"),
        ("render radio --bpm 0 -o a.mid", 1, "bpm"),
        ("render empty.toml -o a.mid", 1, "did you mean `garden`"),
        ("render gig/day.toml --from-bar 9 -o a.mid", 2, "no bar 9"),
        ("find radio", 2, "one piece"),
        ("show raido", 2, "`radio`"),
    ] {
        let (status, said) = refusal(&desk, arguments);
        assert!(status == expected && said.contains(words), "{arguments}: {said}");
    }
    assert_eq!(desk.files(), ["empty.toml", "gig"]);
}

#[test]
fn a_check_says_what_was_meant() {
    let desk = Desk::new();
    let two = "[[piece]]\npreset = 'groove'\n[[piece]]\npreset = 'plain'\n";
    for (text, expected, words) in [
        ("[[piece]]\nname = 'garden'".to_owned(), 1, "write preset ="),
        (format!("{two}duration = '3m'"), 1, "write length ="),
        (format!("{two}carry = 'track.kik'"), 0, "did you mean `kick`"),
        ("[[map]]\ncontrol = 'note 1'\ntarget = 'preset gardn'".to_owned(), 0, "mean `garden`"),
    ] {
        desk.write("file.toml", &text);
        let (status, said) = refusal(&desk, "check file.toml");
        assert!(status == expected && said.contains(words), "{text}: {said}");
    }
}

#[test]
fn a_piece_keeps_its_seed_however_its_preset_is_spelt() {
    let desk = Desk::new();
    let notes = |name: &str| {
        desk.write("one.toml", format!("[[piece]]\npreset = '{name}'\nlength = 2"));
        desk.notes("one.toml")
    };
    assert_eq!(notes("music-box"), notes("Music Box"));
}
