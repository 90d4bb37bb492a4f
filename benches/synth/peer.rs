//! Times another program, and checks that it made sound.

use std::path::Path;
use std::process::Command;

use crate::Outcome;

/// The least RMS level that counts as sound, -60 dB.
const AUDIBLE: f64 = 0.001;

/// The CPU seconds of a shell command that is run in `folder`.
pub fn seconds(folder: &Path, command: &str) -> Outcome<f64> {
    let script = format!("TIMEFORMAT='%3U %3S'; time {command}");
    let mut shell = Command::new("bash");
    let output = shell.current_dir(folder).env("LC_ALL", "C").args(["-c", &script]).output()?;
    let printed = String::from_utf8_lossy(&output.stderr);
    if !output.status.success() {
        return Err(format!("`{command}` failed: {printed}").into());
    }
    Ok(printed.split_whitespace().rev().take(2).map(str::parse::<f64>).sum::<Result<_, _>>()?)
}

/// The length of a 16-bit WAV file in seconds; an error if it is silent.
pub fn length_of_sound(path: &Path) -> Outcome<f64> {
    let mut reader = hound::WavReader::open(path)?;
    let mut energy = 0.0;
    for sample in reader.samples::<i16>() {
        energy += (f64::from(sample?) / 32_768.0).powi(2);
    }
    if (energy / f64::from(reader.len())).sqrt() > AUDIBLE {
        Ok(f64::from(reader.duration()) / f64::from(reader.spec().sample_rate))
    } else {
        Err(format!("{} is silent", path.display()).into())
    }
}
