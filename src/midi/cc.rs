//! The controllers whose meaning the standard fixes, by number.

pub const BANK_HIGH: u8 = 0;
pub const BANK_LOW: u8 = 32;
pub const SUSTAIN: u8 = 64;
pub const ALL_SOUND_OFF: u8 = 120;
pub const ALL_NOTES_OFF: u8 = 123;
