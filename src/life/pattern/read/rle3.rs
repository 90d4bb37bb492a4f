//! RLE3, the format of Golly's `3D.lua`: RLE in which `/` starts the next layer.

use super::rle::{fields, side_of};
use super::{Line, PatternError, Sketch, lines};
use crate::life::limits::MAX_3D_SIDE;
use crate::life::volume::Volume;
use crate::life::{Bounds, Dimensions, Edges};
use crate::text::printable;

/// Whether a line is the one that starts such a file, or a header with a depth.
pub fn is_sign(line: Line<'_>) -> bool {
    let has = |wanted: &str| fields(line).any(|(key, _)| key.eq_ignore_ascii_case(wanted));
    first_line(line).is_some() || has("x") && has("z") && line.text.to_uppercase().contains("3D")
}

/// What follows `3D`, if that is nothing or starts with `key=`.
fn first_line(line: Line<'_>) -> Option<Line<'_>> {
    let rest = line.with_text(line.after("3D")?);
    let is_apart = line.text[2..].starts_with(char::is_whitespace);
    (rest.text.is_empty() || is_apart && fields(rest).next().is_some()).then_some(rest)
}

#[derive(Default)]
struct Header {
    grid: Option<[u32; 3]>,
    edges: Edges,
    position: [u32; 3],
    declared: [u32; 3],
}

pub fn read(text: &str, sketch: &mut Sketch) -> Result<(), PatternError> {
    let (mut header, mut runs) = (Header::default(), Runs::new());
    let body = lines(text).filter(|line| !line.text.is_empty() && !line.text.starts_with('#'));
    let mut is_finished = false;
    for line in body.skip_while(|line| !is_sign(*line)) {
        let keys = first_line(line).or(fields(line).next().map(|_| line));
        match keys.filter(|_| runs.at == [0; 3]) {
            Some(keys) => header.read(keys, sketch)?,
            None => is_finished = runs.read(line, &header)?,
        }
        if is_finished {
            break;
        }
    }
    if !is_finished {
        sketch.warning = Some("the pattern has no closing `!`; it may be cut short");
    }
    let spots = || runs.cells.cells();
    let reached = |axis: usize| spots().map(|spot| spot[axis] + 1).max().unwrap_or(0);
    let sides = std::array::from_fn(|axis| reached(axis).max(header.declared[axis]));
    let mut volume = Volume::new(header.grid.unwrap_or(sides));
    let corner = header.grid.map_or([0; 3], |_| header.position.map(i64::from));
    volume.add(spots(), corner, Edges::Dead);
    sketch.bounds = header.grid.map(|_| Ok(Bounds { size: volume.face(), edges: header.edges }));
    sketch.volume = Some(volume);
    Ok(())
}

impl Header {
    /// `grid` and `edges` are our own keys, which Golly skips.
    fn read(&mut self, line: Line<'_>, sketch: &mut Sketch) -> Result<(), PatternError> {
        for (key, value) in fields(line) {
            let within = |sides: [u32; 3], least: u32| {
                let problem =
                    format!("a side in 3D is from {least} to the limit of {MAX_3D_SIDE} cells");
                let is_within = sides.iter().all(|side| (least..=MAX_3D_SIDE).contains(side));
                is_within.then_some(sides).ok_or_else(|| line.error(value, problem))
            };
            let side = |expected, least| within([side_of(line, value, expected)?; 3], least);
            match &*key.to_ascii_lowercase() {
                "version" if value != "1" => {
                    let problem =
                        format!("this is RLE3 version {}, and only 1 is known", printable(value));
                    return Err(line.error(value, problem));
                }
                "size" => self.grid = self.grid.or(Some(side("a size", 1)?)),
                "grid" => {
                    let grid: Dimensions = line.number(value, "a grid such as 16x16x8")?;
                    self.grid = Some(within(grid.sides(), 1)?);
                }
                "edges" if value == "dead" => self.edges = Edges::Dead,
                "pos" => self.position = within(line.numbers(value, "a position")?, 0)?,
                "x" => self.declared[0] = side("a width", 0)?[0],
                "y" => self.declared[1] = side("a height", 0)?[0],
                "z" => self.declared[2] = side("a depth", 0)?[0],
                "rule" => sketch.set_rule(line, value)?,
                _ => {}
            }
        }
        Ok(())
    }
}

struct Runs {
    cells: Volume,
    /// The next cell's column, row and layer.
    at: [u32; 3],
    /// A count that awaits its cell.
    count: u32,
}

impl Runs {
    fn new() -> Self {
        Self { cells: Volume::new([MAX_3D_SIDE; 3]), at: [0; 3], count: 0 }
    }

    /// True once the pattern has ended.
    fn read(&mut self, line: Line<'_>, header: &Header) -> Result<bool, PatternError> {
        let room: [u32; 3] = std::array::from_fn(|axis| match header.grid {
            Some(grid) => grid[axis].saturating_sub(header.position[axis]),
            None => MAX_3D_SIDE,
        });
        for (offset, mark) in line.text.char_indices().filter(|(_, mark)| !mark.is_whitespace()) {
            let ([x, y, z], count, rest) = (self.at, self.count.max(1), &line.text[offset..]);
            if let Some(digit) = mark.to_digit(10) {
                self.count = self.count.saturating_mul(10).saturating_add(digit);
                continue;
            }
            self.count = 0;
            self.at = match mark {
                'b' | '.' => [x.saturating_add(count), y, z],
                'o' if x.saturating_add(count) > room[0] || y >= room[1] || z >= room[2] => {
                    let problem = match header.grid.map(Dimensions::of) {
                        Some(grid) => format!("this cell lies outside the grid of {grid}"),
                        None => format!("this cell lies past the limit of {MAX_3D_SIDE} a side"),
                    };
                    return Err(line.error(rest, problem));
                }
                'o' => {
                    (x..x + count).for_each(|x| self.cells.set([x, y, z], true));
                    [x + count, y, z]
                }
                '$' => [0, y.saturating_add(count), z],
                '/' => [0, 0, z.saturating_add(count)],
                '!' => return Ok(true),
                _ => return Err(line.unexpected(rest, "`b`, `o`, `$`, `/`, `!` or a count")),
            };
        }
        Ok(false)
    }
}
