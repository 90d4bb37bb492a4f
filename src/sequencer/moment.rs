//! A piece at one moment of its playing, as saving writes it and opening reads it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::modulation::SavedGlide;
use super::state::{PlayState, SavedState};
use crate::life::stir;
use crate::piece::{Packed, Piece};

/// Bars after which the count that a file shows starts again.
const MOST_BARS: u64 = 1 << 30;

#[derive(Debug, Clone)]
pub struct Moment {
    pub piece: Arc<Piece>,
    pub state: PlayState,
    pub scene: Option<u8>,
    pub glide: Option<SavedGlide>,
}

/// What `resume.state` holds. The names of the fields in it are part of the preset format: one
/// may be added with a default, and none renamed.
#[derive(Serialize, Deserialize)]
struct Saved {
    /// Shows whether someone has since given the piece other first cells.
    first_cells: u64,
    state: SavedState,
    scene: Option<u8>,
    glide: Option<SavedGlide>,
}

impl Moment {
    /// Where `piece` opens: where it was saved, or else at its top.
    pub fn opening(mut piece: Arc<Piece>) -> Self {
        let saved = piece.resume.state.as_ref().and_then(Packed::unpack::<Saved>);
        if saved.as_ref().is_some_and(|saved| saved.first_cells != first_cells(&piece)) {
            Arc::make_mut(&mut piece).forget_saved_place();
        } else if let Some(Saved { state, scene, glide, .. }) = saved
            && let Some(state) = state.restore(&piece).filter(|state| is_as_written(state, &piece))
        {
            let scene = scene.filter(|scene| piece.scenes.contains_key(scene));
            return Self { piece, state, scene, glide };
        }
        Self { state: PlayState::new(&piece), piece, scene: None, glide: None }
    }

    /// A piece that opens at this moment, without the stage's values.
    pub fn saved(&self) -> Piece {
        let (mut piece, mut state) = (self.piece.without_stage(), self.state.clone());
        state.conform(&piece);
        piece.forget_saved_place();
        piece.resume.bar = (state.position().bar % MOST_BARS) as u32 + 1;
        piece.resume.cells = Some(state.board().to_pattern().into());
        let mut saved = Saved {
            first_cells: first_cells(&piece),
            state: state.saved(&self.piece),
            scene: self.scene,
            glide: self.glide.clone(),
        };
        // Hundreds of bars of new soups on the largest board are too much to keep.
        piece.resume.state = Packed::new(&saved).or_else(|| {
            saved.state.forget_phrases();
            Packed::new(&saved)
        });
        piece
    }
}

/// False if someone has edited the bar or the cells that were saved beside the state.
fn is_as_written(state: &PlayState, piece: &Piece) -> bool {
    let cells = state.board().to_pattern();
    u64::from(piece.resume.bar) == state.position().bar % MOST_BARS + 1
        && piece.resume.cells.as_ref().is_some_and(|it| it.cells.cells().eq(cells.cells()))
}

/// A hash of the pattern, the fill and the placed patterns.
fn first_cells(piece: &Piece) -> u64 {
    let whole = |number: Option<i32>| number.map_or(u64::MAX, |it| it.cast_unsigned().into());
    let fill = whole(piece.world.fill.map(|fill| (fill * 1e4).round() as i32));
    let places = piece.places.iter().flat_map(|place| {
        [place.column, place.row, Some(place.rotate), Some(place.mirror.into())].map(whole)
    });
    let shapes = piece.world.pattern.iter().chain(piece.places.iter().flat_map(|it| &it.pattern));
    let listed = shapes.clone().filter(|shape| !shape.cells.is_vast());
    let cells = listed.flat_map(|shape| shape.cells.cells());
    let cells = cells.flat_map(|(x, y, state)| [x.into(), y.into(), state.into()]);
    let vast = shapes.filter_map(|shape| shape.cells.vast_fingerprint());
    let layers = piece.places.iter().filter_map(|place| place.layer.map(u64::from));
    places.chain(cells).chain(vast).chain(layers).fold(fill, stir)
}
