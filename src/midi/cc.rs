//! The controllers whose meaning the standard fixes, by number.

pub const BANK_HIGH: u8 = 0;
pub const DATA_HIGH: u8 = 6;
pub const BANK_LOW: u8 = 32;
pub const DATA_LOW: u8 = 38;
pub const SUSTAIN: u8 = 64;
/// The fine part of the next note's velocity.
pub const VELOCITY_LOW: u8 = 88;
pub const DATA_UP: u8 = 96;
pub const DATA_DOWN: u8 = 97;
pub const NRPN_LOW: u8 = 98;
pub const NRPN_HIGH: u8 = 99;
pub const RPN_LOW: u8 = 100;
pub const RPN_HIGH: u8 = 101;
pub const ALL_SOUND_OFF: u8 = 120;
pub const RESET_CONTROLLERS: u8 = 121;
/// The changes of mode, which are all those above it, end every note too.
pub const ALL_NOTES_OFF: u8 = 123;
