//! A connection to the server, and the questions that are asked of it.

use std::ffi::{CStr, CString};
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::os::unix::net::UnixStream;
use std::time::Duration;

use pulseaudio::protocol::{
    self, AuthParams, AuthReply, Command, CommandReply, GetSinkInfo, Prop, Props, ProtocolError,
    SetClientNameReply, SinkInfo, TagStructReader,
};

use crate::devices::DeviceError;
use crate::devices::audio::hosts::choose;
use crate::text::printable;

/// How long a server may take to answer before it counts as absent.
const PATIENCE: Duration = Duration::from_secs(3);
const NAME: &CStr = c"lifesynth";

pub struct Server {
    pub(super) socket: BufReader<UnixStream>,
    pub(super) version: u16,
    /// The body of the last message, without its descriptor.
    message: Vec<u8>,
}

impl Server {
    pub fn connect() -> Result<Self, ProtocolError> {
        let path = pulseaudio::socket_path_from_env();
        let socket = UnixStream::connect(path.ok_or(io::Error::from(io::ErrorKind::NotFound))?)?;
        socket.set_read_timeout(Some(PATIENCE))?;
        let (socket, version) = (BufReader::new(socket), protocol::MAX_VERSION);
        let mut server = Self { socket, version, message: Vec::with_capacity(4096) };

        let cookie = cookie().unwrap_or_default();
        let auth = AuthParams { version, supports_shm: false, supports_memfd: false, cookie };
        server.version = version.min(server.ask::<AuthReply>(&Command::Auth(auth))?.version);
        let (mut props, id) = (Props::new(), std::process::id().to_string());
        props.set(Prop::ApplicationName, NAME);
        props.set(Prop::ApplicationProcessId, CString::new(id).unwrap_or_default());
        server.ask::<SetClientNameReply>(&Command::SetClientName(props))?;
        Ok(server)
    }

    /// The names of the sinks.
    pub fn list(&mut self) -> Vec<String> {
        self.sinks().iter().map(Self::name_of).collect()
    }

    pub fn name_of(sink: &SinkInfo) -> String {
        printable(&sink.name.to_string_lossy())
    }

    /// The sink whose name or description holds `part`, or else the default one.
    pub fn find(&mut self, part: Option<&str>) -> Result<Option<SinkInfo>, DeviceError> {
        let Some(part) = part else {
            let name = Some(protocol::DEFAULT_SINK.to_owned());
            return Ok(self.ask(&Command::GetSinkInfo(GetSinkInfo { index: None, name })).ok());
        };
        let mut sinks = self.sinks();
        let describe = |sink: &SinkInfo| {
            sink.description.as_ref().unwrap_or(&sink.name).to_string_lossy().into_owned()
        };
        let labels = sinks.iter().map(|sink| (Self::name_of(sink), describe(sink)));
        Ok(choose(part, labels)?.map(|index| sinks.swap_remove(index)))
    }

    fn sinks(&mut self) -> Vec<SinkInfo> {
        self.ask(&Command::GetSinkInfoList).unwrap_or_default()
    }

    /// Sends a command, and waits for its reply.
    pub(super) fn ask<R: CommandReply>(&mut self, command: &Command) -> Result<R, ProtocolError> {
        protocol::write_command_message(self.socket.get_mut(), 0, command, self.version)?;
        loop {
            match self.receive()? {
                Some(Command::Reply) => return self.reply(),
                Some(Command::Error(refusal)) => return Err(ProtocolError::ServerError(refusal)),
                _ => {}
            }
        }
    }

    /// Waits for the next message. `None` for one that the crate does not know.
    pub(super) fn receive(&mut self) -> Result<Option<Command>, ProtocolError> {
        let length = protocol::read_descriptor(&mut self.socket)?.length as usize;
        self.message.resize(length.min(protocol::MAX_MEMBLOCKQ_LENGTH), 0);
        self.socket.read_exact(&mut self.message)?;
        let read = Command::read_tag_prefixed(&mut &self.message[..], self.version);
        Ok(read.ok().map(|(_, command)| command))
    }

    /// What the last message holds, if that was a reply.
    pub(super) fn reply<R: CommandReply>(&self) -> Result<R, ProtocolError> {
        let mut rest = &self.message[..];
        Command::read_tag_prefixed(&mut rest, self.version)?;
        TagStructReader::new(&mut rest, self.version).read()
    }
}

/// A server turns away a client without a cookie, even where any cookie would do. So where there is
/// none, a random one is made, as libpulse does.
fn cookie() -> io::Result<Vec<u8>> {
    if let Some(path) = pulseaudio::cookie_path_from_env() {
        return fs::read(path);
    }
    let mut cookie = vec![0; 256];
    File::open("/dev/urandom")?.read_exact(&mut cookie)?;
    let keep = || {
        let folder = std::env::home_dir().ok_or(io::ErrorKind::NotFound)?.join(".config/pulse");
        fs::create_dir_all(&folder)?;
        let mut private = File::options();
        private.write(true).create_new(true).mode(0o600);
        private.open(folder.join("cookie"))?.write_all(&cookie)
    };
    // It serves even if it cannot be kept.
    let _ = keep();
    Ok(cookie)
}
