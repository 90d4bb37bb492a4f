//! What has lately happened to each cell of a board.

use crate::life::Size;
use crate::life::bitmap::Bitmap;

/// Ages, births and deaths. Positions must lie on the board.
#[derive(Clone, Debug)]
pub struct History {
    /// Row by row; 0 for a cell that is not alive.
    ages: Vec<u16>,
    pub born: Bitmap,
    pub died: Bitmap,
}

impl History {
    pub fn new(size: Size) -> Self {
        let ages = vec![0; size.width as usize * size.height as usize];
        Self { ages, born: Bitmap::new(size), died: Bitmap::new(size) }
    }

    /// A number for each cell, row by row: four times its age, plus 1 if born and 2 if died.
    pub fn to_numbers(&self) -> Vec<u32> {
        let mut numbers: Vec<u32> = self.ages.iter().map(|age| u32::from(*age) << 2).collect();
        self.born.ones().for_each(|(x, y)| numbers[self.index(x, y)] |= 1);
        self.died.ones().for_each(|(x, y)| numbers[self.index(x, y)] |= 2);
        numbers
    }

    /// `None` unless there is a number for each cell.
    pub fn from_numbers(size: Size, numbers: &[u32]) -> Option<Self> {
        let mut history = Some(Self::new(size)).filter(|it| it.ages.len() == numbers.len())?;
        for (index, number) in (0..).zip(numbers) {
            let (x, y) = (index % size.width, index / size.width);
            history.ages[index as usize] = (number >> 2) as u16;
            history.born.set(x, y, number & 1 != 0);
            history.died.set(x, y, number & 2 != 0);
        }
        Some(history)
    }

    fn index(&self, x: u32, y: u32) -> usize {
        (y * self.born.size().width + x) as usize
    }

    pub fn age(&self, x: u32, y: u32) -> u16 {
        self.ages[self.index(x, y)]
    }

    /// Records a step.
    pub fn advance(&mut self, earlier: Bitmap, alive: Bitmap) {
        let only_first = |first: u64, second: u64| first & !second;
        self.born = alive.clone().combined(&earlier, only_first);
        self.died = earlier.combined(&alive, only_first);
        for (x, y) in self.died.ones() {
            let index = self.index(x, y);
            self.ages[index] = 0;
        }
        for (x, y) in alive.combined(&self.born, only_first).ones() {
            let index = self.index(x, y);
            self.ages[index] = self.ages[index].saturating_add(1);
        }
    }

    /// Records an edit: a cell that is drawn is newborn, and one that is erased leaves no trace.
    pub fn restart(&mut self, x: u32, y: u32, alive: bool) {
        let index = self.index(x, y);
        self.ages[index] = 0;
        self.born.set(x, y, alive);
        self.died.set(x, y, false);
    }

    /// Records an edit of every cell that differs.
    pub fn redraw(&mut self, before: Bitmap, after: &Bitmap) {
        for (x, y) in before.combined(after, |before, after| before ^ after).ones() {
            self.restart(x, y, after.get(x, y));
        }
    }

    /// Moves each cell's history to wherever `place` says.
    pub fn rearrange(&mut self, place: impl Fn(i64, i64) -> Option<(u32, u32)>) {
        let size = self.born.size();
        let old = std::mem::replace(self, Self::new(size));
        let place = |x: u32, y: u32| place(x.into(), y.into());
        for (x, y) in old.died.ones().filter_map(|(x, y)| place(x, y)) {
            self.died.set(x, y, true);
        }
        for (x, y) in old.born.ones().filter_map(|(x, y)| place(x, y)) {
            self.restart(x, y, true);
        }
        for (&age, from) in old.ages.iter().zip(0..).filter(|(age, _)| **age > 0) {
            if let Some((x, y)) = place(from % size.width, from / size.width) {
                self.restart(x, y, false);
                let index = self.index(x, y);
                self.ages[index] = age;
            }
        }
    }
}
