//! The top of the window: the piece, where it stands, and what is connected.

use super::{
    Align, Colour, DevicePage, Drawing, Form, Frame, HitTarget, Rect, Side, Topic, Type,
    WindowAction,
};
use crate::piece::Key;
use crate::protocol::{Command, Link, Request, SetRequest};
use crate::text::printable;

const TITLE: f32 = 222.0;
const LINKS: f32 = 118.0;
const GAP: f32 = 20.0;

struct Readout {
    caption: String,
    value: String,
    /// Characters of room, which stay the same as the value changes so that nothing jumps.
    room: usize,
    /// When there is too little width, the highest goes first.
    rank: u8,
    /// Whether the caption tells of something unusual.
    stands_out: bool,
    target: HitTarget,
    tip: &'static str,
}

pub(super) fn draw(drawing: &mut Drawing, frame: Frame, mut area: Rect) {
    drawing.block(area.cut_bottom(1.0), frame.palette.raised);
    area = area.inset(0.0, 12.0);
    draw_title(drawing, frame, area.cut_left(TITLE.min(area.width - LINKS)));
    if !frame.status.is_hosted {
        draw_links(drawing, frame, area.cut_right(LINKS));
    }
    area.cut_left(GAP);

    let mut readouts = readouts(frame);
    let width = |readout: &Readout, advance: f32| readout.room as f32 * advance + GAP;
    let advance = drawing.advance(Type::Figure);
    while readouts.iter().map(|readout| width(readout, advance)).sum::<f32>() > area.width {
        let last = readouts.iter().map(|readout| readout.rank).max();
        readouts.retain(|readout| Some(readout.rank) != last);
    }
    for readout in readouts {
        let mut place = area.cut_left(width(&readout, advance));
        place.cut_right(GAP / 2.0);
        drawing.offer(place, readout.target, || readout.tip.to_owned());
        let ink = if readout.stands_out { frame.palette.text } else { frame.palette.quiet };
        drawing.text(place.cut_top(16.0), &readout.caption, Type::Caption, ink);
        let width = drawing.text(place, &readout.value, Type::Figure, frame.palette.text);
        if readout.rank == 0 {
            place.cut_left(width + 8.0);
            draw_beats(drawing, frame, place);
        }
    }
}

fn readouts(frame: Frame) -> Vec<Readout> {
    let (snapshot, piece) = (frame.snapshot, &frame.snapshot.piece);
    let readout = |caption: &str, value: String, room: usize, rank, tip| Readout {
        caption: caption.to_owned(),
        room: room.max(value.chars().count()).min(20),
        value,
        rank,
        stands_out: false,
        target: HitTarget::Label,
        tip,
    };
    let tempo = format!("{}", (piece.music.bpm * 10.0).round() / 10.0);
    let mut tempo = readout("tempo", tempo, 4, 2, "Beats a minute. Drag up or down. Keys: - + t");
    match frame.status.is_hosted {
        true => tempo.tip = "Beats a minute, as the host sets them.",
        false => tempo.target = HitTarget::Knob(Key::BPM),
    }
    let tip = "The root and scale. Keys: o O a A";
    let mut key = readout("key", printable(&snapshot.key), 8, 3, tip);
    key.target = HitTarget::Button(WindowAction::ShowSetting(Key::ROOT));
    let mut readouts = vec![tempo, key];
    if snapshot.is_chord_held {
        let tip = "The chord that you played. Click to return to the piece's own. Key: h";
        readouts.push(Readout {
            stands_out: true,
            target: HitTarget::Button(WindowAction::Ask(Command::FollowChords.into())),
            ..readout("held chord", printable(&snapshot.chord), 7, 1, tip)
        });
    } else if !snapshot.chord.is_empty() {
        readouts.push(readout("chord", printable(&snapshot.chord), 7, 1, "The chord now."));
    }
    let number = (snapshot.position.bar + 1).to_string();
    let room = number.len().max(3) + 4;
    let mut bar = readout("bar", number, room, 0, "The bar and its beats. Keys: b B home");
    if frame.status.is_hosted {
        bar.tip = "The bar of the piece and its beats, which follow the host's.";
    }
    if let Some(bars) = snapshot.looping {
        (bar.caption, bar.stands_out) = (format!("loop of {bars}"), true);
    }
    readouts.push(bar);
    if let Some(phrase) = snapshot.phrase {
        let caption = if phrase.returning { "repeat of" } else { "phrase" };
        let value = format!("{} {}/{}", phrase.letter, phrase.bar + 1, phrase.bars);
        let tip = "The phrase and its bar. A repeat rewinds the world to where the phrase began.";
        readouts
            .push(Readout { stands_out: phrase.returning, ..readout(caption, value, 6, 5, tip) });
    }
    let caption = if piece.world.freeze { "frozen" } else { "generation" };
    let tip = "Steps that Life has taken. Click to freeze it. Keys: f g";
    readouts.push(Readout {
        stands_out: piece.world.freeze,
        target: HitTarget::Button(WindowAction::Freeze),
        ..readout(caption, shortened(snapshot.board.generation()), 6, 4, tip)
    });
    readouts
}

/// A count in at most six characters, as `999999` or `1.2e9`.
fn shortened(count: u64) -> String {
    if count < 1_000_000 { count.to_string() } else { format!("{:.1e}", count as f64) }
}

fn draw_beats(drawing: &mut Drawing, frame: Frame, area: Rect) {
    let (meter, offset) = (frame.snapshot.meter, frame.snapshot.position.offset);
    let beats = meter.bar().div_ceil(meter.pulse());
    let pitch = drawing.snap((area.width / beats as f32).min(8.0));
    for beat in 0..beats {
        let place = Rect { x: area.x + beat as f32 * pitch, width: pitch, ..area };
        let ink =
            if beat <= offset / meter.pulse() { frame.palette.text } else { frame.palette.line };
        drawing.dot(place.centred((pitch - 3.0).max(1.0), 5.0), ink);
    }
}

fn draw_start_button(drawing: &mut Drawing, frame: Frame, button: Rect) {
    let palette = frame.palette;
    let is_hovered =
        drawing.button(button, WindowAction::Ask(Command::StartOrStop.into()), "Starts or stops.");
    if frame.snapshot.playing {
        drawing.dot(button, if is_hovered { palette.line } else { palette.raised });
        drawing.rounded(button.centred(10.0, 10.0), 1.0, palette.text);
    } else {
        drawing.dot(button, palette.text);
        let triangle = Rect { x: button.x + 2.0, ..button }.centred(12.0, 14.0);
        drawing.add(triangle, Form::Triangle, palette.ground);
    }
}

fn draw_title(drawing: &mut Drawing, frame: Frame, mut area: Rect) {
    let (palette, piece) = (frame.palette, &frame.snapshot.piece);
    let ink = |is_hovered: bool| if is_hovered { palette.text } else { palette.quiet };
    if !frame.status.is_hosted {
        draw_start_button(drawing, frame, area.cut_left(34.0).centred(34.0, 34.0));
        area.cut_left(12.0);
    }

    let mut line = area.cut_top(24.0);
    let arrows = match frame.snapshot.set {
        Some(_) => [
            ("›", Command::NextPiece.into(), "The next piece of the set list."),
            ("‹", Request::Set(SetRequest::Previous), "The piece before."),
        ],
        None => [
            ("›", Request::BrowsePresets(1), "The next preset."),
            ("‹", Request::BrowsePresets(-1), "The previous preset."),
        ],
    };
    for (arrow, request, tip) in arrows {
        let place = line.cut_right(18.0);
        let is_hovered = drawing.button(place, WindowAction::Ask(request), tip);
        drawing.aligned(place, arrow, Type::Title, Align::Centre, ink(is_hovered));
    }
    let name = printable(piece.name());
    let is_hovered =
        drawing.offer(line, HitTarget::Button(WindowAction::Open(Topic::Pieces)), || {
            format!("New, open, save. Key: ctrl+o  {}", printable(&piece.music.about))
        });
    let room = Rect { width: line.width - 14.0, ..line };
    let size =
        if drawing.measure(&name, Type::Title) <= room.width { Type::Title } else { Type::Figure };
    let width = drawing.text(room, &name, size, palette.text);
    line.cut_left(width + 5.0);
    drawing.text(line, "▾", Type::Body, ink(is_hovered));
    if frame.status.is_unsaved(frame.snapshot) {
        let mut mark = area.cut_right(54.0);
        let is_hovered = drawing.button(mark, WindowAction::Save, "Saves the changes.");
        drawing.dot(mark.cut_left(10.0).centred(5.0, 5.0), palette.track(0));
        drawing.text(mark, "unsaved", Type::Caption, ink(is_hovered));
    }
    let is_hovered =
        drawing.button(area, WindowAction::Ask(Command::Reseed.into()), "Sows a new seed.");
    drawing.text(area, &format!("seed {}", piece.seed()), Type::Caption, ink(is_hovered));
}

fn draw_links(drawing: &mut Drawing, frame: Frame, area: Rect) {
    let (status, palette) = (frame.status, frame.palette);
    // Faults are counted together, and without audio they can only be MIDI's.
    let (faults, has_audio) = (status.faults.as_deref(), status.audio != Link::Off);
    let sent = |words| format!("sent to {words}");
    let clock = match (&status.clock, &status.clock_out) {
        (Link::Off, Link::Working(ports)) => Link::Working(sent(ports)),
        (Link::Off, out) => out.clone(),
        (followed, _) => followed.clone(),
    };
    let inputs: Vec<&str> = status.inputs.iter().map(|(name, _)| name.as_str()).collect();
    let (midi, midi_page) = match &status.midi {
        Link::Off if !inputs.is_empty() => (Link::Working(inputs.join(", ")), DevicePage::MidiIn),
        out => (out.clone(), DevicePage::MidiOut),
    };
    let clock_name = status.peers.map_or("clock".to_owned(), |peers| format!("Link {peers}"));
    let links = [
        (("audio", DevicePage::Audio), &status.audio, palette.text, faults.filter(|_| has_audio)),
        ((&clock_name, DevicePage::Clock), &clock, palette.text, None),
        (("MIDI", midi_page), &midi, palette.text, faults.filter(|_| !has_audio)),
        (("record", DevicePage::Record), &status.recording, palette.warning, None),
    ];
    for (index, (lamp, link, lit, faults)) in links.into_iter().enumerate() {
        let (x, y) = (area.x + (index % 2) as f32 * 66.0, area.y + (index / 2) as f32 * 20.0 + 1.0);
        draw_link(drawing, frame, Rect::new(x, y, 52.0, 18.0), lamp, link, lit, faults);
    }
}

/// A dot, a diamond, a ring or an exclamation mark, so that no state is told by colour alone.
fn draw_link(
    drawing: &mut Drawing,
    frame: Frame,
    mut area: Rect,
    (name, page): (&str, DevicePage),
    link: &Link,
    lit: Colour,
    faults: Option<&str>,
) {
    let is_shown = frame.state.side == Side::Devices(page);
    let action = WindowAction::ShowSide(if is_shown { Side::Tracks } else { Side::Devices(page) });
    let button = area.inset(-5.0, 0.0);
    let is_hovered = drawing.offer(button, HitTarget::Button(action), || {
        let state = match link {
            Link::Off => "off".to_owned(),
            Link::Working(words) => printable(words),
            Link::Waiting(words) => format!("waiting, {}", printable(words)),
        };
        let faults = faults.map(|faults| format!("; {faults} so far")).unwrap_or_default();
        format!("{name}: {state}{faults}. Click to set it up.")
    });
    let ground = if is_hovered || is_shown { frame.palette.line } else { frame.palette.raised };
    drawing.rounded(button, 4.0, ground.faded(0.7));
    let lamp = area.cut_left(7.0).centred(7.0, 7.0);
    let ink = match link {
        Link::Off => frame.palette.quiet,
        Link::Working(_) if faults.is_none() => lit,
        Link::Working(_) | Link::Waiting(_) => frame.palette.warning,
    };
    match link {
        Link::Off => drawing.outline(lamp, 7.0, 1.0, ink.faded(0.7)),
        Link::Working(_) if faults.is_some() => {
            drawing.add(lamp.inset(-1.0, -1.0), Form::Diamond, ink)
        }
        Link::Working(_) => drawing.dot(lamp, ink),
        Link::Waiting(_) => drop(drawing.text(lamp, "!", Type::Body, ink)),
    }
    area.cut_left(6.0);
    drawing.text(area, name, Type::Caption, ink);
}
