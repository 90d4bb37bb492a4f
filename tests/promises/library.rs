//! A program that uses every public item of every release. Add to it, and change nothing.

use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::str::FromStr;

use lifesynth::{
    Bounds, Command, CommandError, Edges, Event, EventKind, FileError, Key, Note, NoteId, Pattern,
    PatternError, Piece, PieceError, Pitch, RenderError, RenderOptions, Rule, RuleError, Sequencer,
    Size, SpellingError, Tick, Value, World, WorldError, load, render,
};

type Outcome = Result<(), Box<dyn Error>>;

fn is_a_value<T: Clone + Debug + Send + Sync + 'static>(value: T) -> T {
    value
}

fn is_an_error<E: Error + Send + Sync + 'static>(error: E) -> E {
    error
}

fn is_a_name<T: Copy + Eq + Hash + Display + FromStr>(name: T) -> bool {
    name.to_string().parse().ok() == Some(name)
}

#[test]
fn a_piece_is_loaded_changed_and_written() -> Outcome {
    let mut piece: Piece = is_a_value(Piece::preset("plain")?);
    assert!(Piece::preset_names().any(|name: &'static str| name == piece.name()));
    piece.set("bpm", 90.0)?;
    piece.set("freeze", true)?;
    piece.set("scale", "dorian")?;
    piece.set("seed", String::from("7"))?;
    piece.set("chords", Value::Unset)?;
    let key: Key = piece.key("bpm")?;
    assert!(is_a_name(key) && key == "bpm".parse::<Key>()?);
    assert_eq!((piece.get(key), piece.seed()), (Value::Number(90.0), 7_u64));
    assert_eq!(piece.get("freeze".parse()?), Value::Toggle(true));

    let reread = Piece::from_toml(&piece.to_toml())?;
    assert_eq!(reread.get("scale".parse()?), Value::Text("dorian".to_owned()));
    assert_eq!(reread.get(key).to_string(), "90");
    let error: PieceError = is_an_error(Piece::from_toml("\nbpm = 0").unwrap_err());
    assert_eq!(error.line(), Some(2_usize));
    Ok(())
}

#[test]
fn a_sequencer_takes_commands_and_gives_events() -> Outcome {
    let mut piece = Piece::preset("plain")?;
    piece.set("pattern", "block")?;
    let mut sequencer = is_a_value(Sequencer::new(&piece));
    let bpm = piece.key("bpm")?;
    for command in [
        Command::Stop,
        Command::Reseed,
        Command::Clear,
        Command::Step,
        Command::Restart,
        Command::Stop,
        Command::Locate(Tick(0)),
        Command::Clear,
        Command::SetCell { x: 1, y: 15, alive: true },
        Command::Set(bpm, 60.0.into()),
        Command::Start,
    ] {
        sequencer.apply(is_a_value(command))?;
    }
    let mut events: Vec<Event> = Vec::new();
    sequencer.advance_to(Tick::from_beats(2), &mut events);
    assert!(sequencer.is_playing() && sequencer.now() == Tick(1920));
    assert_eq!(sequencer.piece().get(bpm), 60.0.into());
    assert!(events.iter().any(|event| event.kind == EventKind::Tempo(60.0)));

    let started = events.iter().find_map(|Event { tick, kind, .. }| match kind {
        EventKind::NoteOn(note) => Some((*tick, *note)),
        _ => None,
    });
    let (mut tick, Note { id, track, pitch, velocity, cell, .. }) = started.ok_or("no note")?;
    let _: (NoteId, u8, u8, Option<(u32, u32)>) = (id, track, velocity, cell);
    assert_eq!((tick.beats(), track, velocity, cell), (1.0, 0, 100, Some((1, 15))));
    assert_eq!((pitch, pitch.key(), pitch.to_string()), (Pitch(48.0), 48, "C3".to_owned()));
    assert_eq!("A4".parse::<Pitch>()?.hertz(), 440.0);
    tick += 864;
    assert_eq!((tick + 96) - Tick(0), 1920_u64);
    assert!(events.iter().any(|event| event.tick == tick && event.kind == EventKind::NoteOff(id)));

    let refusal = is_an_error(sequencer.apply(Command::Set(bpm, 0.0.into())).unwrap_err());
    assert!(matches!(refusal, CommandError::Setting(_)));
    let refusal = sequencer.apply(Command::Locate(Tick(u64::MAX)));
    assert!(matches!(refusal, Err(CommandError::Impossible(_))));
    sequencer.apply(Command::End)?;
    sequencer.advance_to(Tick::from_beats(64), &mut events);
    assert!(!sequencer.is_playing() && events.iter().any(|event| event.kind == EventKind::End));
    Ok(())
}

#[test]
fn a_file_is_loaded_and_rendered() -> Outcome {
    let folder = tempfile::tempdir()?;
    let path = |name| folder.path().join(name);
    std::fs::write(path("short.toml"), "bpm = 600\nlength = '2 bars'")?;
    let piece = load(path("short.toml"))?;
    let mut options = is_a_value(RenderOptions::default());
    (options.sample_rate, options.from_bar, options.stems) = (22_050_u32, 2_u64, true);
    render(&piece, path("short.wav"), &options)?;
    assert_eq!(hound::WavReader::open(path("short.wav"))?.spec().sample_rate, 22_050);

    let refusal = |name, options| is_an_error(render(&piece, path(name), options).unwrap_err());
    assert!(matches!(refusal("short.mp3", &options), RenderError::UnknownFormat(_)));
    let unwritten = refusal("no/such.wav", &options);
    assert!(matches!(unwritten, RenderError::File(FileError::Write { path: _, cause: _, .. })));
    let mut later = options.clone();
    later.from_bar = 3;
    assert!(matches!(refusal("short.wav", &later), RenderError::NoSuchBar(3)));

    let unread = is_an_error(load(path("absent.toml")).unwrap_err());
    assert!(matches!(unread, FileError::Read { path: _, cause: _, .. }));
    std::fs::write(path("wrong.toml"), "bpm = 0")?;
    assert!(matches!(
        load(path("wrong.toml")),
        Err(FileError::Invalid { path: _, problem: _, .. })
    ));
    std::fs::write(path("large.toml"), "#".repeat(2 << 20))?;
    assert!(matches!(load(path("large.toml")), Err(FileError::TooLarge { megabytes: 1, .. })));
    Ok(())
}

#[test]
fn a_world_is_stepped() -> Outcome {
    let blinker = is_a_value(Pattern::parse(b"x = 3, y = 1, rule = B3/S23:T8,8\n3o!")?);
    let Bounds { size, edges, .. } = blinker.bounds()?.ok_or("no grid")?;
    assert_eq!((size, edges), (Size { width: 8, height: 8 }, Edges::Wrap));
    let all_edges = [Edges::Wrap, Edges::Dead, Edges::Infinite, Edges::Klein, Edges::KleinSides];
    assert!(is_a_name(size) && all_edges.into_iter().all(is_a_name));
    let rule: Rule = is_a_value("life".parse()?);
    assert!(blinker.rule() == Some(&rule) && rule == Rule::default());
    assert_eq!(rule.to_string(), "B3/S23");

    let mut world = is_a_value(World::new(&blinker, rule.clone(), size, edges)?);
    world.step()?;
    assert_eq!((world.generation(), world.population()), (1_u64, 3_u64));
    assert!(world.cells().all(|(x, _, state): (i64, i64, u8)| (x, state) == (4, 1)));
    let glider = Pattern::named("glider").ok_or("no glider")?;
    let copy = World::infinite(&glider, rule.clone())?.to_pattern()?;
    let copy = Pattern::parse_with_rule(copy.to_rle().as_bytes(), &rule)?;
    assert_eq!((copy.size(), copy.population()), (glider.size(), 5_u64));
    assert_eq!(Vec::<(u32, u32, u8)>::from_iter(copy.cells()), Vec::from_iter(glider.cells()));

    let _: SpellingError = is_an_error("wide".parse::<Size>().unwrap_err());
    let _: RuleError = is_an_error("B0/S8".parse::<Rule>().unwrap_err());
    let broken = is_an_error(Pattern::parse(b"x = 1, y = 1\n?!").unwrap_err());
    assert!(matches!(broken, PatternError::Syntax { line: 2, column: 1, problem: _, .. }));
    let cramped = World::new(&glider, rule, Size { width: 1, height: 1 }, Edges::Dead);
    let cramped = is_an_error(cramped.unwrap_err());
    assert!(matches!(cramped, WorldError::DoesNotFit { pattern: _, world: _, .. }));
    Ok(())
}

#[test]
fn the_other_errors_keep_their_names() {
    let limits = [WorldError::TooManyCells, WorldError::TooMuchStorage, WorldError::TooWide];
    let limits =
        limits.into_iter().chain([WorldError::Size(Size::default())]).map(|it| it.to_string());
    let more = [PatternError::TooManyBytes, PatternError::TooManyCells, PatternError::TooWide];
    assert!(limits.chain(more.map(|it| it.to_string())).all(|text| text.contains("limit")));
    assert!(RenderError::Cancelled.to_string().contains("interrupted"));

    let refusal = |bytes: &[u8]| Pattern::parse(bytes).and_then(|it| it.bounds()).unwrap_err();
    assert!(matches!(refusal(b"<!DOCTYPE html>"), PatternError::NotAPattern(_)));
    assert!(matches!(refusal(b"\x1f\x8b\x08"), PatternError::Gzip(_)));
    let (flashing, sphere) =
        (b"x = 1, y = 1, rule = B0/S\no!", b"x = 1, y = 1, rule = B3/S23:S8\no!");
    assert!(matches!(refusal(flashing), PatternError::Rule { line: 1, column: _, cause: _, .. }));
    assert!(matches!(refusal(sphere), PatternError::UnsupportedGrid { suffix: _, kind: _, .. }));
}

#[test]
fn a_fundsp_graph_plays_a_track() -> Outcome {
    use lifesynth::fundsp::prelude32::{sine, sink};
    use lifesynth::{Graph, GraphError};

    let folder = tempfile::tempdir()?;
    let (path, mut options) = (folder.path().join("own.wav"), RenderOptions::default());
    let piece = Piece::from_toml("bpm = 600\nlength = '2 bars'\ntrack = [{ name = 'own' }]")?;
    let graph = is_a_value(Graph::new(sine)?);
    options.voices.insert("own".to_owned(), graph.clone());
    render(&piece, &path, &options)?;
    assert!(hound::WavReader::open(&path)?.duration() >= 38_400);

    options.voices.insert("absent".to_owned(), graph);
    let refusal = render(&piece, &path, &options);
    assert!(matches!(refusal, Err(RenderError::NoSuchTrack(PieceError { .. }))));
    let _: GraphError = is_an_error(Graph::new(sink).unwrap_err());
    Ok(())
}
