//! Rules: which cells are born, which survive, and how long the others take to fade.

mod canonical;
mod diagram;
mod kernel;
mod named;
mod solid;
mod spelling;
mod table;

use std::fmt;
use std::str::FromStr;
use std::sync::{Arc, LazyLock};

pub(super) use kernel::{Columns, MOST_ROWS};
pub use named::{NamedRule, RULES};
pub(super) use solid::SolidRule;
pub use spelling::RuleError;
pub(super) use spelling::without_history;

use kernel::Kernel;
use table::Table;

/// A rule on the eight nearest cells, or some of them. The default is Conway's Life.
///
/// It parses from any usual spelling (`B36/S23`, `23/36`, `B2-a/S12`, `B2/S34H`, `345/2/4`) or a
/// name (`highlife`), and prints in a form that Golly reads. Clones share their tables.
/// Golly's rules of three dimensions, such as `3D5..7/6`, are rules too.
#[derive(Clone)]
pub struct Rule(Arc<Compiled>);

struct Compiled {
    table: Table,
    neighbourhood: u8,
    kernel: Kernel,
    solid: Option<SolidRule>,
}

impl Rule {
    /// The rule of a 3D world that names none: Bays's Life 5766, as in Golly.
    pub(crate) fn usual_in_3d() -> Self {
        "3D5..7/6".parse().unwrap_or_default()
    }

    fn new((table, solid): (Table, Option<SolidRule>)) -> Self {
        let neighbourhood = if solid.is_some() { u8::MAX } else { table.neighbourhood() };
        Self(Arc::new(Compiled { kernel: Kernel::new(&table), table, neighbourhood, solid }))
    }

    pub(super) fn solid(&self) -> Option<&SolidRule> {
        self.0.solid.as_ref()
    }

    /// Whether it is a rule of three dimensions.
    #[doc(hidden)]
    pub fn is_3d(&self) -> bool {
        self.solid().is_some()
    }

    /// How many states a cell has: dead, alive, and under a Generations rule those of fading.
    #[doc(hidden)]
    pub fn states(&self) -> u16 {
        self.0.table.states
    }

    /// Whether a cell can be in `state`.
    pub(super) fn has_state(&self, state: u8) -> bool {
        u16::from(state) < self.states()
    }

    /// Counts the neighbours of the middle cell of three rows of three, lowest bit leftmost.
    pub(super) fn count_neighbours(&self, [above, beside, below]: [u64; 3]) -> u8 {
        let row_by_row = above & 7 | (beside & 1) << 3 | (beside & 4) << 2 | (below & 7) << 5;
        ((row_by_row as u8).reverse_bits() & self.0.neighbourhood).count_ones() as u8
    }

    /// Writes the next generation of up to [`MOST_ROWS`] rows, as if no cell were fading.
    pub(super) fn advance(&self, columns: Columns<'_>, next: &mut [u64]) {
        kernel::advance(&self.0.kernel, columns, next);
    }

    /// Advances a square of 32 cells. Each generation spoils one more cell on every side.
    pub(super) fn advance_square(&self, rows: &mut [u32; 32], generations: usize) {
        kernel::advance_square(&self.0.kernel, rows, generations);
    }
}

impl Default for Rule {
    fn default() -> Self {
        static LIFE: LazyLock<Rule> = LazyLock::new(|| Rule::new((Table::life(), None)));
        LIFE.clone()
    }
}

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        spelling::parse(text).map(Self::new)
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || self.0.table == other.0.table && self.solid() == other.solid()
    }
}

impl Eq for Rule {}

impl fmt::Display for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.solid() {
            Some(solid) => solid.fmt(formatter),
            None => formatter.pad(&canonical::spell(&self.0.table)),
        }
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Rule({self})")
    }
}
