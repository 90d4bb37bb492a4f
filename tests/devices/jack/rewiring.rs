//! Changes of the studio while the music plays.

use std::fs;
use std::path::PathBuf;

use lifesynth::unstable::app::{Demands, Ends, Instrument, ServiceOptions, Services};
use lifesynth::unstable::files::studio::Studio;
use lifesynth::unstable::files::take::Take;
use lifesynth::unstable::midi::Message;
use lifesynth::unstable::protocol::{
    Link, PortList, Request, StudioEdit, StudioKey, StudioList, StudioRequest, TakeFormat,
};
use lifesynth::{Command, EventKind};
use tempfile::TempDir;

use super::{Tap, connect, with_jack};
use crate::music::{held, piece};
use crate::program::{Process, wait_for};

struct Room {
    _instrument: Instrument,
    _services: Services,
    ends: Ends,
    folder: TempDir,
}

impl Room {
    fn open(text: &str, settings: &[&str], record: bool) -> Self {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("studio.toml"), text).unwrap();
        let studio = Studio::load(Some(&folder.path().join("studio.toml"))).unwrap();
        let mut instrument =
            Instrument::open(&piece(settings), &studio, &Demands::default()).unwrap();
        let record = record.then(|| folder.path().join("set.take"));
        let services =
            Services::start(&instrument, &ServiceOptions { studio, record, ..Default::default() });
        instrument.begin();
        Self {
            ends: instrument.ends().clone(),
            _instrument: instrument,
            _services: services.unwrap(),
            folder,
        }
    }

    fn file(&self) -> PathBuf {
        self.folder.path().join("studio.toml")
    }

    fn text(&self) -> String {
        fs::read_to_string(self.file()).unwrap()
    }

    fn edit(&self, edit: StudioEdit) {
        self.ends.requests.send(Request::EditStudio(edit));
    }

    fn ask(&self, request: StudioRequest) {
        self.ends.requests.send(Request::Studio(request));
    }

    fn wait_to_say(&self, words: &str) {
        wait_for(words, || {
            self.ends.state.status().messages.iter().any(|it| it.text.contains(words))
        });
    }
}

#[test]
#[ignore = "needs jackd"]
fn a_track_moves_between_ports_by_window_and_by_hand_and_leaves_no_note_on() {
    with_jack(|| {
        let tap = Tap::start();
        let room = Room::open(
            "# My room.\naudio.device = 'jack' # always\n",
            &["track.1.length=32"],
            false,
        );
        connect("lifesynth:out_left", "tap:sound");
        room.edit(StudioEdit::AddDestination { port: "jack:tap:first".into(), track: Some(0) });
        wait_for("notes on the first port", || !tap.notes(0).is_empty());
        wait_for("the file", || room.text().contains("port = \"jack:tap:first\""));
        assert!(room.text().starts_with("# My room.\naudio.device = 'jack' # always\n"));

        let port = StudioKey { item: Some((StudioList::Destination, 0)), name: "port" };
        room.edit(StudioEdit::Set(port, "jack:nowhere".into()));
        room.wait_to_say("nowhere");
        assert!(!room.text().contains("nowhere"));

        fs::write(room.file(), room.text().replace("tap:first", "tap:second")).unwrap();
        wait_for("notes on the second port", || !tap.notes(1).is_empty());
        assert!(held(&tap.messages(0)).is_empty());

        room.ends.requests.send(Command::Stop);
        wait_for("silence", || held(&tap.messages(1)).is_empty());
        room.ask(StudioRequest::TestNote("tap".into()));
        wait_for("the test note", || {
            tap.messages(1).last() == Some(&Message::NoteOff { channel: 0, key: 60 })
        });

        room.ends.requests.send(Command::Start);
        wait_for("a long note", || !held(&tap.messages(1)).is_empty());
        room.edit(StudioEdit::Remove((StudioList::Destination, 0)));
        wait_for("its end", || held(&tap.messages(1)).is_empty());
        let so_far = tap.frames();
        wait_for("the built-in voice, on the same connection", || {
            tap.sound()[so_far..].iter().any(|it| it.abs() > 0.01)
        });
    });
}

#[test]
#[ignore = "needs jackd"]
fn clock_starts_and_stops_and_a_device_that_fails_leaves_the_old_one_playing() {
    with_jack(|| {
        let tap = Tap::start();
        let room = Room::open("audio.device = 'jack'\n", &[], false);
        let clock = |is_listed| StudioEdit::List {
            list: PortList::ClockOut,
            port: "jack:tap:first".into(),
            is_listed,
        };
        room.edit(clock(true));
        wait_for("pulses", || {
            tap.messages(0).iter().filter(|it| **it == Message::Pulse).count() > 24
        });
        assert_eq!(room.ends.state.status().clock_out, Link::Working("jack:tap:first".into()));
        room.edit(clock(false));
        wait_for("a stop", || tap.messages(0).last() == Some(&Message::Stop));

        room.edit(StudioEdit::Set(StudioKey::top("audio.device"), "alsa:no such card".into()));
        room.wait_to_say("no such card");
        assert!(
            matches!(room.ends.state.status().audio, Link::Working(name) if name.starts_with("jack"))
        );

        room.edit(StudioEdit::Set(StudioKey::top("audio.track-outputs"), "1".into()));
        connect("lifesynth:track_1_left", "tap:sound");
        wait_for("the track's own sound", || tap.sound().iter().any(|it| it.abs() > 0.01));
    });
}

#[test]
#[ignore = "needs jackd"]
fn a_take_that_starts_late_has_the_settings_and_the_bars_and_is_exported_while_playing() {
    with_jack(|| {
        let room = Room::open("audio.on = false\n", &[], true);
        let wait_for_bar =
            |bar| wait_for("a bar", || room.ends.state.snapshot().position.bar >= bar);
        room.ask(StudioRequest::Record);
        wait_for_bar(1);
        room.ask(StudioRequest::Record);
        wait_for_bar(3);
        room.ask(StudioRequest::Record);
        let path = room.folder.path().join("set-2.take");
        wait_for("its end", || room.ends.state.status().last_take.as_ref() == Some(&path));

        let events: Vec<_> =
            Take::open(&path).unwrap().events().unwrap().map(Result::unwrap).collect();
        assert!(
            events
                .iter()
                .any(|it| it.tick.0 == 0 && matches!(it.kind, EventKind::TrackSound { .. }))
        );
        let bar_line = events.iter().find(|it| matches!(it.kind, EventKind::Beat { beat: 0, .. }));
        assert_eq!(bar_line.unwrap().tick.0, 4 * 960);
        for (format, said) in
            [(TakeFormat::Midi, "set-2.mid"), (TakeFormat::Stems, "set-2.wav and")]
        {
            wait_for(said, || {
                let status = room.ends.state.status();
                let is_done = status.messages.iter().any(|it| it.text.contains(said));
                if !is_done && status.export.is_none() {
                    room.ask(StudioRequest::Export(format));
                    std::thread::sleep(std::time::Duration::from_millis(300));
                }
                is_done
            });
        }
        assert!(room.ends.state.snapshot().playing);
    });
}

#[test]
#[ignore = "needs jackd"]
fn an_input_is_switched_on_and_off_and_its_mapping_is_edited_and_removed() {
    with_jack(|| {
        let _keys = Process::run("jack_midiseq keys 24000 0 60 8000");
        let text = "audio.on = false\n[[map]]\ncontrol = 'note 60'\ntarget = 'set space 0.9'\n";
        let room = Room::open(text, &[], false);
        let listen = |is_listed| StudioEdit::List {
            list: PortList::MidiIn,
            port: "jack:keys:out".into(),
            is_listed,
        };
        let becomes = |key: &str, value: &str| {
            wait_for(key, || {
                room.ends.state.snapshot().piece.get(key.parse().unwrap()).to_string() == value
            })
        };
        room.edit(listen(true));
        becomes("space", "0.9");
        wait_for("activity", || {
            room.ends.state.status().inputs == [("jack:keys:out".into(), true)]
        });
        let map = (StudioList::Map, 0);
        room.edit(StudioEdit::Set(
            StudioKey { item: Some(map), name: "target" },
            "set echo 0.1".into(),
        ));
        becomes("echo", "0.1");
        room.edit(StudioEdit::Remove(map));
        wait_for("the key to set the chord", || room.ends.state.snapshot().is_chord_held);
        room.edit(listen(false));
        wait_for("the port to close", || room.ends.state.status().inputs.is_empty());
    });
}
