//! Creatures as wholes: their cells, and a frame that can follow one about.

use serde::{Deserialize, Serialize};

use super::bitmap::{Bitmap, set_bits};
use super::geometry::Rect;
use super::{Board, Creature, Edges, Size, Viewport};

/// Cells no farther apart than this share a neighbour.
const TOUCHING: i64 = 2;

/// A rectangle that may reach across the board's joined edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Frame {
    pub left: i16,
    pub top: i16,
    pub width: u8,
    pub height: u8,
}

impl Frame {
    /// The smallest frame around some cells, cut to the largest that there is.
    pub fn around(cells: impl IntoIterator<Item = (i64, i64)>) -> Option<Self> {
        let area = Rect::around(cells)?;
        let [width, height] = [area.size().width, area.size().height].map(|it| it.min(255) as u8);
        Some(Self { left: area.left as i16, top: area.top as i16, width, height })
    }

    /// The places in it, row by row, not yet carried across any edge.
    pub fn places(self) -> impl Iterator<Item = (i64, i64)> {
        let (left, top) = (i64::from(self.left), i64::from(self.top));
        let row = move |y| (left..left + i64::from(self.width)).map(move |x| (x, y));
        (top..top + i64::from(self.height)).flat_map(row)
    }

    pub fn centre(self) -> (i64, i64) {
        let middle = |start: i16, length: u8| i64::from(start) + i64::from(length) / 2;
        (middle(self.left, self.width), middle(self.top, self.height))
    }

    /// Cells between its centre and a place, the short way round a board with joined edges.
    pub fn distance_to(self, (x, y): (i64, i64), size: Size, edges: Edges) -> i64 {
        let apart = |by: i64, side: u32| match edges.are_joined() {
            true => by.rem_euclid(side.into()).min((-by).rem_euclid(side.into())),
            false => by.abs(),
        };
        apart(x - self.centre().0, size.width).max(apart(y - self.centre().1, size.height))
    }

    /// The frame around what has become of its cells one generation later; `None` if they have
    /// died, or have spread right round the board.
    pub fn followed(self, world: &Viewport) -> Option<Self> {
        let (left, top) = (self.left.checked_sub(1)?, self.top.checked_sub(1)?);
        let (width, height) = (self.width.checked_add(2)?, self.height.checked_add(2)?);
        let next = Self::around(Self { left, top, width, height }.live_places(world))?;
        let size = Size { width: next.width.into(), height: next.height.into() };
        world.size().holds(size).then_some(next)
    }

    pub fn live_places(self, world: &Viewport) -> impl Iterator<Item = (i64, i64)> {
        self.places().filter(|(x, y)| {
            world.edges().resolve(*x, *y, world.size()).is_some_and(|(x, y)| world.is_alive(x, y))
        })
    }
}

/// Live cells of one kind of creature that lie together.
#[derive(Clone, Debug)]
pub struct Figure {
    pub kind: Creature,
    pub frame: Frame,
    /// In one piece, and so possibly past an edge.
    pub places: Vec<(i64, i64)>,
}

impl Figure {
    /// Every figure on a board, from the top left.
    pub fn all_on(board: &Board) -> Vec<Self> {
        let (size, edges) = (board.size(), board.edges());
        let live = board.viewport().live_cells();
        // The cells of each kind that are in no figure yet.
        let mut loose = [(); Creature::Chaos as usize + 1].map(|()| Bitmap::new(size));
        live.iter().for_each(|&(x, y)| loose[board.creature(x, y) as usize].set(x, y, true));

        let mut figures = Vec::new();
        for (x, y) in live {
            let kind = board.creature(x, y);
            let loose = &mut loose[kind as usize];
            if kind == Creature::None || !loose.get(x, y) {
                continue;
            }
            loose.set(x, y, false);
            let (mut places, mut visited) = (vec![(x.into(), y.into())], 0);
            while let Some(&(x, y)) = places.get(visited) {
                for bit in set_bits(likely_around(loose, x, y)).map(i64::from) {
                    let place = (x - TOUCHING + bit % 8, y - TOUCHING + bit / 8);
                    let cell = edges.resolve(place.0, place.1, size);
                    if let Some((x, y)) = cell.filter(|(x, y)| loose.get(*x, *y)) {
                        loose.set(x, y, false);
                        places.push(place);
                    }
                }
                visited += 1;
            }
            let frame = Frame::around(places.iter().copied());
            figures.extend(frame.map(|frame| Self { kind, frame, places }));
        }
        figures
    }

    /// The column and row of each of its cells.
    pub fn cells(&self, board: &Board) -> impl Iterator<Item = (u32, u32)> {
        self.places.iter().filter_map(|(x, y)| board.edges().resolve(*x, *y, board.size()))
    }
}

/// A byte for each row of the square that touches a place, with a bit for each of its cells that
/// may be set. Near an edge or past it, that is all of them.
fn likely_around(cells: &Bitmap, x: i64, y: i64) -> u64 {
    match Rect::new(0, 0, cells.size()).grown(-TOUCHING).contains(x, y) {
        true => cells.small_square((x - TOUCHING) as u32, (y - TOUCHING) as u32),
        false => 0x1f_1f1f_1f1f,
    }
}
