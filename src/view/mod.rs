//! What the instrument looks like: a snapshot in, pixels and hit areas out.
//!
//! [`compose`] is a pure function that lists shapes, and a [`Painter`] turns them into pixels.

mod action;
mod board;
mod colour;
mod drawing;
mod failure;
mod footer;
mod frame;
mod geometry;
mod header;
mod help;
mod menu;
mod notices;
mod pages;
mod paint;
mod palette;
mod settings;
mod shortcuts;
mod side;
mod state;
mod steps;
mod wall;
mod widgets;

pub use action::{HitTarget, WindowAction};
pub use board::{Grid, Handle};
pub use colour::Colour;
use drawing::{Align, Type};
pub use drawing::{Drawing, Hit};
pub use failure::compose_failure;
use frame::Frame;
pub use geometry::{Point, Rect};
pub use menu::{Entry, Menu, Topic};
pub use pages::Page;
pub use paint::{Form, Painter, Pixels, Shape};
pub use palette::Palette;
pub use settings::{Colouring, LONGEST_SIDE, SCALES, Theme, WallSettings, WindowSettings};
pub use shortcuts::{SHORTCUTS, Shortcut};
pub use state::{DevicePage, HeldPattern, Panel, Side, ViewState};
pub use steps::{RhythmEdit, hits_of};
pub use wall::light_wall;

use crate::protocol::{Snapshot, Status};

const MARGIN: f32 = 20.0;
const HEADER: f32 = 64.0;
const FOOTER: f32 = 34.0;
const SIDE: f32 = 264.0;
/// The names of ports need more.
const DEVICES_SIDE: f32 = 380.0;
/// The least room for everything. In less, the scale shrinks, and then parts are left out.
const ROOMY: (f32, f32) = (760.0, 460.0);
/// The least width at which the tracks stand beside the board.
const WIDE_ENOUGH: f32 = 680.0;
/// In less room than this there is only the board.
const CRAMPED: (f32, f32) = (340.0, 240.0);

/// Lays out the whole window, `size` pixels wide and high.
pub fn compose(
    snapshot: &Snapshot,
    status: &Status,
    state: &ViewState,
    size: (u32, u32),
) -> Drawing {
    let frame = Frame::new(snapshot, status, state);
    let size = (size.0.clamp(1, LONGEST_SIDE), size.1.clamp(1, LONGEST_SIDE));
    let fitting = (size.0 as f32 / ROOMY.0).min(size.1 as f32 / ROOMY.1);
    let scale = state.settings.scale.min(fitting.max(1.0));
    let mut drawing = Drawing::new(size, scale, state.pointer, frame.palette.ground);

    let mut area = drawing.bounds();
    if state.settings.stage || area.width < CRAMPED.0 || area.height < CRAMPED.1 {
        board::draw_alone(&mut drawing, frame, area);
    } else {
        let has_side = area.width >= WIDE_ENOUGH || state.side != Side::Tracks;
        area = area.inset(MARGIN, 0.0);
        let (header, footer) = (area.cut_top(HEADER), area.cut_bottom(FOOTER));
        header::draw(&mut drawing, frame, header);
        area = area.inset(0.0, 8.0);
        if has_side {
            let width = if matches!(state.side, Side::Devices(_)) { DEVICES_SIDE } else { SIDE };
            side::draw(
                &mut drawing,
                frame,
                area.cut_right(width.min(SIDE.max(area.width - 120.0))),
            );
            area.cut_right(MARGIN);
        }
        if area.width >= CRAMPED.0 && area.height >= CRAMPED.1 {
            steps::draw(&mut drawing, frame, area.cut_bottom(steps::HEIGHT));
        }
        board::draw(&mut drawing, frame, area);
        notices::draw(&mut drawing, frame, area);
        if state.menu.is_some() {
            drawing.tip = None;
        }
        footer::draw(&mut drawing, frame, footer);
    }
    menu::draw(&mut drawing, frame);
    if state.help {
        help::draw(&mut drawing, frame);
    }
    drawing
}
