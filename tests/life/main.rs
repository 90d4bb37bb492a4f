//! Life: rules, worlds, boards, creatures and pattern files.

mod afar;
mod board;
#[cfg(feature = "app")]
mod commands;
mod creatures;
mod formats;
#[cfg(feature = "app")]
mod golly;
mod hashlife;
mod library;
mod margin;
mod refusals;
mod rules;
#[cfg(feature = "app")]
mod shared_data;
mod solid;
mod stepping;
mod support;
#[cfg(feature = "app")]
mod traps;
