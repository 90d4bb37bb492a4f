//! A board as a saved piece holds it. The names of the fields are part of the preset format.

use serde::{Deserialize, Serialize};

use super::afar::SavedAfar;
use super::viewport::SavedViewport;
use super::{Board, History, Solid, Source};
use crate::life::Pattern;
use crate::life::creatures::Hindsight;
use crate::life::volume::Volume;

#[derive(Serialize, Deserialize)]
pub struct SavedBoard {
    world: SavedViewport,
    history: Vec<u32>,
    /// The world that `world` is a picture of, and the pictures before that as RLE.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    afar: Option<(SavedAfar, Vec<String>)>,
    /// The 3D world that it is a picture of, as RLE3, and the history of each layer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    stack: Option<(String, Vec<Vec<u32>>)>,
}

impl From<Board> for SavedBoard {
    fn from(board: Board) -> Self {
        let state = &board.0;
        let stack = match (&state.source, board.stack_to_pattern()) {
            (Source::Stack(_, histories), Some(cells)) => {
                Some((cells.to_rle(), histories.iter().map(History::to_numbers).collect()))
            }
            _ => None,
        };
        let afar = match &state.source {
            Source::Afar(afar, past) => Some((afar.saved(), past.to_texts())),
            _ => None,
        };
        Self { world: state.world.saved(), history: state.history.to_numbers(), afar, stack }
    }
}

impl TryFrom<SavedBoard> for Board {
    type Error = &'static str;

    fn try_from(saved: SavedBoard) -> Result<Self, Self::Error> {
        let world = saved.world.restore().ok_or("not a world")?;
        let (size, rule) = (world.size(), world.rule().clone());
        let history = History::from_numbers(size, &saved.history).ok_or("not its history")?;
        let source = match (saved.afar, saved.stack) {
            (None, Some((cells, histories))) if rule.is_3d() => {
                let cells = Pattern::parse(cells.as_bytes()).map_err(|_| "not a stack")?;
                let volume = Volume::of(cells.sides(), cells.spots());
                let histories = histories.iter().map(|it| History::from_numbers(size, it));
                let histories = histories.collect::<Option<Vec<_>>>().ok_or("not its histories")?;
                if histories.is_empty()
                    || volume.sides() != [size.width, size.height, histories.len() as u32]
                {
                    return Err("not its layers");
                }
                Source::Stack(Solid::new(volume), histories)
            }
            (Some((afar, past)), _) => Source::Afar(
                Box::new(afar.restore(size, rule).ok_or("not a distant world")?),
                Hindsight::from_texts(size, &past).ok_or("not its pictures")?,
            ),
            _ => Source::Near,
        };
        Ok(Self::of(world, history, source))
    }
}
