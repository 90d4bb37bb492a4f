//! Coarse pictures of the real cells behind and around a board, for a window to draw.

use super::{Board, MARGIN, Source};
use crate::life::geometry::Rect;
use crate::life::space::Space;
use crate::life::{Edges, Size, WorldError};

/// Squares along the longer side of the picture behind the board, and of that of the whole world.
const MOST_BEHIND: i64 = 256;
const MOST_IN_OVERVIEW: i64 = 96;
/// A plane with room for more cells than this would take too long to draw at every generation.
const MOST_CAPACITY: u64 = 1 << 23;

/// How a board that is seen from afar stands to its world.
#[derive(Clone, Debug, PartialEq)]
pub struct Distance {
    /// What lies beyond the world, and where in it the board's top left is.
    pub edges: Edges,
    pub origin: (i64, i64),
    pub stride: u64,
    /// Live cells in the whole world.
    pub population: u64,
    /// The limit that has stopped the world.
    pub limit: Option<WorldError>,
}

/// Part of a world in equal squares. Lengths are in cells of the board, from its top left.
#[derive(Clone, Debug, PartialEq)]
pub struct Shades {
    pub left: f64,
    pub top: f64,
    /// The side of a square.
    pub pitch: f64,
    pub size: Size,
    /// Row by row: 0 for a square without cells, and up to [`Self::DARKEST`] for the fullest.
    pub shades: Vec<u8>,
}

impl Shades {
    pub const DARKEST: u8 = 4;
}

impl Board {
    /// `None` unless the board is seen from afar.
    pub fn distance(&self) -> Option<Distance> {
        self.afar().map(|afar| Distance {
            edges: afar.sight().edges,
            origin: (afar.area().left, afar.area().top),
            stride: afar.stride(),
            population: afar.population(),
            limit: afar.limit().cloned(),
        })
    }

    /// Whether there is more of the world than the board shows, over which it can be moved.
    pub fn can_pan(&self) -> bool {
        self.is_afar() || self.edges() == Edges::Infinite
    }

    /// The real cells behind a board that is zoomed out.
    pub fn behind(&self) -> Option<&Shades> {
        let afar = self.afar().filter(|afar| afar.zoom() > 1)?;
        Some(self.0.derived.behind.get_or_init(|| self.shades(afar.area(), MOST_BEHIND)))
    }

    /// The whole world with the board's place, if much of it is off the board.
    pub fn overview(&self) -> Option<&Shades> {
        let overview = || {
            let (area, zoom) = self.area_and_zoom();
            let (whole, slack) = match (&self.0.source, self.viewport().space()) {
                (Source::Afar(afar, _), _) => (afar.whole()?, zoom),
                (_, Space::Plane(plane)) if plane.capacity() <= MOST_CAPACITY => {
                    (plane.extent()?, 2 * i64::from(MARGIN))
                }
                _ => return None,
            };
            let is_partial = !area.grown(slack).covers(whole);
            is_partial.then(|| self.shades(whole.union(area), MOST_IN_OVERVIEW))
        };
        self.0.derived.overview.get_or_init(overview).as_ref()
    }

    /// The cells of the world that the board shows, and how many lie along a side of one of its own.
    fn area_and_zoom(&self) -> (Rect, i64) {
        let (left, top) = self.origin();
        self.afar()
            .map_or((Rect::new(left, top, self.size()), 1), |it| (it.area(), it.zoom() as i64))
    }

    fn shades(&self, area: Rect, most: i64) -> Shades {
        let side = (area.right - area.left).max(area.bottom - area.top);
        let level = ((side + most - 1) / most).unsigned_abs().next_power_of_two().ilog2();
        let squares = area.in_squares(level);
        let size = squares.size();
        let mut counts = vec![0u64; size.width as usize * size.height as usize];
        let mut add = |x: i64, y: i64, change: u64| {
            let at = ((y - squares.top) * i64::from(size.width) + x - squares.left) as usize;
            counts[at] = counts[at].wrapping_add(change);
        };
        match self.afar() {
            Some(afar) => afar.sample(squares, level, add),
            None => {
                self.viewport().space().cells().for_each(|(x, y, _)| add(x >> level, y >> level, 1))
            }
        }
        let fullest = counts.iter().copied().max().unwrap_or_default().max(1) as f64;
        let shade = |count: u64| {
            ((count as f64 / fullest).sqrt() * f64::from(Shades::DARKEST)).ceil() as u8
        };
        let (shown, zoom) = self.area_and_zoom();
        let in_blocks = |cells: i64| cells as f64 / zoom as f64;
        Shades {
            left: in_blocks((squares.left << level) - shown.left),
            top: in_blocks((squares.top << level) - shown.top),
            pitch: in_blocks(1 << level),
            size,
            shades: counts.into_iter().map(shade).collect(),
        }
    }
}
