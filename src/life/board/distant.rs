//! A board as the picture of a world that is seen from afar.

use super::afar::{Afar, Step};
use super::{Board, History, Sight, Source, Steps, Viewport};
use crate::life::bitmap::Bitmap;
use crate::life::creatures::Hindsight;
use crate::life::geometry::Rect;
use crate::life::space::Layer;
use crate::life::{Edges, PLAYED_REACH, Pattern, Size};

/// Bytes of worlds that one list of earlier boards may hold, and the boards that it always may.
const BYTES_FOR_COPIES: usize = 64 << 20;
const LEAST_COPIES: usize = 4;
/// A world of more cells than this is left to HashLife, though the board is zoomed right in.
const MOST_BROUGHT_NEAR: u64 = 1 << 16;

impl Board {
    /// A picture of a world with `pattern` in its middle. The places of the `others` count in
    /// cells of the world from the top left of the sight's [frame](Sight::frame).
    pub fn from_afar(
        sight: &Sight,
        pattern: Option<&Pattern>,
        others: &[(Pattern, i32, i32)],
    ) -> Self {
        let afar = Afar::new(sight, pattern, others);
        Self::picturing(Step { picture: afar.picture(None), afar })
    }

    /// Every live cell is newborn.
    fn picturing(Step { afar, picture }: Step) -> Self {
        let mut history = History::new(picture.size());
        picture.ones().for_each(|(x, y)| history.restart(x, y, true));
        let world = showing(&afar, &picture);
        Self::of(world, history, Source::Afar(Box::new(afar), Hindsight::default()))
    }

    pub(super) fn afar(&self) -> Option<&Afar> {
        if let Source::Afar(afar, _) = &self.0.source { Some(afar) } else { None }
    }

    /// Whether each cell stands for a block of the world, or each step for many generations.
    pub fn is_afar(&self) -> bool {
        self.afar().is_some()
    }

    /// Cells of the world along the side of one of the board's.
    pub fn zoom(&self) -> u64 {
        self.afar().map_or(1, Afar::zoom)
    }

    /// Whether two boards need the same [`Steps`].
    pub fn needs_the_steps_of(&self, other: &Self) -> bool {
        self.afar() == other.afar()
    }

    /// How many boards like this one a list may keep, of the `most` that it would like.
    pub fn copies_kept(&self, most: usize) -> usize {
        let layers = self.dimensions().depth.unwrap_or(0) * self.size().width * self.size().height;
        let bytes = self.afar().map_or(size_of::<u16>() * layers as usize, Afar::bytes);
        (BYTES_FOR_COPIES / bytes.max(1)).max(LEAST_COPIES).min(most)
    }

    /// The board that looks at this one's cells as `sight` asks; `None` if this one does already.
    /// One of the two is seen from afar.
    pub fn looking(&self, sight: &Sight, is_afar: bool) -> Option<Self> {
        let reach = Size { width: 2 * PLAYED_REACH, height: 2 * PLAYED_REACH };
        let kept = if sight.edges == Edges::Infinite { reach } else { sight.grid };
        let cells = match self.afar() {
            Some(afar) if afar.has_sight(sight) => return None,
            Some(afar) => {
                let area = afar.around_middle(kept);
                let is_large = afar.population() > MOST_BROUGHT_NEAR
                    || afar.whole().is_some_and(|whole| !area.covers(whole));
                let mut next = afar.clone();
                if (is_afar || is_large) && next.look(sight) {
                    let mut board = self.clone();
                    board.change_afar(|afar| *afar = next);
                    return Some(board);
                }
                afar.cells_in(area)
            }
            None => {
                let (size, (left, top)) = (self.size(), self.origin());
                let middle = (left + i64::from(size.width / 2), top + i64::from(size.height / 2));
                Pattern::within(Rect::about(middle, kept), self.viewport().space().cells())
            }
        };
        if is_afar {
            let afar = Afar::new(sight, Some(&cells), &[]).at_generation(self.generation());
            return Some(Self::picturing(Step { picture: afar.picture(None), afar }));
        }
        let mut board = Self::new(sight.size, sight.rule.clone(), sight.edges);
        let (left, top) = board.size().centre(cells.size());
        board.stamp(&cells, left, top);
        board.set_generation(self.generation());
        Some(board)
    }

    /// The cells that a scene keeps: those on the board, or from afar all of the world.
    pub fn to_scene(&self) -> Pattern {
        self.afar().map_or_else(|| self.to_pattern(), Afar::to_pattern)
    }

    /// Changes the world or the view of it, and pictures that. False if it is not seen from afar.
    pub(super) fn change_afar(&mut self, change: impl FnOnce(&mut Afar)) -> bool {
        let Some(mut afar) = self.afar().cloned() else { return false };
        change(&mut afar);
        self.show(Step { picture: afar.picture(None), afar }, false);
        true
    }

    /// Takes a step that has been computed already, and is false if there is none. With no `steps`
    /// at all, or on a board that needs none, it is [`Self::step`].
    pub fn step_with(&mut self, steps: Option<&Steps>) -> bool {
        match self.afar().zip(steps).map(|(afar, steps)| steps.after(afar).cloned()) {
            Some(Some(step)) => self.show(step, true),
            Some(None) => return false,
            None => self.step(),
        }
        true
    }

    /// Cells keep their history where the board has moved over them, and lose it at another zoom.
    pub(super) fn show(&mut self, Step { afar, picture }: Step, is_step: bool) {
        let Source::Afar(old, past) = &self.0.source else { return };
        let (size, zoom) = (self.size(), afar.zoom() as i64);
        if (old.zoom(), size) != (afar.zoom(), picture.size()) {
            *self = Self::picturing(Step { afar, picture });
            return;
        }
        let (from, to) = (old.area(), afar.area());
        let (dx, dy) = ((from.left - to.left) / zoom, (from.top - to.top) / zoom);
        let (mut history, mut past) = (self.0.history.clone(), past.clone());
        let mut earlier = self.viewport().view(Layer::Alive);
        if (dx, dy) != (0, 0) {
            history.rearrange(|x, y| Edges::Dead.resolve(x + dx, y + dy, size));
            earlier = earlier.moved(dx, dy);
            past.shift(dx, dy);
        }
        let world = showing(&afar, &picture);
        if is_step {
            history.advance(earlier.clone(), picture);
            past.add(earlier);
        } else {
            history.redraw(earlier, &picture);
        }
        *self = Self::of(world, history, Source::Afar(Box::new(afar), past));
    }
}

fn showing(afar: &Afar, picture: &Bitmap) -> Viewport {
    let sight = afar.sight();
    let is_whole = afar.area() == Rect::new(0, 0, sight.grid);
    let edges = if is_whole && sight.edges.are_joined() { sight.edges } else { Edges::Dead };
    Viewport::showing(picture, sight.rule.clone(), edges, afar.generation())
}
