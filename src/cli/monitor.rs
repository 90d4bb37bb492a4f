//! `lifesynth monitor`.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use crossbeam_channel::{Sender, bounded};

use super::{Failure, say};
use crate::control::perform::{Input, Parameters, describe};
use crate::devices::{DeviceError, DeviceKind, jack, midi};
use crate::midi::{Message, PortName};

const SCAN: Duration = Duration::from_millis(500);
/// Lines that may wait for a slow terminal. More are dropped.
const LINES: usize = 4096;
const SYSTEM_EXCLUSIVE: u8 = 0xF0;

#[derive(clap::Args)]
pub struct Args {
    /// Ports to watch: part of a name, virtual[:NAME] or jack:NAME [default: all]
    #[arg(value_name = "PORT")]
    ports: Vec<PortName>,
    /// Show clock pulses too
    #[arg(long)]
    clock: bool,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let (sender, lines) = bounded(LINES);
    let open =
        |name: &PortName| watch(name, args.clock, sender.clone()).map(|it| (name.clone(), it));
    let advised = |name| {
        open(name).map_err(|it| it.with_advice(&midi::jack_advice(name, DeviceKind::MidiIn)))
    };
    let mut inputs = args.ports.iter().map(advised).collect::<Result<Vec<_>, _>>()?;
    if args.ports.is_empty() {
        // Only once, since each look at JACK disturbs its server.
        let names = jack::list(DeviceKind::MidiIn).into_iter().flat_map(|name| name.parse());
        inputs.extend(names.flat_map(|name| open(&name)));
    }
    if inputs.is_empty() && midi::inputs().is_empty() {
        say("no MIDI input yet; plug one in, or press Ctrl-C");
    }
    loop {
        for (name, _) in inputs.extract_if(.., |(_, input)| !input.is_alive()) {
            say(format_args!("lost {name}"));
        }
        let mut wanted = args.ports.clone();
        if wanted.is_empty() {
            wanted.extend(midi::inputs().into_iter().map(PortName::System));
        }
        wanted.retain(|name| inputs.iter().all(|(open, _)| open != name));
        inputs.extend(wanted.iter().flat_map(open));
        let next_scan = Instant::now() + SCAN;
        while let Ok(line) = lines.recv_deadline(next_scan) {
            writeln!(io::stdout(), "{line}")?;
            if Instant::now() >= next_scan {
                break;
            }
        }
    }
}

fn watch(
    name: &PortName,
    shows_clock: bool,
    lines: Sender<String>,
) -> Result<midi::Input, DeviceError> {
    let (label, mut parameters) = (name.to_string(), Parameters::default());
    let listener = move |bytes: &[u8]| {
        let words = match (Input::parse(bytes).or(Message::parse(bytes).map(Input::from)), bytes) {
            (Some(Input::Message(Message::Pulse)), _) if !shows_clock => return,
            (Some(input), _) => describe(parameters.follow(input).unwrap_or(input)),
            (None, [SYSTEM_EXCLUSIVE, ..]) => {
                bytes.iter().map(|byte| format!("{byte:02X}")).collect::<Vec<_>>().join(" ")
            }
            _ => return,
        };
        let _ = lines.try_send(format!("{label}: {words}"));
    };
    let input = midi::open_input(name, Box::new(listener))?;
    say(format_args!("watching {}", input.name()));
    Ok(input)
}
