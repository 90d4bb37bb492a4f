//! `lifesynth play`.

use std::path::PathBuf;

use super::Failure;
use super::piece_args::{PieceArgs, Seeding};
use super::render::render_fallback;
use crate::app::{
    self, Demands, Instrument, LiveFades, ServiceOptions, Services, Signals, wall, window,
};
use crate::control::perform::Target;
use crate::control::perform::osc::Endpoint;
use crate::files::studio::{AudioName, Studio};
use crate::midi::{ClockSettings, PortName};
use crate::music::Length;
use crate::piece::Value;
use crate::protocol::{Link, Status};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    piece: PieceArgs,
    /// Fade the built-in sound in over this long, such as 5s
    #[arg(long, value_name = "TIME", value_parser = Length::read_seconds)]
    fade_in: Option<f64>,
    /// Fade it out over this long before the end; with --duration, a sleep timer
    #[arg(long, value_name = "TIME", value_parser = Length::read_seconds)]
    fade_out: Option<f64>,
    #[command(flatten)]
    devices: Box<DeviceArgs>,
    #[command(flatten)]
    looks: Box<LookArgs>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Devices")]
struct DeviceArgs {
    /// Audio output, such as pulseaudio, jack or alsa:hw:0; see `list devices`
    #[arg(long, value_name = "HOST[:DEVICE]")]
    audio: Option<AudioName>,
    /// Frames in an audio buffer: fewer answer sooner, more ride out a busy machine
    #[arg(long, value_name = "FRAMES")]
    buffer: Option<String>,
    /// Leave the built-in synth silent
    #[arg(long, conflicts_with = "audio")]
    no_audio: bool,
    /// Send notes to a port: part of its name, virtual[:NAME] or jack:NAME
    #[arg(long, value_name = "PORT")]
    midi_out: Option<PortName>,
    /// Take keys and knobs from a port; may repeat
    #[arg(long, value_name = "PORT")]
    midi_in: Vec<PortName>,
    /// Follow the MIDI clock of a port
    #[arg(long, value_name = "PORT")]
    clock_in: Option<PortName>,
    /// Keep the piece's own tempo, though the studio file names a clock to follow or Link
    #[arg(long, conflicts_with = "clock_in")]
    no_clock_in: bool,
    /// Share tempo and bar lines through Ableton Link, in a build with the feature `link`
    #[arg(long, conflicts_with_all = ["clock_in", "no_clock_in"])]
    link: bool,
    /// Send MIDI clock to a port; may repeat
    #[arg(long, value_name = "PORT")]
    clock_out: Vec<PortName>,
    /// Listen for OSC; on this machine only, unless an address is given
    #[arg(long, value_name = "[ADDRESS:]PORT")]
    osc: Option<Endpoint>,
    /// Send notes and beats as OSC, for visuals
    #[arg(long, value_name = "[ADDRESS:]PORT")]
    osc_out: Option<Endpoint>,
    /// Map the next control that moves to a parameter or an action; may repeat
    #[arg(long, value_name = "TARGET")]
    learn: Vec<Target>,
    /// Record the performance as a take, which `render` turns into audio or MIDI
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Studio file to use in place of the one in the config folder
    #[arg(long, value_name = "FILE")]
    studio: Option<PathBuf>,
    /// Play on until missing devices and ports appear
    #[arg(long)]
    wait: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Window")]
struct LookArgs {
    /// Show a status line in place of the window
    #[arg(long)]
    no_window: bool,
    /// The window's colours: dark or light
    #[arg(long, value_name = "NAME")]
    theme: Option<String>,
    /// Size of text and controls; 2 suits a dense screen under X11
    #[arg(long, value_name = "FACTOR")]
    ui_scale: Option<String>,
    /// Show only the board, without a border, for a projector
    #[arg(long, conflicts_with = "no_window")]
    stage: bool,
    /// Mirror the board on an LED wall that takes DDP
    #[arg(long, value_name = "HOST[:PORT]")]
    wall: Option<String>,
}

impl Args {
    pub fn wants_window(&self) -> bool {
        !self.looks.no_window
    }
}

pub fn run(args: Args) -> Result<(), Failure> {
    let Args { piece, fade_in, fade_out, devices, looks } = args;
    let studio = studio(&devices, &looks)?;
    let loaded = piece.load(Seeding::Fresh)?;
    crate::files::sample::load_all(&loaded.piece);
    let is_endless = loaded.set.as_ref().is_none_or(|set| set.player.is_endless());
    if fade_out.is_some() && is_endless && loaded.piece.form.length.is_none() {
        super::say("this has no end to fade out to; --duration gives it one");
    }
    let mut instrument = Instrument::open(&loaded.piece, &studio, &devices.demands())?;
    instrument.set_fades(LiveFades::new(fade_in, fade_out));
    let ends = instrument.ends().clone();

    let status = ends.state.status();
    let is_seen = !looks.no_window && window::display_available();
    let is_heard = matches!(status.audio, Link::Working(_));
    if !(is_seen || is_heard || devices.wait || has_other_use(&devices, &studio)) {
        drop(instrument);
        return render_fallback(loaded, fade_in, fade_out);
    }

    let signals = Signals::catch(&ends.requests)?;
    let options = ServiceOptions {
        midi_in: devices.midi_in,
        osc: devices.osc,
        osc_out: devices.osc_out,
        learn: devices.learn,
        record: devices.record,
        document: Some(loaded.document),
        set: loaded.set,
        seed: piece.seed(),
        studio: studio.clone(),
        wait: devices.wait,
    };
    let services = Services::start(&instrument, &options)?;
    let _wall = wall::start(&ends, &studio.wall);
    let keeps =
        if options.set.is_some() && app::is_listening() { "Enter keeps a piece, " } else { "" };
    super::say(format_args!(
        "{}; {keeps}Ctrl-C quits",
        greeting(&loaded.name, &status, &studio.clock)
    ));
    Ok(app::run(instrument, &signals, services, (!looks.no_window).then_some(&studio.window))?)
}

/// The studio file, with the options laid over it.
fn studio(devices: &DeviceArgs, looks: &LookArgs) -> Result<Studio, Failure> {
    let mut studio = Studio::load(devices.studio.as_deref())?;
    for (option, key, text) in [
        ("--buffer", "audio.buffer", &devices.buffer),
        ("--theme", "window.theme", &looks.theme),
        ("--ui-scale", "window.scale", &looks.ui_scale),
        ("--wall", "wall.address", &looks.wall),
    ] {
        if let Some(text) = text {
            let set = studio.set(key, &Value::Text(text.clone()));
            set.map_err(|problem| Failure::usage(format!("{option}: {problem}")))?;
        }
    }
    studio.window.stage |= looks.stage;
    studio.audio.is_on = !devices.no_audio && (studio.audio.is_on || devices.audio.is_some());
    studio.audio.device = devices.audio.clone().or(studio.audio.device);
    let named_clock = studio.clock.input.filter(|_| !devices.no_clock_in && !devices.link);
    studio.clock.input = devices.clock_in.clone().or(named_clock);
    studio.clock.link = devices.link || studio.clock.link && !devices.no_clock_in;
    if studio.clock.link && !cfg!(feature = "link") {
        let problem = "this build has no Ableton Link; build it with `--features link`";
        match devices.link {
            true => return Err(Failure::work(problem)),
            false => super::say(format_args!("warning: clock.link: {problem}")),
        }
    }
    studio.clock_out.extend(devices.clock_out.iter().cloned());
    devices.midi_out.iter().for_each(|port| studio.set_midi_out(port.clone()));
    Ok(studio)
}

impl DeviceArgs {
    fn demands(&self) -> Demands {
        let ports = self.midi_out.iter().chain(&self.clock_in).chain(&self.clock_out).cloned();
        let demands = Demands { audio: self.audio.is_some(), ports: ports.collect() };
        if self.wait { Demands::default() } else { demands }
    }
}

/// Whether the user has said where the music goes, so that a WAV file is not what they want.
fn has_other_use(devices: &DeviceArgs, studio: &Studio) -> bool {
    !studio.audio.is_on
        || studio.audio.device.is_some()
        || !studio.output_ports().is_empty()
        || studio.clock.input.is_some()
        || studio.clock.is_linked()
        || studio.wall.address.is_some()
        || !devices.midi_in.is_empty()
        || devices.osc.or(devices.osc_out).is_some()
        || !devices.learn.is_empty()
        || devices.record.is_some()
}

fn greeting(name: &str, status: &Status, clock: &ClockSettings) -> String {
    let midi = if status.midi == Link::Off { &status.clock_out } else { &status.midi };
    let outputs = [&status.audio, midi].into_iter().filter_map(|link| match link {
        Link::Working(output) => Some(output.clone()),
        _ => None,
    });
    let outputs = outputs.reduce(|first, second| format!("{first} and {second}"));
    let through = outputs.map(|outputs| format!(" through {outputs}")).unwrap_or_default();
    let when = match (clock.is_linked(), clock.link_start) {
        (true, true) => " when a Link peer or the player starts",
        (true, false) => " with Link",
        _ if status.clock == Link::Off => "",
        _ => " when the clock starts",
    };
    format!("playing {name}{through}{when}")
}
