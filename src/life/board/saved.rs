//! A board as a saved piece holds it. The names of the fields are part of the preset format.

use serde::{Deserialize, Serialize};

use super::afar::SavedAfar;
use super::viewport::SavedViewport;
use super::{Board, History, Source};
use crate::life::creatures::Hindsight;

#[derive(Serialize, Deserialize)]
pub struct SavedBoard {
    world: SavedViewport,
    history: Vec<u32>,
    /// The world that `world` is a picture of, and the pictures before that as RLE.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    afar: Option<(SavedAfar, Vec<String>)>,
}

impl From<Board> for SavedBoard {
    fn from(Board(state): Board) -> Self {
        let afar = match &state.source {
            Source::Afar(afar, past) => Some((afar.saved(), past.to_texts())),
            _ => None,
        };
        Self { world: state.world.saved(), history: state.history.to_numbers(), afar }
    }
}

impl TryFrom<SavedBoard> for Board {
    type Error = &'static str;

    fn try_from(saved: SavedBoard) -> Result<Self, Self::Error> {
        let world = saved.world.restore().ok_or("not a world")?;
        let (size, rule) = (world.size(), world.rule().clone());
        let history = History::from_numbers(size, &saved.history).ok_or("not its history")?;
        let source = match saved.afar {
            Some((afar, past)) => Source::Afar(
                Box::new(afar.restore(size, rule).ok_or("not a distant world")?),
                Hindsight::from_texts(size, &past).ok_or("not its pictures")?,
            ),
            None => Source::Near,
        };
        Ok(Self::of(world, history, source))
    }
}
