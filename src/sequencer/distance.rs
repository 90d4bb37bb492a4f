//! A world that is seen from afar: zooming, and steps that are computed elsewhere.

use super::{CommandError, Sequencer};
use crate::life::{Board, Factor, Steps};
use crate::piece::Key;

impl Sequencer {
    /// From now on a world that is seen from afar takes only such `steps`, and stands still where
    /// one is missing. A sequencer that has been given none computes each as it is due.
    #[doc(hidden)]
    pub fn supply(&mut self, steps: &Steps) {
        self.steps = Some(steps.clone());
        self.lasting.iter_mut().for_each(|lasting| lasting.supply(steps));
    }

    /// The boards whose steps it will need, the most urgent first.
    #[doc(hidden)]
    pub fn distant_boards(&self) -> Vec<Board> {
        let lasting = self.lasting.as_ref().map(|lasting| &lasting.playback);
        let playbacks = [Some(&self.playback), lasting, self.jump.as_deref()].into_iter().flatten();
        playbacks.flat_map(|playback| playback.state.distant_boards()).cloned().collect()
    }

    /// How often the world has stood still for want of a step.
    #[doc(hidden)]
    pub fn late_steps(&self) -> u64 {
        self.late_steps
    }

    /// Says where and why, if the world has stopped at a limit.
    pub(crate) fn stoppage(&self) -> Option<String> {
        let (board, bar) = (self.playback.state.board(), self.playback.state.position().bar + 1);
        let limit = board.distance()?.limit?;
        Some(format!("stopped in bar {bar}, at generation {}: {limit}", board.generation()))
    }

    /// Zooms out by so many powers of two, about a cell of the board or else its middle.
    pub(super) fn zoom(&mut self, steps: i32, at: Option<(u32, u32)>) -> Result<(), CommandError> {
        let (world, before) = (&self.piece().world, self.playback.state.board().zoom());
        let (size, zoom) = (world.size.face, Factor::stepped(before, steps));
        if world.stride.is_none() && world.sight().stride == Factor::Fit {
            self.set(Key::STRIDE, &Factor::Fit.to_string().into())?;
        }
        self.set(Key::ZOOM, &zoom.to_string().into())?;
        if let Some((x, y)) = at {
            let pan = |at: u32, side: u32| {
                let offset = f64::from(at) - f64::from(side / 2);
                (((offset + 0.5) * before as f64 / zoom.times() as f64).floor() - offset) as i32
            };
            self.pan(pan(x, size.width), pan(y, size.height));
        }
        Ok(())
    }

    pub(super) fn pan(&mut self, across: i32, down: i32) {
        self.each_state(|state, _| state.rework(|board| board.pan(across, down)));
    }
}
