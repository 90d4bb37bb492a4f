//! Computes the steps of a world that is seen from afar on a thread of their own, so that a slow
//! one holds up the world and never the music.

use crossbeam_channel::{Receiver, Sender, TryRecvError};

use super::{Notices, side_thread};
use crate::devices::threads::Worker;
use crate::engine::Scheduler;
use crate::life::{Board, Foresight, Steps};

/// The player is told of this many late steps, and again each time that they have multiplied by it.
const LATE_STEPS: u64 = 8;

/// The scheduler's end of the thread.
pub struct Foreseer {
    aims: Sender<Vec<Board>>,
    steps: Receiver<Steps>,
    /// What was last sent.
    aimed: Vec<Board>,
    next_complaint: u64,
    has_stopped: bool,
    /// Last, so that the thread has been told to end when it is waited for.
    _thread: Worker,
}

impl Foreseer {
    /// Not for the scheduler's thread to call, whose priority the new one would inherit.
    pub fn start(scheduler: &mut Scheduler, notices: &Notices) -> Self {
        let ((aims, asked), (computed, steps)) =
            (crossbeam_channel::unbounded(), crossbeam_channel::unbounded());
        let _thread = side_thread::spawn("foresight", notices, move || foresee(&asked, &computed));
        let (aimed, next_complaint) = (Vec::new(), LATE_STEPS);
        let mut foreseer = Self { aims, steps, aimed, next_complaint, has_stopped: false, _thread };
        scheduler.supply(&Steps::default());
        foreseer.serve(scheduler, notices);
        foreseer
    }

    /// Passes on what has been computed, and what is needed next. It never waits.
    pub fn serve(&mut self, scheduler: &mut Scheduler, notices: &Notices) {
        self.steps.try_iter().last().inspect(|steps| scheduler.supply(steps));
        let (sequencer, boards) = (scheduler.sequencer(), scheduler.sequencer().distant_boards());
        if sequencer.late_steps() >= self.next_complaint {
            self.next_complaint *= LATE_STEPS;
            notices.warn(format!(
                "the world has stood still for {} steps that were not ready in time; a shorter \
                 `stride` or a slower `generation` would keep up",
                sequencer.late_steps()
            ));
        }
        let is_same = |(now, before): (&Board, &Board)| now.needs_the_steps_of(before);
        if boards.len() == self.aimed.len() && boards.iter().zip(&self.aimed).all(is_same) {
            return;
        }
        let stoppage = sequencer.stoppage();
        if !std::mem::replace(&mut self.has_stopped, stoppage.is_some()) {
            stoppage.inspect(|stoppage| notices.warn(format!("{stoppage}; the music plays on")));
        }
        self.aimed.clone_from(&boards);
        let _ = self.aims.send(boards);
    }
}

fn foresee(aims: &Receiver<Vec<Board>>, computed: &Sender<Steps>) {
    let news = || match aims.try_recv() {
        Ok(boards) => Some(aims.try_iter().last().unwrap_or(boards)),
        Err(TryRecvError::Empty) => None,
        Err(TryRecvError::Disconnected) => Some(Vec::new()),
    };
    let mut foresight = Foresight::default();
    while let Ok(boards) = aims.recv() {
        foresight.aim(boards);
        while computed.send(foresight.steps().clone()).is_ok() && foresight.work(news) {
            news().into_iter().for_each(|boards| foresight.aim(boards));
        }
    }
}
