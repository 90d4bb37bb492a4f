//! Open documents: browsing, reloading, saving and recovery, with no thread and no clock.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use lifesynth::unstable::music::Dice;
use lifesynth::unstable::piece::{Arrangement, Role};
use lifesynth::unstable::session::{Document, Reply, Session};
use lifesynth::{Command, Key, Piece, load};
use tempfile::TempDir;

use crate::saving::assert_opens_as;
use crate::support::*;

/// One run of the program.
struct Run {
    session: Session,
    player: Player,
    said: String,
}

/// A config folder with these presets of the user's.
fn config(presets: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::create_dir(folder.path().join("presets")).unwrap();
    presets.iter().for_each(|(name, text)| fs::write(preset(&folder, name), text).unwrap());
    folder
}

fn preset(config: &TempDir, name: &str) -> PathBuf {
    config.path().join(format!("presets/{name}.toml"))
}

fn edit(path: &Path, from: &str, to: &str) {
    let text = fs::read_to_string(path).unwrap();
    assert!(text.contains(from), "{from} in {text}");
    fs::write(path, text.replacen(from, to, 1)).unwrap();
}

/// The text of each file in a folder.
fn texts(folder: &Path) -> BTreeMap<PathBuf, String> {
    let paths = folder.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
    let presets = paths.filter(|path| path.extension().is_some_and(|it| it == "toml"));
    presets.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

fn value(path: &Path, key: &str) -> String {
    Player::new(&load(path).unwrap()).get(key)
}

/// Sends the session's commands to the player, and gives its messages.
pub fn carry_out_replies(session: &mut Session, player: &mut Player) -> String {
    let mut said = String::new();
    for reply in session.take_replies() {
        match reply {
            Reply::Command(command) => _ = player.send(command),
            Reply::Notice(text) | Reply::FileNotice(text, _) | Reply::Warning(text) => {
                said += &format!("{text}\n")
            }
        }
    }
    said
}

impl Run {
    /// Opens a preset of the user's or a built-in one, with options written as `key=value`.
    fn start(config: &TempDir, name: &str, options: &[&str]) -> Self {
        let path = Some(preset(config, name)).filter(|path| path.exists());
        let written = path.as_ref().map_or_else(|| piece(name, ""), |path| load(path).unwrap());
        let (mut playing, mut named) = (written.clone(), Vec::<Key>::new());
        for (key, value) in options.iter().map(|option| option.split_once('=').unwrap()) {
            playing.set(key, value).unwrap();
            named.push(playing.key(key).unwrap());
        }
        let document = Document::first(written, path, &mut playing, &named);
        let session = Session::new(Some(document), Some(config.path().into()), Some(7));
        let mut run = Self { session, player: Player::new(&playing), said: String::new() };
        run.ask(|_, _| {}).wait(100);
        run
    }

    fn ask(&mut self, job: impl FnOnce(&mut Session, &lifesynth::Sequencer)) -> &mut Self {
        job(&mut self.session, &self.player.sequencer);
        self.said += &carry_out_replies(&mut self.session, &mut self.player);
        self
    }

    fn wait(&mut self, ticks: u64) -> &mut Self {
        self.player.to(self.player.sequencer.now().0 + ticks);
        self
    }

    fn browse(&mut self, places: i32) -> &mut Self {
        self.ask(|session, it| session.browse(it, places)).wait(BAR).ask(Session::keep_unsaved)
    }

    fn stage(&mut self, key: &str, value: &str) -> &mut Self {
        self.player.send(Command::SetForStage(key.parse().unwrap(), value.into()));
        self
    }
}

#[test]
fn scenes_stay_with_their_piece_which_is_found_as_it_was_left() {
    let config = config(&[("mine", "bpm = 77\n")]);
    let mut run = Run::start(&config, "garden", &[]);
    run.player.set("space", "0.9").send(Command::StoreScene(1)).to(9 * BAR + 5);
    let mut uninterrupted = run.player.clone();

    run.browse(-1).ask(Session::save);
    assert!(run.player.sequencer.apply(Command::RecallScene(1)).is_err());
    let saved = fs::read_to_string(preset(&config, "mine")).unwrap();
    assert!(saved.starts_with("bpm = 77\n") && !saved.contains("scene"), "{saved}");

    run.browse(1);
    let (now, then) = (run.player.sequencer.snapshot(), uninterrupted.to(10 * BAR + 5).board());
    assert_eq!((now.position.bar, now.board.to_pattern()), (10, then.to_pattern()));
    assert_eq!(run.player.send(Command::RecallScene(1)).get("space"), "0.9");
}

#[test]
fn undo_goes_back_to_the_piece_before_and_saves_into_its_file() {
    let config = config(&[("a", "bpm = 71\n"), ("b", "bpm = 72\n")]);
    let mut run = Run::start(&config, "a", &[]);
    run.player.set("space", "0.9");
    run.browse(1).player.send(Command::Undo);
    run.ask(Session::save);
    assert_eq!(value(&preset(&config, "a"), "space"), "0.9");
    assert_eq!(fs::read_to_string(preset(&config, "b")).unwrap(), "bpm = 72\n");
}

#[test]
fn what_belongs_to_the_stage_is_played_and_is_neither_an_edit_nor_saved() {
    let config = config(&[("mine", "length = '64 bars'\nbpm = 90\n")]);
    let mut run = Run::start(&config, "garden", &["master.level=-20", "master.filter=0.5"]);
    (0..70).for_each(|turn| _ = run.stage("bpm", "133").browse(if turn % 2 == 0 { 1 } else { -1 }));
    run.browse(-1).stage("bpm", "133").ask(Session::keep_unsaved);
    assert!(texts(&config.path().join("recovered")).is_empty());

    let keys = ["master.level", "master.filter", "length", "bpm"];
    assert_eq!(keys.map(|key| run.player.get(key)), ["-20", "0.5", "none", "133"]);
    run.player.send(Command::StoreScene(1));
    run.ask(Session::save);
    let saved = fs::read_to_string(preset(&config, "mine")).unwrap();
    assert!(saved.starts_with("length = '64 bars'\nbpm = 90\n"), "{saved}");
    assert!(!saved.contains("master.") && !saved.contains("= 133"), "{saved}");

    run.player.set("master.level", "-10");
    run.ask(Session::save);
    assert_eq!(value(&preset(&config, "mine"), "master.level"), "-10");
}

#[test]
fn a_reload_brings_only_the_differences_of_the_file() {
    let text =
        "master.level = -12\nspace = 0.2\n[[scene]]\nbpm = 80\n[[scene]]\nnumber = 2\nbpm = 70\n";
    let config = config(&[("mine", text)]);
    let (mut run, path) = (Run::start(&config, "mine", &[]), preset(&config, "mine"));
    run.player.send(Command::StoreScene(3));
    edit(&path, "-12", "0");
    edit(&path, "[[scene]]\nbpm = 80\n", "");
    run.ask(Session::reload).player.set("space", "0.8").set("track.1.mute", "true");
    // Saved before the bar line, the file must keep the edit that is waiting for it.
    run.ask(Session::save).wait(BAR);
    let keys = ["master.level", "space", "track.1.mute"];
    assert_eq!(keys.map(|key| run.player.get(key)), ["0", "0.8", "true"]);
    assert_eq!(value(&path, "master.level"), "0");
    let has_scene = |it| run.player.sequencer.clone().apply(Command::RecallScene(it)).is_ok();
    assert_eq!([1, 2, 3].map(has_scene), [false, true, true]);
}

#[test]
fn a_reload_gives_up_only_what_no_longer_fits_and_says_so() {
    let config = config(&[("mine", "size = '32x32'\nbpm = 100\n")]);
    let (mut run, path) = (Run::start(&config, "mine", &["bpm=90"]), preset(&config, "mine"));
    run.player.set("track.1.rows", "20-30").set("space", "0.8");
    edit(&path, "32x32", "8x8");
    edit(&path, "100", "110");
    run.ask(Session::reload).wait(BAR);
    let keys = ["size", "track.1.rows", "space", "bpm"];
    assert_eq!(keys.map(|key| run.player.get(key)), ["8x8", "none", "0.8", "90"]);
    assert!(run.said.contains("no room for your `track.1.rows`;"), "{}", run.said);
    assert!(run.said.contains("the command line sets `bpm`"), "{}", run.said);
}

#[test]
fn a_file_that_cannot_take_a_save_gets_one_copy_and_is_still_reloaded() {
    let config = config(&[("mine", "bpm = 100\n")]);
    let (mut run, path) = (Run::start(&config, "mine", &[]), preset(&config, "mine"));
    let writable = path.metadata().unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    fs::set_permissions(&path, read_only).unwrap();
    for space in ["0.7", "0.8"] {
        run.player.set("space", space);
        run.ask(Session::save);
    }
    assert_eq!(fs::read_to_string(&path).unwrap(), "bpm = 100\n");
    assert_eq!(value(&preset(&config, "mine-1"), "space"), "0.8");
    assert!(run.said.contains("read-only") && run.said.contains("still watched"), "{}", run.said);

    fs::set_permissions(&path, writable).unwrap();
    edit(&path, "100", "110");
    assert_eq!(run.ask(Session::reload).wait(BAR).player.get("bpm"), "110");
}

#[test]
fn of_instances_that_save_one_file_at_once_none_is_lost() {
    for _ in 0..10 {
        let config = config(&[("mine", "bpm = 100\n")]);
        let runs = ["0.1", "0.2", "0.3"].map(|space| (Run::start(&config, "mine", &[]), space));
        let start = std::sync::Barrier::new(runs.len());
        std::thread::scope(|scope| {
            for (mut run, space) in runs {
                run.player.set("space", space);
                let start = &start;
                scope.spawn(move || _ = (start.wait(), run.ask(Session::save)));
            }
        });
        let files = texts(&config.path().join("presets"));
        let mut saved: Vec<String> = files.keys().map(|path| value(path, "space")).collect();
        saved.sort();
        assert_eq!(saved, ["0.1", "0.2", "0.3"]);
    }
}

#[test]
fn the_largest_board_is_saved_with_new_soups_and_dozens_of_scenes() {
    let config = config(&[("soup", include_str!("first_release/garden.toml"))]);
    let options = ["size=256x256", "rule=brians-brain", "gardener=reseed"];
    let mut run = Run::start(&config, "soup", &options);
    run.wait(16 * BAR);
    (1..=40).for_each(|scene| _ = run.player.send(Command::StoreScene(scene)));
    run.ask(Session::save);
    let path = preset(&config, "soup");
    assert!(path.metadata().unwrap().len() > 1 << 20, "{}", run.said);
    assert_opens_as(&load(path).unwrap(), &mut run.player, 6, "a large board");
}

#[test]
fn only_a_run_that_has_died_is_called_crashed() {
    let config = config(&[("mine", "bpm = 100\n")]);
    let edited = |space: &str| {
        let mut run = Run::start(&config, "mine", &[]);
        run.player.set("space", space);
        run.ask(Session::keep_unsaved);
        run
    };
    let (first, mut second) = (edited("0.1"), edited("0.2"));
    assert_eq!(second.said, "");
    second.session.finish(Some(&second.player.sequencer));
    drop(first);

    let said = Run::start(&config, "mine", &[]).said;
    let left = said.trim().strip_prefix("the last run left unsaved changes in ").unwrap();
    assert_eq!(value(Path::new(left), "space"), "0.1");
    assert_eq!(Run::start(&config, "mine", &[]).said, "");
}

/// A preset that can be told by its `about`, with a comment in each kind of table.
fn marked(name: &str) -> String {
    format!(
        "# {name}\nabout = '{name}'\nbpm = 100\nlength = '900 bars'\ngeneration = 'beat'\necho = 0.5\n\
         [[track]] # lead\nrate = '1/8'\nreach = 4\n[[track]]\npick = 'all'\nnotes = 2\ntie = true\n\
         [[scene]] # verse\ndensity = 0.8\n"
    )
}

/// Does one thing that a player or an editor might, and tells whether it was a save.
fn act(run: &mut Run, config: &TempDir, dice: Dice) -> bool {
    let amount = format!("0.{}", 2 + dice.about("amount").below(7));
    let scene = 1 + dice.about("scene").below(2) as u8;
    let (x, y) = (dice.about("x").below(8), dice.about("y").below(8));
    let mut send = |command| _ = run.player.sequencer.apply(command);
    match dice.below(13) {
        0 => send(Command::SetCell { x, y, alive: true }),
        1 => send(Command::StoreScene(scene)),
        2 => send(Command::RecallScene(scene)),
        3 => send(if x < 5 { Command::Undo } else { Command::Redo }),
        4 => send(Command::Set("density".parse().unwrap(), amount.into())),
        5 => send(Command::Set("transpose".parse().unwrap(), f64::from(x).into())),
        6 => _ = run.stage("bpm", "133").stage("master.level", "-33").stage("length", "endless"),
        7 => _ = run.ask(|session, it| session.browse(it, if x < 4 { 1 } else { -1 })),
        8 => {
            let path = preset(config, ["a", "b", "c"][x as usize % 3]);
            let text = fs::read_to_string(&path).unwrap();
            let line = text.lines().find(|line| line.starts_with("echo")).unwrap();
            edit(&path, line, &format!("echo = {amount}"));
            // The watcher may not have noticed yet.
            if y < 6 {
                run.ask(Session::reload);
            }
        }
        9 | 10 => _ = run.wait(60 * u64::from(dice.about("wait").below(400))),
        _ => return true,
    }
    false
}

#[test]
fn whatever_is_done_no_file_changes_but_by_its_own_piece_and_a_save_goes_on_note_for_note() {
    let (mut compared, mut recovered) = (0, 0);
    for seed in 0..24 {
        let config = config(&[("a", &marked("a")), ("b", &marked("b")), ("c", &marked("c"))]);
        let folder = config.path().join("presets");
        let mut run = Run::start(&config, "b", &[]);
        run.wait(20);
        for turn in 0..60 {
            let dice = Dice::new(seed).with(turn);
            let saves = act(&mut run, &config, dice);
            let (before, about) = (texts(&folder), run.player.get("about"));
            run.ask(Session::keep_unsaved);
            if saves {
                run.ask(Session::save);
            }
            let changed =
                texts(&folder).into_iter().filter(|(path, it)| before.get(path) != Some(it));
            let changed: Vec<_> = changed.collect();
            assert!(changed.len() <= usize::from(saves), "seed {seed}");
            for (path, text) in changed {
                assert_eq!(value(&path, "about"), about, "seed {seed}");
                assert!(!text.contains("= 133") && !text.contains("= -33"), "seed {seed}: {text}");
                if about.len() == 1 {
                    let kept =
                        [&format!("# {about}\n"), "# lead", "# verse", "length = '900 bars'"];
                    assert!(kept.iter().all(|it| text.contains(it)), "seed {seed}: {text}");
                }
                if run.player.sequencer.snapshot().pending.is_empty() {
                    let mut copy = run.player.clone();
                    assert_opens_as(
                        &load(&path).unwrap(),
                        &mut copy,
                        8,
                        &format!("seed {seed}, turn {turn}"),
                    );
                    compared += 1;
                }
            }
            if dice.about("crash").chance(0.04) {
                let about = run.player.set("motion", &format!("0.{}1", 10 + turn)).get("about");
                let motion = run.ask(Session::keep_unsaved).player.get("motion");
                drop(run);
                run = Run::start(&config, "b", &[]);
                run.wait(20);
                let mut left =
                    run.said.lines().filter_map(|line| Some(Path::new(line.split_once(" in ")?.1)));
                assert!(
                    left.any(|it| value(it, "about") == about && value(it, "motion") == motion),
                    "seed {seed}"
                );
                recovered += 1;
            }
        }
    }
    assert!(compared > 60 && recovered > 20, "{compared} {recovered}");
}

#[test]
fn a_preset_that_is_opened_again_starts_over_with_its_edits() {
    let config = config(&[]);
    let mut run = Run::start(&config, "plain", &[]);
    run.player.set("space", "0.9");
    run.wait(5 * BAR).ask(|session, it| session.open_preset(it, "plain")).wait(BAR);
    assert_eq!(
        (run.player.sequencer.snapshot().position.bar, run.player.get("space")),
        (0, "0.9".into())
    );
    assert_eq!(run.player.sequencer.piece().name(), Piece::preset("plain").unwrap().name());
}

#[test]
fn a_new_piece_is_saved_under_a_name_and_is_listed_first_in_the_next_run() {
    let config = config(&[("taken", "bpm = 77\n")]);
    let mut run = Run::start(&config, "plain", &[]);
    run.ask(Session::open_new).wait(BAR);
    run.player.send(Command::Arrange(Arrangement::AddTrack(Role::Bass)));
    for name in ["taken", "Garden", "../up", ""] {
        run.ask(|session, it| session.save_as(it, name));
    }
    assert_eq!(
        texts(&config.path().join("presets")).into_values().collect::<Vec<_>>(),
        ["bpm = 77\n"]
    );
    std::fs::remove_file(preset(&config, "taken")).unwrap();
    run.wait(6 * BAR).ask(|session, it| session.save_as(it, "night bus"));
    run.player.send(Command::Undo);
    assert_eq!(run.player.sequencer.piece().name(), "night bus");

    for (from_top, bar) in [(false, 6), (true, 0)] {
        let mut run = Run::start(&config, "plain", &[]);
        let listed = run.session.listing().swap_remove(1);
        run.ask(|session, it| session.open_listed(it, &listed.source, from_top)).wait(BAR);
        let now = run.player.sequencer.snapshot();
        assert_eq!((now.piece.name(), now.tracks.len(), now.position.bar), ("night bus", 2, bar));
    }
}

#[test]
fn work_that_was_never_saved_is_offered_in_the_next_run() {
    let config = config(&[]);
    let mut run = Run::start(&config, "plain", &[]);
    run.player.set("space", "0.9");
    run.session.finish(Some(&run.player.sequencer));

    let mut run = Run::start(&config, "garden", &[]);
    let listed = run.session.listing().into_iter().find(|it| it.is_recovered).unwrap();
    run.ask(|session, it| session.open_listed(it, &listed.source, false)).wait(BAR);
    assert_eq!(run.player.get("space"), "0.9");
    assert!(!run.session.statuses()[1].has_file, "saving it asks for a name");
}
