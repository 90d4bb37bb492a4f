//! Presets, saved pieces, studios, controllers and takes.

use lifesynth::unstable::control::perform::{Device, Setup};
use lifesynth::unstable::files::studio::Studio;
use lifesynth::unstable::files::take::Take;
use lifesynth::unstable::piece::Settings;
use lifesynth::unstable::render::render_take;
use lifesynth::{Command, EventKind, Piece, RenderOptions, Sequencer, Value, load};
use serde_json::Value as Json;
use toml_edit::{DocumentMut, Item, TableLike};

use crate::{fixture, text_of};

fn document(name: &str) -> DocumentMut {
    text_of(name).parse().unwrap()
}

/// Each plain value with its whole key, such as `track.2.level`, read without the program's help.
fn written(table: &dyn TableLike, prefix: &str) -> Vec<(String, String)> {
    let of_item = |(name, item): (&str, &Item)| match item {
        Item::ArrayOfTables(tables) => (1..)
            .zip(tables)
            .flat_map(|(number, table)| written(table, &format!("{prefix}{name}.{number}.")))
            .collect(),
        _ => match item.as_table_like() {
            Some(table) => written(table, &format!("{prefix}{name}.")),
            None => {
                let text = item.as_str().map_or_else(
                    || item.clone().into_value().unwrap().decorated("", "").to_string(),
                    str::to_owned,
                );
                vec![(format!("{prefix}{name}"), text)]
            }
        },
    };
    table.iter().flat_map(of_item).collect()
}

#[track_caller]
fn assert_is(value: &Value, unset: Option<&str>, key: &str, text: &str) {
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    let is_same = match value {
        Value::Unset => unset == Some(text),
        Value::Number(number) => text.parse() == Ok(*number),
        Value::Sample(files) => files.paths().iter().all(|it| it.ends_with(text) && it.is_file()),
        other => squeezed(&other.to_string()) == squeezed(text),
    };
    assert!(is_same, "{key} was {text}, and is {value}");
}

/// Checks all but the scenes, and gives the number of values.
#[track_caller]
fn assert_holds(piece: &Piece, table: &dyn TableLike) -> usize {
    let mut values = written(table, "");
    values.retain(|(key, _)| !matches!(key.as_str(), "version" | "written-by" | "number"));
    values.retain(|(key, _)| !key.starts_with("scene."));
    for (name, text) in &values {
        let key = piece.key(name).unwrap();
        assert_is(&piece.get(key), key.param().unset, name, text);
    }
    values.len()
}

/// Checks a file, and what saving makes of it.
#[track_caller]
fn assert_opens_whole(name: &str, values: usize, scenes: usize) {
    let (opened, document) = (load(fixture(name)).unwrap(), document(name));
    for mut piece in [Piece::from_toml(&opened.to_toml()).unwrap(), opened] {
        assert_eq!(assert_holds(&piece, document.as_table()), values);
        for key in ["recall.cells", "recall.tempo", "recall.key", "recall.mix"] {
            piece.set(key, true).unwrap();
        }
        let tables = document["scene"].as_array_of_tables().unwrap();
        assert_eq!(tables.len(), scenes);
        for scene in tables {
            let mut sequencer = Sequencer::new(&piece);
            let number = scene["number"].as_integer().unwrap() as u8;
            sequencer.apply(Command::Stop).unwrap();
            sequencer.apply(Command::RecallScene(number)).unwrap();
            assert!(assert_holds(sequencer.piece(), scene) > 0);
        }
    }
}

#[test]
fn a_preset_that_sets_every_key_opens_whole() {
    assert_opens_whole("v1/preset.toml", 107, 2);
    assert_opens_whole("v2/preset.toml", 36, 1);
}

#[test]
fn a_saved_piece_opens_with_its_cells_place_phrases_and_scenes() {
    assert_opens_whole("v1/saved.toml", 32, 2);
    let snapshot = Sequencer::new(&load(fixture("v1/saved.toml")).unwrap()).snapshot();
    assert_eq!((snapshot.position.bar + 1, snapshot.board.population()), (7, 59));
}

#[test]
fn a_key_that_is_left_out_keeps_its_default() {
    let bare = load(fixture("v1/bare.toml")).unwrap();
    assert_eq!(assert_holds(&bare, document("v1/defaults.toml").as_table()), 107);
    assert_eq!(assert_holds(&bare, document("v2/defaults.toml").as_table()), 24);
}

/// Checks the values that belong to these sections, and gives the other keys but those of mappings.
#[track_caller]
fn assert_sections_hold(name: &str, sections: &[(&str, &dyn Settings)]) -> Vec<String> {
    let mut values = written(document(name).as_table(), "");
    for (prefix, section) in sections {
        for (field, param) in section.params().iter().enumerate() {
            let key = format!("{prefix}{}", param.key);
            for (_, text) in values.extract_if(.., |(written, _)| *written == key) {
                assert_is(&section.get(field), param.unset, &key, &text);
            }
        }
    }
    values.into_iter().map(|(key, _)| key).filter(|key| !key.starts_with("map.")).collect()
}

#[test]
fn a_studio_with_the_keys_of_the_second_release_opens_whole() {
    let studio = Studio::load(Some(&fixture("v2/studio.toml"))).unwrap();
    let setup = studio.read_with(Setup::read).unwrap();
    let sections: [(&str, &dyn Settings); 5] = [
        ("", &studio.audio),
        ("", &studio.clock),
        ("destination.1.", &studio.destinations[0]),
        ("keyboard.1.", &setup.zones[0]),
        ("keyboard.2.", &setup.zones[1]),
    ];
    assert_eq!(assert_sections_hold("v2/studio.toml", &sections), ["version"]);
    let read = setup.mappings.iter().map(|it| format!("{}: {}", it.control, it.target));
    assert_eq!(Vec::from_iter(read), ["nrpn 300: tape", "note 36: next-piece", "mmc record: fill"]);
}

#[test]
fn a_studio_that_sets_every_key_opens_whole() {
    let studio = Studio::load(Some(&fixture("v1/studio.toml"))).unwrap();
    let setup = studio.read_with(Setup::read).unwrap();
    let Studio { audio, clock, window, wall, destinations, .. } = &studio;
    let sections: [(&str, &dyn Settings); 9] = [
        ("", audio),
        ("", clock),
        ("", window),
        ("", wall),
        ("osc.", &setup.osc),
        ("destination.1.", &destinations[0]),
        ("destination.2.", &destinations[1]),
        ("keyboard.1.", &setup.zones[0]),
        ("keyboard.2.", &setup.zones[1]),
    ];
    let rest = assert_sections_hold("v1/studio.toml", &sections);
    assert_eq!(rest, ["version", "midi.out", "midi.in", "clock.out"]);
    let ports = studio.output_ports().into_iter().chain(studio.midi_in.clone());
    assert_eq!(
        ports.map(|port| port.to_string()).collect::<Vec<_>>(),
        ["UM-ONE", "jack:hydra", "virtual:out", "TR-8", "Launchkey", "virtual:keys"]
    );

    let mappings = document("v1/studio.toml")["map"].as_array_of_tables().unwrap().clone();
    assert_eq!(setup.mappings.len(), mappings.len());
    for (mapping, table) in setup.mappings.iter().zip(&mappings) {
        let read =
            [mapping.control.to_string(), mapping.target.to_string(), mapping.mode.to_string()];
        assert_eq!(read, ["control", "target", "mode"].map(|key| table[key].as_str().unwrap()));
    }
    let first = &setup.mappings[0];
    assert_eq!((first.port.as_deref(), first.channel), (Some("Launchkey"), Some(2)));
    assert_eq!((first.range, first.curve), ((0.75, 0.25), 0.5));
}

#[test]
fn a_controller_that_sets_every_key_opens() {
    let later = Device::from_toml(&text_of("v2/controller.toml")).unwrap();
    assert_eq!(later.name(), "Launchpad Pro MK3");
    let device = Device::from_toml(&text_of("v1/controller.toml")).unwrap();
    assert_eq!(device.name(), "Four by Two");
    assert!(device.has_port("My Pads MIDI") && !device.has_port("My Pads DAW"));
    assert_eq!(
        (&device.greeting()[0][..], &device.farewell()[0][..]),
        (&[0xF0, 0x7D, 1, 0xF7][..], &[0xF0, 0x7D, 0, 0xF7][..])
    );
}

#[test]
fn a_take_gives_an_event_for_every_line_and_renders_its_notes() {
    ["v1/set.take", "v2/set.take"].into_iter().for_each(assert_take_is_whole);
}

fn assert_take_is_whole(name: &str) {
    let text = text_of(name);
    let lines = text.lines().skip(1).map(|it| serde_json::from_str::<Json>(it).unwrap());
    // These are for video alone.
    let lines: Vec<Json> = lines.filter(|line| line["event"] != "view").collect();
    let take = Take::open(&fixture(name)).unwrap();
    let events: Vec<_> = take.events().unwrap().map(Result::unwrap).collect();
    assert_eq!(events.len(), lines.len());
    let mut keys = Vec::new();
    for (event, line) in events.iter().zip(&lines) {
        assert_eq!(line["tick"], event.tick.0);
        match &event.kind {
            EventKind::NoteOn(note) => {
                let read = [note.pitch.0, note.velocity.into(), f64::from(note.track) + 1.0];
                assert_eq!(
                    read,
                    ["pitch", "velocity", "track"].map(|it| line[it].as_f64().unwrap())
                );
                assert_eq!(line["voice"], note.voice.to_string());
                keys.push(note.pitch.key());
            }
            EventKind::Tempo(bpm) => assert_eq!(line["bpm"], *bpm),
            EventKind::TrackSound { sound, .. } => assert_sets(sound, line),
            EventKind::MasterSound(sound) => assert_sets(sound, line),
            EventKind::Route { route, .. } => assert_sets(&**route, line),
            _ => assert_ne!(line["event"], "note"),
        }
    }

    let folder = tempfile::tempdir().unwrap();
    let render = |name| {
        let paths =
            render_take(&take, &folder.path().join(name), &RenderOptions::default(), &|_| true);
        std::fs::read(&paths.unwrap()[0]).unwrap()
    };
    let (midi, wav) = (render("set.mid"), render("set.wav"));
    let is_note = |event: &&midly::TrackEvent| {
        matches!(
            event.kind,
            midly::TrackEventKind::Midi { message: midly::MidiMessage::NoteOn { .. }, .. }
        )
    };
    assert_eq!(
        midly::Smf::parse(&midi).unwrap().tracks.iter().flatten().filter(is_note).count(),
        keys.len()
    );
    let mut sound = hound::WavReader::new(&wav[..]).unwrap();
    assert!(f64::from(sound.duration()) >= take.seconds * 48_000.0);
    assert!(sound.samples::<i16>().any(|sample| sample.unwrap() > 3000));
}

#[track_caller]
fn assert_sets(settings: &dyn Settings, line: &Json) {
    for (key, value) in line["set"].as_object().unwrap() {
        let field = settings.params().iter().position(|param| param.key == key).unwrap();
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        assert_is(&settings.get(field), Some("null"), key, &text);
    }
}
