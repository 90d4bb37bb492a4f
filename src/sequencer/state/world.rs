//! What happens to the board: its first cells, its generations, and changes by hand or gardener.

use super::{News, PlayState};
use crate::life::{Board, Dimensions, Factor, Pattern, Steps};
use crate::piece::{Gardening, Piece, Touch};
use crate::protocol::MarkKind;
use crate::sequencer::gardener::{Brief, Change, Outlook, plant_first};

/// Share of cells alive in a soup, unless the piece says otherwise.
const USUAL_FILL: f32 = 0.3;
/// Cells along a side of the largest soup, in a world that is seen from afar.
const WIDEST_SOUP: u32 = 1024;
/// Cells along a side of the soup that the gardener adds to each layer of a 3D world.
const WIDEST_SOWING: u32 = 32;
/// Bars for which the gardener leaves a player's work alone.
const GRACE_BARS: u32 = 4;
/// The height of the arc that a director aims for at its start, and in a piece without one.
const OPENING_HEIGHT: f64 = 0.45;
const STEADY_HEIGHT: f64 = 0.65;

fn empty_board(piece: &Piece) -> Board {
    let (size, rule, edges) = (piece.world.size, piece.world.rule.clone(), piece.world.edges);
    let mut board = match rule.is_3d() {
        true => Board::stacked(size, rule, edges),
        false => Board::new(size.face, rule, edges),
    };
    set_pace(&mut board, piece);
    board
}

pub(super) fn set_pace(board: &mut Board, piece: &Piece) {
    board.set_follow(piece.world.follow);
    board.set_stride(piece.world.stride.map_or(1, Factor::times));
}

/// A board of the piece's kind with `pattern` in its middle, and `others` at their places.
fn planted(piece: &Piece, pattern: Option<&Pattern>, others: &[(Pattern, i32, i32)]) -> Board {
    if piece.world.is_afar() {
        return Board::from_afar(&piece.world.sight(), pattern, others);
    }
    let mut board = empty_board(piece);
    if let Some(pattern) = pattern {
        let fitted = piece.world.rule.is_3d().then(|| pattern.fitted_in(piece.world.size).ok());
        let pattern = fitted.flatten().unwrap_or_else(|| pattern.clone());
        let (left, top) = board.size().centre(pattern.size());
        board.stamp(&pattern, left, top);
    }
    others.iter().for_each(|(pattern, left, top)| board.stamp(pattern, *left, *top));
    board
}

/// A board of the piece's kind with `pattern` in its middle.
pub(super) fn board_with(piece: &Piece, pattern: &Pattern) -> Board {
    planted(piece, Some(pattern), &[])
}

fn soup(piece: &Piece, fill: f32) -> Pattern {
    if piece.world.rule.is_3d() {
        return Pattern::layered_soup(
            piece.world.size,
            fill.into(),
            piece.world.symmetry,
            piece.seed(),
        );
    }
    let size = piece.world.sight().frame().within(WIDEST_SOUP);
    Pattern::soup(size, fill.into(), piece.world.symmetry, piece.seed())
}

fn is_directed(piece: &Piece) -> bool {
    piece.world.gardener == Gardening::Direct && !piece.world.is_afar() && !piece.world.rule.is_3d()
}

/// What a director starts from, in place of a soup.
fn first_creatures(piece: &Piece) -> Board {
    let meter = piece.music.meter;
    let generations = piece.form.bars_of(0) * meter.bar() / piece.generation_ticks(meter);
    let height = if piece.form.arc.is_some() { OPENING_HEIGHT } else { STEADY_HEIGHT };
    let brief = Brief { height, starts_phrase: true, is_contrast: false, generations };
    plant_first(empty_board(piece), piece, brief, PlayState::dice(piece, "first creatures"))
}

pub(super) fn first_board(piece: &Piece) -> Board {
    let world = &piece.world;
    let is_bare = world.pattern.is_none() && piece.places.is_empty();
    if is_bare && world.fill.is_none() && is_directed(piece) {
        return first_creatures(piece);
    }
    let frame = world.sight().frame();
    let soup = world.fill.or(is_bare.then_some(USUAL_FILL)).map(|fill| {
        let soup = soup(piece, fill);
        let (left, top) = frame.centre(soup.size());
        (soup, left, top)
    });
    let places = piece.places.iter().filter_map(|place| place.on(frame));
    let others: Vec<_> = soup.into_iter().chain(places.filter(|_| !world.rule.is_3d())).collect();
    let mut board = planted(piece, world.pattern.as_ref().map(|shape| &*shape.cells), &others);
    for place in piece.places.iter().filter(|_| world.rule.is_3d()) {
        if let Some((pattern, left, top)) = place.on(frame) {
            board.stamp_in(&pattern, (left, top), place.layer.map(|layer| layer - 1));
        }
    }
    board
}

impl PlayState {
    pub(super) fn is_still(&self, piece: &Piece) -> bool {
        piece.world.freeze || self.time < self.held_until
    }

    /// Brings the board to how it stands at this tick.
    pub(super) fn turn_world(&mut self, piece: &Piece, steps: Option<&Steps>, news: &mut News) {
        let on_bar_line = self.position.offset == 0;
        if on_bar_line {
            self.meter = piece.music.meter;
            self.stage = self.stage_of_bar(piece);
        }
        if !self.settled && !self.is_still(piece) {
            if self.material_tick().starts(piece.generation_ticks(self.meter)) {
                news.stepped = self.step_world(piece, steps);
                news.is_late = !news.stepped;
            }
            if on_bar_line {
                let changes = match piece.world.rule.is_3d() {
                    true => self.sow_layers(piece),
                    false => self.gardener.harvest(&self.material.board),
                };
                self.apply(&changes, news);
                self.remember_gardening(piece, &changes);
                self.open_bar(piece, news);
            }
            self.replay_touches(piece, news);
        }
        if self.phrase_offset(piece) == 0 && (self.settled || !self.is_locked(piece)) {
            self.level = self.arc_level(piece);
        }
        if news.stepped || !news.marks.is_empty() {
            self.pinned.iter().for_each(|(x, y)| self.material.board.set(*x, *y, true));
        }
        self.settled = true;
    }

    /// Makes the gardener's changes, and shows them.
    pub(super) fn apply(&mut self, changes: &[Change], news: &mut News) {
        for (kind, alive) in [(MarkKind::Pruned, false), (MarkKind::Planted, true)] {
            let of_kind = changes.iter().filter(|change| change.alive == alive);
            let cells: Vec<(u32, u32)> = of_kind.map(|change| (change.x, change.y)).collect();
            cells.iter().for_each(|(x, y)| self.material.board.set(*x, *y, alive));
            if !cells.is_empty() {
                news.marks.push((kind, cells));
            }
        }
    }

    /// The gardener tends only new material, since a phrase that returns brings its gardening with it.
    pub(super) fn is_tended(&self, piece: &Piece) -> bool {
        self.has_gardener(piece) && !self.form.returning && !self.is_still(piece)
    }

    /// A 3D world is tended in one way only: once it has settled, it gets more soup.
    fn sow_layers(&mut self, piece: &Piece) -> Vec<Change> {
        let (world, size) = (&piece.world, self.board().dimensions());
        let is_tended = world.gardener != Gardening::Off && !self.form.returning;
        if !is_tended || self.gardener.rests() || !self.board().has_settled() {
            return Vec::new();
        }
        let bed = Dimensions { face: size.face.within(WIDEST_SOWING), ..size };
        let seed = Self::dice(piece, "gardener").with(self.position.bar).short_seed();
        let soup = Pattern::layered_soup(bed, USUAL_FILL.into(), world.symmetry, seed);
        let (left, top) = size.face.centre(bed.face);
        let sown = |[x, y, z]: [u32; 3]| Change {
            x: x + left as u32,
            y: z * size.face.height + y + top as u32,
            alive: true,
        };
        soup.spots().map(sown).collect()
    }

    /// The layer that a track hears, or the whole of a flat board.
    pub fn board_of(&self, piece: &Piece, track: usize) -> &Board {
        self.board().layer(piece.layer_of(track))
    }

    /// No gardener can foresee a world of which the board is a picture.
    pub(super) fn has_gardener(&self, piece: &Piece) -> bool {
        piece.world.gardener != Gardening::Off && !self.board().is_picture()
    }

    /// The boards that are seen from afar and may step soon: this one, and those of other phrases.
    pub fn distant_boards(&self) -> impl Iterator<Item = &Board> {
        let phrases = self.form.themes.iter().map(|theme| &theme.start);
        let others = self.form.frontier.as_deref().into_iter().chain(phrases);
        [&self.material].into_iter().chain(others).map(|it| &it.board).filter(|it| it.is_afar())
    }

    /// Gives the gardener its share of work towards the next bar line.
    pub(super) fn garden(&mut self, piece: &Piece) {
        if !self.is_tended(piece) {
            return;
        }
        if self.position.offset > 0 {
            return self.gardener.work();
        }
        let (bar, generation) = (self.meter.bar(), piece.generation_ticks(self.meter));
        let from = self.material_tick();
        let outlook = Outlook {
            generations_to_bar_line: (from + bar).count(generation) - from.count(generation),
            generations_a_bar: bar.div_ceil(generation),
            dice: Self::dice(piece, "gardener").with(self.position.bar),
            brief: self.brief(piece),
        };
        self.gardener.survey(&self.material.board, piece, outlook);
    }

    /// What a director prepares for on the next bar line. After this phrase, the board goes on in
    /// the next one that is new, however many return before that.
    fn brief(&self, piece: &Piece) -> Brief {
        let (form, (mut phrase, into)) = (&piece.form, self.phrase(piece));
        let (mut bar, mut bars) = (self.position.bar - into, form.bars_of(phrase) - into - 1);
        let starts_phrase = bars == 0;
        while bars == 0 {
            (bar, phrase) = (bar + form.bars_of(phrase), phrase + 1);
            let returns = form.form.at(phrase).1 && piece.macros.repeat > 0.0;
            bars = if returns { 0 } else { form.bars_of(phrase) };
        }
        Brief {
            height: self.arc_at(piece, bar).map_or(STEADY_HEIGHT, |(_, height, _)| height),
            starts_phrase,
            is_contrast: form.form.at(phrase).0 != form.form.at(0).0,
            generations: bars * self.meter.bar() / piece.generation_ticks(self.meter),
        }
    }

    /// Sets one cell by hand, as [`Board::set`] does. A live one stays until a playhead has passed it.
    pub fn draw(&mut self, piece: &Piece, x: u32, y: u32, alive: bool) {
        self.set_by_hand(piece, x, y, alive);
        let offset = self.phrase_offset(piece);
        self.form.remember_drawing(Touch { offset, x, y, alive, by_hand: true });
        self.gardener.pause(GRACE_BARS);
    }

    pub(super) fn set_by_hand(&mut self, piece: &Piece, x: u32, y: u32, alive: bool) {
        self.material.board.set(x, y, alive);
        let size = self.board().size();
        let is_heard = piece.tracks.iter().enumerate().any(|(index, track)| {
            piece.layer_of(index) == y / size.height
                && track.region(size).contains(x, y % size.height)
        });
        // Drawing it again after each step would spoil the steps that are computed ahead.
        if alive && is_heard && !self.board().is_afar() {
            self.pinned.insert((x, y));
        } else {
            self.pinned.remove(&(x, y));
        }
    }

    /// Changes the board as a whole. No earlier phrase comes back to undo that.
    pub fn rework(&mut self, change: impl FnOnce(&mut Board)) {
        change(&mut self.material.board);
        self.pinned.clear();
        self.form.forget();
        self.gardener.pause(GRACE_BARS);
    }

    /// Starts from the cells that another piece has left.
    pub fn inherit_board(&mut self, piece: &Piece, left: &Board) {
        self.rework(|board| *board = left.clone());
        self.conform(piece);
        let (letter, _) = piece.form.form.at(self.phrase(piece).0);
        self.form.keep(letter, &self.material);
    }

    /// Replaces the cells with the piece's first ones.
    pub fn replant(&mut self, piece: &Piece) {
        self.rework(|board| *board = first_board(piece));
    }

    /// Replaces the cells with a soup or a director's creatures, also in a piece that starts from patterns.
    pub fn reseed(&mut self, piece: &Piece) {
        let cells = match piece.world.fill.filter(|fill| *fill > 0.0) {
            None if is_directed(piece) => first_creatures(piece),
            fill => board_with(piece, &soup(piece, fill.unwrap_or(USUAL_FILL))),
        };
        self.rework(|board| *board = cells);
    }

    /// Makes the board one of the piece's kind, keeping its cells.
    pub fn conform(&mut self, piece: &Piece) {
        let (world, board) = (&piece.world, self.board());
        let is_reshaped = (world.dimensions(), world.edges) != (board.dimensions(), board.edges());
        if world.rule.is_3d() && is_reshaped {
            let mut next = empty_board(piece);
            next.take_cells_of(board);
            self.rework(|board| *board = next);
        } else if world.is_afar() || board.is_afar() {
            if let Some(next) = board.looking(&world.sight(), world.is_afar()) {
                self.rework(|board| *board = next);
            }
        } else if is_reshaped {
            let cells = board.to_pattern();
            let (left, top) = world.size.face.centre(cells.size());
            let mut next = empty_board(piece);
            for (x, y, _) in cells.cells().filter(|(.., state)| *state == 1) {
                // Cells that a smaller board has no room for are cut off, not wrapped.
                if let Some((x, y)) = x.checked_add_signed(left).zip(y.checked_add_signed(top))
                    && x < world.size.face.width
                    && y < world.size.face.height
                {
                    next.set(x, y, true);
                }
            }
            self.rework(|board| *board = next);
        } else if world.rule != *board.rule() {
            self.rework(|board| board.set_rule(world.rule.clone()));
        }
        set_pace(&mut self.material.board, piece);
        self.plan.end_where(self.time, |note| usize::from(note.track) >= piece.tracks.len());
    }
}
