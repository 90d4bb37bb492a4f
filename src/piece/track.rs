//! The parameters with which a track turns cells into notes.

use super::{
    Extent, Param, Region, TrackRoute, TrackSample, TrackSound, Voice, choice, names, settings,
    text_settings,
};
use crate::life::{Creature, Size};
use crate::music::{Kit, PitchRange, Rhythm, Span, Tones};

const RANGES: &[&str] = &["C1-C2", "C2-C3", "C3-C4", "C3-C5", "C4-C5", "C4-C6", "C5-C6", "C5-C7"];
const RHYTHMS: &[&str] =
    &["1 in 4", "5 in 16", "3 in 8", "7 in 16", "1 in 2", "9 in 16", "5 in 8", "3 in 4", "7 in 8"];

text_settings!(Extent, PitchRange, Rhythm, Kit);

choice! {
    /// How a playhead moves.
    pub enum Direction "direction" {
        /// Left to right.
        Forward "forward",
        /// Right to left.
        Backward "backward",
        /// There and back, playing each end twice so that a sweep keeps its length.
        Pendulum "pendulum",
        /// One column left or right at random.
        Walk "walk",
    }
}

choice! {
    /// The cells that a track hears.
    pub enum Hears "kind of cell" {
        /// Every live cell.
        Alive "alive",
        /// Cells born in the last generation.
        Newborn "newborn",
        /// Cells that died in the last generation, or are fading under a Generations rule.
        Dying "dying",
        /// Cells that were alive a generation ago too.
        Survivors "survivors",
        /// Cells of still lifes.
        Still "still",
        /// Cells of oscillators.
        Oscillators "oscillators",
        /// Cells of gliders and other spaceships.
        Spaceships "spaceships",
        /// Live cells that belong to no creature.
        Chaos "chaos",
    }
}

choice! {
    /// Which of the cells under the playhead sound.
    pub enum Pick "pick" {
        /// All of them, up to the cap.
        All "all",
        /// From the bottom.
        Lowest "lowest",
        /// From the top.
        Highest "highest",
        /// Those near the last note, shaped into a melody.
        Nearest "nearest",
        /// One at a time, up and then down.
        Arpeggio "arpeggio",
        /// By the dice.
        Random "random",
    }
}

choice! {
    /// The notes that a track's rows climb.
    pub enum Follows "harmony" {
        /// Every note of the scale.
        Scale "scale",
        /// The notes of the chord.
        Chord "chord",
        /// The chord's root, in octaves.
        Root "root",
        /// The key's root and fifth, held through every chord.
        Pedal "pedal",
    }
}

choice! {
    /// What decides a track's rhythm, and its habits as a player. In all but `dice`, a birth under
    /// the playhead is an attack.
    pub enum Style "style" {
        /// `rhythm` and `chance` decide when it plays, and the cells only what.
        Dice "dice",
        /// A sung line, with held notes, cadences and upbeats.
        Song "song",
        /// A tune that leans on the beats, with cadences and upbeats.
        Waltz "waltz",
        /// A running tune that likes to skip, with cadences.
        MusicBox "music-box",
        /// A line from the root, with accents on crowded cells and slides from lasting ones.
        Acid "acid",
        /// Births alone, as `pick` takes them, whatever the beat: an ostinato.
        Figure "figure",
        /// The chord's bass on the bar line and at each change, and other notes at births.
        Bass "bass",
        /// Voicings that move little, with suspensions where notes are tied.
        Chords "chords",
        /// Drums: the rhythm's accents always, and its other steps at births.
        Beat "beat",
        /// Drums that play only into the next section, and mark its start and any eruption with
        /// the last of the kit.
        Fill "fill",
    }
}

impl Follows {
    pub fn tones(self) -> Tones {
        match self {
            Self::Scale => Tones::Scale,
            Self::Chord => Tones::Chord,
            Self::Root => Tones::Bass,
            Self::Pedal => Tones::Pedal,
        }
    }
}

impl Hears {
    pub fn creature(self) -> Option<Creature> {
        match self {
            Self::Still => Some(Creature::Still),
            Self::Oscillators => Some(Creature::Oscillator),
            Self::Spaceships => Some(Creature::Spaceship),
            Self::Chaos => Some(Creature::Chaos),
            Self::Alive | Self::Newborn | Self::Dying | Self::Survivors => None,
        }
    }
}

settings! {
    /// A playhead and its way with cells.
    pub struct TrackPlay {
        /// Silences the track without changing what any track plays.
        mute "mute": bool = false, Param::toggle().waits();
        /// Silences the tracks that are not soloed.
        solo "solo": bool = false, Param::toggle().waits();
        /// Repeats the notes of its last sweep, whatever happens to the world.
        hold "hold": bool = false, Param::toggle().waits();
        /// What decides its rhythm, and its habits as a player.
        style "style": Style = Style::Dice, Style::PARAM;
        /// Its columns, from 1 at the left ("1-12"), or as shares of the board ("0-75%").
        columns "columns": Option<Extent> = None, Param::text().or("all");
        /// Its rows, from 1 at the bottom ("9-16"), or as shares of the board ("50-100%").
        rows "rows": Option<Extent> = None, Param::text().or("all");
        /// In 3D, the layer that it hears, from 1. Auto spreads the tracks evenly over the layers.
        layer "layer": Option<u32> = None, Param::whole(1, 100).or("auto");
        /// The length of a step: "1/8", dotted "1/8.", triplet "1/8t", or "2 bars".
        rate "rate": Span = Span::BEAT, Param::named(|| names(Span::NAMES));
        /// The length of a sweep, in place of `rate` and free of the tempo, as of a loop of tape.
        seconds "loop": Option<f32> = None, Param::logarithmic(0.5, 600.0).unit("s").or("none");
        /// How the playhead moves.
        direction "direction": Direction = Direction::Forward, Direction::PARAM;
        /// The cells that it prefers. Where it finds none, it takes any live cell.
        hears "hears": Hears = Hears::Alive, Hears::PARAM;
        /// Follows one creature of the kind that it `hears`, and scans only that one's columns.
        rides "rides": bool = false, Param::toggle();
        /// Rests rather than take a cell that it does not prefer.
        strict "strict": bool = false, Param::toggle();
        /// How far to either side it looks when its own column has too little.
        reach "reach": u32 = 0, Param::whole(0, 128).unit("columns");
        /// Which of the cells sound.
        pick "pick": Pick = Pick::Nearest, Pick::PARAM;
        /// The most notes at once. Auto is 3 in the style `chords`, no limit for `all`, 4 for
        /// `arpeggio`, and otherwise 1.
        notes "notes": Option<u8> = None, Param::whole(1, 16).or("auto");
        /// The notes that its rows climb.
        follows "follows": Follows = Follows::Scale, Follows::PARAM;
        /// Its lowest and highest pitch ("C3-C5"); rows share notes if they outnumber them. Auto
        /// climbs from the root, a note a row.
        range "range": Option<PitchRange> = None, Param::named(|| names(RANGES)).or("auto");
        /// For the voice `drums`: the drums, by name or MIDI key, that share its rows from the
        /// bottom.
        kit "kit": Kit = Kit::default(), Param::text();
        /// The steps that may sound: Euclidean ("3 in 8", or "3 in 8 +1" a step later) or drawn
        /// ("X..x..x.", capitals accented).
        rhythm "rhythm": Option<Rhythm> = None, Param::named(|| names(RHYTHMS)).or("all");
        /// The chance that such a step does sound; with a `style`, how weak a cell may be and sound.
        chance "chance": f32 = 1.0, Param::amount();
        /// How far the knob `density` moves this track; at 0, not at all.
        density_depth "density-depth": f32 = 1.0, Param::amount();
        /// Delays every second step, by up to half a step; 0.67 gives triplets.
        swing "swing": f32 = 0.0, Param::amount();
        /// A crowded cell, with four or more neighbours, strikes this many times in its step.
        ratchet "ratchet": u8 = 1, Param::whole(1, 8);
        /// Spreads the notes of a step from the lowest up, by up to a sixteenth each.
        strum "strum": f32 = 0.0, Param::amount();
        /// Loosens timing and velocity slightly.
        humanize "humanize": f32 = 0.0, Param::amount();
        /// The velocity of an average note.
        velocity "velocity": f32 = 90.0, Param::number(1.0, 127.0);
        /// How much a cell's neighbours, the beat and the arc move the velocity.
        dynamics "dynamics": f32 = 0.5, Param::amount();
        /// How long a note is held.
        length "length": f32 = 0.9, Param::logarithmic(0.05, 32.0).unit("steps");
        /// How much longer old cells are held: up to four times.
        ageing "ageing": f32 = 0.0, Param::amount();
        /// Holds a sounding pitch on, instead of striking it again, when its cell is not newborn.
        tie "tie": bool = false, Param::toggle();
        /// How high the arc must rise before the track plays; with a `style`, the board's energy. At
        /// 0 it never rests.
        enters "enters": f32 = 0.0, Param::amount();
        /// Any word, which decides the track's own rolls of the dice. A rename sets it to the old
        /// name, so that the music stays.
        dice "dice": Option<String> = None, Param::text().or("as named").local();
    }
}

/// All the settings of one track.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Track {
    pub route: TrackRoute,
    pub play: TrackPlay,
    pub sound: TrackSound,
    pub sample: TrackSample,
    /// Set if it was carried over from the piece before. It belongs to the stage.
    pub guest: Option<Guest>,
}

/// Why a track was carried over.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Guest {
    /// A player holds it, and it stays until they let go.
    Held,
    /// The set list names it, for this piece alone.
    Listed,
}

impl Track {
    /// Its own name, or else its voice's.
    pub fn name(&self) -> &str {
        if self.route.name.is_empty() { self.sound.voice.name() } else { &self.route.name }
    }

    /// The word that its dice are drawn from.
    pub fn dice(&self) -> &str {
        self.play.dice.as_ref().unwrap_or(&self.route.name)
    }

    /// Whether the cells decide its rhythm.
    pub fn has_style(&self) -> bool {
        self.play.style != Style::Dice
    }

    pub fn is_drums(&self) -> bool {
        self.voice() == Voice::Drums
    }

    /// Its cells on a board of `size`. A valid piece has them all on the board.
    pub fn region(&self, size: Size) -> Region {
        let along = |extent: Option<Extent>, length| {
            extent.and_then(|extent| extent.along(length)).unwrap_or(0..length)
        };
        let (columns, rows) =
            (along(self.play.columns, size.width), along(self.play.rows, size.height));
        Region {
            left: columns.start,
            top: size.height - rows.end,
            width: columns.end - columns.start,
            height: rows.end - rows.start,
        }
    }
}
