//! The parameters of the world, its first cells and its gardener.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::Effect::{Replants, Reshapes};
use super::{FileKind, Param, Setting, Value, choice, names, settings, text_settings};
use crate::life::{
    Dimensions, Edges, Factor, LIBRARY, MAX_NEAR_STRIDE, Orientation, Pattern, RULES, Rule, Sight,
    Size, Symmetry,
};
use crate::music::Span;
use crate::text::{Invalid, same_name, unknown_name};

const SIZES: &[&str] = &["8x8", "16x8", "16x16", "32x16", "32x32", "64x32", "64x64", "128x128"];

text_settings!(Dimensions, Size, Edges, Factor, Rule, Symmetry, Pace);

fn pattern_names() -> Vec<String> {
    names(LIBRARY.iter().map(|pattern| pattern.name))
}

fn factor_names() -> Vec<String> {
    names((0..=16).map(|power| Factor::Times(1 << power)).chain([Factor::Fit]))
}

fn rule_names() -> Vec<String> {
    names(RULES.iter().map(|rule| rule.name))
}

choice! {
    /// What is done about a world that is about to die or go stale.
    pub enum Gardening "gardener" {
        /// Nothing.
        Off "off",
        /// A few cells are planted or pruned.
        Gentle "gentle",
        /// A new soup replaces it.
        Reseed "reseed",
        /// Creatures are launched, aimed and cleared, so that the board's energy follows the arc.
        Direct "direct",
    }
}

settings! {
    /// The board, and what happens on it.
    pub struct WorldSettings {
        /// Columns by rows, up to 256x256; with layers for 3D, as in "16x16x8", up to 100 a side.
        size "size": Dimensions = Size { width: 16, height: 16 }.into(),
            Param::named(|| names(SIZES)).waits().effect(Reshapes);
        /// What lies past the board's sides.
        edges "edges": Edges = Edges::Wrap,
            Param::named(|| names(Edges::NAMES)).waits().effect(Reshapes);
        /// A rule such as B3/S23 or 3D5..7/6, or the name of one.
        rule "rule": Rule = Rule::default(), Param::named(rule_names).waits();
        /// The first cells, centred: a name, a pattern file, or RLE.
        pattern "pattern": Option<Shape> = None,
            Shape::PARAM.waits().effect(Replants);
        /// Share of cells alive in the random soup. Auto is 0.3, or 0 where there are patterns.
        fill "fill": Option<f32> = None, Param::amount().or("auto").effect(Replants);
        /// Symmetry of the soup.
        symmetry "symmetry": Symmetry = Symmetry::default(),
            Param::named(|| names(Symmetry::NAMES)).effect(Replants);
        /// When the world steps: each "step" or "sweep" of the first track, or a time such as
        /// "beat" or "2 bars".
        generation "generation": Pace = Pace::Sweep,
            Param::named(|| names(["step", "sweep"].iter().chain(Span::NAMES)));
        /// World cells along the side of one board cell; "fit" shows the whole pattern. Auto is 1,
        /// or "fit" for a pattern of more than 16 million cells.
        zoom "zoom": Option<Factor> = None, Param::named(factor_names).or("auto").effect(Reshapes);
        /// Generations in one step of the world; "fit" suits the zoom. Auto is 1, or "fit" where the
        /// zoom is.
        stride "stride": Option<Factor> = None, Param::named(factor_names).or("auto");
        /// Stops the world from stepping, while the playheads go on.
        freeze "freeze": bool = false, Param::toggle().waits();
        /// On the infinite plane, moves the board after the action.
        follow "follow": bool = false, Param::toggle();
        /// What is done when the world is about to die, go stale or leave its population band.
        gardener "gardener": Gardening = Gardening::Gentle, Gardening::PARAM;
        /// The gardener plants when less of the board than this is alive.
        least_population "population.min": f32 = 12.0, Param::number(0.0, 100.0).unit("%");
        /// The gardener prunes when more of the board than this is alive.
        most_population "population.max": f32 = 45.0, Param::number(0.0, 100.0).unit("%");
        /// Writes the time of day on the board each minute.
        clock "clock": bool = false, Param::toggle();
    }
}

impl WorldSettings {
    fn has_vast_pattern(&self) -> bool {
        self.pattern.as_ref().is_some_and(|shape| shape.cells.is_vast())
    }

    /// The world, and how the board looks at it. A bounded world is its pattern's own grid, or
    /// else what the board covers.
    pub fn sight(&self) -> Sight {
        let (size, pattern) = (self.size.face, self.pattern.as_ref().map(|shape| &shape.cells));
        let usual = |is_fitted| if is_fitted { Factor::Fit } else { Factor::ONE };
        let zoom = self.zoom.unwrap_or(usual(self.has_vast_pattern()));
        let own = pattern.and_then(|it| it.bounds().ok()?).filter(|_| self.zoom.is_some());
        let grid = match (own, pattern.filter(|_| zoom == Factor::Fit)) {
            _ if self.rule.is_3d() => size,
            (Some(bounds), _) if zoom != Factor::ONE || !size.holds(bounds.size) => bounds.size,
            (_, Some(pattern)) => Size {
                width: size.width.max(pattern.size().width),
                height: size.height.max(pattern.size().height),
            },
            _ => zoom.covered(size),
        };
        let stride = self.stride.unwrap_or(usual(zoom == Factor::Fit));
        let (rule, edges, follow) = (self.rule.clone(), self.edges, self.follow);
        Sight { size, grid, rule, edges, zoom, stride, follow }
    }

    /// Whether the board must be a picture of its world, and cannot be a piece of it.
    pub fn is_afar(&self) -> bool {
        let sight = self.sight();
        let is_distant = sight.zoom != Factor::ONE
            || sight.stride.times() > MAX_NEAR_STRIDE
            || sight.frame() != sight.size
            || self.has_vast_pattern();
        is_distant && !self.rule.is_3d()
    }

    /// The board's size, with the layers that it has under a 3D rule and none under another.
    pub fn dimensions(&self) -> Dimensions {
        if self.rule.is_3d() { Dimensions::of(self.size.sides()) } else { self.size.face.into() }
    }
}

settings! {
    /// One pattern among the first cells.
    pub struct Placement {
        /// A name, a pattern file, or RLE.
        pattern "pattern": Option<Shape> = None,
            Shape::PARAM.effect(Replants);
        /// The column of its left side, from 1.
        column "column": Option<i32> = None, Param::whole(-4096, 4096).or("centre").effect(Replants);
        /// The row of its lower side, from 1 at the bottom.
        row "row": Option<i32> = None, Param::whole(-4096, 4096).or("centre").effect(Replants);
        /// In 3D, the layer of its front, from 1.
        layer "layer": Option<u32> = None, Param::whole(1, 100).or("centre").effect(Replants);
        /// Clockwise: 0, 90, 180 or 270.
        rotate "rotate": i32 = 0, Param::whole(-270, 270).unit("degrees").effect(Replants);
        /// Swaps left and right.
        mirror "mirror": bool = false, Param::toggle().effect(Replants);
    }
}

impl Placement {
    fn orientation(&self) -> Orientation {
        Orientation { quarter_turns: (self.rotate / 90).rem_euclid(4) as u8, mirrored: self.mirror }
    }

    /// The size of the pattern as it is placed.
    pub(super) fn size(&self) -> Option<Size> {
        Some(self.orientation().resize(self.pattern.as_ref()?.cells.size()))
    }

    /// The pattern as it is placed, and its top left corner in a box of `size`.
    pub fn on(&self, size: Size) -> Option<(Pattern, i32, i32)> {
        let pattern = self.pattern.as_ref()?.cells.oriented(self.orientation());
        let (left, top) = size.centre(pattern.size());
        let lowest = i64::from(size.height) - i64::from(pattern.size().height);
        let top = self.row.map_or(top.into(), |row| lowest - (i64::from(row) - 1));
        Some((pattern, self.column.map_or(left, |column| column - 1), top.try_into().ok()?))
    }
}

/// A pattern of the library, or cells written out.
#[derive(Debug, Clone, PartialEq)]
pub struct Shape {
    name: Option<&'static str>,
    pub cells: Arc<Pattern>,
}

impl Shape {
    pub(super) const PARAM: Param =
        Param::named(pattern_names).or("none").or_file(FileKind::Pattern);

    /// Whether `text` holds cells itself, as opposed to naming a pattern or a file.
    pub fn is_written_out(text: &str) -> bool {
        text.contains(['\n', '$']) || text.ends_with('!') || Pattern::is_apgcode(text)
    }
}

impl From<Pattern> for Shape {
    fn from(cells: Pattern) -> Self {
        Self { name: None, cells: Arc::new(cells) }
    }
}

impl Setting for Shape {
    fn read(value: &Value) -> Result<Self, Invalid> {
        let text = match value {
            Value::Cells(cells) => return Ok(Self { name: None, cells: cells.clone() }),
            other => other.to_string(),
        };
        if let Some(named) = LIBRARY.iter().find(|named| same_name(named.name, &text)) {
            Ok(Self { name: Some(named.name), cells: Arc::new(named.pattern()) })
        } else if Self::is_written_out(&text) {
            Pattern::parse(text.as_bytes()).map(Self::from).map_err(Invalid::because)
        } else {
            Err(Invalid(unknown_name("pattern", &text, pattern_names())))
        }
    }

    fn write(&self) -> Value {
        self.name.map_or_else(|| Value::Cells(self.cells.clone()), Value::from)
    }
}

/// How often the world steps.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    /// With each step of the first track.
    Step,
    /// After each sweep of the first track.
    Sweep,
    Every(Span),
}

impl FromStr for Pace {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        match text {
            _ if same_name(text, "step") => Ok(Self::Step),
            _ if same_name(text, "sweep") => Ok(Self::Sweep),
            _ => text.parse().map(Self::Every).map_err(|_| {
                Invalid::is_not(text, "step, sweep, or a time such as beat, 1/8 or 2 bars")
            }),
        }
    }
}

impl fmt::Display for Pace {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Step => "step".fmt(out),
            Self::Sweep => "sweep".fmt(out),
            Self::Every(span) => span.fmt(out),
        }
    }
}
