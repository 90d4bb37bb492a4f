//! Decodes a WAV, FLAC or Ogg Vorbis file.

use std::io::{ErrorKind, Read, Seek};
use std::ops::{Range, RangeInclusive};

use symphonia::core::errors::Error;
use symphonia::core::formats::TrackType;
use symphonia::core::io::{MediaSource, MediaSourceStream};
use symphonia::default::{get_codecs, get_probe};

use super::riff::{Chunk, bytes_at};
use super::store::Refusal;
use crate::sample::Recording;

const RATES: RangeInclusive<u32> = 1000..=768_000;
/// Floats may pass full scale, but one this large is not sound.
const LARGEST: f32 = 1e6;

/// Reads the first two channels, if they fit in `room` bytes.
pub fn read(mut file: impl MediaSource + 'static, room: u64) -> Result<Recording, Refusal> {
    let (pitch, repeat) = sampler_chunk(&mut file).unwrap_or_default();
    file.rewind()?;
    let other_kind = || Refusal::Broken("it is not WAV, FLAC or Ogg Vorbis audio".to_owned());
    let refusal = |error| match error {
        Error::Unsupported(_) => other_kind(),
        error => error.into(),
    };
    let stream = MediaSourceStream::new(Box::new(file), Default::default());
    let format =
        get_probe().probe(&Default::default(), stream, Default::default(), Default::default());
    let mut format = format.map_err(refusal)?;
    let track = format.default_track(TrackType::Audio).ok_or_else(other_kind)?;
    let codec = track.codec_params.as_ref().and_then(|it| it.audio()).ok_or_else(other_kind)?;
    let rate = codec.sample_rate.filter(|rate| RATES.contains(rate));
    let rate =
        rate.ok_or_else(|| Refusal::Broken("its sample rate is not from 1 to 768 kHz".to_owned()))?;
    let count = codec.channels.as_ref().map_or(1, |channels| channels.count()).clamp(1, 2);
    let (most_frames, promised) = (room / (count * size_of::<f32>()) as u64, track.num_frames);
    if promised.is_some_and(|frames| frames > most_frames) {
        return Err(Refusal::TooLarge);
    }
    let mut decoder =
        get_codecs().make_audio_decoder(codec, &Default::default()).map_err(refusal)?;

    let (id, mut channels, mut planes) =
        (track.id, vec![Vec::new(); count], Vec::<Vec<f32>>::new());
    loop {
        match format.next_packet() {
            Ok(Some(packet)) if packet.track_id != id => continue,
            Ok(Some(packet)) => decoder.decode(&packet)?.copy_to_vecs_planar(&mut planes),
            Ok(None) => break,
            Err(Error::IoError(cause)) if cause.kind() == ErrorKind::UnexpectedEof => break,
            Err(error) => return Err(error.into()),
        }
        for (channel, plane) in channels.iter_mut().zip(planes.iter().cycle()) {
            if (channel.len() + plane.len()) as u64 > most_frames
                || channel.try_reserve(plane.len()).is_err()
            {
                return Err(Refusal::TooLarge);
            } else if !plane.iter().all(|sample| sample.abs() < LARGEST) {
                return Err(Refusal::Broken(
                    "it is damaged (some samples are not numbers)".to_owned(),
                ));
            }
            channel.extend(plane);
        }
    }
    let frames = channels[0].len() as u64;
    if frames == 0 {
        return Err(Refusal::Broken("it holds no sound".to_owned()));
    } else if let Some(promised) = promised.filter(|it| frames < it - it / 20) {
        return Err(Refusal::Broken(format!(
            "it is cut short, at {frames} of its {promised} frames"
        )));
    }
    channels.iter_mut().for_each(Vec::shrink_to_fit);
    Ok(Recording::sound(channels, rate as f32, pitch, repeat))
}

/// The pitch and the first loop that a WAV file gives in its `smpl` chunk.
fn sampler_chunk(file: &mut (impl Read + Seek)) -> Option<(Option<f32>, Option<Range<usize>>)> {
    let whole = Chunk::at(file, 0).ok().filter(|it| it.name == *b"RIFF")?;
    let chunk = whole.list(file).ok()?.1.into_iter().find(|it| it.name == *b"smpl")?;
    let mut field = |index: u64| {
        let offset = Some(chunk.body.start + 4 * index).filter(|it| it + 4 <= chunk.body.end)?;
        bytes_at(file, offset).ok().map(u32::from_le_bytes)
    };
    let (key, fraction) = (field(3)?, field(4)?);
    // Editors write 0 or 60 when they only mean to store a loop.
    let is_given = (1..128).contains(&key) && (key, fraction) != (60, 0);
    let pitch = is_given.then(|| key as f32 + fraction as f32 / u32::MAX as f32);
    let repeat = field(11).zip(field(12)).filter(|_| field(7) != Some(0));
    Some((pitch, repeat.map(|(first, last)| first as usize..(last as usize).saturating_add(1))))
}
