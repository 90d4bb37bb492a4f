//! When each track steps, and where its playhead stands.

use super::PlayState;
use crate::music::{BEAT, MaterialTick, Tick};
use crate::piece::{Piece, Track};
use crate::sequencer::track::Ride;

/// The shortest step of a loop of seconds, in ticks.
const SHORTEST_STEP: f64 = 20.0;
/// Added before a time is cut to whole ticks. It is not quite a half, since round lengths at round
/// tempos fall on exact halves, where an error in the last bit would skip or double a step.
const ROUNDING: f64 = 0.4831;

/// The step that a track comes to next.
#[derive(Debug, Clone, Copy)]
pub struct NextStep {
    /// Steps before it.
    pub number: u64,
    /// Ticks until it comes; 0 if it is now.
    pub until: u64,
    /// Its length.
    pub ticks: u64,
}

/// A playhead as it is shown.
#[derive(Debug, Clone, Copy)]
pub struct Playhead {
    /// The column of the board that it last stepped to.
    pub column: u32,
    pub step_ticks: u64,
    /// Ticks since then.
    pub elapsed: u64,
}

impl PlayState {
    pub(super) fn next_step(&self, piece: &Piece, track: &Track) -> NextStep {
        self.loop_step(piece, track).unwrap_or_else(|| {
            let (ticks, now) = (track.play.rate.ticks(self.meter), self.material_tick());
            NextStep {
                number: (now + now.until(ticks)).count(ticks),
                until: now.until(ticks),
                ticks,
            }
        })
    }

    /// For a track with a `loop`, which counts in seconds and is never rewound.
    pub(super) fn loop_step(&self, piece: &Piece, track: &Track) -> Option<NextStep> {
        let seconds =
            f64::from(track.play.seconds?) / f64::from(track.region(piece.world.size.face).width);
        let ticks_a_second = self.tempo.bpm() * BEAT as f64 / 60.0;
        let ticks = (seconds * ticks_a_second).max(SHORTEST_STEP);
        let now = (self.loop_seconds + self.tempo.seconds_at(Tick(self.time.0))) * ticks_a_second;
        let number = ((now - ROUNDING) / ticks).ceil().max(0.0);
        let until = (number * ticks - now + ROUNDING).min(ticks) as u64;
        Some(NextStep { number: number as u64, until, ticks: ticks as u64 })
    }

    /// The playhead's column within the frame of a ride.
    pub(super) fn along(
        &self,
        piece: &Piece,
        track: &Track,
        ride: Ride,
        tick: MaterialTick,
    ) -> u32 {
        let (step, generation) =
            (self.next_step(piece, track).ticks, piece.generation_ticks(self.meter));
        ride.along(track.play.direction, tick, step, generation, self.meter.bar())
    }

    /// The creature that a track is riding.
    pub fn ride(&self, piece: &Piece, index: usize) -> Option<Ride> {
        self.material.memories[index].ride.filter(|_| piece.tracks[index].play.rides)
    }

    pub fn playhead(&self, piece: &Piece, index: usize) -> Playhead {
        let track = &piece.tracks[index];
        let (region, next) = (track.region(self.board().size()), self.next_step(piece, track));
        // This tick is still to be played, and on a bar line that may rewind the material.
        let (number, elapsed) = match next.until == 0 && self.settled || next.number == 0 {
            true => (next.number, 0),
            false => (next.number - 1, next.ticks.saturating_sub(next.until + 1)),
        };
        let ridden = self.ride(piece, index).and_then(|ride| {
            let along =
                self.along(piece, track, ride, MaterialTick(number.saturating_mul(next.ticks)));
            let (x, y) = (i64::from(ride.frame.left) + i64::from(along), ride.frame.centre().1);
            let (x, _) = self.board().edges().resolve(x, y, self.board().size())?;
            Some(x.clamp(region.left, region.left + region.width - 1))
        });
        let column = ridden.unwrap_or(self.material.memories[index].column(
            track.play.direction,
            region,
            number,
        ));
        Playhead { column, step_ticks: next.ticks, elapsed }
    }

    /// The column of its region that a track's playhead comes to next.
    pub fn next_column(&self, piece: &Piece, index: usize) -> u32 {
        let track = &piece.tracks[index];
        let (mut memory, region) =
            (self.material.memories[index], track.region(self.board().size()));
        let step = self.next_step(piece, track).number;
        memory.move_playhead(track.play.direction, region, step, self.track_dice(piece, index))
    }
}
