//! `sampler` beside FluidSynth, on the same notes and SoundFonts: how alike they sound, and their cost.

use std::path::Path;
use std::sync::Arc;

use lifesynth::unstable::files::sample;
use lifesynth::unstable::music::Pitch;
use lifesynth::unstable::piece::{SampleChoice, TrackSound, Voice};
use lifesynth::unstable::protocol::{EventKind, Note, NoteId};
use lifesynth::unstable::sample::Sample;
use lifesynth::unstable::synth::Synth;
use midly::{Format, Header, MidiMessage, Smf, Timing, TrackEvent, TrackEventKind};
use realfft::RealFftPlanner;

use crate::voices::{play, send, send_note, send_sound};
use crate::{Outcome, RATE, least, peer, timed};

/// Where Debian's `timgm6mb-soundfont` and `fluid-soundfont-gm` put them.
pub const FONTS: [&str; 2] =
    ["/usr/share/sounds/sf2/TimGM6mb.sf2", "/usr/share/sounds/sf2/FluidR3_GM.sf2"];
/// The keys and velocities on which each program is tried.
const STROKES: [(u8, u8); 3] = [(48, 110), (60, 90), (72, 50)];
/// In tenths of a second: how long a note is held, and the time until the next.
const HELD: usize = 12;
const SLOT: usize = 20;
const TENTH: usize = RATE as usize / 10;
/// The cost is that of so many notes of General MIDI's strings, held for so many tenths.
const CHORD: (u8, usize) = (64, 200);
pub const STRINGS: u8 = 48;

/// A note, with its program from 0.
#[derive(Clone, Copy)]
struct Stroke {
    program: u8,
    key: u8,
    velocity: u8,
}

pub fn send_font(synth: &mut Synth, track: u8, font: &str, program: u8) -> Outcome<()> {
    let (files, program) = (Sample::new([font]), Some(program + 1));
    let choice = SampleChoice { files, pitch: None, bank: None, program, drums: None };
    sample::load_choice(&choice)?;
    send(synth, EventKind::Sample { track, choice: Some(Arc::new(choice)) });
    Ok(())
}

/// FluidSynth's seconds for messages that each come some tenths after the last, without effects.
fn fluidsynth(folder: &Path, font: &str, messages: &[(usize, MidiMessage)]) -> Outcome<f64> {
    // A tick a millisecond, at 120 BPM: FluidSynth plays an event up to half a tick early.
    let mut file = Smf::new(Header::new(Format::SingleTrack, Timing::Metrical(500.into())));
    let event = |&(wait, message): &(usize, MidiMessage)| TrackEvent {
        delta: (100 * wait as u32).into(),
        kind: TrackEventKind::Midi { channel: 0.into(), message },
    };
    let end =
        TrackEvent { delta: 0.into(), kind: TrackEventKind::Meta(midly::MetaMessage::EndOfTrack) };
    file.tracks.push(messages.iter().map(event).chain([end]).collect());
    file.save(folder.join("notes.mid"))?;
    let options = format!("-n -i -q -R 0 -C 0 -r {RATE} -O float");
    peer::seconds(folder, &format!("fluidsynth {options} -F out.wav {font} notes.mid"))
}

fn program_change(program: u8) -> (usize, MidiMessage) {
    (0, MidiMessage::ProgramChange { program: program.into() })
}

fn key(wait: usize, key: u8, velocity: u8) -> (usize, MidiMessage) {
    (wait, MidiMessage::NoteOn { key: key.into(), vel: velocity.into() })
}

fn all_sound_off(wait: usize) -> (usize, MidiMessage) {
    (wait, MidiMessage::Controller { controller: 120.into(), value: 0.into() })
}

/// The mid signal of one note of ours, with the knobs at their defaults.
fn ours(font: &str, stroke: Stroke) -> Outcome<Vec<f32>> {
    let mut synth = Synth::new(RATE);
    // Low enough for the limiter to stay out of it.
    send_sound(
        &mut synth,
        0,
        TrackSound { voice: Voice::Sampler, reverb: 0.0, level: -12.0, ..Default::default() },
    );
    send_font(&mut synth, 0, font, stroke.program)?;
    let note = Note::new(NoteId(0), 0, Voice::Sampler, Pitch(stroke.key.into()), stroke.velocity);
    send(&mut synth, EventKind::NoteOn(note));
    let [mut left, mut right] = [(); 2].map(|()| vec![0.0; SLOT * TENTH]);
    synth.process(&mut left[..HELD * TENTH], &mut right[..HELD * TENTH]);
    send(&mut synth, EventKind::NoteOff(NoteId(0)));
    synth.process(&mut left[HELD * TENTH..], &mut right[HELD * TENTH..]);
    Ok(left.iter().zip(right).map(|(left, right)| left + right).collect())
}

fn decibels(samples: &[f32]) -> f64 {
    let power = samples.iter().map(|it| f64::from(it * it)).sum::<f64>() / samples.len() as f64;
    10.0 * power.max(1e-20).log10()
}

/// The cents by which `ours` lies above `theirs`, around the strongest partial of that.
fn detuning(ours: &[f32], theirs: &[f32]) -> Outcome<f64> {
    let transform = RealFftPlanner::<f64>::new().plan_fft_forward(HELD * TENTH);
    let spectrum = |samples: &[f32]| -> Outcome<Vec<f64>> {
        let window = |frame: usize| {
            (std::f64::consts::PI * frame as f64 / (HELD * TENTH) as f64).sin().powi(2)
        };
        let mut windowed: Vec<f64> =
            (0..HELD * TENTH).map(|it| f64::from(samples[it]) * window(it)).collect();
        let mut bins = transform.make_output_vec();
        transform.process(&mut windowed, &mut bins)?;
        Ok(bins.iter().map(|bin| bin.norm_sqr()).collect())
    };
    let (ours, theirs) = (spectrum(ours)?, spectrum(theirs)?);
    let top = (60..theirs.len() / 2)
        .max_by(|one, other| theirs[*one].total_cmp(&theirs[*other]))
        .unwrap_or(60);
    let near = || top * 96 / 100 - 3..top * 104 / 100 + 4;
    let centre = |powers: &[f64]| {
        near().map(|bin| bin as f64 * powers[bin]).sum::<f64>() / powers[near()].iter().sum::<f64>()
    };
    Ok(1200.0 * (centre(&ours) / centre(&theirs)).log2())
}

/// The value under which a share of them lie.
fn quantile(values: impl Iterator<Item = f64>, share: f64) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[((values.len() - 1) as f64 * share).round() as usize]
}

/// Whether nine notes in ten are within 3 cents, 1 dB, and 1.5 dB of envelope.
fn likeness(folder: &Path, font: &str) -> Outcome<bool> {
    let of_program = |program| STROKES.map(|(key, velocity)| Stroke { program, key, velocity });
    let strokes: Vec<Stroke> = (0..128).flat_map(of_program).collect();
    let messages = strokes.iter().flat_map(|it| {
        [
            program_change(it.program),
            key(0, it.key, it.velocity),
            key(HELD, it.key, 0),
            all_sound_off(SLOT - HELD - 1),
            key(1, 0, 0),
        ]
    });
    fluidsynth(folder, font, &messages.collect::<Vec<_>>())?;
    let mut file = hound::WavReader::open(folder.join("out.wav"))?;
    let samples: Vec<f32> = file.samples().collect::<Result<_, _>>()?;
    let mid: Vec<f32> = samples.as_chunks().0.iter().map(|[left, right]| left + right).collect();

    let (mut figures, mut loudness) = (Vec::new(), Vec::new());
    for (stroke, theirs) in strokes.iter().zip(mid.chunks(SLOT * TENTH)) {
        let ours = ours(font, *stroke)?;
        let [own, other] = [&ours[..], theirs].map(|it| decibels(&it[..HELD * TENTH]));
        if other < -100.0 {
            continue;
        }
        // Each tenth that is within 30 dB of the note's level, against that level.
        let tenths = ours.chunks(TENTH).zip(theirs.chunks(TENTH)).take(SLOT - 1);
        let tenths = tenths.map(|(ours, theirs)| (decibels(ours) - own, decibels(theirs) - other));
        let errors: Vec<f64> =
            tenths.filter(|it| it.0.max(it.1) > -30.0).map(|it| (it.0 - it.1).abs()).collect();
        figures.push((
            *stroke,
            [
                detuning(&ours, theirs)?,
                own - other,
                errors.iter().sum::<f64>() / errors.len() as f64,
            ],
        ));
        loudness.extend((stroke.velocity == 90).then_some(own + 6.0));
    }
    let offset = quantile(figures.iter().map(|it| it.1[1]), 0.5);
    figures.iter_mut().for_each(|it| it.1[1] -= offset);
    let usual = quantile(loudness.into_iter(), 0.5);
    println!("{} notes; the usual C4 is at {usual:.1} dB      median   90%   worst", figures.len());
    let mut is_alike = true;
    for (index, (name, target)) in
        [("Pitch, cents", 3.0), ("Level, dB", 1.0), ("Envelope, dB", 1.5)].into_iter().enumerate()
    {
        let sizes = || figures.iter().map(|it| it.1[index].abs());
        let [median, most, worst] = [0.5, 0.9, 1.0].map(|share| quantile(sizes(), share));
        let Stroke { program, key, .. } =
            figures[sizes().position(|it| it == worst).unwrap_or(0)].0;
        println!(
            "{name:42}{median:8.2}{most:6.2}{worst:8.2}  (program {}, key {key})",
            program + 1
        );
        is_alike &= most <= target;
    }
    Ok(is_alike)
}

/// How many times faster ours is. FluidSynth's time to start, load and write is left out.
fn lead(folder: &Path, font: &str) -> Outcome<f64> {
    let (notes, tenths) = CHORD;
    let theirs = |notes: u8| {
        let keys = (0..notes).map(|note| key(0, 30 + note, 90));
        let messages: Vec<_> = [program_change(STRINGS)]
            .into_iter()
            .chain(keys)
            .chain([all_sound_off(tenths)])
            .collect();
        least(|| fluidsynth(folder, font, &messages))
    };
    let theirs = theirs(notes)? - theirs(0)?;
    let ours = least(|| {
        let mut synth = Synth::new(RATE);
        send_sound(
            &mut synth,
            0,
            TrackSound { voice: Voice::Sampler, reverb: 0.0, level: -18.0, ..Default::default() },
        );
        send_font(&mut synth, 0, font, STRINGS)?;
        (0..notes).for_each(|it| {
            send_note(&mut synth, it.into(), 0, Voice::Sampler, Pitch((30 + it).into()), 0.0)
        });
        let seconds = timed(|| play(&mut synth, tenths * TENTH));
        if synth.sounding_notes() >= notes.into() {
            Ok(seconds)
        } else {
            Err("notes were lost".into())
        }
    })?;
    println!(
        "{notes} notes of strings: {ours:.2} s, and FluidSynth {theirs:.2} s: {:.2}x",
        theirs / ours
    );
    Ok(theirs / ours)
}

pub fn compare() -> Outcome<()> {
    let (folder, mut is_met) = (tempfile::tempdir()?, true);
    for font in FONTS {
        println!("\n{font}");
        is_met &= likeness(folder.path(), font)? & (lead(folder.path(), font)? >= 2.0);
    }
    if is_met { Ok(()) } else { Err("sampler is unlike FluidSynth, or not twice as fast".into()) }
}
