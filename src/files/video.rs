//! Pipes pictures to ffmpeg, which joins them to a sound as H.264 and AAC in an MP4 file.
//!
//! No shell is involved, and ffmpeg's arguments hold none of the user's text but the folder: tags
//! and chapters reach it inside the sound's file.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::process::{Child, Command, Stdio};

use super::Draft;
use crate::text::printable;

pub const FRAME_RATE: u32 = 30;
const PROGRAM: &str = "ffmpeg";
const HOW_TO_GET_IT: &str = "get it with `sudo apt install ffmpeg`, `brew install ffmpeg` or \
                             `winget install ffmpeg`, or from https://ffmpeg.org/download.html";
const QUIET: &str = "-hide_banner -nostdin -loglevel error";
/// What players and sharing sites expect. Flat colours need no slow search to look clean.
const CODECS: &str = "-c:v libx264 -preset veryfast -crf 18 -pix_fmt yuv420p -colorspace bt709 \
                      -color_primaries bt709 -color_trc bt709 -c:a aac -b:a 256k";

#[derive(Debug, Clone, Copy)]
pub struct VideoOptions {
    /// Pixels across and down. Both must be even.
    pub size: (u32, u32),
    /// Seconds in which the picture comes up from black, and goes back to it.
    pub fade_in: f64,
    pub fade_out: f64,
}

fn ffmpeg(arguments: &str) -> Command {
    let mut command = Command::new(PROGRAM);
    command.args(QUIET.split(' ')).args(arguments.split(' '));
    command
}

fn explain_absence(cause: io::Error) -> io::Error {
    match cause.kind() {
        io::ErrorKind::NotFound => io::Error::other(format!(
            "video needs {PROGRAM}, which is not installed; {HOW_TO_GET_IT}"
        )),
        _ => io::Error::other(format!("cannot run {PROGRAM}: {cause}")),
    }
}

/// Fails, with advice, unless there is an ffmpeg that has the encoder.
pub fn check_ffmpeg() -> io::Result<()> {
    let listed = ffmpeg("-encoders").output().map_err(explain_absence)?;
    if String::from_utf8_lossy(&listed.stdout).contains(" libx264 ") {
        return Ok(());
    }
    Err(io::Error::other(format!("video needs an {PROGRAM} that has libx264; {HOW_TO_GET_IT}")))
}

/// A running ffmpeg. Dropping it ends that.
pub struct VideoWriter {
    ffmpeg: Child,
    /// What it has complained of. A pipe could fill up and stall it.
    complaints: File,
    bytes: Vec<u8>,
}

impl VideoWriter {
    /// Starts filling `draft`, with a `sound` of so many `seconds` in FLAC.
    pub fn start(
        draft: &Draft,
        sound: &Draft,
        seconds: f64,
        options: VideoOptions,
    ) -> io::Result<Self> {
        let VideoOptions { size: (width, height), fade_in, fade_out } = options;
        let mut filters = String::from("scale=out_color_matrix=bt709,format=yuv420p");
        let (fade_in, fade_out) = (fade_in.min(seconds), fade_out.min(seconds));
        for (way, start, length) in [("in", 0.0, fade_in), ("out", seconds - fade_out, fade_out)] {
            if length * f64::from(FRAME_RATE) >= 1.0 {
                filters += &format!(",fade=t={way}:st={start:.3}:d={length:.3}");
            }
        }
        // Without `file:`, a folder with a colon in its name would be taken for a protocol.
        let address = |draft: &Draft| {
            let mut address = OsString::from("file:");
            draft.lend().map(|path| address.push(path)).map(|()| address)
        };
        let mut command = ffmpeg(&format!(
            "-f rawvideo -pixel_format bgr0 -video_size {width}x{height} -framerate {FRAME_RATE} \
             -i pipe:0 -f flac -i"
        ));
        let output = format!(
            "-map 0:v -map 1:a -map_metadata 1 -map_chapters 1 -vf {filters} {CODECS} \
             -movflags +faststart -f mp4 -y"
        );
        command.arg(address(sound)?).args(output.split(' ')).arg(address(draft)?);
        let complaints = tempfile::tempfile()?;
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(complaints.try_clone()?);
        let ffmpeg = command.spawn().map_err(explain_absence)?;
        Ok(Self { ffmpeg, complaints, bytes: Vec::new() })
    }

    /// Takes the next frame, row by row as `0x00RRGGBB`.
    pub fn write(&mut self, pixels: &[u32]) -> io::Result<()> {
        self.bytes.resize(4 * pixels.len(), 0);
        let places = self.bytes.as_chunks_mut().0.iter_mut();
        places.zip(pixels).for_each(|(place, pixel)| *place = pixel.to_le_bytes());
        let written = self.ffmpeg.stdin.as_mut().map_or(Ok(()), |it| it.write_all(&self.bytes));
        // If the pipe has closed, ffmpeg knows why.
        written.or_else(|cause| self.finish().and(Err(cause)))
    }

    /// Waits until the file is whole.
    pub fn finish(&mut self) -> io::Result<()> {
        let (status, mut said) = (self.ffmpeg.wait()?, Vec::new());
        self.complaints.rewind()?;
        Read::take(&self.complaints, 4096).read_to_end(&mut said)?;
        // It can end with success after it has failed to write the end of the file.
        let reason = match String::from_utf8_lossy(&said).lines().next() {
            Some(first) => printable(first),
            None if status.success() => return Ok(()),
            None => status.to_string(),
        };
        Err(io::Error::other(format!("{PROGRAM} failed: {reason}")))
    }
}

impl Drop for VideoWriter {
    fn drop(&mut self) {
        // It has ended already, unless the render was given up.
        let _ = self.ffmpeg.kill();
        let _ = self.ffmpeg.wait();
    }
}
