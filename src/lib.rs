//! A generative synthesizer driven by Conway's Game of Life.
//!
//! | To | Use |
//! |---|---|
//! | Get a piece | [`Piece::preset`], [`Piece::from_toml`] or [`load`] |
//! | Turn it into notes | [`Sequencer`], which takes [`Command`]s and gives [`Event`]s |
//! | Write it as audio or MIDI | [`render()`] |
//! | Play it on an instrument of your own | [`Graph`] |
//! | Run Life alone | [`Pattern`] and [`World`] |
//!
//! ```
//! # let folder = tempfile::tempdir()?;
//! let mut piece = lifesynth::Piece::preset("waltz")?;
//! piece.set("length", "8 bars")?;
//! lifesynth::render(&piece, folder.path().join("waltz.mid"), &Default::default())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! With `default-features = false` it builds without the program, and so without any device crate.

// Internals are documented where a name does not say it all.
#![cfg_attr(feature = "unstable", allow(missing_docs))]
// Without the program, parts of the modules that it shares with the library have no caller.
#![cfg_attr(not(feature = "app"), allow(dead_code))]
// Modules export some items for tests alone.
#![cfg_attr(not(all(feature = "app", feature = "unstable")), allow(unused_imports))]

// A module imports only those above it.
mod text;

mod life;

mod music;

mod sample;

mod piece;

mod setlist;

mod protocol;

mod sequencer;

mod synth;

mod midi;

mod engine;

#[cfg(feature = "ui")]
mod view;

#[cfg(feature = "ui")]
mod control;

mod files;
mod render;

#[cfg(feature = "ui")]
mod session;

#[cfg(feature = "app")]
mod devices;

#[cfg(feature = "app")]
mod app;

#[cfg(feature = "app")]
mod cli;

pub use files::FileError;
pub use files::preset::load;
pub use life::{
    Bounds, Edges, Pattern, PatternError, Rule, RuleError, Size, SpellingError, World, WorldError,
};
pub use music::{Pitch, Tick};
pub use piece::{Key, Piece, PieceError, Value};
pub use protocol::{Command, Event, EventKind, Note, NoteId};
pub use render::{RenderError, RenderOptions, render};
pub use sequencer::{CommandError, Sequencer};
pub use synth::{Graph, GraphError};

/// The version of fundsp that a [`Graph`] is written in.
pub use fundsp;

/// The program's entry point, for `main.rs` alone.
#[cfg(feature = "app")]
#[doc(hidden)]
pub use cli::main as __main;

/// Internals for the plug-in, tests, benchmarks and fuzzers. They change without notice.
#[cfg(feature = "unstable")]
#[doc(hidden)]
#[allow(unused_imports)]
pub mod unstable {
    macro_rules! expose {
        ($($module:ident)*) => { $(pub mod $module { pub use crate::$module::*; })* };
    }
    expose!(text life music sample piece setlist protocol sequencer synth midi engine files render);
    #[cfg(feature = "ui")]
    expose!(view control session);
    #[cfg(feature = "app")]
    expose!(devices app);
}
