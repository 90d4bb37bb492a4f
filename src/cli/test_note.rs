//! `lifesynth test-note`.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::sleep;
use std::time::Duration;

use super::{Failure, say};
use crate::app::quit_on_signals;
use crate::devices::midi::{Output, jack_advice};
use crate::devices::{Connection, DeviceError, DeviceKind};
use crate::files::studio::Studio;
use crate::midi::{Destination, Message, PortName};
use crate::music::Pitch;
use crate::text::{printable, printable_path, same_name, unknown_name};

const LENGTH: Duration = Duration::from_millis(600);
const GAP: Duration = Duration::from_millis(200);

#[derive(clap::Args)]
pub struct Args {
    /// A destination of the studio file [default: each in turn]
    #[arg(conflicts_with = "midi_out")]
    destination: Option<String>,
    /// A port to try in place of the studio's destinations
    #[arg(long, value_name = "PORT")]
    midi_out: Option<PortName>,
    /// The channel [default: the destination's, else 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=16))]
    channel: Option<u8>,
    /// The note
    #[arg(long, default_value = "C4")]
    note: Pitch,
    /// Studio file to use in place of the one in the config folder
    #[arg(long, value_name = "FILE")]
    studio: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let quitting = Arc::new(AtomicBool::new(false));
    quit_on_signals(&quitting)?;
    let mut failures = Vec::new();
    for destination in chosen(&args)?.iter().take_while(|_| !quitting.load(Ordering::Relaxed)) {
        failures.extend(play(destination, &args).err().map(|failure| failure.to_string()));
    }
    if failures.is_empty() { Ok(()) } else { Err(Failure::work(failures.join("\n"))) }
}

fn chosen(args: &Args) -> Result<Vec<Destination>, Failure> {
    if args.midi_out.is_some() {
        return Ok(vec![Destination { port: args.midi_out.clone(), ..Destination::default() }]);
    }
    let studio = Studio::load(args.studio.as_deref())?;
    let all = studio.wired();
    match &args.destination {
        _ if all.is_empty() => Err(Failure::usage(format!(
            "{} names no destination; try a port with --midi-out",
            printable_path(studio.path())
        ))),
        None => Ok(all),
        Some(name) => match all.iter().find(|destination| same_name(&destination.name, name)) {
            Some(destination) => Ok(vec![destination.clone()]),
            None => {
                let names = all.iter().map(|it| &it.name).filter(|name| !name.is_empty());
                Err(Failure::usage(unknown_name("destination", name, names)))
            }
        },
    }
}

fn play(destination: &Destination, args: &Args) -> Result<(), DeviceError> {
    let Some(port) = &destination.port else { return Ok(()) };
    let mut output = Output::open(port)
        .map_err(|error| error.with_advice(&jack_advice(port, DeviceKind::MidiOut)))?;
    let number = args.channel.or(destination.channel).unwrap_or(1);
    let label = if destination.name.is_empty() { "default" } else { &destination.name };
    say(format!("{}: {} on channel {number} of {}", printable(label), args.note, output.name()));
    if args.channel.or(destination.channel).is_none() && !destination.name.is_empty() {
        say("  it has no `channel`, so a track that plays it uses the channel of its own number");
    }
    let (channel, key) = (number - 1, args.note.key());
    let (on, off) =
        (Message::NoteOn { channel, key, velocity: 100 }, Message::NoteOff { channel, key });
    for (message, wait) in [(on, LENGTH), (off, GAP)] {
        if !output.send(message.encode(&mut [0; 3])) {
            return Err(DeviceError::Absent(format!("{} takes no messages", output.name())));
        }
        sleep(wait);
    }
    Ok(())
}
