//! Rules of three dimensions, spelt as Golly's `3D.lua` spells them.

use std::fmt;

use super::spelling::Problem;

/// The letter of each neighbourhood but Moore's: faces, corners, edges, and hexahedral.
const LETTERS: [char; 4] = ['F', 'C', 'E', 'H'];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SolidRule {
    /// A bit for each number of neighbours.
    pub survival: u32,
    pub birth: u32,
    /// Where the neighbours lie: right, down and deeper.
    pub neighbours: Vec<[i32; 3]>,
    letter: Option<char>,
}

fn neighbours(letter: Option<char>) -> Vec<[i32; 3]> {
    let is_neighbour =
        |offset: &[i32; 3]| match (letter, offset.iter().map(|it| it.abs()).sum::<i32>()) {
            (None, 1..) | (Some('F' | 'H'), 1) | (Some('E'), 2) | (Some('C'), 3) => true,
            // Spheres packed in a sheared lattice.
            (Some('H'), 2) => offset.iter().sum::<i32>() == 0,
            _ => false,
        };
    (0..27).map(|at| [at % 3 - 1, at / 3 % 3 - 1, at / 9 - 1]).filter(is_neighbour).collect()
}

/// Reads `4,6..8`.
fn counts(list: &str, most: usize) -> Result<u32, Problem> {
    let mut bits = 0;
    for item in list.split(',').filter(|_| !list.is_empty()) {
        let (first, last) = item.split_once("..").or(item.split_once('-')).unwrap_or((item, item));
        match (first.parse::<usize>(), last.parse::<usize>()) {
            (Ok(first), Ok(last)) if first <= last && last <= most => {
                bits |= (first..=last).fold(0, |bits, count| bits | 1 << count);
            }
            (Ok(first), Ok(last)) if first <= last => return Err(Problem::TooManyNeighbours(most)),
            _ => return Err(Problem::MisspeltSolid),
        }
    }
    Ok(bits)
}

impl SolidRule {
    /// `None` unless the text is meant as a rule of three dimensions.
    pub(super) fn parse(text: &str) -> Option<Result<Self, Problem>> {
        let text = String::from_iter(text.split_whitespace()).to_ascii_uppercase();
        match &*text {
            "BB" | "BBW" | "BUSYBOXES" | "BUSYBOXESW" => Some(Err(Problem::BusyBoxes)),
            _ => text.strip_prefix("3D").map(Self::listed),
        }
    }

    fn listed(text: &str) -> Result<Self, Problem> {
        let text = text.replace('V', "F");
        let letter = LETTERS.into_iter().find(|letter| text.ends_with(*letter));
        let lists = text.strip_suffix(LETTERS).unwrap_or(&text).split_once('/');
        let (survival, birth) = lists.ok_or(Problem::MisspeltSolid)?;
        let neighbours = neighbours(letter);
        match (counts(survival, neighbours.len())?, counts(birth, neighbours.len())?) {
            (_, birth) if birth & 1 == 1 => Err(Problem::BirthFromNothing),
            (survival, birth) => Ok(Self { survival, birth, neighbours, letter }),
        }
    }
}

impl fmt::Display for SolidRule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |bits: u32| {
            let counts: Vec<u32> = (0..u32::BITS).filter(|count| bits >> count & 1 == 1).collect();
            let runs = counts.chunk_by(|lower, higher| lower + 1 == *higher).map(|run| match run {
                [first, _, .., last] => format!("{first}..{last}"),
                _ => run.iter().map(u32::to_string).collect::<Vec<_>>().join(","),
            });
            runs.collect::<Vec<_>>().join(",")
        };
        let letter = String::from_iter(self.letter);
        formatter.pad(&format!("3D{}/{}{letter}", list(self.survival), list(self.birth)))
    }
}
