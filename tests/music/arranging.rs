//! Adding, removing and reordering tracks: what refers to a track follows it.

use lifesynth::unstable::piece::{Arrangement, Role};
use lifesynth::{Command, Piece};

use crate::support::*;

const THREE: &str = r#"song = "1:4"

# The tune.
[[track]]
name = "tune"
voice = "keys or mallet or bell" # whichever

# The floor.
[[track]]
name = "floor"
voice = "bass"

[[track]]
name = "top"

[[modulate]]
target = "track.2.level"

[[modulate]]
target = "track.tune.pan"

[[scene]]
track.floor.level = -20
"#;

fn arrange(player: &mut Player, change: Arrangement) -> &mut Player {
    player.send(Command::Arrange(change))
}

#[test]
fn a_moved_track_takes_its_table_comments_modulations_and_scenes_along() {
    let mut player = Player::new(&Piece::from_toml(&THREE.replace("song = \"1:4\"", "")).unwrap());
    let voice = player.get("track.1.voice");
    arrange(&mut player, Arrangement::MoveTrack(1, 0));
    let text = player.sequencer.piece().to_toml();
    let at = |part: &str| text.find(part).unwrap_or_else(|| panic!("{part} in {text}"));
    assert!(
        at("# The floor.\n[[track]]\nname = \"floor\"")
            < at("# The tune.\n[[track]]\nname = \"tune\"")
    );

    let mut saved = Player::new(&Piece::from_toml(&text).unwrap());
    assert_eq!(
        [saved.get("track.2.voice"), saved.get("modulate.1.target")],
        [voice, "track.1.level".into()]
    );
    assert_eq!(saved.send(Command::RecallScene(1)).to(2 * BAR).get("track.1.level"), "-20");
}

#[test]
fn a_removed_track_takes_its_modulations_and_the_last_one_stays() {
    let mut player = Player::new(&Piece::from_toml(THREE).unwrap());
    let remove = Command::Arrange(Arrangement::RemoveTrack(0));
    player.to(BAR + 7).send(Command::OnTrack("tune".into(), Box::new(remove.clone())));
    assert_eq!(
        [player.get("track.1.name"), player.get("modulate.1.target")],
        ["floor", "track.1.level"]
    );
    assert!(player.sequencer.piece().key("modulate.2.target").is_err());
    player.send(remove.clone()).to(9 * BAR);
    assert_eq!(player.get("track.1.name"), "top", "the song's scene does not bring them back");
    assert!(player.sequencer.apply(remove).is_err());
    Piece::from_toml(&player.sequencer.saved().to_toml()).unwrap();
}

#[test]
fn a_track_plays_the_same_notes_after_one_above_it_has_gone() {
    let mut whole = Player::new(&piece("garden", "avoid-clashes=false"));
    arrange(&mut whole, Arrangement::AddTrack(Role::Drums)).to(5 * BAR);
    let (mut fewer, last) =
        (whole.clone(), whole.sequencer.piece().key("track.hats.level").unwrap().track().unwrap());
    arrange(&mut fewer, Arrangement::RemoveTrack(usize::from(last) - 1));
    let hats = |player: &mut Player, track| {
        let mut notes = stretch(
            &player.to(12 * BAR).send(Command::Stop).to(13 * BAR).notes(),
            5 * BAR + 1,
            6 * BAR,
        );
        notes.retain(|note| note.1 == track);
        notes
            .into_iter()
            .map(|(tick, _, pitch, velocity)| (tick, pitch, velocity))
            .collect::<Vec<_>>()
    };
    let expected = hats(&mut whole, last);
    assert!(expected.len() > 12 && hats(&mut fewer, last - 1) == expected);
}

#[test]
fn every_role_is_heard_within_two_bars_of_being_added_to_the_default_piece() {
    for seed in seeds(4) {
        for role in [Role::Lead, Role::Bass, Role::Pad, Role::Drums] {
            let mut player = Player::new(&piece("garden", &format!("seed={seed}")));
            let first = player.sequencer.snapshot().tracks.len();
            arrange(player.to(2 * BAR), Arrangement::AddTrack(role)).to(4 * BAR);
            let notes = stretch(&player.send(Command::Stop).to(5 * BAR).notes(), 0, 4 * BAR);
            for track in first..player.sequencer.snapshot().tracks.len() {
                assert!(
                    notes.iter().any(|note| usize::from(note.1) == track),
                    "{role}, seed {seed}"
                );
            }
        }
    }
}
