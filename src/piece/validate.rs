//! The checks that span more than one parameter.

use super::{Key, Piece, PieceError, Section, Shape};
use crate::life::{
    Edges, MAX_BOARD_SIDE, MAX_NEAR_STRIDE, MAX_TILE_STRIDE, MAX_WORLD_SIDE, Size, World,
};
use crate::sample::Sample;
use crate::text::{Invalid, printable};

/// Characters in a track's name, which also goes into the names of files.
const LONGEST_NAME: usize = 40;

impl Piece {
    /// Checks that the parameters suit each other.
    pub(crate) fn validate(&self) -> Result<(), PieceError> {
        let size = self.world.size.face;
        if size.width.max(size.height) > MAX_BOARD_SIDE {
            let problem = format!(
                "{size} is past the limit: a board is from 1x1 to {MAX_BOARD_SIDE}x{MAX_BOARD_SIDE}"
            );
            return Err(PieceError::of(Key::SIZE, problem));
        }
        if let Some(keymap) = &self.music.keymap {
            let tuned = keymap.apply(&self.music.scale, self.music.root);
            tuned.map_err(|problem| PieceError::of(Key::KEYMAP, problem))?;
        }
        let mut scenes = self.stage.song.iter().flat_map(|song| song.scenes());
        if let Some(absent) = scenes.find(|scene| !self.scenes.contains_key(scene)) {
            return Err(PieceError::of("song", format!("the piece has no scene {absent}")));
        }
        if let Some(bed) = &self.bed.sample
            && (bed.is_kit() || Sample::is_font_name(&bed.paths()[0]))
        {
            let problem = Invalid::is_not(&bed.to_string(), "one .wav, .flac or .ogg file");
            return Err(PieceError::of(Key::BED, problem));
        }
        self.validate_layers()?;
        self.validate_tracks()?;
        self.validate_patterns()?;
        self.validate_sight()?;
        self.validate_modulations()
    }

    /// Forgets the first cells if the board has become too small for them. While a piece plays they
    /// only matter to a restart, and must not stand in the way of a new size.
    pub(crate) fn drop_cells_that_do_not_fit(&mut self) {
        if self.validate_patterns().is_err() {
            self.world.pattern = None;
            self.forget_cells(false);
        }
    }

    fn validate_layers(&self) -> Result<(), PieceError> {
        let (world, sight) = (&self.world, self.world.sight());
        let Some(depth) = world.dimensions().depth else { return Ok(()) };
        World::check_3d(world.size, Edges::Wrap).map_err(|why| PieceError::of(Key::SIZE, why))?;
        World::check_3d(world.size, world.edges).map_err(|why| PieceError::of(Key::EDGES, why))?;
        if sight.zoom.times() > 1 {
            return Err(PieceError::of(Key::ZOOM, "a 3D world cannot be zoomed"));
        } else if sight.stride.times() > MAX_NEAR_STRIDE {
            let problem = format!("in 3D the limit is {MAX_NEAR_STRIDE}");
            return Err(PieceError::of(Key::STRIDE, problem));
        }
        let tracks = (1..).zip(&self.tracks).map(|(number, it)| ("track", number, it.play.layer));
        let places = (1..).zip(&self.places).map(|(number, it)| ("place", number, it.layer));
        match tracks.chain(places).find(|(.., layer)| *layer > Some(depth)) {
            Some((list, number, Some(layer))) => Err(PieceError::of(
                format!("{list}.{number}.layer"),
                format!("{layer} is off the board, which has {depth} layers"),
            )),
            _ => Ok(()),
        }
    }

    fn validate_sight(&self) -> Result<(), PieceError> {
        let sight = self.world.sight();
        if sight.edges != Edges::Infinite && sight.grid.within(MAX_WORLD_SIDE) != sight.grid {
            let problem = format!(
                "the world would be {}, past the limit of {MAX_WORLD_SIDE}x{MAX_WORLD_SIDE} for a \
                 bounded one; give infinite edges",
                sight.grid
            );
            return Err(PieceError::of(Key::ZOOM, problem));
        }
        if sight.stride.times() > MAX_TILE_STRIDE && !sight.can_leap() {
            let problem = format!(
                "past the limit of {MAX_TILE_STRIDE}, this needs infinite edges and a rule of two states"
            );
            return Err(PieceError::of(Key::STRIDE, problem));
        }
        Ok(())
    }

    fn validate_tracks(&self) -> Result<(), PieceError> {
        let size = self.world.size.face;
        for (number, track) in (1..).zip(&self.tracks) {
            let sides = [
                ("columns", track.play.columns, size.width),
                ("rows", track.play.rows, size.height),
            ];
            for (side, extent, length) in sides {
                if let Some(extent) = extent.filter(|extent| extent.along(length).is_none()) {
                    let problem = format!("{extent} is off the board, which has {length} {side}");
                    return Err(PieceError::of(format!("track.{number}.{side}"), problem));
                }
            }
            let name = &track.route.name;
            if name.chars().count() > LONGEST_NAME || printable(name) != *name {
                let wanted = format!("a name of up to {LONGEST_NAME} printable characters");
                let problem = Invalid::is_not(name, wanted);
                return Err(PieceError::of(format!("track.{number}.name"), problem));
            }
        }
        Ok(())
    }

    fn validate_patterns(&self) -> Result<(), PieceError> {
        let sight = self.world.sight();
        let is_vast = |shape: &Option<Shape>| shape.as_ref().is_some_and(|it| it.cells.is_vast());
        let mut others = (self.places.iter().map(|it| &it.pattern))
            .chain(self.themes.iter().map(|it| &it.pattern))
            .chain([&self.resume.cells]);
        if is_vast(&self.world.pattern) && !sight.can_leap() || others.any(is_vast) {
            let problem = "past the limit of 16 million live cells, a pattern must be the piece's \
                           `pattern`, with infinite edges and a rule of two states";
            return Err(PieceError::of(Key::PATTERN, problem));
        }
        let size = sight.frame();
        let is_bounded = self.world.edges != Edges::Infinite;
        let check_fit = |key: &str, needed: Size| match is_bounded && !size.holds(needed) {
            true => Err(PieceError::of(
                key,
                format!(
                    "it is {needed} and the board is {size}; give a larger size, or infinite edges"
                ),
            )),
            false => Ok(()),
        };
        match &self.world.pattern {
            Some(shape) if self.world.rule.is_3d() => {
                let fitted = shape.cells.fitted_in(self.world.size);
                fitted.map_err(|why| PieceError::of(Key::PATTERN, why))?;
            }
            Some(shape) => check_fit("pattern", shape.cells.size())?,
            None => {}
        }
        for (number, place) in (1..).zip(&self.places) {
            let key = |name: &str| format!("place.{number}.{name}");
            if place.rotate % 90 != 0 {
                let problem = format!("`{}` is not 0, 90, 180 or 270", place.rotate);
                return Err(PieceError::of(key("rotate"), problem));
            }
            let needed = || PieceError::of(key("pattern"), "this is needed");
            check_fit(&key("pattern"), place.size().ok_or_else(needed)?)?;
            for (side, at, length) in
                [("column", place.column, size.width), ("row", place.row, size.height)]
            {
                if let Some(at) = at.filter(|at| is_bounded && !(1..=length as i32).contains(at)) {
                    let problem = format!("{at} is off the board, which has {length} {side}s");
                    return Err(PieceError::of(key(side), problem));
                }
            }
        }
        Ok(())
    }

    fn validate_modulations(&self) -> Result<(), PieceError> {
        for (number, modulation) in (1..).zip(&self.modulations) {
            let refuse =
                |problem: String| PieceError::of(format!("modulate.{number}.target"), problem);
            if modulation.target.is_empty() {
                return Err(refuse("this is needed, such as \"track.1.brightness\"".to_owned()));
            }
            let keys =
                self.keys_matching(&modulation.target).map_err(|why| refuse(why.to_string()))?;
            for key in keys {
                if !key.param().is_continuous() || key.section() == Section::Modulate {
                    return Err(refuse(format!("`{key}` is not a continuous parameter")));
                }
            }
        }
        Ok(())
    }
}
