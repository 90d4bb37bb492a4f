//! Says what a pattern of three dimensions is.

use rustc_hash::FxHashMap;

use super::{Identity, LONGEST_VOYAGE, MOST_WATCHED};
use crate::life::volume::Volume;
use crate::life::{Edges, Rule};

/// Rows that are stepped before a run with no limit gives up: some seconds' worth.
const USUAL_ROWS: u64 = 1 << 25;

/// A bounded world must come back to a state that it has had.
pub fn identify(
    mut volume: Volume,
    (rule, edges): (&Rule, Edges),
    limit: Option<u64>,
    goes_on: &mut dyn FnMut(u64) -> bool,
) -> Identity {
    let [_, height, depth] = volume.sides();
    let limit = limit.unwrap_or(USUAL_ROWS / u64::from(height * depth)).min(MOST_WATCHED);
    if let Some((period, [dx, dy, dz])) = volume.voyage(rule, edges, limit.min(LONGEST_VOYAGE)) {
        return match Identity::returning(period, dx, dy, volume.population()) {
            identity if dz == 0 => identity,
            _ => Identity::Spaceship { period, dx, dy, dz, cells: volume.population() },
        };
    }
    let (mut seen, mut age) = (FxHashMap::default(), 0);
    loop {
        let cells = volume.population();
        match seen.insert(volume.fingerprint(), age) {
            _ if cells == 0 => return Identity::Dies { generation: age },
            Some(0) => return Identity::returning(age, 0, 0, cells),
            Some(generation) => {
                return Identity::Settles { generation, cells, period: Some(age - generation) };
            }
            None if age == limit || !goes_on(age) => {
                return Identity::Unsettled { generation: age, cells };
            }
            None => (volume, age) = (volume.stepped(rule, edges), age + 1),
        }
    }
}
