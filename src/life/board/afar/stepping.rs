//! One step of a world that is seen from afar.

use std::cell::RefCell;

use super::{Afar, FARTHEST, Factor};
use crate::life::bitmap::Bitmap;
use crate::life::geometry::Rect;
use crate::life::hash::{Engine, Halt, Tree};
use crate::life::limits::{MAX_AFAR_SQUARES, MAX_GENERATION, MAX_STEP_WORK, PLAYED_HASH_MEGABYTES};
use crate::life::space::Space;
use crate::life::{Edges, WorldError};

/// Under `fit`, the board is fitted again once the cells just off it are this fraction of those on
/// it. Those further off are left out, so that a gun stays in view while its gliders fly away.
const MOST_UNSEEN: u64 = 16;
/// So many cells may be a few such gliders, and count only if they are half of those on the board.
const STRAYS: u64 = 48;
/// A pattern that is fitted again gets this fraction of its shorter side free on every side.
const ROOM_TO_GROW: i64 = 6;
/// With `follow`, the live cells may stray this fraction of a side from the middle.
const LEEWAY: i64 = 6;

thread_local! {
    /// What this thread knows of futures. It saves time, and decides no cell.
    static ENGINE: RefCell<Option<Engine>> = const { RefCell::new(None) };
}

/// A world after a step, and what the board then shows.
#[derive(Clone, Debug)]
pub struct Step {
    pub afar: Afar,
    pub picture: Bitmap,
}

impl Afar {
    /// `None` if `goes_on` ended the work, which may take long. At a limit the world stands still.
    pub fn next(&self, goes_on: &mut dyn FnMut() -> bool) -> Option<Step> {
        let mut afar = self.clone();
        match self.limit.is_none().then(|| afar.advance(goes_on)) {
            Some(Err(Halt::Interrupted)) => return None,
            Some(Err(Halt::Limit(limit))) => afar = Self { limit: Some(limit), ..self.clone() },
            _ => {}
        }
        let (lens, mut picture) = (afar.lens, afar.picture(Some(self)));
        afar.keep_in_view(&picture);
        if afar.lens != lens {
            picture = afar.picture(Some(self));
        }
        Some(Step { afar, picture })
    }

    fn advance(&mut self, goes_on: &mut dyn FnMut() -> bool) -> Result<(), Halt> {
        let stride = self.stride();
        match self.edited_space() {
            Some(space) => self.store(stepped(space, stride, goes_on)?),
            None => self.tree = self.leapt(stride, goes_on)?,
        }
        (self.generation, self.edits) = (self.generation + stride, Default::default());
        let room = Rect::default().grown(FARTHEST / 2);
        if self.generation > MAX_GENERATION || self.whole().is_some_and(|it| !room.covers(it)) {
            return Err(Halt::Limit(WorldError::TooWide));
        }
        self.limit.clone().map_or(Ok(()), |limit| Err(Halt::Limit(limit)))
    }

    fn leapt(&self, stride: u64, goes_on: &mut dyn FnMut() -> bool) -> Result<Tree, Halt> {
        ENGINE.with_borrow_mut(|engine| {
            let rule = &self.sight.rule;
            engine.take_if(|engine| engine.rule() != rule);
            let engine =
                engine.get_or_insert_with(|| Engine::new(rule.clone(), PLAYED_HASH_MEGABYTES));
            engine.load(&self.tree);
            self.edits().for_each(|(x, y, alive)| engine.set(x, y, alive));
            let most = engine.work() + MAX_STEP_WORK;
            let leap = engine.advance(stride, &mut |work| work < most && goes_on());
            leap.map_err(|halt| match engine.work() < most {
                true => halt,
                false => Halt::Limit(WorldError::TooMuchWork),
            })?;
            engine.tree(MAX_AFAR_SQUARES).map_err(Halt::Limit)
        })
    }

    fn keep_in_view(&mut self, picture: &Bitmap) {
        if self.sight.edges != Edges::Infinite {
        } else if self.sight.zoom == Factor::Fit {
            if let Some(area) = self.outgrown() {
                let side = (area.right - area.left).min(area.bottom - area.top);
                self.fit(area.grown(side / ROOM_TO_GROW));
            }
        } else if self.sight.follow {
            let (size, count) = (self.lens.size, i64::from(picture.count().max(1)));
            // In half cells, so that even sides need no rounding.
            let offset = |at: u32, side: u32| 2 * i64::from(at) + 1 - i64::from(side);
            let (x, y) = picture.ones().fold((0, 0), |sum, (x, y)| {
                (sum.0 + offset(x, size.width), sum.1 + offset(y, size.height))
            });
            let pull = |sum: i64, side: u32| {
                i64::from((sum / count).abs() > (2 * i64::from(side) / LEEWAY).max(2))
                    * sum.signum()
            };
            self.pan(pull(x, size.width), pull(y, size.height));
        }
    }

    /// What should be shown, if too much of it has left the board.
    fn outgrown(&self) -> Option<Rect> {
        let (level, area) = (self.lens.zoom.ilog2().saturating_sub(1), self.area());
        let reach = (area.right - area.left).max(area.bottom - area.top) / 2;
        let (shown, mut counts, mut found) = (area.in_squares(level), [0u64; 2], None::<Rect>);
        self.tree.sample(area.grown(reach).in_squares(level), level, &mut |x, y, count| {
            let sum = &mut counts[usize::from(!shown.contains(x, y))];
            *sum = sum.saturating_add(count);
            let (left, top) = (x << level, y << level);
            let square = Rect { left, top, right: (x + 1) << level, bottom: (y + 1) << level };
            found = Some(found.map_or(square, |found| found.union(square)));
        });
        match counts {
            [0, 0] => self.whole(),
            [seen, unseen] => {
                found.filter(|_| unseen > (seen / MOST_UNSEEN).max(STRAYS).min(seen / 2))
            }
        }
    }
}

fn stepped(
    mut space: Space,
    stride: u64,
    goes_on: &mut dyn FnMut() -> bool,
) -> Result<Space, Halt> {
    for _ in 0..stride {
        if !goes_on() {
            return Err(Halt::Interrupted);
        } else if !space.overflowed() {
            space.step();
        }
    }
    Ok(space)
}
