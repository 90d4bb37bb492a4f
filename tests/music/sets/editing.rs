//! Changes to a list while it plays, from the window and from an editor.

use lifesynth::unstable::setlist::{SetEdit, SetList};

use super::*;

const TEXT: &str = "# Friday.
transition = 'cut'
length = 4

# Quiet start.
[[piece]]
preset = 'dawn'

[[piece]]
preset = 'noon' # the fast one

# Encore.
[[piece]]
preset = 'dusk'
";

fn set(entry: usize, key: &str, value: &str) -> SetRequest {
    SetRequest::Edit(SetEdit::Set { entry: Some(entry), key: key.into(), value: value.into() })
}

fn text(run: &Run) -> String {
    fs::read_to_string(run.path("gig.toml")).unwrap()
}

#[test]
fn edits_are_heard_and_saved_with_the_comments_and_can_be_undone() {
    let mut run = Run::start(TEXT);
    run.to(BAR).request(SetRequest::Edit(SetEdit::Move(2, 1))).request(set(0, "length", "6 bars"));
    run.request(set(2, "title", "It's \"noon\""))
        .request(SetRequest::Edit(SetEdit::Add("plain".into(), Some(5))));
    assert_eq!(run.to(15 * BAR).story(), "dawn 0, dusk 6, It's \"noon\" 10, plain 14");
    let saved = text(&run);
    assert!(
        saved.contains("# Encore.\n[[piece]]\npreset = 'dusk'\n\n[[piece]]\npreset = 'noon' # the"),
        "{saved}"
    );
    (0..4).for_each(|_| _ = run.request(SetRequest::UndoEdit));
    assert_eq!(text(&run), TEXT);
}

#[test]
fn a_bad_edit_is_refused_and_changes_nothing() {
    let mut run = Run::start(TEXT);
    let add = SetRequest::Edit(SetEdit::Add("nothing-such".into(), None));
    for request in [set(1, "bpm", "fast"), set(1, "transition", "wipe"), set(9, "bpm", "90"), add] {
        run.said.clear();
        assert_eq!(run.request(request).said.lines().count(), 1, "{}", run.said);
        assert_eq!(text(&run), TEXT);
    }
}

#[test]
fn removing_the_piece_that_plays_goes_on_with_the_one_after() {
    let mut run = Run::start(TEXT);
    run.to(5 * BAR).request(SetRequest::Edit(SetEdit::Remove(1)));
    assert_eq!(run.to(9 * BAR).story(), "dawn 0, noon 4, dusk 8");
}

#[test]
fn an_editors_changes_are_followed_and_its_mistakes_are_not_written_over() {
    let mut run = Run::start(TEXT);
    fs::write(run.path("gig.toml"), TEXT.replace("'noon'", "'plain'")).unwrap();
    run.ask(Session::reload_set).to(5 * BAR);
    let broken = TEXT.replace("= 4", "= ");
    fs::write(run.path("gig.toml"), &broken).unwrap();
    run.ask(Session::reload_set).request(set(0, "bpm", "90"));
    assert!(run.said.contains("line 3") && text(&run) == broken, "{}", run.said);
    assert_eq!(run.to(9 * BAR).story(), "dawn 0, plain 4, dusk 8");
}

#[test]
fn a_list_is_started_from_the_piece_that_plays_and_a_built_in_one_is_copied() {
    let mut run = Run::start(TEXT);
    run.request(SetRequest::Close).request(SetRequest::AddPlaying).tend();
    run.request(SetRequest::Edit(SetEdit::Add("dusk".into(), None))).to(BAR + 5);
    run.request(SetRequest::Play(1));
    assert_eq!(run.to(9 * BAR).story(), "dawn 0, dusk 4");
    let made = fs::read_to_string(run.path("sets/set.toml")).unwrap();
    assert_eq!(SetList::read(&made, "set").unwrap().entries.len(), 2);

    run.request(SetRequest::Open("radio".into())).request(SetRequest::AddPlaying);
    let copy = fs::read_to_string(run.path("sets/my-radio.toml")).unwrap();
    assert!(copy.starts_with("# Calm") && copy.contains("preset = \"dusk\""), "{copy}");
}

#[test]
fn a_list_past_its_limit_is_refused() {
    let read = |count| SetList::read(&"[[piece]]\npreset = 'plain'\n".repeat(count), "long");
    assert!(read(1000).is_ok());
    assert!(read(1001).unwrap_err().to_string().contains("limit of 1000"));
}
