//! A pattern while it is being read.

use super::{Line, Pattern, PatternError};
use crate::life::geometry::Rect;
use crate::life::hash::Tree;
use crate::life::limits::MAX_CELLS;
use crate::life::rule::without_history;
use crate::life::volume::Volume;
use crate::life::{Bounds, Rule, Size};

/// The state of a History rule that never comes alive.
const WALL: u8 = 6;
/// Coordinates up to this far from the origin can be added without overflow.
const FARTHEST: i64 = 1 << 61;

/// Lines of one file that may give a rule, each of which takes time to compile.
const MOST_RULES: usize = 16;

/// What a reader has found so far. The limits on size are checked here, for every format.
#[derive(Default)]
pub struct Sketch {
    /// Only the low 32 bits of each coordinate: no pattern is wider than those can tell apart.
    cells: Vec<(u32, u32, u8)>,
    extent: Option<Rect>,
    /// In place of `cells`.
    pub tree: Option<Tree>,
    pub volume: Option<Volume>,
    /// The box that the file declares, from the origin.
    pub declared: Option<Size>,
    /// Where the file's origin lies, counted from the middle of its bounded grid.
    pub position: Option<(i64, i64)>,
    pub bounds: Option<Result<Bounds, PatternError>>,
    rule: Option<Rule>,
    rule_is_forced: bool,
    rules_read: usize,
    /// The highest state that has been read, which any later rule must have too.
    highest_state: u8,
    /// Whether states are annotations, of which the odd ones are alive.
    is_history: bool,
    pub warning: Option<&'static str>,
}

impl Sketch {
    pub fn new(forced: Option<Rule>) -> Self {
        Self { rule_is_forced: forced.is_some(), rule: forced, ..Self::default() }
    }

    /// Takes the file's rule and bounded grid from `text`, a slice of `line`.
    pub fn set_rule(&mut self, line: Line<'_>, text: &str) -> Result<(), PatternError> {
        self.rules_read += 1;
        if self.rules_read > MOST_RULES {
            return Err(
                line.error(text, format_args!("this passes the limit of {MOST_RULES} rules"))
            );
        }
        let (rule, grid) = text.split_once(':').unwrap_or((text, ""));
        self.bounds = if grid.is_empty() { None } else { Bounds::parse(grid).transpose() };
        self.is_history = without_history(rule).is_some();
        if !self.rule_is_forced && !rule.is_empty() {
            let located =
                |cause| PatternError::Rule { line: line.number, column: line.column(text), cause };
            let rule: Rule = rule.parse().map_err(located)?;
            if !rule.has_state(self.highest_state) {
                let problem = format!(
                    "earlier cells have state {}, which this rule lacks",
                    self.highest_state
                );
                return Err(line.error(text, problem));
            }
            self.rule = Some(rule);
        }
        Ok(())
    }

    /// The state that the file's `state` stands for, or why it has none.
    #[inline]
    pub fn state(&mut self, state: u32) -> Result<u8, String> {
        let states = self.rule.as_ref().map_or(2, Rule::states);
        match u8::try_from(state) {
            Ok(state) if self.is_history => {
                if state == WALL {
                    self.warning =
                        Some("the walls of a History rule (state 6) are read as dead cells");
                }
                Ok(state % 2)
            }
            Ok(state) if u16::from(state) < states => {
                self.highest_state = self.highest_state.max(state);
                Ok(state)
            }
            Ok(_) if self.rule_is_forced => Ok(0),
            _ => {
                let rule = self.rule.clone().unwrap_or_default();
                Err(format!("this cell has state {state}, but rule {rule} has 0 to {}", states - 1))
            }
        }
    }

    /// Whether a tree can hold the cells: they have two states, and lie on the infinite plane.
    pub fn suits_a_tree(&self) -> bool {
        self.bounds.is_none() && self.rule.as_ref().is_none_or(|rule| rule.states() == 2)
    }

    /// Adds `length` cells rightwards.
    #[inline]
    pub fn add(&mut self, x: i64, y: i64, length: u32, state: u8) -> Result<(), PatternError> {
        if state == 0 || length == 0 {
            return Ok(());
        }
        if self.cells.len() as u64 + u64::from(length) > MAX_CELLS {
            return Err(PatternError::TooManyCells);
        }
        if x.unsigned_abs().max(y.unsigned_abs()) > FARTHEST.unsigned_abs() {
            return Err(PatternError::TooWide);
        }
        let run = Rect::new(x, y, Size { width: length, height: 1 });
        let extent = self.extent.map_or(run, |extent| extent.union(run));
        if (extent.right - extent.left).max(extent.bottom - extent.top) > u32::MAX.into() {
            return Err(PatternError::TooWide);
        }
        self.extent = Some(extent);
        self.cells.extend((run.left..run.right).map(|x| (x as u32, y as u32, state)));
        Ok(())
    }

    /// The pattern's box in the file's coordinates: the first that holds the cells of its
    /// bounded grid, its declared box, and the box around the cells.
    fn frame(&self) -> Rect {
        let holds_cells = |frame: &Rect| self.extent.is_none_or(|cells| frame.covers(cells));
        let declared = self.declared.map(|size| Rect::new(0, 0, size)).filter(holds_cells);
        let tight = self.extent.unwrap_or_default();
        let Some(Ok(Bounds { size, .. })) = self.bounds else { return declared.unwrap_or(tight) };

        let positioned = self.position.map(|(x, y)| {
            let corner = |at: i64, side: u32| -at.clamp(-FARTHEST, FARTHEST) - i64::from(side / 2);
            Rect::new(corner(x, size.width), corner(y, size.height), size)
        });
        let centred = |inner: Rect| {
            let (left, top) = size.centre(inner.size());
            Rect::new(inner.left - i64::from(left), inner.top - i64::from(top), size)
        };
        let grids = [positioned, declared.map(centred), Some(centred(tight))];
        grids.into_iter().flatten().find(holds_cells).or(declared).unwrap_or(tight)
    }

    pub fn finish(mut self) -> Pattern {
        let frame = self.frame();
        for (x, y, _) in &mut self.cells {
            (*x, *y) = (x.wrapping_sub(frame.left as u32), y.wrapping_sub(frame.top as u32));
        }
        let Self { cells, tree, volume, rule, bounds, warning, .. } = self;
        if let Some(volume) = volume {
            let rule = rule.or_else(|| Some(Rule::usual_in_3d()));
            return Pattern { rule, bounds, warning, ..Pattern::of_volume(volume) };
        }
        let cells = tree.map_or_else(|| Pattern::new(frame.size(), cells), Pattern::of_tree);
        Pattern { rule, bounds, warning, ..cells }
    }
}
