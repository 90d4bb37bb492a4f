//! How the window and the LED wall are set up. Both belong to the studio, not to a piece.

use crate::life::Size;
use crate::piece::{Param, choice, settings};

pub const SCALES: (f32, f32) = (0.75, 4.0);
/// The window's width and height at scale 1.
const USUAL_SIZE: (f32, f32) = (1200.0, 620.0);
/// Pixels along a side of the largest window or picture.
pub const LONGEST_SIDE: u32 = 8192;
const PLACE: Param = Param::whole(-32_000, 32_000).unit("pixels").or("auto").local();

choice! {
    /// A set of colours.
    pub enum Theme "theme" {
        /// Light cells on near black.
        Dark "dark",
        /// Ink on paper, for bright rooms.
        Light "light",
    }
}

choice! {
    /// What the colour of a live cell tells.
    pub enum Colouring "colouring" {
        /// Newborn cells stand out, and fade as they grow old.
        Age "age",
        /// Still lifes, oscillators and spaceships each have a colour and a shape.
        Creature "creature",
    }
}

settings! {
    /// How the window looks.
    #[derive(Copy)]
    pub struct WindowSettings {
        /// The window's colours.
        theme "window.theme": Theme = Theme::Dark, Theme::PARAM.local();
        /// Size of text and controls; 2 suits a dense screen under X11.
        scale "window.scale": f32 = 1.0, Param::number(SCALES.0 as f64, SCALES.1 as f64).local();
        /// What the colour of a live cell tells.
        colouring "window.cells": Colouring = Colouring::Age, Colouring::PARAM.local();
        /// Notes swell gently instead of flashing.
        calm "window.calm": bool = false, Param::toggle().local();
        /// Shows only the board, in a window without a border, for a projector.
        stage "window.stage": bool = false, Param::toggle().local();
        /// Width by height in pixels when it opens. Auto follows the scale.
        size "window.size": Option<Size> = None, Param::text().or("auto").local();
        /// Where its left side opens on the desktop, as on a projector beside the main screen.
        left "window.left": Option<i32> = None, PLACE;
        /// Where its top opens on the desktop.
        top "window.top": Option<i32> = None, PLACE;
    }
}

impl WindowSettings {
    /// The width and height, in pixels, that a window or a picture starts with.
    pub fn first_size(&self) -> (u32, u32) {
        let usual = |side: f32| (side * self.scale).round() as u32;
        let usual = Size { width: usual(USUAL_SIZE.0), height: usual(USUAL_SIZE.1) };
        let Size { width, height } = self.size.unwrap_or(usual);
        (width.min(LONGEST_SIDE), height.min(LONGEST_SIDE))
    }
}

settings! {
    /// An LED matrix that mirrors the board.
    pub struct WallSettings {
        /// Where to send DDP: HOST or HOST:PORT. The port is 4048 unless given.
        address "wall.address": Option<String> = None, Param::text().or("none").local();
        /// Columns by rows of LEDs. Auto is one LED for each cell of the board.
        size "wall.size": Option<Size> = None, Param::text().or("auto").local();
        /// Every second row is wired from right to left.
        serpentine "wall.serpentine": bool = false, Param::toggle().local();
        /// From dark to full power.
        brightness "wall.brightness": f32 = 0.5, Param::amount().local();
    }
}
