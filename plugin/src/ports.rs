//! The audio and note ports.

use clack_extensions::audio_ports::{
    AudioPortFlags, AudioPortInfo, AudioPortInfoWriter, AudioPortType, PluginAudioPortsImpl,
};
use clack_extensions::note_ports::{
    NoteDialect, NoteDialects, NotePortInfo, NotePortInfoWriter, PluginNotePortsImpl,
};
use clack_plugin::prelude::ClapId;
use lifesynth::unstable::piece::MOST_TRACKS;
use lifesynth::unstable::synth::Stem;

use crate::main_thread::MainThread;

const DELAY_PORT: usize = 1 + MOST_TRACKS;
const REVERB_PORT: usize = DELAY_PORT + 1;
const BED_PORT: usize = REVERB_PORT + 1;

/// The mix comes first.
pub fn output_count(has_stems: bool) -> usize {
    if has_stems { BED_PORT + 1 } else { 1 }
}

pub fn port_of(stem: Stem) -> usize {
    match stem {
        Stem::Track(track) => 1 + track,
        Stem::Delay => DELAY_PORT,
        Stem::Reverb => REVERB_PORT,
        Stem::Bed => BED_PORT,
    }
}

impl PluginAudioPortsImpl for MainThread<'_> {
    fn count(&self, is_input: bool) -> u32 {
        if is_input { 0 } else { output_count(self.shared.has_stems) as u32 }
    }

    fn get(&self, index: u32, is_input: bool, writer: &mut AudioPortInfoWriter) {
        let name = match index as usize {
            _ if index >= PluginAudioPortsImpl::count(self, is_input) => return,
            0 => "Mix".to_owned(),
            DELAY_PORT => "Delay".to_owned(),
            REVERB_PORT => "Reverb".to_owned(),
            BED_PORT => "Bed".to_owned(),
            track => format!("Track {track}"),
        };
        writer.set(&AudioPortInfo {
            id: ClapId::new(index),
            name: name.as_bytes(),
            channel_count: 2,
            flags: if index == 0 { AudioPortFlags::IS_MAIN } else { AudioPortFlags::empty() },
            port_type: Some(AudioPortType::STEREO),
            in_place_pair: None,
        });
    }
}

impl PluginNotePortsImpl for MainThread<'_> {
    fn count(&self, _is_input: bool) -> u32 {
        1
    }

    fn get(&self, index: u32, is_input: bool, writer: &mut NotePortInfoWriter) {
        if index == 0 {
            writer.set(&NotePortInfo {
                id: ClapId::new(0),
                name: if is_input { b"Chords and controls" } else { b"Notes" },
                supported_dialects: NoteDialects::CLAP | NoteDialects::MIDI,
                preferred_dialect: Some(NoteDialect::Clap),
            });
        }
    }
}
