//! A strip for each track: its voice, its last notes, level, mute and solo.

use crate::piece::{Key, MOST_TRACKS, Output, Track};
use crate::protocol::{Link, Row, TrackView};
use crate::text::printable;
use crate::view::frame::MEMORY;
use crate::view::{Align, Drawing, Frame, HitTarget, Rect, Topic, Type, WindowAction};

/// The height of a strip: at least, for two lines, and at most.
const LEAST: f32 = 18.0;
const TWO_LINES: f32 = 36.0;
const MOST: f32 = 56.0;
/// The height of the button that adds a track.
const ADD: f32 = 22.0;
/// The least range, in semitones, of a strip's piano roll.
const OCTAVE: f64 = 12.0;

pub(super) fn least_height(frame: Frame) -> f32 {
    LEAST * frame.snapshot.tracks.len() as f32 + ADD
}

pub(super) fn draw(drawing: &mut Drawing, frame: Frame, mut area: Rect) {
    let tracks = &frame.snapshot.tracks;
    let height = ((area.height - ADD) / tracks.len().max(1) as f32).floor().clamp(12.0, MOST);
    for (index, (track, settings)) in tracks.iter().zip(&frame.snapshot.piece.tracks).enumerate() {
        if area.height >= height {
            draw_strip(
                drawing,
                frame,
                area.cut_top(height).inset(0.0, 1.0),
                index,
                track,
                settings,
            );
        }
    }
    if tracks.len() < MOST_TRACKS && area.height >= ADD - 1.0 {
        let (place, add) = (area.cut_top(ADD).inset(0.0, 1.0), WindowAction::Open(Topic::AddTrack));
        let is_hovered = drawing.button(place, add, "Adds a lead, a bass, a pad or drums.");
        drawing.rounded(place, 5.0, frame.palette.surface.faded(is_hovered.into()));
        let ink = if is_hovered { frame.palette.text } else { frame.palette.newborn };
        drawing.text(place.inset(11.0, 0.0), "+  add a track", Type::Body, ink);
    }
}

fn draw_fader(drawing: &mut Drawing, frame: Frame, area: Rect, index: usize, level: f32) {
    let (key, palette) = (Key::TRACK_LEVEL.of_item(index), frame.palette);
    let tip = || format!("Level: {level:.1} dB. Drag sideways.");
    let is_hovered = drawing.offer(area, HitTarget::Fader(key), tip);
    let rail = area.centred(area.width - 6.0, 2.0);
    let filled = rail.width * frame.snapshot.piece.position(key).unwrap_or_default() as f32;
    drawing.block(rail, palette.line);
    drawing.block(Rect { width: filled, ..rail }, palette.track(index).faded(0.7));
    let cap = Rect { x: rail.x + filled, width: 0.0, ..rail }.centred(4.0, 10.0);
    drawing.rounded(cap, 1.0, if is_hovered { palette.text } else { palette.newborn });
}

fn draw_menu_button(drawing: &mut Drawing, frame: Frame, area: Rect, index: usize) {
    let tip = "Its voice and destination; rename, copy, move or remove it. Key: e";
    let is_hovered = drawing.button(area, WindowAction::Open(Topic::Track(index)), tip);
    let ink = if is_hovered { frame.palette.text } else { frame.palette.newborn };
    for down in [-4.0, 0.0, 4.0] {
        drawing.block(Rect { y: area.y + down, ..area }.centred(2.0, 2.0), ink);
    }
}

fn draw_strip(
    drawing: &mut Drawing,
    frame: Frame,
    area: Rect,
    index: usize,
    track: &TrackView,
    settings: &Track,
) {
    let (palette, colour) = (frame.palette, frame.palette.track(index));
    let (name, play) = (printable(&track.name), &settings.play);
    let instrument = instrument(frame, settings);
    let is_hovered = drawing.offer(area, HitTarget::Strip(index), || {
        format!(
            "{name}: {instrument}, a step every {}; it hears: {}",
            play.rate,
            play.hears.help().to_lowercase()
        )
    });
    if index == frame.state.track || is_hovered {
        drawing.rounded(
            area,
            5.0,
            if index == frame.state.track { palette.raised } else { palette.surface },
        );
    }
    let mut area = area.inset(6.0, 0.0);
    let badge = area.cut_left(18.0).centred(18.0, (area.height - 2.0).min(18.0));
    let is_heard = track.audible && !track.resting;
    match is_heard {
        true => drawing.rounded(badge, 4.0, colour),
        false => drawing.outline(badge, 4.0, 1.0, colour),
    }
    let ink = if is_heard { palette.surface } else { colour };
    drawing.aligned(badge, &(index + 1).to_string(), Type::Body, Align::Centre, ink);
    area.cut_left(8.0);
    draw_menu_button(drawing, frame, area.cut_right(12.0), index);
    draw_switches(drawing, frame, area.cut_right(57.0), index, settings);

    let ink = if is_heard { palette.text } else { palette.quiet };
    let mut words = area.cut_left(96.0);
    if area.height >= TWO_LINES - 2.0 {
        let state = if track.resting { "resting".to_owned() } else { play.rate.to_string() };
        words = words.centred(words.width, 30.0);
        drawing.text(words.cut_top(16.0), &name, Type::Body, ink);
        drawing.text(words, &format!("{instrument} · {state}"), Type::Caption, palette.quiet);
    } else {
        let width = drawing.text(words, &name, Type::Body, ink);
        words.cut_left(width + 6.0);
        if name != instrument && drawing.measure(&instrument, Type::Caption) <= words.width {
            drawing.text(words, &instrument, Type::Caption, palette.quiet);
        }
    }
    if area.height >= TWO_LINES - 2.0 {
        let roll = area.cut_top(area.height - 18.0);
        draw_roll(drawing, frame, Rect { y: roll.y + 3.0, ..roll }.inset(4.0, 2.0), index, track);
    }
    draw_fader(drawing, frame, area, index, settings.sound.level);
}

/// The destination that a track names, or its voice. Without any MIDI output, the voice plays.
fn instrument(frame: Frame, settings: &Track) -> String {
    let is_sent = settings.route.output != Output::Synth && frame.status.midi != Link::Off;
    match settings.route.destination.as_deref().filter(|_| is_sent) {
        Some(destination) => format!("→ {}", printable(destination)),
        None => settings.sound.voice.to_string(),
    }
}

fn draw_switches(
    drawing: &mut Drawing,
    frame: Frame,
    mut area: Rect,
    index: usize,
    settings: &Track,
) {
    let palette = frame.palette;
    let switches = [
        ("M", Key::TRACK_MUTE, settings.play.mute, WindowAction::Mute(Some(index)), "Mute. Key: m"),
        ("S", Key::TRACK_SOLO, settings.play.solo, WindowAction::Solo(Some(index)), "Solo. Key: s"),
        (
            "H",
            Key::TRACK_HOLD,
            settings.play.hold,
            WindowAction::Hold(Some(index)),
            "Hold its last sweep. Key: H",
        ),
    ];
    for (letter, key, is_on, action, tip) in switches {
        let switch = area.cut_left(19.0).centred(17.0, (area.height - 2.0).min(18.0));
        let is_hovered = drawing.button(switch, action, tip);
        if is_on {
            drawing.rounded(switch, 4.0, palette.text);
        } else if frame.snapshot.is_pending(key.of_item(index)) {
            drawing.outline(switch, 4.0, 1.0, palette.text);
        } else if is_hovered {
            drawing.rounded(switch, 4.0, palette.line);
        }
        let ink = if is_on { palette.ground } else { palette.quiet };
        drawing.aligned(switch, letter, Type::Caption, Align::Centre, ink);
    }
}

/// The last four beats, with the present at the right.
fn draw_roll(drawing: &mut Drawing, frame: Frame, area: Rect, index: usize, track: &TrackView) {
    let now = frame.snapshot.tick;
    let notes = frame.snapshot.notes.iter().filter(|heard| usize::from(heard.note.track) == index);
    // Whole octaves around the rows' notes, so that the scale seldom moves with the chords.
    let rows = track.rows.iter().filter_map(|row| match row {
        Row::Pitched { pitch, .. } => Some(pitch.0),
        _ => None,
    });
    let pitches = rows.chain(notes.clone().map(|heard| heard.note.pitch.0));
    let (low, high) =
        pitches.fold((127.0, 0.0), |(low, high), pitch| (pitch.min(low), pitch.max(high)));
    let low = (low / OCTAVE).floor() * OCTAVE;
    let range = (((high - low) / OCTAVE).ceil() * OCTAVE).max(OCTAVE);
    let x_of = |tick| area.right() - area.width * ((now - tick) as f32 / MEMORY as f32).min(1.0);
    for heard in notes {
        let end = heard.end.unwrap_or(now);
        let y =
            area.bottom() - 2.0 - (area.height - 2.0) * ((heard.note.pitch.0 - low) / range) as f32;
        let (left, right) = (x_of(heard.start), x_of(end));
        let line = Rect::new(left, drawing.snap(y), (right - left - 1.0).max(2.0), 2.0);
        drawing.block(line, frame.palette.track(index).faded(1.5 * frame.freshness(end)));
    }
}
