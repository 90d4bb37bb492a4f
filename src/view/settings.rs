//! How the window and the LED wall are set up. Both belong to the studio, not to a piece.

use crate::piece::{Param, choice, settings};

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
        /// Size of text and controls; 2 suits a dense screen.
        scale "window.scale": f32 = 1.0, Param::number(0.75, 4.0).local();
        /// What the colour of a live cell tells.
        colouring "window.cells": Colouring = Colouring::Age, Colouring::PARAM.local();
        /// Notes swell gently instead of flashing.
        calm "window.calm": bool = false, Param::toggle().local();
        /// Shows only the board, in a window without a border, for a projector.
        stage "window.stage": bool = false, Param::toggle().local();
    }
}

settings! {
    /// An LED matrix that mirrors the board.
    pub struct WallSettings {
        /// Where to send DDP: HOST or HOST:PORT. The port is 4048 unless given.
        address "wall.address": Option<String> = None, Param::text().or("none").local();
        /// Every second row is wired from right to left.
        serpentine "wall.serpentine": bool = false, Param::toggle().local();
        /// From dark to full power.
        brightness "wall.brightness": f32 = 0.5, Param::amount().local();
    }
}
