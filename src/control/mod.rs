//! Input in, requests out.

pub mod desk;
pub mod perform;
