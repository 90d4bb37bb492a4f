//! A rule as a truth table.

use ca_rules::ParseNtLife;

/// The neighbours that count, as an arrangement: all eight.
pub const MOORE: u8 = 0xFF;
/// All but north-east and south-west, which shears a hexagonal grid onto a square one.
pub const HEXAGONAL: u8 = 0b1101_1011;
/// The four that share a side.
pub const VON_NEUMANN: u8 = 0b0101_1010;

/// A yes or no for each arrangement of live neighbours. From its highest bit down, an
/// arrangement holds the cells to the NW, N, NE, W, E, SW, S and SE.
pub type Outcomes = [bool; 256];

#[derive(Clone, PartialEq, Eq)]
pub struct Table {
    pub birth: Outcomes,
    pub survival: Outcomes,
    pub states: u16,
}

impl Table {
    pub fn life() -> Self {
        Self {
            birth: std::array::from_fn(|live| live.count_ones() == 3),
            survival: std::array::from_fn(|live| matches!(live.count_ones(), 2 | 3)),
            states: 2,
        }
    }

    /// The smallest usual neighbourhood outside which no cell matters.
    pub fn neighbourhood(&self) -> u8 {
        let suffices = |cells: &u8| {
            let same =
                |outcomes: &Outcomes, live| outcomes[live] == outcomes[live & *cells as usize];
            (0..256).all(|live| same(&self.birth, live) && same(&self.survival, live))
        };
        // Under a rule that ignores every neighbour, such as B/S, all eight are counted.
        [(0, MOORE), (VON_NEUMANN, VON_NEUMANN), (HEXAGONAL, HEXAGONAL)]
            .into_iter()
            .find_map(|(cells, neighbourhood)| suffices(&cells).then_some(neighbourhood))
            .unwrap_or(MOORE)
    }

    /// The counts that give birth and survival, a bit for each, if nothing but the number of
    /// live cells in `neighbourhood` matters.
    pub fn counts(&self, neighbourhood: u8) -> Option<[u16; 2]> {
        let count = |live: usize| (live as u8 & neighbourhood).count_ones();
        let counts = |outcomes: &Outcomes| {
            let wanted = (0..256).filter(|&live| outcomes[live]);
            let counts = wanted.fold(0u16, |counts, live| counts | 1 << count(live));
            (0..256)
                .all(|live| outcomes[live] == (counts >> count(live) & 1 == 1))
                .then_some(counts)
        };
        Some([counts(&self.birth)?, counts(&self.survival)?])
    }
}

impl ParseNtLife for Table {
    fn from_bs(birth: Vec<u8>, survival: Vec<u8>) -> Self {
        let outcomes = |listed: Vec<u8>| {
            let mut outcomes = [false; 256];
            listed.into_iter().for_each(|live| outcomes[usize::from(live)] = true);
            outcomes
        };
        Self { birth: outcomes(birth), survival: outcomes(survival), states: 2 }
    }
}
