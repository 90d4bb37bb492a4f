//! Judges a picture by the pictures before it, where no rule tells what comes next.

use super::{Census, Cluster, Creature};
use crate::life::bitmap::Bitmap;
use crate::life::geometry::Rect;
use crate::life::space::{Grid, Layer, Space};
use crate::life::{Pattern, Size};

/// Pictures that are kept, and so the longest period that is seen.
const KEPT: usize = 16;
/// The longest period of a spaceship, which may move two cells in each step, and its most cells.
const LONGEST_VOYAGE: usize = 4;
const LARGEST_SHIP: usize = 32;
/// Cells no farther apart than this are judged together.
const TOUCHING: i64 = 1;

/// What a board showed before its last steps, the latest first.
#[derive(Clone, Debug, Default)]
pub struct Hindsight(Vec<Bitmap>);

impl Hindsight {
    /// Each picture as RLE.
    pub fn to_texts(&self) -> Vec<String> {
        self.0.iter().map(|picture| Pattern::of_bitmap(picture).to_rle()).collect()
    }

    /// `None` unless each text is a picture of this size.
    pub fn from_texts(size: Size, texts: &[String]) -> Option<Self> {
        let read = |text: &String| {
            let cells = Pattern::parse(text.as_bytes()).ok().filter(|it| it.size() == size)?;
            let mut picture = Bitmap::new(size);
            cells.cells().for_each(|(x, y, _)| picture.set(x, y, true));
            Some(picture)
        };
        texts.iter().take(KEPT).map(read).collect::<Option<_>>().map(Self)
    }

    pub fn add(&mut self, picture: Bitmap) {
        self.0.truncate(KEPT - 1);
        self.0.insert(0, picture);
    }

    pub fn shift(&mut self, dx: i64, dy: i64) {
        self.0.iter_mut().for_each(|picture| *picture = picture.moved(dx, dy));
    }

    /// The creatures of the picture in `space`. One that obeyed the rule in its last step, as that
    /// of metapixels does, is judged as any cells are.
    pub fn census(&self, space: &Space, board: Rect) -> Census {
        let (Space::Grid(grid), Some(last)) = (space, self.0.first()) else {
            return Census::take(space, board);
        };
        let now = grid.whole(Layer::Alive);
        let mut lawful = Grid::new(grid.size(), grid.rule().clone(), grid.edges());
        last.ones().for_each(|(x, y)| lawful.set(x, y, 1));
        lawful.step();
        let wrong = lawful.whole(Layer::Alive).combined(&now, |lawful, real| lawful ^ real);
        // The outermost cells have neighbours that the picture lacks.
        if !wrong.ones().any(|(x, y)| board.grown(-1).contains(x.into(), y.into())) {
            return Census::take(space, board);
        }
        let mut census = Census::of_nothing(board);
        for cluster in Cluster::all(grid, now.clone(), TOUCHING, board) {
            let creature = self.judge(&cluster, &now);
            cluster.cells.iter().for_each(|cell| census.enter(cell.x, cell.y, creature));
        }
        census
    }

    fn judge(&self, cluster: &Cluster, now: &Bitmap) -> Creature {
        // Whether it and the cells around it were the same then, so far up and to the left.
        let was = |then: &Bitmap, dx: i32, dy: i32| {
            cluster.cells.iter().all(|cell| {
                let around = (-1..=1).flat_map(|down| (-1..=1).map(move |across| (across, down)));
                around.into_iter().all(|(across, down)| {
                    let (x, y) =
                        (cell.x.wrapping_add_signed(across), cell.y.wrapping_add_signed(down));
                    now.get(x, y)
                        == then.get(x.wrapping_add_signed(-dx), y.wrapping_add_signed(-dy))
                })
            })
        };
        let has_moved = |(then, steps): (&Bitmap, i32)| {
            let reach = || -2 * steps..=2 * steps;
            reach().any(|dy| reach().any(|dx| was(then, dx, dy)))
        };
        // A lone cell is like any other lone cell, wherever that was.
        let may_be_ship = (2..=LARGEST_SHIP).contains(&cluster.cells.len());
        match self.0.iter().position(|then| was(then, 0, 0)) {
            Some(0) => Creature::Still,
            Some(_) => Creature::Oscillator,
            None if may_be_ship && self.0.iter().take(LONGEST_VOYAGE).zip(1..).any(has_moved) => {
                Creature::Spaceship
            }
            None => Creature::Chaos,
        }
    }
}
