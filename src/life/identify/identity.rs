//! What a pattern can turn out to be, and how that is said.

use std::fmt;

use crate::text::plural;

/// The fate of a pattern. Periods are in generations, and `cells` counts those not dead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Identity {
    /// It has no cells.
    Empty,
    /// It never changes.
    StillLife { cells: u64 },
    /// It returns in place.
    Oscillator { period: u64, cells: u64 },
    /// It returns `dx` cells to the right, `dy` down and `dz` layers deeper.
    Spaceship { period: u64, dx: i64, dy: i64, dz: i64, cells: u64 },
    /// It returns in place, with more cells elsewhere each time.
    Gun { period: u64 },
    /// From `generation` on, it has `gain` more cells after each period.
    Grows { generation: u64, period: u64, gain: u64 },
    /// `generation` is the first with no cells.
    Dies { generation: u64 },
    /// From `generation` on there are only still lifes, oscillators and spaceships that never
    /// meet. A bounded world then has a `period` as a whole.
    Settles { generation: u64, cells: u64, period: Option<u64> },
    /// It was still changing when the search ended.
    Unsettled { generation: u64, cells: u64 },
}

impl Identity {
    /// Describes a pattern that is back in its first shape after `period`, having moved so far.
    pub(super) fn returning(period: u64, dx: i64, dy: i64, cells: u64) -> Self {
        match (period, dx, dy) {
            (1, 0, 0) => Self::StillLife { cells },
            (_, 0, 0) => Self::Oscillator { period, cells },
            _ => Self::Spaceship { period, dx, dy, dz: 0, cells },
        }
    }

    /// A spaceship's speed as Life's literature writes it, where `c` is a cell a generation.
    pub fn speed(self) -> Option<String> {
        let Self::Spaceship { period, dx, dy, dz, .. } = self else { return None };
        let mut moves = Vec::from([dx, dy, dz].map(i64::unsigned_abs));
        moves.retain(|cells| *cells > 0);
        moves.sort_by_key(|cells| std::cmp::Reverse(*cells));
        let far = *moves.first()?;
        if moves.iter().any(|cells| *cells != far) {
            let moves: Vec<String> = moves.iter().map(u64::to_string).collect();
            return Some(format!("({})c/{period} oblique", moves.join(",")));
        }
        let (mut common, mut rest) = (period.max(1), far);
        while rest != 0 {
            (common, rest) = (rest, common % rest);
        }
        let fraction = match (far / common, period / common) {
            (1, 1) => "c".to_owned(),
            (1, generations) => format!("c/{generations}"),
            (cells, generations) => format!("{cells}c/{generations}"),
        };
        Some(format!("{fraction} {}", if moves.len() == 1 { "orthogonal" } else { "diagonal" }))
    }
}

fn heading(dx: i64, dy: i64, dz: i64) -> String {
    let word =
        |along: i64, back, forth| (along != 0).then_some(if along < 0 { back } else { forth });
    let words = [word(dy, "up", "down"), word(dx, "left", "right"), word(dz, "nearer", "deeper")];
    words.into_iter().flatten().collect::<Vec<_>>().join(" and ")
}

impl fmt::Display for Identity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cells_of = |cells| plural(cells, "cell");
        formatter.write_str(&match *self {
            Self::Empty => "empty".to_owned(),
            Self::StillLife { cells } => format!("still life, {}", cells_of(cells)),
            Self::Oscillator { period, cells } => {
                format!("oscillator, period {period}, {}", cells_of(cells))
            }
            Self::Spaceship { period, dx, dy, dz, cells } => format!(
                "{} spaceship, period {period}, {}, heading {}",
                self.speed().unwrap_or_default(),
                cells_of(cells),
                heading(dx, dy, dz)
            ),
            Self::Gun { period } => format!("gun, period {period}"),
            Self::Grows { generation, period, gain } => format!(
                "grows without end from generation {generation}, by {} in {}",
                cells_of(gain),
                plural(period, "generation")
            ),
            Self::Dies { generation } => format!("dies out at generation {generation}"),
            Self::Settles { generation, cells, period } => format!(
                "settles at generation {generation} with {}{}",
                cells_of(cells),
                match period {
                    None => String::new(),
                    Some(1) => ", and is then still".to_owned(),
                    Some(period) => format!(", and then has period {period}"),
                }
            ),
            Self::Unsettled { generation, cells } => {
                format!("not seen to settle by generation {generation}, with {}", cells_of(cells))
            }
        })
    }
}
