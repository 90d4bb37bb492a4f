//! Where the built-in sound goes.

use std::fmt;
use std::str::FromStr;

use crate::piece::{MOST_TRACKS, Param, settings, text_settings};
use crate::text::{Invalid, printable};

settings! {
    /// The audio device.
    pub struct AudioSettings {
        /// Whether the built-in synth sounds.
        is_on "audio.on": bool = true, Param::toggle().local();
        /// The output, as HOST or HOST:DEVICE.
        device "audio.device": Option<AudioName> = None, Param::text().or("auto").local();
        /// Frames in a buffer. Fewer answer sooner, and more ride out a busy machine.
        buffer "audio.buffer": Option<u32> = None, Param::whole(16, 16384).unit("frames").or("auto").local();
        /// The output that gets the left channel; the next gets the right.
        channel "audio.channel": u8 = 1, Param::whole(1, 63).local();
        /// Under JACK, how many of the first tracks also get two outputs of their own, without effects.
        track_outputs "audio.track-outputs": u8 = 0, Param::whole(0, MOST_TRACKS as i64).local();
    }
}

/// An audio output as it is typed: `HOST` or `HOST:DEVICE`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct AudioName {
    /// In lower case.
    pub host: String,
    /// Part of a device's name. Without one, the host's default.
    pub device: Option<String>,
}

text_settings!(AudioName);

impl FromStr for AudioName {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let (host, device) = text.split_once(':').unwrap_or((text, ""));
        let host = match host.trim().to_lowercase() {
            host if host.is_empty() || printable(text) != text => {
                return Err(Invalid::is_not(text, "HOST or HOST:DEVICE, such as alsa:hw:0"));
            }
            // PipeWire desktops answer as PulseAudio.
            host if host == "pulse" || host == "pipewire" => "pulseaudio".to_owned(),
            host => host,
        };
        Ok(Self { host, device: Some(device.trim().to_owned()).filter(|it| !it.is_empty()) })
    }
}

impl fmt::Display for AudioName {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.device {
            Some(device) => write!(out, "{}:{device}", self.host),
            None => self.host.fmt(out),
        }
    }
}
