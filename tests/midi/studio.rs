use lifesynth::unstable::files::studio::Studio;
use lifesynth::unstable::midi::{Follow, Loss, PortName, Tuning};

fn port(text: &str) -> PortName {
    text.parse().unwrap()
}

/// The blocks of TOML in the manual that are studio files.
fn documented() -> Vec<&'static str> {
    let blocks = include_str!("../../docs/midi.md").split("```toml\n").skip(1);
    let blocks = blocks.map(|rest| rest.split("```").next().unwrap());
    blocks.filter(|block| block.starts_with("# studio.toml")).collect()
}

const WHOLE: &str = r#"version = 1
[audio]
device = "ALSA:hw:1"
buffer = 256
[midi]
out = "virtual"
in = ["Launch Key", "nano"]
[clock]
in = "jack:daw"
follow = "tempo"
lost = "run"
out = "drums"
[[destination]]
name = "bass"   # the black one
port = "UM-ONE"
channel = 3
notes = 1
offset = -12.5
clock = true
[[destination]]
name = "lead"
port = "UM-ONE"
tuning = "MPE"
[window]
theme = "light"
[[map]]
anything = 1
"#;

#[test]
fn every_section_is_read() {
    let studio = Studio::from_text(WHOLE).unwrap();
    assert_eq!(studio.audio.device.as_ref().unwrap().to_string(), "alsa:hw:1");
    assert_eq!(studio.audio.buffer, Some(256));
    assert_eq!(studio.midi_in, [port("Launch Key"), port("nano")]);
    assert_eq!((studio.clock.follow, studio.clock.lost), (Follow::Tempo, Loss::Run));
    let [bass, lead, unnamed] = &studio.destinations[..] else { panic!("{studio:?}") };
    assert_eq!((bass.channel, bass.most_notes, lead.tuning), (Some(3), Some(1), Tuning::Mpe));
    assert_eq!(unnamed.port, Some(port("virtual")));
    let ports = studio.output_ports();
    assert_eq!(ports, [port("UM-ONE"), port("virtual"), port("drums")]);
    let clocks: Vec<_> = ports.iter().map(|port| studio.clock_offset(port)).collect();
    assert_eq!(clocks, [Some(-0.0125), None, Some(0.0)]);
}

#[test]
fn the_studios_in_the_manual_load() {
    assert!(!documented().is_empty());
    for text in documented() {
        assert_ne!(Studio::from_text(text).unwrap(), Studio::default());
    }
}

#[test]
fn a_mistake_is_named_with_its_line_and_what_would_be_right() {
    for (text, wanted) in [
        (
            "[clock]\nfolow = 'tempo'",
            "line 2: unknown key `clock.folow`; did you mean `clock.follow`?",
        ),
        ("[[destinaton]]\nname = 'a'", "did you mean `destination`?"),
        ("[[destination]]\nport = 'a'\nchanel = 1", "line 3: unknown key `chanel`; did you mean"),
        (
            "[[destination]]\nport = 'a'\noffset = 101",
            "line 3: offset: `101` is not a number from -100",
        ),
        ("[[destination]]\nport = 'a'\noffset = nan", "is not a number from -100 to 100 ms"),
        ("[[destination]]\nport = 'a'\nchannel = 0", "from 1 to 16"),
        ("\n[[destination]]\nname = 'a'", "line 3: destination: `a` needs a port"),
        ("destination = [{name='a', port='x'}, {name='A', port='y'}]", "two called `A`"),
        ("[destination.bass]\nport = 'a'", "start each destination with `[[destination]]`"),
        ("midi.in = [1]", "needs a port's name"),
        ("audio.buffer = 1e9", "from 16 to 16384"),
        ("version = 2", "from a newer lifesynth"),
        ("[audio", "line 1"),
    ] {
        let error = Studio::from_text(text).unwrap_err().to_string();
        assert!(error.contains(wanted), "{text}: {error}");
    }
}

#[test]
fn a_file_as_windows_saves_it_loads_and_an_edit_keeps_its_comments() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("studio.toml");
    let error = Studio::load(Some(&path)).unwrap_err().to_string();
    assert!(error.starts_with("cannot read") && error.contains("studio.toml"), "{error}");

    std::fs::write(&path, format!("\u{feff}{}", WHOLE.replace('\n', "\r\n"))).unwrap();
    let studio = Studio::load(Some(&path)).unwrap();
    let maps = studio.read_with(|table, _| Ok(table["map"].as_array_of_tables().unwrap().len()));
    assert_eq!(maps.unwrap(), 1);
    studio.edit(|document| document["audio"]["buffer"] = toml_edit::value(128)).unwrap();
    assert_eq!(std::fs::read_to_string(&path).unwrap(), WHOLE.replace("256", "128"));
}

#[test]
fn an_edit_keeps_comments_and_options_and_a_bad_one_is_refused() {
    use lifesynth::unstable::protocol::{StudioEdit, StudioKey, StudioList};
    let text = "destination = [{ name = 'a', port = 'A' }]\n[keyboard]\nmode = 'plant' # seeds\n";
    let written = Studio::from_text(text).unwrap();
    let mut playing = written.clone();
    playing.set("audio.buffer", &"64".into()).unwrap();
    playing.set_midi_out("B".parse().unwrap());

    let channel = StudioKey { item: Some((StudioList::Destination, 0)), name: "channel" };
    assert!(written.edited(&StudioEdit::Set(channel, "17".into()), 1).is_err());
    let edit = StudioEdit::Set(channel, "5".into());
    let next = playing.following(&written, &written.edited(&edit, 1).unwrap(), Some(&edit));
    assert_eq!(
        (next.destinations[0].channel, next.destinations.len(), next.audio.buffer),
        (Some(5), 2, Some(64))
    );

    let edit = StudioEdit::Set(StudioKey::top("audio.buffer"), "auto".into());
    assert_eq!(
        playing.following(&written, &written.edited(&edit, 1).unwrap(), Some(&edit)).audio.buffer,
        None
    );

    let zoned = written.edited(&StudioEdit::AddKeyboard, 1).unwrap();
    assert_eq!(zoned.view().items(StudioList::Keyboard).len(), 2);
    assert!(zoned.read_with(|_, text| Ok(text.contains("mode = 'plant' # seeds"))).unwrap());
}
