//! The selected track's notes down the left of the board, and its beats along the top.

use crate::protocol::Row;
use crate::view::{Align, Drawing, Frame, HitTarget, Rect, Type};

/// The least room for a row's name, a beat's mark and a bar's number.
const LABEL_HEIGHT: f32 = 12.0;
const LEAST_BEAT: f32 = 6.0;
const LEAST_BAR: f32 = 40.0;

pub(super) fn draw_rows(drawing: &mut Drawing, frame: Frame, width: f32) {
    let Some(track) = frame.selected_track() else { return };
    let (grid, colour) = (drawing.grid, frame.palette.track(frame.state.track));
    let strip = Rect { x: grid.area.x - width, width: width - 8.0, ..grid.region(track.region) };
    drawing.offer(strip, HitTarget::Label, || {
        format!("What each row plays now on {}; the chord's notes are in its colour.", track.name)
    });
    let size = if grid.pitch >= 16.0 { Type::Body } else { Type::Caption };
    let mut lowest_free = f32::INFINITY;
    let mut below = None;
    for (row, plays) in (0..track.region.height).zip(&track.rows) {
        let y = track.region.y_of(row);
        let area = Rect { x: strip.x, width: strip.width, ..grid.cell(0, y) };
        let (name, size, ink) = match *plays {
            Row::Silent => continue,
            Row::Drum(name) => (name.to_owned(), Type::Caption, colour),
            Row::Pitched { pitch, in_chord } => {
                let ink = if in_chord { colour } else { frame.palette.quiet };
                (pitch.name_in(frame.snapshot.tonic), size, ink)
            }
        };
        if area.centre().y > lowest_free {
            continue;
        }
        // Rows that share a note are named once, and ticked above that.
        if below.replace(plays) == Some(plays) {
            let tick = Rect { x: area.right() - 4.0, width: 4.0, ..area };
            drawing.block(
                tick.centred(if grid.pitch >= LABEL_HEIGHT { 4.0 } else { 0.0 }, 1.0),
                ink.faded(0.6),
            );
            continue;
        }
        let crowded = if grid.pitch >= LABEL_HEIGHT { 0.0 } else { LABEL_HEIGHT + 4.0 };
        lowest_free = area.centre().y - crowded;
        // A drum's name may reach as far as the window's side.
        let area = Rect { x: 0.0, width: area.right(), ..area };
        drawing.aligned(area, &name, size, Align::Right, ink);
    }
}

/// Counts from the region's first column, as a forward sweep that starts on a bar line does.
pub(super) fn draw_beats(drawing: &mut Drawing, frame: Frame, height: f32) {
    let Some(track) = frame.selected_track() else { return };
    let (grid, meter) = (drawing.grid, frame.snapshot.meter);
    let strip = Rect { y: grid.area.y - height, height: height - 4.0, ..grid.region(track.region) };
    drawing.offer(strip, HitTarget::Label, || {
        format!("The bars and beats in one sweep of {}.", track.name)
    });
    let width_of = |ticks: u64| ticks as f32 / track.step_ticks.max(1) as f32 * grid.pitch;
    // Where bars are narrow, every second, fourth or eighth is numbered.
    let numbered =
        ((LEAST_BAR / width_of(meter.bar())).ceil() as u64).clamp(1, 1 << 16).next_power_of_two();
    let marked = if width_of(meter.pulse()).max(grid.pitch) >= LEAST_BEAT {
        meter.pulse()
    } else {
        meter.bar()
    };
    for column in 0..track.region.width {
        let (ticks, x) =
            (u64::from(column) * track.step_ticks, strip.x + column as f32 * grid.pitch);
        let mut mark = Rect::new(x, strip.y, 1.0, strip.height);
        if ticks.is_multiple_of(numbered * meter.bar()) {
            let number = (ticks / meter.bar() + 1).to_string();
            drawing.block(mark.cut_bottom(13.0), frame.palette.quiet);
            let label = Rect::new(x + 5.0, strip.bottom() - 15.0, strip.right() - x, 12.0);
            let width = drawing.measure(&number, Type::Caption);
            if width <= label.width {
                drawing.text(label, &number, Type::Caption, frame.palette.quiet);
            }
        } else if ticks.is_multiple_of(marked) && width_of(marked).max(grid.pitch) >= LEAST_BEAT {
            drawing.block(mark.cut_bottom(3.0), frame.palette.quiet.faded(0.7));
        }
    }
}
