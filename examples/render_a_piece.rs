//! Writes half a minute of a piece of your own to the file that is named, or to `bells.wav`.

use lifesynth::{Piece, RenderOptions, render};

const BELLS: &str = r#"
scale = "hirajoshi"
length = "30s"

[[track]]
voice = "bell"
rate = "1/8"
range = "C4-C6"
reverb = 0.5
"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).unwrap_or_else(|| "bells.wav".to_owned());
    let mut options = RenderOptions::default();
    options.sample_rate = 44_100;
    render(&Piece::from_toml(BELLS)?, &path, &options)?;
    println!("wrote {path}");
    Ok(())
}
