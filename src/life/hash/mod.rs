//! HashLife: two-state cells as a quadtree in which equal squares are one, and the future of each
//! square is computed once.
//!
//! A [`Tree`] is a value that any thread can read. An [`Engine`] takes one in, leaps, and gives
//! another; what it remembers only saves time.

mod engine;
mod reading;
mod square;
mod store;
mod table;
mod tree;

pub(super) use engine::{Engine, Halt};
pub(super) use square::{EMPTY, Id, LEAF_LEVEL, Leaf, MOST_LEVELS, Square};
pub(super) use store::Store;
pub(super) use tree::Tree;
