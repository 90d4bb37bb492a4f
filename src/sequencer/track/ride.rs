//! The creature that a track follows about the board, and the register in which it plays it.

use serde::{Deserialize, Serialize};

use crate::life::{Board, Creature, Figure, Frame};
use crate::music::{Harmony, MaterialTick, Pitch};
use crate::piece::{Direction, Follows, Region, Track};

/// The longest period that is looked for: that of Gosper's gun.
const LONGEST_PERIOD: u8 = 30;
/// Columns and rows of chaos that are read at a time: a handful of notes within a fifth or so.
const CHAOS: (u8, u8) = (6, 5);
/// Cells by which that frame may move from one bar to the next while there are births so near.
const CHAOS_STRIDE: i64 = 2;
/// Semitones that a creature's middle keeps from either end of the range.
const HEADROOM: f64 = 2.0;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Ride {
    pub kind: Creature,
    pub frame: Frame,
    /// Generations after which it repeats; 0 if it does not.
    period: u8,
    /// Rows that it climbs in that time.
    climb: i8,
    /// The row of the region at its middle on the bar line, and about the pitch that this plays.
    row: u32,
    register: f64,
}

/// The kinds that a track will ride, the most wanted first.
fn kinds(track: &Track) -> Vec<Creature> {
    use Creature::{Chaos, Oscillator, Spaceship, Still};
    let mut kinds = Vec::from_iter(track.play.hears.creature());
    if kinds.is_empty() || !track.play.strict {
        kinds.extend([Chaos, Spaceship, Oscillator, Still]);
    }
    kinds
}

impl Ride {
    /// On a bar line. Within a phrase a track stays with its creature, through a collision too. At
    /// the start of one it takes the newest of the kind that it likes best.
    pub fn choose(
        before: Option<Self>,
        track: &Track,
        board: &Board,
        figures: &[Figure],
        starts_phrase: bool,
    ) -> Option<Self> {
        let (region, kinds) = (track.region(board.size()), kinds(track));
        let distance =
            |place| before.map_or(0, |it| it.frame.distance_to(place, board.size(), board.edges()));
        let reach = before.map_or(0, |it| i64::from(it.frame.width.max(it.frame.height) / 2) + 1);
        let rank = |figure: &Figure| {
            let liking = kinds.iter().position(|kind| *kind == figure.kind)?;
            figure.cells(board).find(|(x, y)| region.contains(*x, *y))?;
            let nearest = figure.places.iter().map(|place| distance(*place)).min()?;
            let is_lively =
                matches!(figure.kind, Creature::Spaceship | Creature::Chaos) || liking == 0;
            let stays = before.is_some() && !starts_phrase && nearest <= reach && is_lively;
            let is_new = starts_phrase && figure.cells(board).all(|(x, y)| board.cell(x, y).born);
            Some((!stays, liking, !is_new, nearest))
        };
        let ranked = figures.iter().filter_map(|figure| Some((rank(figure)?, figure)));
        let (_, figure) = ranked.min_by_key(|(rank, _)| *rank)?;
        let (frame, (period, climb)) = match figure.kind {
            Creature::Chaos => (busiest_part(figure, board, distance), (0, 0)),
            Creature::Still => (figure.frame, (0, 0)),
            _ => (figure.frame, period(figure.frame, board).unwrap_or_default()),
        };
        let (x, y) = frame.centre();
        let y = board.edges().resolve(x, y, board.size()).map_or(y.max(0) as u32, |(_, y)| y);
        let row = region.row_of(y.clamp(region.top, region.top + region.height - 1));
        let register = before.filter(|_| !starts_phrase).map_or(0.0, |before| before.register);
        Some(Self { kind: figure.kind, frame, period, climb, row, register })
    }

    /// After a step of the world. A frame on chaos stays where it is until the next bar line.
    pub fn follow(&mut self, board: &Board) {
        if self.kind != Creature::Chaos {
            self.frame = self.frame.followed(board.viewport()).unwrap_or(self.frame);
        }
    }

    /// The playhead's column in the frame. It starts again with each period of the creature, so
    /// that the figure has that period too, or else with each bar.
    pub fn along(
        &self,
        direction: Direction,
        tick: MaterialTick,
        step: u64,
        generation: u64,
        bar: u64,
    ) -> u32 {
        let width = u64::from(self.frame.width.max(1));
        let cycle = match u64::from(self.period) * generation {
            0 => bar,
            period => period,
        };
        // A creature that is quicker than the playhead is read over several periods.
        let steps = tick.0 % (width.min(4) * step).next_multiple_of(cycle) / step;
        let (sweep, along) = (steps / width, steps % width);
        let goes_back =
            direction == Direction::Backward || direction == Direction::Pendulum && sweep % 2 == 1;
        (if goes_back { width - 1 - along } else { along }) as u32
    }

    /// On a bar line: moves the register with the creature. At the start of a phrase, or where it
    /// would leave the `ladder` of pitches, it takes the octave that leaves most room for the
    /// `generations` that are to come.
    pub fn settle_register(&mut self, key: &Harmony, ladder: &[Pitch], generations: u64) {
        let Some((low, high)) = ladder.first().zip(ladder.last()) else { return };
        let (note, middle) = (key.note_of(self.row as usize), (low.0 + high.0) / 2.0);
        let onwards = key.moved_near(note, self.register).0;
        let rows = f64::from(self.climb) * generations as f64 / f64::from(self.period.max(1));
        let room = ((high.0 - low.0) / 2.0 - HEADROOM - 6.0).max(0.0);
        let start = middle - (rows * 6.0 / key.scale_count() as f64).clamp(-room, room);
        let fits = (low.0 + HEADROOM..=high.0 - HEADROOM).contains(&onwards);
        self.register = if fits { onwards } else { key.moved_near(note, start).0 };
    }

    /// The pitch of a row of the region. Rows climb the scale from its tonic, so that a creature
    /// that travels is transposed; under a chord, its own rows are spread over the `ladder`.
    pub fn pitch_of(
        &self,
        row: u32,
        region: Region,
        follows: Follows,
        harmony: &Harmony,
        ladder: &[Pitch],
    ) -> Option<Pitch> {
        let (low, high) = (ladder.first()?.0, ladder.last()?.0);
        if follows == Follows::Scale {
            let near = harmony.moved_near(harmony.note_of(row as usize), self.register);
            let inwards =
                [near.0, low + 6.0, high - 6.0].map(|target| harmony.moved_near(near, target));
            let fits =
                inwards.into_iter().filter(|pitch| (low - 1e-6..=high + 1e-6).contains(&pitch.0));
            return fits.min_by(|first, second| {
                (first.0 - near.0).abs().total_cmp(&(second.0 - near.0).abs())
            });
        }
        let (height, count) = (i64::from(region.height), ladder.len() as i64);
        let above =
            (i64::from(row) - i64::from(self.row) + height / 2).rem_euclid(height) - height / 2;
        // Past either end of the ladder, the rows turn back.
        let rung = (count / 2 + above).rem_euclid((2 * count - 2).max(1));
        ladder.get(rung.min(2 * count - 2 - rung).max(0) as usize).copied()
    }
}

/// The frame that holds most of a figure's births, near the last one if there are any there.
fn busiest_part(figure: &Figure, board: &Board, distance: impl Fn((i64, i64)) -> i64) -> Frame {
    let (size, edges) = (board.size(), board.edges());
    let (width, height) =
        (CHAOS.0.min(size.width.min(255) as u8), CHAOS.1.min(size.height.min(255) as u8));
    let at = |(x, y): (i64, i64)| {
        let (x, y) = edges.resolve(x, y, size).unwrap_or_default();
        Frame {
            left: x as i16 - i16::from(width / 2),
            top: y as i16 - i16::from(height / 2),
            width,
            height,
        }
    };
    let is_born = |(x, y): &(i64, i64)| {
        edges.resolve(*x, *y, size).is_some_and(|(x, y)| board.cell(x, y).born)
    };
    let nearest = figure.places.iter().map(|place| distance(*place)).min().unwrap_or_default();
    let near =
        figure.places.iter().filter(|place| distance(**place) <= nearest + CHAOS_STRIDE).take(64);
    near.map(|place| at(*place))
        .max_by_key(|frame| frame.places().filter(is_born).count())
        .unwrap_or(figure.frame)
}

/// Generations after which the cells in a frame that follows them have the same shape, and
/// the rows that they have climbed by then.
fn period(mut frame: Frame, board: &Board) -> Option<(u8, i8)> {
    let top = frame.top;
    let mut world = board.viewport().clone();
    let shape = |frame: Frame, world: &_| -> Vec<(i64, i64)> {
        frame
            .live_places(world)
            .map(|(x, y)| (x - i64::from(frame.left), y - i64::from(frame.top)))
            .collect()
    };
    let first = shape(frame, &world);
    for generations in 1..=LONGEST_PERIOD {
        world.step();
        frame = frame.followed(&world)?;
        if shape(frame, &world) == first {
            return Some((generations, (top - frame.top) as i8));
        }
    }
    None
}
