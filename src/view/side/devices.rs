//! The pages of devices, as lines made from the studio and the status.

use super::scrolled;
use crate::protocol::{
    Link, PortList, Request, Status, StudioEdit, StudioField, StudioKey, StudioList, StudioRequest,
    TakeFormat,
};
use crate::text::printable;
use crate::view::widgets::{draw_pill, draw_switch};
use crate::view::{Align, DevicePage, Drawing, Frame, HitTarget, Rect, Topic, Type, WindowAction};

const LINE: f32 = 27.0;
const INDENT: f32 = 14.0;

enum Line {
    Heading(&'static str),
    Note(String),
    Warning(String),
    /// A share that is done, from 0 to 1.
    Progress(f32),
    Control(Box<Control>),
}

struct Control {
    label: String,
    shows: Shows,
    action: WindowAction,
    tip: &'static str,
    is_indented: bool,
    /// Whether its port has just sent something, if it is an open input.
    activity: Option<bool>,
    /// Small buttons, from the right, each with its tip.
    pills: Vec<(&'static str, WindowAction, &'static str)>,
}

enum Shows {
    Value(String),
    Switch(bool),
    Button,
}

impl Control {
    fn new(label: impl ToString, shows: Shows, action: WindowAction, tip: &'static str) -> Self {
        let (label, pills) = (label.to_string(), Vec::new());
        Self { label, shows, action, tip, is_indented: false, activity: None, pills }
    }
}

impl From<Control> for Line {
    fn from(control: Control) -> Self {
        Self::Control(Box::new(control))
    }
}

fn edit(edit: StudioEdit) -> WindowAction {
    WindowAction::Ask(Request::EditStudio(edit))
}

fn ask(request: StudioRequest) -> WindowAction {
    WindowAction::Ask(Request::Studio(request))
}

fn button(label: &str, action: WindowAction, tip: &'static str) -> Line {
    Control::new(label, Shows::Button, action, tip).into()
}

fn field(label: &str, field: &StudioField) -> Line {
    let (shows, action) = match field.value.parse::<bool>() {
        Ok(is_on) => (Shows::Switch(is_on), edit(StudioEdit::Set(field.key, (!is_on).into()))),
        Err(_) => {
            let unit = if field.value.parse::<f64>().is_ok() { field.unit } else { "" };
            let value = format!("{} {unit}", field.value).trim_end().to_owned();
            (Shows::Value(value), WindowAction::Open(Topic::Studio(field.key)))
        }
    };
    let control = Control::new(label, shows, action, field.help);
    Control { is_indented: field.key.item.is_some(), ..control }.into()
}

fn top_fields(status: &Status, keys: &[(&str, &'static str)]) -> Vec<Line> {
    let line = |(label, name): &(&str, &'static str)| {
        Some(field(label, status.studio.field(StudioKey::top(name))?))
    };
    keys.iter().filter_map(line).collect()
}

fn state(link: &Link, working: &str) -> Option<Line> {
    match link {
        Link::Off => None,
        Link::Working(words) => Some(Line::Note(format!("{working}{words}"))),
        Link::Waiting(words) => Some(Line::Warning(format!("waiting: {words}"))),
    }
}

/// A line for each table of a list, and under the one that is open, a line for each of its keys.
fn tables(frame: Frame, list: StudioList) -> Vec<Line> {
    let (studio, mut lines) = (&frame.status.studio, Vec::new());
    for item in studio.items(list) {
        let value = |name| studio.value(item, name);
        let (label, summary) = match list {
            StudioList::Destination => (value("name"), format!("channel {}", value("channel"))),
            StudioList::Keyboard => (value("mode"), format!("{} keys", value("keys"))),
            StudioList::Map => (value("target"), value("control").to_owned()),
        };
        let (open, tip) = (WindowAction::ToggleItem(item), "Click to edit or remove it.");
        let mut head = Control::new(label, Shows::Value(summary), open, tip);
        if list == StudioList::Destination {
            let test = ask(StudioRequest::TestNote(value("name").to_owned()));
            head.pills.push(("test note", test, "Plays middle C on it."));
        }
        lines.push(head.into());
        let fields = studio.fields.iter().filter(|it| it.key.item == Some(item));
        if frame.state.open_item == Some(item) {
            lines.extend(fields.map(|it| field(it.key.name, it)));
            let (remove, tip) =
                (edit(StudioEdit::Remove(item)), "Takes it out of the studio. There is no undo.");
            let remove = Control::new("Remove", Shows::Button, remove, tip);
            lines.push(Control { is_indented: true, ..remove }.into());
        }
    }
    lines
}

/// A switch for each port that is listed or could be.
fn port_switches(status: &Status, list: PortList) -> Vec<Line> {
    let (listed, present, tip) = match list {
        PortList::MidiIn => (&status.studio.midi_in, &status.ports.inputs, "Listens to this port."),
        PortList::ClockOut => (&status.studio.clock_out, &status.ports.outputs, "Sends it clock."),
    };
    let holds = |port: &str, part: &str| port.to_lowercase().contains(&part.to_lowercase());
    let absent = listed.iter().filter(|part| !present.iter().any(|port| holds(port, part)));
    let line = |port: &String| {
        let entry = listed.iter().find(|part| *part == port);
        let is_own = port.ends_with("virtual");
        let entry = entry.or(listed.iter().find(|part| !is_own && holds(port, part)));
        let (named, is_listed) = (entry.unwrap_or(port).clone(), entry.is_none());
        let change = edit(StudioEdit::List { list, port: named, is_listed });
        let heard = status.inputs.iter().find(|(name, _)| list == PortList::MidiIn && name == port);
        let control = Control::new(port, Shows::Switch(entry.is_some()), change, tip);
        Control { activity: heard.map(|(_, is_active)| *is_active), ..control }.into()
    };
    let lines: Vec<Line> = present.iter().chain(absent).map(line).collect();
    if lines.is_empty() { vec![Line::Note("no port was found".to_owned())] } else { lines }
}

fn lines(frame: Frame, page: DevicePage) -> Vec<Line> {
    let (status, mut lines) = (frame.status, Vec::new());
    match page {
        DevicePage::Audio => {
            let is_jack = matches!(&status.audio, Link::Working(name) if name.starts_with("jack"));
            let last = match is_jack {
                true => ("track outputs", "audio.track-outputs"),
                false => ("buffer", "audio.buffer"),
            };
            let (on, device) = (("built-in sound", "audio.on"), ("device", "audio.device"));
            lines = top_fields(status, &[on, device, ("left channel", "audio.channel"), last]);
            lines.extend(is_jack.then(|| Line::Note("JACK itself sets the buffer".to_owned())));
            lines.extend(state(&status.audio, "playing through "));
            lines.extend(status.faults.clone().map(Line::Warning));
        }
        DevicePage::MidiOut => {
            lines.push(Line::Heading("Destinations: the synths that a track can be sent to"));
            lines.extend(tables(frame, StudioList::Destination));
            let tip = "Names a synth on a MIDI port. A track's own menu sends it there.";
            lines.push(button("+ destination", WindowAction::Open(Topic::AddDestination), tip));
            lines.extend(state(&status.midi, "sending to "));
            lines.push(Line::Heading("Tracks without a destination"));
            lines.extend(top_fields(status, &[("also go to", "midi.out")]));
        }
        DevicePage::MidiIn => {
            lines.push(Line::Heading("Inputs"));
            lines.extend(port_switches(status, PortList::MidiIn));
            lines.extend(status.monitor.clone().map(Line::Note));
            lines.push(Line::Heading("Keyboard zones; without one, keys set the chord"));
            lines.extend(tables(frame, StudioList::Keyboard));
            let tip = "Gives some keys a job: chords, transposing, planting or playing.";
            lines.push(button("+ zone", edit(StudioEdit::AddKeyboard), tip));
            lines.push(Line::Heading("Mappings"));
            lines.extend(tables(frame, StudioList::Map));
            let tip = "Then click a knob or a button here, and move a control. Key: l";
            lines.push(button("+ mapping", WindowAction::Learn, tip));
        }
        DevicePage::Clock => {
            lines.push(Line::Heading("Follow"));
            lines.extend(top_fields(status, &[("clock from", "clock.in")]));
            let link = ("Ableton Link", "clock.link");
            let keys: &[_] = match (status.peers, &status.clock) {
                (Some(_), _) => &[link, ("share start and stop", "clock.link-start")],
                (None, Link::Off) if cfg!(feature = "link") => &[link],
                (None, Link::Off) => &[],
                (None, _) => &[("take its", "clock.follow"), ("if it is lost", "clock.lost")],
            };
            lines.extend(top_fields(status, keys));
            lines.extend(state(&status.clock, ""));
            lines.push(Line::Heading("Send clock to"));
            lines.extend(port_switches(status, PortList::ClockOut));
            lines.extend(state(&status.clock_out, "sending to "));
        }
        DevicePage::Record => lines = take_lines(status),
    }
    lines
}

fn take_lines(status: &Status) -> Vec<Line> {
    let is_recording = matches!(status.recording, Link::Working(_));
    let label = if is_recording { "End the take" } else { "Start a take" };
    let tip = "A take keeps every note and knob, and becomes audio or MIDI afterwards. Key: R";
    let mut lines = vec![button(label, ask(StudioRequest::Record), tip)];
    lines.extend(state(&status.recording, "recording "));
    let Some(take) = &status.last_take else { return lines };
    lines.push(Line::Heading("Export the last take"));
    let name = take.file_stem().unwrap_or_default().to_string_lossy();
    let mut export = Control::new(name, Shows::Value(String::new()), WindowAction::CopyFolder, "");
    export.tip = "Click to copy the name of its folder.";
    export.pills = vec![
        ("MIDI", ask(StudioRequest::Export(TakeFormat::Midi)), "Writes a MIDI file beside it."),
        ("stems", ask(StudioRequest::Export(TakeFormat::Stems)), "Writes a WAV for each track."),
        ("audio", ask(StudioRequest::Export(TakeFormat::Audio)), "Writes a WAV beside it."),
    ];
    lines.push(export.into());
    lines.extend(take.parent().map(|folder| Line::Note(format!("in {}", folder.display()))));
    lines.extend(status.export.map(Line::Progress));
    lines
}

pub(super) fn draw(drawing: &mut Drawing, frame: Frame, mut area: Rect, page: DevicePage) {
    let (lines, palette) = (lines(frame, page), frame.palette);
    for index in scrolled(drawing, frame, area, lines.len(), LINE) {
        let place = area.cut_top(LINE).inset(0.0, 1.0);
        let mut words = place.inset(8.0, 0.0);
        match &lines[index] {
            Line::Heading(text) => {
                drawing.text(words.cut_bottom(18.0), text, Type::Caption, palette.quiet);
                drawing.block(Rect { y: place.bottom(), height: 1.0, ..words }, palette.raised);
            }
            line @ (Line::Note(text) | Line::Warning(text)) => {
                let ink =
                    if matches!(line, Line::Note(_)) { palette.quiet } else { palette.warning };
                drawing.offer(place, HitTarget::Label, || printable(text));
                drawing.text(words, &printable(text), Type::Caption, ink);
            }
            Line::Progress(share) => {
                let percent = format!("{:.0}%", 100.0 * share);
                drawing.aligned(
                    words.cut_right(36.0),
                    &percent,
                    Type::Body,
                    Align::Right,
                    palette.text,
                );
                let rail = words.centred(words.width, 4.0);
                drawing.block(rail, palette.line);
                drawing.block(Rect { width: rail.width * share, ..rail }, palette.text);
            }
            Line::Control(control) => draw_control(drawing, frame, place, control),
        }
    }
}

fn draw_control(drawing: &mut Drawing, frame: Frame, mut area: Rect, control: &Control) {
    area.cut_left(if control.is_indented { INDENT } else { 0.0 });
    let (palette, target) = (frame.palette, HitTarget::Button(control.action.clone()));
    let is_button = matches!(control.shows, Shows::Button);
    let width =
        if is_button { drawing.measure(&control.label, Type::Body) + 16.0 } else { area.width };
    let area = Rect { width: width.min(area.width), ..area }.inset(0.0, 1.0);
    if drawing.offer(area, target, || control.tip.replace('`', "")) {
        drawing.rounded(area, 5.0, palette.raised);
    }
    drawing.outline(area, 5.0, 1.0, palette.quiet.faded(if is_button { 0.6 } else { 0.0 }));
    let mut area = area.inset(8.0, 0.0);
    for (label, action, tip) in &control.pills {
        draw_pill(drawing, frame, &mut area, label, HitTarget::Button(action.clone()), tip);
    }
    if let Shows::Switch(is_on) = control.shows {
        draw_switch(drawing, frame, area.cut_right(24.0), is_on.then_some(palette.text));
        area.cut_right(6.0);
    }
    match control.activity.map(|is_active| (is_active, area.cut_right(14.0).centred(7.0, 7.0))) {
        Some((true, lamp)) => drawing.dot(lamp, palette.gardener),
        Some((false, lamp)) => drawing.outline(lamp, 7.0, 1.0, palette.quiet),
        None => {}
    }
    let is_title = is_button
        || !control.pills.is_empty()
        || matches!(control.action, WindowAction::ToggleItem(_));
    let (label_ink, value_ink) =
        if is_title { (palette.text, palette.quiet) } else { (palette.newborn, palette.text) };
    let width = drawing.text(area, &printable(&control.label), Type::Body, label_ink);
    area.cut_left(width + 10.0);
    if let Shows::Value(value) = &control.shows {
        drawing.aligned(area, &printable(value), Type::Body, Align::Right, value_ink);
    }
}
