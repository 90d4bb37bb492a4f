//! The sequencer and the presets: which notes come, and why.

#![allow(clippy::unwrap_used)]

mod afar;
mod arranging;
mod cause;
mod chords;
mod composition;
mod concert_pitch;
mod craft;
mod figures;
mod form;
mod gardener;
mod hands;
mod harmony;
mod kept_notes;
mod layers;
mod live;
mod plain;
mod preset_text;
mod presets;
mod properties;
mod rhythm;
mod saving;
mod scenes;
#[cfg(feature = "app")]
mod session;
#[cfg(feature = "app")]
mod sets;
mod shared_data;
mod support;
mod typing;
