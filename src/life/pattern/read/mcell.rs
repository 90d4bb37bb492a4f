//! MCell's format, in which Golly ships most of its Generations patterns.

use super::rle::Runs;
use super::{PatternError, Sketch, lines};
use crate::life::{Bounds, Edges, Size};
use crate::text::{printable, same_name};

pub fn read(text: &str, sketch: &mut Sketch) -> Result<(), PatternError> {
    let mut runs = Runs::default();
    let (mut board, mut edges) = (None::<Size>, None);
    let mut other_game = None;
    for line in lines(text) {
        if let Some(game) = line.after("#GAME ") {
            let is_ours = ["Life", "Generations"].iter().any(|ours| same_name(ours, game));
            other_game = (!is_ours).then_some((line, game));
        } else if let Some(rule) = line.after("#RULE ") {
            sketch.set_rule(line, rule).map_err(|error| match other_game {
                Some((line, game)) => {
                    let name = printable(game);
                    line.error(game, format_args!("MCell's `{name}` rules are not supported"))
                }
                None => error,
            })?;
        } else if let Some(size) = line.after("#BOARD ") {
            board = Some(size.parse().map_err(|problem| line.error(size, problem))?);
        } else if let Some(wraps) = line.after("#WRAP ") {
            edges = Some(if wraps == "0" { Edges::Dead } else { Edges::Wrap });
        } else if let Some(data) = line.after("#L ") {
            runs.read(line, data, sketch)?;
        } else if !line.text.is_empty() && !line.text.starts_with('#') {
            return Err(line.unexpected(line.text, "a tag such as `#L`"));
        }
    }
    runs.finish()?;
    if let Some((size, edges)) = board.zip(edges) {
        sketch.bounds = Some(Ok(Bounds { size, edges }));
    }
    Ok(())
}
