//! Life 1.06: the column and row of one live cell on each line.

use super::{PatternError, Sketch, lines};

pub fn read(text: &str, sketch: &mut Sketch) -> Result<(), PatternError> {
    for line in lines(text).filter(|line| !line.text.is_empty()) {
        if let Some(rule) = line.after("#R ") {
            sketch.set_rule(line, rule)?;
        } else if !line.text.starts_with('#') {
            let [x, y] = line.numbers(line.text, "a column and a row as whole numbers")?;
            sketch.add(x, y, 1, 1)?;
        }
    }
    sketch.position = Some((0, 0));
    Ok(())
}
