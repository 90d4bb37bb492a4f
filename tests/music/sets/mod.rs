//! Set lists, played through the session with no thread and no clock.

mod editing;
mod order;
mod transitions;

use std::fs;
use std::path::PathBuf;

use lifesynth::unstable::files::set::{ReadTurn, SetFile, SetPlayer, StartedSet};
use lifesynth::unstable::protocol::SetRequest;
use lifesynth::unstable::session::{Document, Session};
use lifesynth::{EventKind, Sequencer};
use tempfile::TempDir;

use crate::session::carry_out_replies;
use crate::support::*;

/// Small pieces with a note on every beat, each in its own key and tempo.
const PIECES: [(&str, &str); 3] = [
    ("dawn", "bpm = 100\nroot = 'C3'"),
    ("noon", "bpm = 140\nroot = 'D3'"),
    ("dusk", "bpm = 80\nroot = 'F3'"),
];
const BODY: &str = r#"
size = '8x8'
scale = 'major'
chords = 'I IV'
pattern = "x = 8, y = 8\n8o2$8o2$8o!"
freeze = true
gardener = 'off'

[[track]]
name = 'tune'
follows = 'chord'
rate = '1/4'

[[track]]
name = 'bass'
follows = 'chord'
voice = 'bass'
rate = '1/4'
range = 'C1-C3'
"#;

/// One run of the program.
struct Run {
    config: TempDir,
    session: Session,
    player: Player,
    said: String,
}

/// A list's text, from its own keys and those of each piece; `;` stands for a new line.
fn list(own: &str, pieces: &[&str]) -> String {
    let entry = |piece: &&str| {
        let (preset, keys) = piece.split_once(';').unwrap_or((piece, ""));
        format!("\n[[piece]]\npreset = '{preset}'\n{keys}\n")
    };
    format!("{own}\n{}", pieces.iter().map(entry).collect::<String>()).replace(';', "\n")
}

impl Run {
    fn start(text: &str) -> Self {
        let config = TempDir::new().unwrap();
        let (folder, path) = (config.path().join("presets"), config.path().join("gig.toml"));
        fs::create_dir(&folder).unwrap();
        for (name, head) in PIECES {
            fs::write(folder.join(format!("{name}.toml")), format!("{head}{BODY}")).unwrap();
        }
        fs::write(&path, text).unwrap();
        let file = SetFile::parse(text, &path, Some(config.path())).unwrap();
        let mut set = SetPlayer::new(file, Vec::new(), 7, None);
        let ReadTurn { mut turn, mut source } = set.read_next().unwrap();
        let document =
            Document::first(source.written, source.path, &mut source.piece, &source.named);
        turn.piece = source.piece.into();
        let (player, said) = (Player::new(&turn.piece), String::new());
        let mut session = Session::new(Some(document), Some(config.path().into()), Some(7));
        session.begin_set(StartedSet { player: set, first: turn.into() });
        let mut run = Self { config, session, player, said };
        run.ask(|session, _| while session.check_set() {}).tend();
        run
    }

    fn path(&self, name: &str) -> PathBuf {
        self.config.path().join(name)
    }

    fn ask(&mut self, job: impl FnOnce(&mut Session, &Sequencer)) -> &mut Self {
        job(&mut self.session, &self.player.sequencer);
        self.said += &carry_out_replies(&mut self.session, &mut self.player);
        self
    }

    fn request(&mut self, request: SetRequest) -> &mut Self {
        self.ask(|session, it| session.answer_set(it, &request))
    }

    fn tend(&mut self) -> &mut Self {
        if self.session.set_needs_tending(self.player.sequencer.set_progress().as_ref()) {
            self.ask(Session::tend_set);
        }
        self
    }

    /// Plays up to a tick, and looks at the list on every beat.
    fn to(&mut self, tick: u64) -> &mut Self {
        while self.player.sequencer.now().0 < tick {
            self.player.to(tick.min(self.player.sequencer.now().0 + BEAT));
            self.tend();
        }
        self
    }

    /// The tick and name of each piece that has come on.
    fn arrivals(&self) -> Vec<(u64, &str)> {
        let markers = self.player.events.iter().filter_map(|event| match &event.kind {
            EventKind::Marker(text) => Some((event.tick.0, &**text)),
            _ => None,
        });
        markers
            .filter(|(_, text)| !(text.starts_with("phrase") || text.starts_with("scene")))
            .collect()
    }

    /// The same in words, with bars from zero: `dawn 0, noon 4`.
    fn story(&self) -> String {
        let words = |(tick, name): &(u64, &str)| format!("{name} {}", *tick as f64 / BAR as f64);
        self.arrivals().iter().map(words).collect::<Vec<_>>().join(", ")
    }
}
