//! Well-known patterns of Conway's Life by name.

use std::fmt;

use super::Pattern;
use Kind::{Gun, Methuselah, Oscillator, Puffer, Spaceship, StillLife};

/// What a pattern does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// It never changes.
    StillLife,
    /// It repeats in place.
    Oscillator,
    /// It repeats elsewhere.
    Spaceship,
    /// It repeats in place and sends out spaceships.
    Gun,
    /// It travels, and leaves debris or spaceships behind.
    Puffer,
    /// It is small, and takes long to settle.
    Methuselah,
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::StillLife => "still life",
            Self::Oscillator => "oscillator",
            Self::Spaceship => "spaceship",
            Self::Gun => "gun",
            Self::Puffer => "puffer",
            Self::Methuselah => "methuselah",
        })
    }
}

/// A pattern of the library.
#[derive(Clone, Copy, Debug)]
pub struct NamedPattern {
    /// What `--pattern` takes.
    pub name: &'static str,
    /// What it does.
    pub kind: Kind,
    /// Generations until it repeats or, for a methuselah, until it settles.
    pub period: u32,
    /// What it is, in a line.
    pub about: &'static str,
    rle: &'static str,
}

impl NamedPattern {
    /// Its cells. Unless it is 3D it names no rule, so it takes that of the board.
    pub fn pattern(&self) -> Pattern {
        // The tests read every entry.
        Pattern::parse(self.rle.as_bytes()).unwrap_or_default()
    }
}

const fn entry(
    kind: Kind,
    name: &'static str,
    period: u32,
    about: &'static str,
    rle: &'static str,
) -> NamedPattern {
    NamedPattern { name, kind, period, about, rle }
}

/// The patterns known by name, by kind and then by period, and those of three dimensions last.
#[rustfmt::skip]
pub const LIBRARY: &[NamedPattern] = &[
    entry(StillLife, "block", 1, "Four cells in a square", "2o$2o!"),
    entry(StillLife, "beehive", 1, "A ring of six", "b2o$o2bo$b2o!"),
    entry(StillLife, "loaf", 1, "A lopsided ring of seven", "b2o$o2bo$bobo$2bo!"),
    entry(StillLife, "boat", 1, "The only one of five cells", "2o$obo$bo!"),
    entry(StillLife, "ship", 1, "A boat with two pointed ends", "2o$obo$b2o!"),
    entry(StillLife, "tub", 1, "Four cells in a diamond", "bo$obo$bo!"),
    entry(StillLife, "pond", 1, "A ring of eight", "b2o$o2bo$o2bo$b2o!"),
    entry(StillLife, "barge", 1, "A tub drawn out diagonally", "bo$obo$bobo$2bo!"),
    entry(StillLife, "long-boat", 1, "A boat drawn out diagonally", "2o$obo$bobo$2bo!"),
    entry(StillLife, "snake", 1, "Two rows that interlock", "2obo$ob2o!"),
    entry(StillLife, "eater", 1, "Swallows a glider and recovers", "2o$obo$2bo$2b2o!"),

    entry(Oscillator, "blinker", 2, "Three cells, lying then standing", "3o!"),
    entry(Oscillator, "toad", 2, "Two rows that pant", "b3o$3o!"),
    entry(Oscillator, "beacon", 2, "Two blocks whose corners flash", "2o$2o$2b2o$2b2o!"),
    entry(Oscillator, "clock", 2, "Six cells that tick", "2bo$obo$bobo$bo!"),
    entry(Oscillator, "traffic-light", 2, "Four blinkers around a crossing",
        "2b3o2$o5bo$o5bo$o5bo2$2b3o!"),
    entry(Oscillator, "jam", 3, "A loaf stirred by a spark", "3b2o$2bo2bo$o2bobo$o3bo$o$3bo$b2o!"),
    entry(Oscillator, "caterer", 3, "The smallest of period 3", "2bo$o3b4o$o3bo$o$3bo$b2o!"),
    entry(Oscillator, "pulsar", 3, "Large, with every symmetry of a square",
        "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$\
         o4bobo4bo2$2b3o3b3o!"),
    entry(Oscillator, "mold", 4, "A loaf with a flickering rim", "3b2o$2bo2bo$o2bobo$4bo$ob2o$bo!"),
    entry(Oscillator, "mazing", 4, "Twelve cells that flip", "3b2o$bobo$o5bo$bo3b2o2$3bobo$4bo!"),
    entry(Oscillator, "octagon", 5, "A ring that breathes",
        "3b2o$2bo2bo$bo4bo$o6bo$o6bo$bo4bo$2bo2bo$3b2o!"),
    entry(Oscillator, "fumarole", 5, "A vent that puffs upwards",
        "3b2o$bo4bo$bo4bo$bo4bo$2bo2bo$obo2bobo$2o4b2o!"),
    entry(Oscillator, "unix", 6, "Two blocks that gnaw at a barge",
        "b2o$b2o2$bo$obo$o2bo2b2o$4bob2o$2b2o!"),
    entry(Oscillator, "burloaferimeter", 7, "A small rotor in a firm case",
        "4b2o$5bo$4bo$3bob3o$3bobo2bo$2obo3bobo$2obo4bo$4b4o2$4b2o$4b2o!"),
    entry(Oscillator, "figure-eight", 8, "Two squares that swell and shrink",
        "3o$3o$3o$3b3o$3b3o$3b3o!"),
    entry(Oscillator, "koks-galaxy", 8, "Four arms that wheel",
        "6ob2o$6ob2o$7b2o$2o5b2o$2o5b2o$2o5b2o$2o$2ob6o$2ob6o!"),
    entry(Oscillator, "tumbler", 14, "Turns itself over, and back",
        "bo5bo$obo3bobo$o2bobo2bo$2bo3bo$2b2ob2o!"),
    entry(Oscillator, "pentadecathlon", 15, "A bar that stretches, splits and rejoins",
        "2bo4bo$2ob4ob2o$2bo4bo!"),
    entry(Oscillator, "queen-bee-shuttle", 30, "Goes to and fro between two blocks",
        "9bo$7bobo$6bobo$2o3bo2bo11b2o$2o4bobo11b2o$7bobo$9bo!"),
    entry(Oscillator, "twin-bees-shuttle", 46, "A pair that goes to and fro",
        "17b2o$2o15bobo7b2o$2o17bo7b2o$17b3o4$17b3o$2o17bo$2o15bobo$17b2o!"),

    entry(Spaceship, "glider", 4, "Travels down and to the right at c/4", "bo$2bo$3o!"),
    entry(Spaceship, "lwss", 4, "The lightweight spaceship: rightwards at c/2",
        "o2bo$4bo$o3bo$b4o!"),
    entry(Spaceship, "mwss", 4, "The middleweight spaceship: rightwards at c/2",
        "2bo$o3bo$5bo$o4bo$b5o!"),
    entry(Spaceship, "hwss", 4, "The heavyweight spaceship: rightwards at c/2",
        "2b2o$o4bo$6bo$o5bo$b6o!"),
    entry(Spaceship, "loafer", 7, "Pushes a loaf leftwards at c/7",
        "b2o2bob2o$o2bo2b2o$bobo$2bo$8bo$6b3o$5bo$6bo$7b2o!"),
    entry(Spaceship, "weekender", 7, "Climbs at 2c/7",
        "bo12bo$bo12bo$obo10bobo$bo12bo$bo12bo$2bo3b4o3bo$6b4o$2b4o4b4o2$4bo6bo$5b2o2b2o!"),
    entry(Spaceship, "copperhead", 10, "Climbs at c/10",
        "b2o2b2o$3b2o$3b2o$obo2bobo$o6bo2$o6bo$b2o2b2o$2b4o2$3b2o$3b2o!"),

    entry(Gun, "gosper-glider-gun", 30, "The first gun found: two queen bees",
        "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$\
         11bo3bo$12b2o!"),
    entry(Gun, "simkin-glider-gun", 120, "A slow gun among blocks",
        "2o5b2o$2o5b2o2$4b2o$4b2o5$22b2ob2o$21bo5bo$21bo6bo2b2o$21b3o3bo3b2o$26bo4$20b2o$20bo$\
         21b3o$23bo!"),

    entry(Puffer, "space-rake", 20, "Flies rightwards at c/2, and sends gliders after itself",
        "11b2o5b4o$9b2ob2o3bo3bo$9b4o8bo$10b2o5bo2bo2$8bo$7b2o8b2o$6bo9bo2bo$7b5o4bo2bo$\
         8b4o3b2ob2o$11bo4b2o4$18b4o$o2bo13bo3bo$4bo16bo$o3bo12bo2bo$b4o!"),
    entry(Puffer, "puffer-train", 140, "Flies rightwards at c/2, trailing a wide plume",
        "3bo$4bo$o3bo$b4o4$o$b2o$2bo$2bo$bo3$3bo$4bo$o3bo$b4o!"),
    entry(Puffer, "switch-engine", 288, "Crawls diagonally at c/12, laying blocks",
        "3obo$o$3b2o$b2obo$obobo!"),

    entry(Methuselah, "century", 103, "Leaves three blocks and a blinker", "2b2o$3o$bo!"),
    entry(Methuselah, "herschel", 128, "Throws two gliders", "o$3o$obo$2bo!"),
    entry(Methuselah, "diehard", 130, "Vanishes altogether", "6bo$2o$bo3b3o!"),
    entry(Methuselah, "b-heptomino", 148, "Surges forwards, then throws two gliders", "ob2o$3o$bo!"),
    entry(Methuselah, "pi-heptomino", 173, "Blooms symmetrically", "3o$obo$obo!"),
    entry(Methuselah, "thunderbird", 243, "Spreads symmetrical wings", "3o2$bo$bo$bo!"),
    entry(Methuselah, "r-pentomino", 1103, "Five cells that become 116", "b2o$2o$bo!"),
    entry(Methuselah, "acorn", 5206, "Seven cells that become 633", "bo$3bo$2o2b3o!"),
    entry(Methuselah, "rabbits", 17331, "Nine cells that become 1744", "o3b3o$3o2bo$bo!"),

    entry(Oscillator, "blinker-3d", 2, "In 3D: a blinker two layers thick", "3D\n3o/3o!"),
    entry(Spaceship, "glider-3d", 4, "In 3D: travels down and through the layers at c/4",
        "3D\n$2o/2$2o/2o$2o$2o!"),
];
