//! The reference patch for scsynth, as the bytes that its language would send it.

use std::fs;
use std::path::Path;

use crate::patch::{DETUNE, SECONDS, notes};
use crate::{Outcome, RATE, peer};

const CONTROL_RATE: u8 = 1;
const AUDIO_RATE: u8 = 2;

#[derive(Clone, Copy)]
enum Input {
    Constant(f32),
    /// A unit generator's index, and the index of its output.
    Unit(i32, i32),
}

/// A synth definition in format 2, whose parameters are two frequencies and a pan.
fn definition() -> Vec<u8> {
    use Input::{Constant, Unit};
    let envelope = [Constant(0.02), Constant(0.01), Constant(SECONDS as f32), Constant(0.0)];
    let units: [(&str, u8, &[Input], usize); 10] = [
        ("Control", CONTROL_RATE, &[], 3),
        ("Saw", AUDIO_RATE, &[Unit(0, 0)], 1),
        ("Saw", AUDIO_RATE, &[Unit(0, 1)], 1),
        // Operator 0 adds.
        ("BinaryOpUGen", AUDIO_RATE, &[Unit(1, 0), Unit(2, 0)], 1),
        ("SinOsc", CONTROL_RATE, &[Constant(0.3), Constant(0.0)], 1),
        ("MulAdd", CONTROL_RATE, &[Unit(4, 0), Constant(1200.0), Constant(1800.0)], 1),
        ("RLPF", AUDIO_RATE, &[Unit(3, 0), Unit(5, 0), Constant(0.4)], 1),
        ("Line", CONTROL_RATE, &envelope, 1),
        ("Pan2", AUDIO_RATE, &[Unit(6, 0), Unit(0, 2), Unit(7, 0)], 2),
        ("Out", AUDIO_RATE, &[Constant(0.0), Unit(8, 0), Unit(8, 1)], 0),
    ];
    let count = |count: usize| (count as i32).to_be_bytes();
    let (mut constants, mut graph) = (Vec::new(), Vec::from(count(units.len())));
    for (name, rate, inputs, outputs) in units {
        let (length, sizes) = ([name.len() as u8], [count(inputs.len()), count(outputs)].concat());
        graph.extend([&length[..], name.as_bytes(), &[rate], &sizes, &[0, 0]].concat());
        for input in inputs {
            let (unit, index) = match *input {
                Unit(unit, output) => (unit, output),
                Constant(value) => {
                    constants.push(value.to_be_bytes());
                    (-1, constants.len() as i32 - 1)
                }
            };
            graph.extend([unit.to_be_bytes(), index.to_be_bytes()].concat());
        }
        graph.extend(vec![rate; outputs]);
    }
    let header = b"SCgf\0\0\0\x02\0\x01\x05patch";
    // Three parameters that start at zero, and no names for them.
    let parameters = [count(3), count(0), count(0), count(0), count(0)].concat();
    let no_variants = [0, 0];
    [&header[..], &count(constants.len()), &constants.concat(), &parameters, &graph, &no_variants]
        .concat()
}

fn padded(bytes: &[u8]) -> Vec<u8> {
    let mut padded = bytes.to_vec();
    padded.resize(bytes.len().next_multiple_of(4), 0);
    padded
}

fn sized(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as i32).to_be_bytes()[..], &padded(bytes)].concat()
}

/// An OSC bundle of one message, as an entry of a score file.
fn entry(second: u32, address: &str, types: &str, arguments: &[u8]) -> Vec<u8> {
    let text = |text: &str| padded(format!("{text}\0").as_bytes());
    let message = [text(address), text(&format!(",{types}")), arguments.to_vec()].concat();
    sized(
        &[text("#bundle"), (u64::from(second) << 32).to_be_bytes().to_vec(), sized(&message)]
            .concat(),
    )
}

/// The CPU seconds that it takes to render `count` notes into `out.wav`.
pub fn run(folder: &Path, count: usize) -> Outcome<f64> {
    let mut score = entry(0, "/d_recv", "b", &sized(&definition()));
    for (node, (pitch, pan)) in (1000_i32..).zip(notes(count)) {
        let mut arguments = [&b"patch\0\0\0"[..], &node.to_be_bytes(), &[0; 8]].concat();
        let values = [pitch.hertz() as f32, (pitch.hertz() * DETUNE) as f32, pan];
        for (parameter, value) in (0_i32..).zip(values) {
            arguments.extend([parameter.to_be_bytes(), value.to_be_bytes()].concat());
        }
        score.extend(entry(0, "/s_new", "siiiififif", &arguments));
    }
    // The render ends at the last entry.
    score.extend(entry(SECONDS, "/c_set", "ii", &[0; 8]));
    fs::write(folder.join("score.osc"), score)?;
    peer::seconds(folder, &format!("scsynth -o 2 -D 0 -N score.osc _ out.wav {RATE} WAV int16"))
}
