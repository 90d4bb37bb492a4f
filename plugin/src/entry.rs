//! What a host finds in the file: the instrument with a stereo output, and with one for each track.
//!
//! They are two plug-ins since VST3 hosts see every output as a main one, and some mix them all.

use std::ffi::CStr;
use std::sync::Arc;

use clack_extensions::audio_ports::PluginAudioPorts;
use clack_extensions::gui::PluginGui;
use clack_extensions::latency::PluginLatency;
use clack_extensions::note_ports::PluginNotePorts;
use clack_extensions::params::PluginParams;
use clack_extensions::render::PluginRender;
use clack_extensions::state::PluginState;
use clack_plugin::entry::prelude::{
    EntryFactories, EntryLoadError, HostInfo, PluginFactoryImpl, PluginFactoryWrapper,
    PluginInstance,
};
use clack_plugin::plugin::features::{INSTRUMENT, STEREO, SYNTHESIZER};
use clack_plugin::prelude::*;
use lifesynth::unstable::files::config_folder;

use crate::instance::Instance;
use crate::main_thread::MainThread;
use crate::processor::Processor;
use crate::worker::Worker;

/// The plug-in with one stereo output. Projects name it by this, so it never changes.
pub const STEREO_ID: &CStr = c"lifesynth.stereo";
/// The plug-in that also has an output for each track and effect.
pub const TRACKS_ID: &CStr = c"lifesynth.tracks";

/// What the threads of one instance share.
pub struct Shared {
    pub instance: Arc<Instance>,
    pub worker: Worker,
    pub has_stems: bool,
    /// The VST3 wrapper drops all MIDI but notes.
    pub sends_notes_alone: bool,
    /// Or Mixbus, which is built on it.
    pub is_in_ardour: bool,
}

impl PluginShared<'_> for Shared {}

impl Shared {
    fn new(host: HostSharedHandle, has_stems: bool) -> Result<Self, PluginError> {
        // SAFETY: only the worker, the editor and the audio processor call it. All three have ended
        // before the plug-in's destruction returns, and the host outlives that.
        let lasting: HostSharedHandle<'static> = unsafe { host.with_arbitrary_lifetime() };
        let instance = Instance::new(config_folder(), move || lasting.request_callback())?;
        let instance = Arc::new(instance);
        let name = host.name().unwrap_or_default().to_string_lossy();
        Ok(Self {
            worker: Worker::start(instance.clone())?,
            instance,
            has_stems,
            sends_notes_alone: name.contains("CLAP-as-VST3"),
            is_in_ardour: name.contains("Ardour") || name.contains("Mixbus"),
        })
    }
}

/// Either of the two plug-ins.
pub struct Lifesynth;

impl Plugin for Lifesynth {
    type AudioProcessor<'a> = Processor<'a>;
    type Shared<'a> = Shared;
    type MainThread<'a> = MainThread<'a>;

    fn declare_extensions(builder: &mut PluginExtensions<Self>, _: Option<&Shared>) {
        builder
            .register::<PluginAudioPorts>()
            .register::<PluginGui>()
            .register::<PluginLatency>()
            .register::<PluginNotePorts>()
            .register::<PluginParams>()
            .register::<PluginRender>()
            .register::<PluginState>();
    }
}

struct Factory([PluginDescriptor; 2]);

impl PluginFactoryImpl for Factory {
    fn plugin_count(&self) -> u32 {
        self.0.len() as u32
    }

    fn plugin_descriptor(&self, index: u32) -> Option<&PluginDescriptor> {
        self.0.get(index as usize)
    }

    fn create_plugin<'a>(&'a self, host: HostInfo<'a>, id: &CStr) -> Option<PluginInstance<'a>> {
        let (descriptor, has_stems) =
            (self.0.iter().find(|it| it.id() == Some(id))?, id == TRACKS_ID);
        Some(PluginInstance::new::<Lifesynth>(
            host,
            descriptor,
            move |host| Shared::new(host, has_stems),
            |host, shared| Ok(MainThread::new(host, shared)),
        ))
    }
}

/// The entry point that hosts load.
pub struct Entry(PluginFactoryWrapper<Factory>);

impl clack_plugin::entry::Entry for Entry {
    fn new(_: Option<&CStr>) -> Result<Self, EntryLoadError> {
        let describe = |(id, name): (&CStr, &str)| {
            PluginDescriptor::new(&id.to_string_lossy(), name)
                .with_vendor("lifesynth")
                .with_version(env!("CARGO_PKG_VERSION"))
                .with_description("A generative synthesizer driven by Conway's Game of Life")
                .with_features([INSTRUMENT, SYNTHESIZER, STEREO])
        };
        let plugins = [(STEREO_ID, "lifesynth"), (TRACKS_ID, "lifesynth multi-out")];
        Ok(Self(PluginFactoryWrapper::new(Factory(plugins.map(describe)))))
    }

    fn declare_factories<'a>(&'a self, builder: &mut EntryFactories<'a>) {
        builder.register_factory(&self.0);
    }
}
