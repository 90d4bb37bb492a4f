//! Cells, rules, worlds, creatures and pattern text.
//!
//! Coordinates run rightwards and downwards. [`World`] forgets nothing and may meet a limit;
//! [`Board`] is the part of a world that is played, and never fails.

mod bitmap;
mod board;
mod creatures;
mod edges;
mod figure;
mod fingerprint;
mod geometry;
mod hash;
mod identify;
mod limits;
mod pattern;
mod rule;
mod simd;
mod space;
mod volume;
mod world;

pub use board::{Board, Cell, Factor, Footprint, Foresight, Shades, Sight, Steps, Viewport};
pub use creatures::Creature;
pub use edges::Edges;
pub use figure::{Figure, Frame};
pub use fingerprint::stir;
pub use geometry::{Dimensions, Orientation, Size, SpellingError};
pub use identify::{Identity, USUAL_GENERATIONS, Wreck, identify};
pub use limits::{
    MAX_3D_SIDE, MAX_BOARD_SIDE, MAX_CELLS, MAX_NEAR_STRIDE, MAX_PATTERN_MEGABYTES,
    MAX_TILE_STRIDE, MAX_WORLD_SIDE, PLAYED_REACH,
};
pub use pattern::{Bounds, LIBRARY, Pattern, PatternError, Symmetry};
pub use rule::{RULES, Rule, RuleError};
pub use world::{World, WorldError};

// The program reaches these only through the items above, but tests name them.
#[cfg_attr(not(feature = "unstable"), allow(unused_imports))]
pub use {board::MARGIN, pattern::Kind, pattern::NamedPattern, rule::NamedRule};
