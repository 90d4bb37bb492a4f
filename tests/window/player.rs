//! A sequencer, the window's input and a view, wired as the editor wires them, with no display.

use lifesynth::unstable::control::window::{Button, Effect, Input, Keycap, Keystroke, WindowInput};
use lifesynth::unstable::music::BEAT;
use lifesynth::unstable::piece::{Piece, Value};
use lifesynth::unstable::protocol::{Command, Message, Request, Snapshot, Status};
use lifesynth::unstable::sequencer::Sequencer;
use lifesynth::unstable::view::{
    Drawing, Form, HitTarget, Painter, Point, WindowSettings, compose,
};

pub struct Player {
    sequencer: Sequencer,
    pub input: WindowInput,
    pub status: Status,
    pub size: (u32, u32),
    /// Everything that the input has called for.
    pub effects: Vec<Effect>,
}

/// A built-in preset with some settings changed.
pub fn piece(preset: &str, changes: &[(&str, &str)]) -> Piece {
    let mut piece = Piece::preset(preset).unwrap();
    changes.iter().for_each(|(key, value)| piece.set(key, *value).unwrap());
    piece
}

impl Player {
    pub fn new(piece: &Piece, settings: WindowSettings) -> Self {
        let (sequencer, input) = (Sequencer::new(piece), WindowInput::new(settings));
        let (status, effects) = (Status::default(), Vec::new());
        Self { sequencer, input, status, size: settings.first_size(), effects }
    }

    /// `plain`, stopped, on an empty board, where changes wait for nothing.
    pub fn empty(changes: &[(&str, &str)]) -> Self {
        let changes = [&[("fill", "0"), ("quantize", "now")], changes].concat();
        let mut player = Self::new(&piece("plain", &changes), WindowSettings::default());
        player.command(Command::Stop);
        player
    }

    pub fn snapshot(&self) -> Snapshot {
        self.sequencer.snapshot()
    }

    pub fn value(&self, key: &str) -> Value {
        self.snapshot().piece.get(key.parse().unwrap())
    }

    pub fn drawing(&self) -> Drawing {
        compose(&self.snapshot(), &self.status, self.input.view(), self.size)
    }

    pub fn pixels(&self) -> Vec<u32> {
        let mut painter = Painter::default();
        painter.paint(&self.drawing());
        painter.pixels().to_vec()
    }

    /// Every character on show, in the order of drawing and without spaces.
    pub fn text(&self) -> String {
        let letter = |form| if let Form::Letter(letter) = form { Some(letter) } else { None };
        self.drawing().shapes().iter().filter_map(|shape| letter(shape.form)).collect()
    }

    pub fn shows(&self, words: &str) -> bool {
        self.text().contains(&words.replace(' ', ""))
    }

    pub fn live_cells(&self) -> Vec<(u32, u32)> {
        self.snapshot().board.to_pattern().cells().map(|(x, y, _)| (x, y)).collect()
    }

    pub fn wait(&mut self, ticks: u64) {
        self.sequencer.advance_to(self.snapshot().tick + ticks, &mut Vec::new());
        self.input.follow(&self.snapshot(), &self.status);
    }

    pub fn wait_beats(&mut self, beats: u64) {
        self.wait(beats * BEAT);
    }

    pub fn command(&mut self, command: Command) {
        if let Err(error) = self.sequencer.apply(command) {
            self.status.messages.push(Message {
                text: error.to_string(),
                is_error: true,
                age: 0.0,
            });
        }
        self.wait(1);
    }

    pub fn input(&mut self, input: Input) {
        let (snapshot, drawing) = (self.snapshot(), self.drawing());
        for effect in self.input.handle(input, &snapshot, &drawing) {
            if let Effect::Ask(Request::Command(command)) = &effect {
                self.command(command.clone());
            }
            self.effects.push(effect);
        }
    }

    pub fn key(&mut self, keycap: Keycap) {
        self.input(Input::Key(keycap.into()));
    }

    pub fn control(&mut self, letter: char) {
        self.input(Input::Key(Keystroke { control: true, ..Keycap::Char(letter).into() }));
    }

    pub fn type_text(&mut self, text: &str) {
        for letter in text.chars() {
            let shift = letter.is_uppercase();
            self.input(Input::Key(Keystroke { shift, ..Keycap::Char(letter).into() }));
        }
    }

    pub fn cell(&self, x: u32, y: u32) -> Point {
        self.drawing().grid.cell(x, y).centre()
    }

    pub fn place_of(&self, target: &HitTarget) -> Point {
        let drawing = self.drawing();
        drawing
            .hits()
            .iter()
            .find(|hit| hit.target == *target)
            .expect("it is on show")
            .area
            .centre()
    }

    /// Presses at the first point, and releases at the last. The scale must be 1.
    pub fn drag(&mut self, button: Button, points: &[Point]) {
        for (index, point) in points.iter().enumerate() {
            self.input(Input::Move(point.x, point.y));
            if index == 0 {
                self.input(Input::Press(button));
            }
        }
        self.input(Input::Release(button));
    }

    pub fn click(&mut self, target: &HitTarget) {
        self.drag(Button::Left, &[self.place_of(target)]);
    }
}
