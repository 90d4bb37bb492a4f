//! The default preset rendered to WAV, beside FluidSynth playing the same notes.

use lifesynth::unstable::piece::DEFAULT_PRESET;
use lifesynth::{Piece, RenderOptions, render};

use crate::fonts::FONTS;
use crate::{Outcome, RATE, least, peer, timed};

pub fn compare() -> Outcome<()> {
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    let mut piece = Piece::preset(DEFAULT_PRESET)?;
    piece.set("length", "5m")?;
    let write = |name: &str| render(&piece, folder.join(name), &RenderOptions::default());
    write("piece.mid")?;

    let ours = least(|| {
        let mut written = Ok(());
        let seconds = timed(|| written = write("ours.wav"));
        Ok(written.map(|()| seconds)?)
    })?;
    let command = format!("fluidsynth -n -i -q -r {RATE} -F theirs.wav {} piece.mid", FONTS[0]);
    let theirs = least(|| peer::seconds(folder, &command))?;

    println!("\nFive minutes of {DEFAULT_PRESET} to WAV");
    for (name, file, seconds) in
        [("lifesynth", "ours.wav", ours), ("FluidSynth", "theirs.wav", theirs)]
    {
        let speed = peer::length_of_sound(&folder.join(file))? / seconds;
        println!("{name:12}{seconds:6.2} s{speed:8.0} times real time");
    }
    if 1.5 * ours <= theirs { Ok(()) } else { Err("the render is not 1.5 times as fast".into()) }
}
