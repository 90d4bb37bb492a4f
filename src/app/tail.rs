//! Decides when a piece that has ended has also rung out.

use crate::devices::audio::Feed;
use crate::synth::LONGEST_TAIL;

/// -90 dB.
const SILENCE: f32 = 3.2e-5;
/// Seconds after the end by which the latest port has had its last message.
const LAST_MESSAGE: f64 = 0.15;
/// Seconds over which a tail that will not end is faded.
const FADE: f64 = 10.0;

#[derive(Debug, Default)]
pub struct Tail {
    is_ringing: bool,
    is_fading: bool,
}

impl Tail {
    /// Whether it is time to quit, `elapsed` seconds after the piece ended, if it has.
    pub fn is_over(&mut self, elapsed: Option<f64>, feed: Option<&mut Feed>) -> bool {
        let Some(feed) = feed else { return elapsed > Some(LAST_MESSAGE) };
        let is_ringing = elapsed > Some(0.0);
        if !std::mem::replace(&mut self.is_ringing, is_ringing) && is_ringing {
            feed.ring_out();
        }
        let is_fading = elapsed > Some(LONGEST_TAIL - FADE);
        if std::mem::replace(&mut self.is_fading, is_fading) != is_fading {
            feed.fade(is_fading.then_some(FADE as f32));
        }
        let is_silent = !feed.is_pending() && feed.peak().iter().all(|peak| *peak < SILENCE);
        elapsed > Some(if is_silent { LAST_MESSAGE } else { LONGEST_TAIL })
    }
}
