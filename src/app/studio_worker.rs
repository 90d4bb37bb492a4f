//! The thread that owns the studio file, rewires the instrument when that changes, and runs takes.

use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender, select};

use super::controllers::{ControllerInput, WantedInputs};
use super::ends::SchedulerJob;
use super::file_watcher::FileWatcher;
use super::takes::Takes;
use super::wiring::Wiring;
use super::{Demands, Ends, ServiceOptions};
use crate::control::perform::{LearnedMapping, Setup};
use crate::devices::{self, DeviceKind, jack};
use crate::files::studio::Studio;
use crate::piece::{Key, Value};
use crate::protocol::{Command, Ports, StudioEdit, StudioKey, StudioList, StudioRequest};
use crate::text::{printable_path, same_name};

/// The channels, from 1, that a new destination starts on.
const USUAL_CHANNEL: u8 = 1;
const DRUM_CHANNEL: u8 = 10;

/// The time between tries to watch a file whose folder is not there yet.
const WATCH_RETRY: Duration = Duration::from_secs(1);

type Outcome = Result<(), Box<dyn std::error::Error>>;

pub enum StudioJob {
    Edit(StudioEdit),
    Request(StudioRequest),
    /// The file may have changed.
    Reload,
    Write(LearnedMapping),
}

pub struct StudioWorker {
    ends: Ends,
    /// As its file last had it without a fault.
    seen: Studio,
    /// That with any edits that could not be written.
    written: Studio,
    /// That with the command line's options.
    studio: Studio,
    setup: Setup,
    /// Gone once the instrument has been dropped.
    wiring: Weak<Mutex<Option<Wiring>>>,
    inputs: Sender<WantedInputs>,
    takes: Takes,
    /// `None` until the file's folder is there, and then the watcher unless that could not start.
    watcher: Option<Option<FileWatcher>>,
}

impl StudioWorker {
    pub fn new(
        ends: &Ends,
        options: &ServiceOptions,
        setup: Setup,
        wiring: Weak<Mutex<Option<Wiring>>>,
        inputs: Sender<WantedInputs>,
        takes: Takes,
    ) -> Self {
        let mut studio = options.studio.clone();
        studio.midi_in.extend(options.midi_in.iter().cloned());
        let (ends, written) = (ends.clone(), options.studio.without_options());
        let worker = Self {
            ends,
            seen: written.clone(),
            written,
            studio,
            setup,
            wiring,
            inputs,
            takes,
            watcher: None,
        };
        worker.show();
        worker
    }

    /// Works until `stopped` closes and no job is left.
    pub fn run(&mut self, jobs: &Receiver<StudioJob>, stopped: &Receiver<()>) {
        loop {
            self.watch();
            select! {
                recv(jobs) -> job => job.into_iter().for_each(|job| self.carry_out(job)),
                recv(stopped) -> _ => return jobs.try_iter().for_each(|job| self.carry_out(job)),
                default(WATCH_RETRY) => {}
            }
        }
    }

    fn carry_out(&mut self, job: StudioJob) {
        let outcome = match job {
            StudioJob::Edit(edit) => self.edit(&edit),
            StudioJob::Reload => {
                self.reload().map_err(|it| format!("{it}; playing on without the edit").into())
            }
            StudioJob::Write(learned) => self.write(&learned),
            StudioJob::Request(request) => self.answer(request),
        };
        outcome.unwrap_or_else(|error| self.ends.notices.warn(error));
    }

    fn answer(&mut self, request: StudioRequest) -> Outcome {
        match request {
            StudioRequest::ListPorts => self.list_ports(),
            StudioRequest::TestNote(name) => {
                let mut all = self.studio.destinations.iter();
                let found = all
                    .find(|it| same_name(&it.name, &name))
                    .ok_or("there is no such destination")?;
                self.ends.requests.send_job(SchedulerJob::TestNote(Box::new(found.clone())));
            }
            StudioRequest::Record => self.takes.start_or_end()?,
            StudioRequest::Export(format) => self.takes.export(format),
        }
        Ok(())
    }

    fn list_ports(&self) {
        let all = devices::list();
        let of_kind = |kind| all.iter().filter(move |it| it.kind == kind).map(|it| it.name.clone());
        let mut ports = Ports {
            audio: of_kind(DeviceKind::Audio).filter(|name| !is_alsa_filter(name)).collect(),
            outputs: of_kind(DeviceKind::MidiOut).collect(),
            inputs: of_kind(DeviceKind::MidiIn).collect(),
        };
        let own =
            [("virtual", devices::midi::has_virtual_ports()), ("jack:virtual", jack::is_running())];
        for (name, _) in own.into_iter().filter(|(_, is_possible)| *is_possible) {
            ports.outputs.push(name.to_owned());
            ports.inputs.push(name.to_owned());
        }
        self.ends.notices.update_status(|status| status.ports = Arc::new(ports));
    }

    fn reload(&mut self) -> Outcome {
        if let Some(after) = self.seen.read_again()? {
            self.change_to(after.clone(), None)?;
            self.seen = after;
            let notice = format!("reloaded {}", printable_path(self.written.path()));
            self.ends.notices.say_of_file(notice, Some("reloaded the studio".to_owned()));
        }
        Ok(())
    }

    /// The controllers have it already.
    fn write(&mut self, learned: &LearnedMapping) -> Outcome {
        let reloaded = self.reload();
        self.written.edit(|studio| learned.write(studio))?;
        reloaded?;
        if let Some(after) = self.seen.read_again()? {
            self.setup.mappings = after.read_with(Setup::read)?.mappings;
            self.change_to(after.clone(), None)?;
            self.seen = after;
        }
        Ok(())
    }

    /// The file is written only once the change works.
    fn edit(&mut self, edit: &StudioEdit) -> Outcome {
        // The file may hold an edit that was refused, and that this one mends.
        let before = self.seen.read_again()?.unwrap_or_else(|| self.written.clone());
        let piece = self.ends.state.snapshot().piece.clone();
        let track = if let StudioEdit::AddDestination { track, .. } = edit { *track } else { None };
        let is_drums = track.and_then(|it| piece.tracks.get(it)).is_some_and(|it| it.is_drums());
        let channel = if is_drums { DRUM_CHANNEL } else { USUAL_CHANNEL };
        self.change_to(before.edited(edit, channel)?, Some(edit))?;
        let send = |track, name: &str| {
            self.ends
                .requests
                .send(Command::Set(Key::TRACK_DESTINATION.of_item(track), name.into()));
        };
        match (edit, track) {
            (StudioEdit::AddDestination { port, .. }, Some(track)) => {
                let name = before.name_for(port);
                send(track, &name);
                self.ends.notices.say(format!(
                    "sent to {name}, channel {channel}; the MIDI button changes that"
                ));
            }
            (
                StudioEdit::Set(
                    StudioKey { item: Some((StudioList::Destination, at)), name: "name" },
                    Value::Text(name),
                ),
                _,
            ) => {
                let old = before.destinations.get(*at).map_or("", |it| &it.name);
                let goes_there =
                    |to: &Option<String>| to.as_deref().is_some_and(|to| same_name(to, old));
                let tracks = piece.tracks.iter().enumerate();
                tracks
                    .filter(|(_, it)| goes_there(&it.route.destination))
                    .for_each(|(track, _)| send(track, name));
            }
            _ => {}
        }
        self.written.write().map_err(|error| format!("{error}; the change lasts for this run"))?;
        self.seen = self.written.clone();
        Ok(())
    }

    fn change_to(&mut self, after: Studio, edit: Option<&StudioEdit>) -> Outcome {
        let studio = self.studio.following(&self.written, &after, edit);
        let setup = Setup { clocked: studio.clocked_ports(), ..after.read_with(Setup::read)? };
        // A port that has just been picked must work. One that a file names is waited for.
        let ports = studio.output_ports().into_iter().chain(studio.clock.input.clone());
        let demands = Demands { audio: true, ports: ports.filter(|_| edit.is_some()).collect() };
        if let Some(wiring) = self.wiring.upgrade() {
            let mut wiring = wiring.lock().unwrap_or_else(PoisonError::into_inner);
            wiring.iter_mut().try_for_each(|wiring| wiring.change(&studio, &demands))?;
        }
        let _ = self.inputs.send((studio.midi_in.clone(), setup.mappings.clone()));
        if setup != self.setup {
            let _ =
                self.ends.requests.to_controllers.try_send(ControllerInput::Setup(setup.clone()));
        }
        if studio.clock.input.is_some() && studio.clock != self.studio.clock {
            self.ends.notices.say("waiting for that clock to start; space joins one that runs");
        }
        if studio.window != self.studio.window {
            self.ends.notices.set_window_settings(studio.window);
        }
        if setup.osc != self.setup.osc || studio.wall != self.studio.wall {
            self.ends.notices.say("changes to `osc` and `wall` apply from the next start");
        }
        (self.written, self.studio, self.setup) = (after, studio, setup);
        self.show();
        Ok(())
    }

    fn show(&self) {
        let view = Arc::new(self.studio.view());
        self.ends.notices.update_status(|status| status.studio = view);
    }

    fn watch(&mut self) {
        let folder =
            self.seen.path().parent().filter(|it| it.is_dir() || it.as_os_str().is_empty());
        if self.watcher.is_none() && self.seen.has_path() && folder.is_some() {
            let (requests, path) = (self.ends.requests.clone(), self.seen.path());
            let watcher =
                FileWatcher::start(path, move || requests.send_studio_job(StudioJob::Reload));
            let warn = |cause| {
                let name = printable_path(path);
                self.ends.notices.warn(format!(
                    "cannot watch {name}: {cause}; edits to it wait for the next start"
                ));
            };
            self.watcher = Some(watcher.map_err(warn).ok());
            // It may have changed while it was not watched.
            self.carry_out(StudioJob::Reload);
        }
    }
}

/// ALSA lists its resamplers and the like among its outputs. They can still be typed.
fn is_alsa_filter(name: &str) -> bool {
    const FILTERS: [&str; 8] =
        ["null", "lavrate", "samplerate", "speexrate", "speex", "upmix", "vdownmix", "oss"];
    name.strip_prefix("alsa:").is_some_and(|name| FILTERS.contains(&name))
}
