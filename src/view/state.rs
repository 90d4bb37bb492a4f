//! What the window remembers that is no part of the music.

use std::sync::Arc;

use super::{Menu, Page, WindowSettings};
use crate::life::Pattern;
use crate::piece::{Key, Piece, Region};
use crate::protocol::StudioItem;

/// Keys and the mouse change it, and the view draws it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ViewState {
    pub settings: WindowSettings,
    /// The selected track, from zero.
    pub track: usize,
    pub side: Side,
    /// The first line shown of the list at the side.
    pub scroll: usize,
    pub panel: Panel,
    /// Whether the card of keys is up.
    pub help: bool,
    /// Whether MIDI learn waits to be told what to map.
    pub choosing: bool,
    /// The pointer's pixel, while it is in the window.
    pub pointer: Option<(f32, f32)>,
    /// The cell that the pointer or the arrow keys last reached.
    pub cursor: Option<(u32, u32)>,
    pub held: Option<HeldPattern>,
    pub menu: Option<Menu>,
    /// Where the selected track's region would be if its handle were let go.
    pub dragged_region: Option<Region>,
    /// The destination, zone or mapping whose keys are shown.
    pub open_item: Option<StudioItem>,
}

/// What stands beside the board.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Side {
    #[default]
    Tracks,
    Settings,
    Patterns,
    Set,
    Devices(DevicePage),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DevicePage {
    Audio,
    MidiOut,
    MidiIn,
    Clock,
    Record,
}

/// A pattern that waits to be stamped.
#[derive(Debug, Clone, PartialEq)]
pub struct HeldPattern {
    pub pattern: Arc<Pattern>,
    /// Its place in the library, unless it was pasted.
    pub entry: Option<usize>,
}

impl HeldPattern {
    /// Where its top left corner falls when its middle is on a cell.
    pub fn corner_at(&self, (x, y): (u32, u32)) -> (i32, i32) {
        let size = self.pattern.size();
        (x as i32 - (size.width / 2) as i32, y as i32 - (size.height / 2) as i32)
    }
}

/// The place in the panel of settings.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Panel {
    pub page: usize,
    pub line: usize,
    /// The value being typed for that line.
    pub typed: Option<String>,
}

impl ViewState {
    pub fn new(settings: WindowSettings) -> Self {
        Self { settings, ..Self::default() }
    }

    /// The panel's pages: the whole piece's, and the selected track's.
    pub fn pages(&self, piece: &Piece) -> Vec<Page> {
        Page::all(piece, self.track)
    }

    pub fn page(&self, piece: &Piece) -> Option<Page> {
        self.pages(piece).get(self.panel.page).copied()
    }

    /// The parameter that is selected in the panel.
    pub fn selected_key(&self, piece: &Piece) -> Option<Key> {
        self.page(piece)?.keys(piece).get(self.panel.line).copied()
    }
}
