//! What a host asks on its main thread: parameters, state, latency and the mode of rendering.

use std::cell::Cell;
use std::ffi::CStr;
use std::fmt::{self, Write as _};
use std::io::Write;
use std::sync::atomic::Ordering;

use clack_extensions::latency::{HostLatency, PluginLatencyImpl};
use clack_extensions::params::{
    HostParams, ParamDisplayWriter, ParamInfo, ParamInfoFlags, ParamInfoWriter, ParamRescanFlags,
    PluginMainThreadParams,
};
use clack_extensions::render::{PluginRenderImpl, RenderMode};
use clack_extensions::state::{HostState, PluginStateImpl};
use clack_plugin::prelude::*;
use clack_plugin::stream::{InputStream, OutputStream};
use lifesynth::unstable::files::read_bytes;

use crate::editor::EditorWindow;
use crate::entry::Shared;
use crate::events::{self, Gestures, Input, KeysDown};
use crate::parameters::{COUNT, Parameter};

/// Twice a preset's limit, since a state may hold the piece with and without a scene.
const MOST_MEGABYTES: u64 = 256;

pub struct MainThread<'a> {
    pub host: HostMainThreadHandle<'a>,
    pub shared: &'a Shared,
    pub editor: EditorWindow,
    /// What the host has seen begin and not end, between two activations.
    pub notes_on: Cell<KeysDown>,
    pub gestures: Cell<Gestures>,
    latency: Cell<u32>,
}

impl<'a> MainThread<'a> {
    pub fn new(host: HostMainThreadHandle<'a>, shared: &'a Shared) -> Self {
        let (editor, notes_on, gestures, latency) = Default::default();
        Self { host, shared, editor, notes_on, gestures, latency }
    }

    /// Call it during an activation.
    pub fn set_latency(&self, frames: u32) {
        if self.latency.replace(frames) != frames
            && let Some(latency) = self.host.get_extension::<HostLatency>()
        {
            latency.changed(&self.host);
        }
    }

    fn parameter(&self, id: ClapId) -> Option<&Parameter> {
        self.shared.instance.parameters.with_id(id.get())
    }
}

impl<'a> PluginMainThread<'a, Shared> for MainThread<'a> {
    fn on_main_thread(&self) {
        let news = self.shared.instance.take_news();
        if let Some(params) = self.host.get_extension::<HostParams>() {
            if news.has_new_values {
                params.rescan(&self.host, ParamRescanFlags::VALUES);
            }
            if self.shared.instance.parameters.has_moved() {
                params.request_flush(&self.host.shared());
            }
        }
        if let Some(state) = self.host.get_extension::<HostState>().filter(|_| news.is_dirty) {
            state.mark_dirty(&self.host);
        }
    }
}

impl PluginMainThreadParams for MainThread<'_> {
    fn count(&self) -> u32 {
        COUNT as u32
    }

    fn get_info(&self, index: u32, info: &mut ParamInfoWriter) {
        let Some(parameter) = self.shared.instance.parameters.all.get(index as usize) else {
            return;
        };
        let mut flags = ParamInfoFlags::IS_AUTOMATABLE;
        flags.set(ParamInfoFlags::IS_STEPPED, parameter.is_stepped);
        info.set(&ParamInfo {
            id: ClapId::new(parameter.id),
            flags,
            cookie: Default::default(),
            name: parameter.name.as_bytes(),
            module: parameter.group.as_bytes(),
            min_value: parameter.range.0,
            max_value: parameter.range.1,
            default_value: parameter.default,
        });
    }

    fn get_value(&self, id: ClapId) -> Option<f64> {
        self.parameter(id).map(Parameter::get)
    }

    fn value_to_text(&self, id: ClapId, value: f64, out: &mut ParamDisplayWriter) -> fmt::Result {
        out.write_str(&self.parameter(id).ok_or(fmt::Error)?.show(value))
    }

    fn text_to_value(&self, id: ClapId, text: &CStr) -> Option<f64> {
        self.parameter(id)?.read(text.to_str().ok()?)
    }

    fn flush(&self, input: &InputEvents, output: &mut OutputEvents) {
        let instance = &self.shared.instance;
        for event in input {
            events::read(event, &instance.parameters, |input| {
                if let Input::Parameter { index, value } = input {
                    instance.with(|instrument| instrument.automate(index, value));
                }
            });
        }
        let mut gestures = self.gestures.take();
        gestures.tell(&instance.parameters, 0, 0, output);
    }
}

impl PluginStateImpl for MainThread<'_> {
    fn save(&self, output: &mut OutputStream) -> Result<(), PluginError> {
        let text =
            self.shared.instance.save().ok_or(PluginError::Message("nothing could be saved"))?;
        Ok(output.write_all(text.as_bytes())?)
    }

    fn load(&self, input: &mut InputStream) -> Result<(), PluginError> {
        self.shared.instance.load(&read_bytes(input, "the state".as_ref(), MOST_MEGABYTES)?)?;
        // Ardour 7.3 waits for a lock of its own if it is told of new values while it loads a preset.
        match self.shared.is_in_ardour {
            true => self.shared.instance.parameters.note_all_changed(),
            false => self.on_main_thread(),
        }
        Ok(())
    }
}

impl PluginLatencyImpl for MainThread<'_> {
    fn get(&self) -> u32 {
        self.latency.get()
    }
}

impl PluginRenderImpl for MainThread<'_> {
    fn has_hard_realtime_requirement(&self) -> bool {
        false
    }

    fn set(&self, mode: RenderMode) -> Result<(), PluginError> {
        self.shared.instance.is_offline.store(mode == RenderMode::Offline, Ordering::Relaxed);
        Ok(())
    }
}
