//! PulseAudio sinks whose channels are called `aux0`, `aux1` and so on, as those of interfaces are.
//!
//! The server plays a channel only where its name matches. cpal does not tell a sink's names, and
//! gives a stream `aux` names only for counts of channels that have no surround layout.

use std::ffi::CString;

use futures::executor::block_on;
use pulseaudio::Client;
use pulseaudio::protocol::ChannelPosition;

/// The channels that a stream needs in order to be heard on a sink, if it has `aux` names.
pub(super) fn channels_for(sink: &str) -> Option<u16> {
    let client = Client::from_env(c"lifesynth").ok()?;
    let names = block_on(client.sink_info_by_name(CString::new(sink).ok()?)).ok()?.channel_map;
    let channels = match names.num_channels() {
        ..=9 => 9,
        10 | 12 => 13,
        many => many.into(),
    };
    (names.into_iter().next()? == ChannelPosition::Aux0).then_some(channels)
}
