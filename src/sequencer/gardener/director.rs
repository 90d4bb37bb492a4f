//! `gardener = "direct"`: makes the board's energy follow the arc, with creatures that can be seen.
//!
//! For each new phrase it clears what is too much, launches a spaceship for the tune, keeps a still
//! life in a row of the tonic for the cadence, and adds oscillators. Near the top of the arc it
//! aims a glider at a still life, to strike in the phrase's second half.

use super::Change;
use super::plot::{Plot, Seedling};
use crate::life::{Board, Creature, Figure, Viewport};
use crate::music::Dice;
use crate::piece::Piece;
use crate::sequencer::track::is_tune;

/// Births and deaths in a generation at full energy, for each cell of `population.max`.
const TURNOVER: f64 = 0.6;
/// Generations that are looked ahead.
const HORIZON: (u64, u64) = (6, 32);
/// Energy from which collisions are wanted, and not only creatures.
const STORMY: f64 = 0.7;
/// How far the energy may stray within a phrase before anything is done about it.
const TOLERANCE: f64 = 0.3;
/// Cells of the board for each still life, and the most creatures of a kind that one remedy plants.
const CELLS_A_STILL_LIFE: u32 = 160;
const MOST_PLANTED: u64 = 12;
/// Arrangements that are tried for the first board.
const FIRST_TRIALS: u32 = 6;

/// A name that is listed twice is twice as likely. Oscillators have their births and deaths.
const STILL_LIFES: [&str; 7] = ["block", "block", "beehive", "boat", "loaf", "tub", "pond"];
const OSCILLATORS: [(&str, f64); 8] = [
    ("blinker", 4.0),
    ("blinker", 4.0),
    ("toad", 8.0),
    ("clock", 8.0),
    ("jam", 7.0),
    ("caterer", 9.0),
    ("mold", 7.0),
    ("mazing", 12.0),
];
/// Births and deaths that a glider has, and that a collision or a methuselah may bring.
const GLIDER_CHANGES: f64 = 4.0;
const STORM_CHANGES: f64 = 20.0;

/// Births and deaths in a generation at full energy.
fn full_turnover(piece: &Piece) -> f64 {
    let world = &piece.world;
    let cells = f64::from(world.size.face.width * world.size.face.height)
        * f64::from(world.most_population)
        / 100.0;
    (cells * TURNOVER).max(1.0)
}

/// The energy, from 0 to 1, of so many births and deaths in a generation. The root lets one glider
/// count for something beside a soup.
pub fn energy_of(changes: f64, piece: &Piece) -> f64 {
    (changes / full_turnover(piece)).sqrt().min(1.0)
}

/// What the music needs from the next bar line to the end of its phrase.
#[derive(Debug, Clone, Copy)]
pub struct Brief {
    /// Of the arc.
    pub height: f64,
    pub starts_phrase: bool,
    /// Whether the phrase has another letter than the form's first.
    pub is_contrast: bool,
    pub generations: u64,
}

#[derive(Debug)]
pub struct Direction {
    /// As it will stand on the next bar line.
    pub board: Board,
    figures: Vec<Figure>,
    brief: Brief,
    /// The energy that is wanted, and the births and deaths that would be 1.
    energy: f64,
    full: f64,
    /// The population band, in cells.
    least: f64,
    most: f64,
    /// Whether some track listens for them.
    wants_ship: bool,
    wants_oscillator: bool,
    /// Notes in the scale, if a tune needs a cell on its tonic.
    tonic_every: Option<u32>,
    dice: Dice,
}

fn one_of<T: Copy>(choices: &[T], dice: Dice) -> T {
    choices[dice.about("which").below(choices.len() as u32) as usize]
}

/// An empty board with the best of a few arrangements planted on it.
pub fn plant_first(mut board: Board, piece: &Piece, brief: Brief, dice: Dice) -> Board {
    let direction = Direction::new(board.clone(), piece, brief, dice);
    let attempts = (0..FIRST_TRIALS).map(|trial| direction.attempt(trial));
    let (changes, _) =
        attempts.min_by(|first, second| first.1.total_cmp(&second.1)).unwrap_or_default();
    changes.iter().for_each(|change| board.set(change.x, change.y, change.alive));
    board
}

impl Direction {
    pub fn new(board: Board, piece: &Piece, brief: Brief, dice: Dice) -> Self {
        let (world, area) = (&piece.world, f64::from(board.size().width * board.size().height));
        let is_heard =
            |kind| piece.tracks.iter().any(|track| track.play.hears.creature() == Some(kind));
        let contrast = if brief.is_contrast { 0.06 } else { -0.04 };
        Self {
            figures: Figure::all_on(&board),
            board,
            brief: Brief { generations: brief.generations.clamp(HORIZON.0, HORIZON.1), ..brief },
            energy: (0.24 + 0.72 * brief.height * brief.height + contrast).min(1.0),
            full: full_turnover(piece),
            least: area * f64::from(world.least_population) / 100.0,
            most: area * f64::from(world.most_population.max(world.least_population)) / 100.0,
            wants_ship: is_heard(Creature::Spaceship),
            wants_oscillator: is_heard(Creature::Oscillator),
            tonic_every: piece
                .tracks
                .iter()
                .any(is_tune)
                .then_some(piece.music.scale.count() as u32),
            dice,
        }
    }

    /// `None` if the board is well enough as it is.
    pub fn cost_of_leaving(&self) -> Option<f64> {
        let cost = self.cost(self.board.viewport().clone());
        match self.brief.starts_phrase {
            // Each new phrase is to have something new.
            true => Some(cost + 1.0),
            false => (cost > TOLERANCE).then_some(cost - TOLERANCE / 2.0),
        }
    }

    /// How far a world's energy and population will be from what is wanted, on average.
    fn cost(&self, mut world: Viewport) -> f64 {
        let (generations, mut cost) = (self.brief.generations, 0.0);
        for generation in 0..generations {
            world.step();
            // A stormy phrase builds towards its end.
            let swell = 0.3 * (generation as f64 / generations as f64 - 0.5);
            let builds = self.energy > STORMY && self.brief.starts_phrase;
            let wanted = self.energy + if builds { swell } else { 0.0 };
            let population = f64::from(world.population());
            cost += ((f64::from(world.changes()) / self.full).sqrt() - wanted).abs()
                + (1.0 - population / self.least.max(1.0)).max(0.0)
                + (population / self.most.max(1.0) - 1.0).max(0.0);
        }
        cost / generations as f64
    }

    /// One arrangement, and its cost.
    pub fn attempt(&self, trial: u32) -> (Vec<Change>, f64) {
        let (dice, mut plot) =
            (self.dice.with(trial.into()), Plot::new(self.board.viewport().clone()));
        let mut kept = self.clear(&mut plot, dice.about("clear"));
        let mut changes = plot.survey(self.brief.generations);
        let count = |kept: &[&Figure], kind| {
            kept.iter().filter(|figure| figure.kind == kind).count() as u64
        };
        let mut lacks = 0.0;

        let is_lively = count(&kept, Creature::Spaceship) + count(&kept, Creature::Chaos) > 0;
        if self.wants_ship && (self.brief.starts_phrase || !is_lively) {
            match self.launch(&mut plot, dice.about("ship")) {
                true => changes += GLIDER_CHANGES,
                false => lacks += if self.energy > STORMY && is_lively { 0.15 } else { 0.6 },
            }
        }
        let oscillators = count(&kept, Creature::Oscillator);
        kept.retain(|figure| figure.kind == Creature::Still);
        let (still_lifes, has_tonic) =
            self.plant_still_lifes(&mut plot, &kept, dice.about("still"));
        lacks += if has_tonic { 0.0 } else { 0.25 };
        self.enliven(&mut plot, changes, oscillators, &still_lifes, dice.about("enliven"));

        let effort = 0.08 * plot.changes.len() as f64 / self.most.max(1.0);
        (plot.changes, self.cost(plot.world) + lacks + effort)
    }

    /// Removes some figures whole, and gives the rest. Within a phrase only chaos is touched.
    fn clear(&self, plot: &mut Plot, dice: Dice) -> Vec<&Figure> {
        let spare_still_lifes = self.figures.iter().filter(|it| it.kind == Creature::Still).count()
            as f64
            / self.still_lifes_wanted() as f64;
        // Trials differ in how much they clear, and the cost tells which was right.
        let zeal = dice.unit();
        let chance = |kind| match kind {
            Creature::Chaos => zeal,
            _ if !self.brief.starts_phrase => 0.0,
            Creature::Spaceship => 0.6 + 0.4 * zeal,
            Creature::Still => (1.0 - 0.8 / spare_still_lifes).max(0.1),
            _ => 0.15 + 0.85 * zeal * zeal,
        };
        let (gone, kept): (Vec<_>, Vec<_>) = (0..)
            .zip(&self.figures)
            .partition(|(at, figure)| dice.with(*at).chance(chance(figure.kind)));
        gone.iter()
            .flat_map(|(_, figure)| &figure.places)
            .for_each(|place| plot.set(*place, false));
        kept.into_iter().map(|(_, figure)| figure).collect()
    }

    /// Plants a spaceship. For a contrasting phrase it is often the last one upside down, which
    /// plays its motif inverted.
    fn launch(&self, plot: &mut Plot, dice: Dice) -> bool {
        let (last, generations) =
            (self.figures.iter().find(|it| it.kind == Creature::Spaceship), self.brief.generations);
        // The same dice in every trial, or the ships that are easiest to fit in would always win.
        let kind = self.dice.about("ship");
        let ship =
            match last.filter(|_| self.brief.is_contrast && kind.about("invert").chance(0.35)) {
                Some(last) => {
                    Seedling::grown(last.places.iter().map(|(x, y)| (*x, -y)), 0, generations)
                }
                None => {
                    // A ship that keeps to its rows would repeat its motif and never develop it.
                    let larger = Seedling::named("lwss", kind, generations);
                    let is_apt = self.energy > 0.45
                        && larger.heading().1 != 0
                        && kind.about("larger").chance(0.5);
                    if is_apt { larger } else { Seedling::named("glider", kind, generations) }
                }
            };
        plot.plant(&ship, |plot, attempt| plot.any_place(dice.with(attempt))).is_some()
    }

    fn still_lifes_wanted(&self) -> u64 {
        (self.board.size().width * self.board.size().height / CELLS_A_STILL_LIFE).max(1).into()
    }

    /// Gives the middle of every still life, and whether a tune has its tonic among them.
    fn plant_still_lifes(
        &self,
        plot: &mut Plot,
        kept: &[&Figure],
        dice: Dice,
    ) -> (Vec<(i64, i64)>, bool) {
        let height = self.board.size().height;
        let mut middles: Vec<_> = kept.iter().map(|figure| figure.frame.centre()).collect();
        let has_tonic = self.tonic_every.is_none_or(|count| {
            let has_row = |row: u32| {
                kept.iter()
                    .flat_map(|it| it.cells(&self.board))
                    .any(|(_, y)| (height - 1 - y) % count == row % count)
            };
            if has_row(0) && has_row(1) {
                return true;
            }
            // Three rows high, so that it also has the notes that lead to the tonic.
            let beehive =
                Seedling::grown([(1, 0), (2, 0), (0, 1), (3, 1), (1, 2), (2, 2)].into_iter(), 0, 0);
            let place = |plot: &Plot, attempt| {
                let row = count * dice.about("tonic").with(attempt).below(height.div_ceil(count));
                (plot.any_place(dice.with(attempt)).0, i64::from(height - 1 - row))
            };
            plot.plant(&beehive, place).inspect(|middle| middles.push(*middle)).is_some()
        });
        let missing = self.still_lifes_wanted().saturating_sub(middles.len() as u64);
        for dice in (0..missing.min(MOST_PLANTED))
            .filter(|_| self.brief.starts_phrase)
            .map(|it| dice.with(it))
        {
            let still = Seedling::named(one_of(&STILL_LIFES, dice), dice, 0);
            middles.extend(plot.plant(&still, |plot, attempt| plot.any_place(dice.with(attempt))));
        }
        (middles, has_tonic)
    }

    /// Adds oscillators and collisions until the births and deaths are about those wanted.
    fn enliven(
        &self,
        plot: &mut Plot,
        mut changes: f64,
        mut oscillators: u64,
        targets: &[(i64, i64)],
        dice: Dice,
    ) {
        let (wanted, generations) = (self.energy * self.energy * self.full, self.brief.generations);
        for dice in (0..MOST_PLANTED).map(|round| dice.with(round)) {
            let (missing, is_sparse) =
                (wanted - changes, f64::from(plot.world.population()) < self.least);
            if missing < GLIDER_CHANGES / 2.0 && !is_sparse {
                return;
            }
            let may_storm = self.energy > STORMY && missing > STORM_CHANGES / 2.0
                || missing > 3.0 * STORM_CHANGES;
            let needs_oscillator = self.wants_oscillator && oscillators == 0;
            if may_storm && !needs_oscillator && dice.chance(0.7) {
                if targets.is_empty() || missing > 2.0 * STORM_CHANGES || generations < 12 {
                    let methuselah = Seedling::named("r-pentomino", dice, 0);
                    plot.plant(&methuselah, |plot, attempt| plot.any_place(dice.with(attempt)));
                } else {
                    // A glider crosses a cell in four generations, and touches from about four away.
                    let (glider, (x, y)) =
                        (Seedling::named("glider", dice, 16), one_of(targets, dice));
                    let ((across, down), away) = (glider.heading(), 4 + generations as i64 / 12);
                    let aside = i64::from(dice.about("aside").below(5)) - 2;
                    plot.plant_at(&glider, (x - across * away + aside, y - down * away));
                }
                changes += STORM_CHANGES;
            } else {
                let (name, adds) =
                    one_of(&OSCILLATORS[..if missing < 6.0 { 2 } else { OSCILLATORS.len() }], dice);
                let oscillator = Seedling::named(name, dice, 4);
                if plot
                    .plant(&oscillator, |plot, attempt| plot.any_place(dice.with(attempt)))
                    .is_some()
                {
                    (changes, oscillators) = (changes + adds, oscillators + 1);
                }
            }
        }
    }
}
