//! What a key or a click can mean.

use crate::life::Orientation;
use crate::piece::Key;
use crate::protocol::{Command, Request, StudioItem};

use super::{Handle, Page, RhythmEdit, Side, Topic};

/// What a key or a button does.
#[derive(Debug, Clone, PartialEq)]
pub enum WindowAction {
    Ask(Request),
    /// Moves a parameter by so many notches.
    Nudge(Key, i32),
    /// Changes the tempo by so many beats a minute.
    ChangeTempo(i32),
    SkipBars(i64),
    Freeze,
    /// Selects a track, counted from zero.
    SelectTrack(usize),
    BrowseTracks(i32),
    /// Mutes a track, or without one the selected track.
    Mute(Option<usize>),
    Solo(Option<usize>),
    Hold(Option<usize>),
    MoveCursor(i32, i32),
    /// Flips the cell at the cursor, or stamps the pattern in hand.
    Press,
    /// Takes up a pattern of the library.
    TakePattern(usize),
    BrowsePatterns(i32),
    /// Turns the pattern in hand, or else the board.
    Orient(Orientation),
    Pan(i32, i32),
    /// Shows the whole pattern.
    Fit,
    /// In 3D, shows a layer so much deeper.
    BrowseLayers(i32),
    Copy,
    Paste,
    /// Closes or drops whatever was opened or taken up last.
    Back,
    ShowSide(Side),
    ShowPage(Page),
    ShowSetting(Key),
    Open(Topic),
    /// Opens the selected track's menu.
    TrackMenu,
    /// Saves the piece, and first asks for a name if it has no file.
    Save,
    EditRhythm(RhythmEdit),
    /// Shows or hides the keys of a destination, zone or mapping.
    ToggleItem(StudioItem),
    /// Puts the folder of the last take on the clipboard.
    CopyFolder,
    /// Puts the command that plays the set list's piece again on the clipboard.
    CopyReplay,
    TogglePanel,
    BrowsePages(i32),
    Learn,
    Help,
    ToggleStage,
    ToggleTheme,
    ToggleColouring,
    ToggleCalm,
    Zoom(i32),
}

impl WindowAction {
    /// Whether a plug-in leaves it to its host.
    pub fn belongs_to_host(&self) -> bool {
        use Command::{NextPiece, Restart, StartOrStop};
        matches!(
            self,
            Self::Ask(Request::Command(StartOrStop | Restart | NextPiece))
                | Self::Ask(
                    Request::Quit | Request::TapTempo | Request::Studio(_) | Request::Set(_)
                )
                | Self::ChangeTempo(_)
                | Self::SkipBars(_)
                | Self::ShowSide(Side::Devices(_) | Side::Set)
                | Self::Open(Topic::SendTrack(_))
        )
    }
}

/// What lies under the pointer.
#[derive(Debug, Clone, PartialEq)]
pub enum HitTarget {
    Board,
    Button(WindowAction),
    /// A button that closes the open menu.
    Entry(WindowAction),
    /// A track's strip. A click selects it, and a right click opens its menu.
    Strip(usize),
    /// Dragged sideways.
    Fader(Key),
    Handle(Handle),
    /// Recalled by a click and stored by a right click. Counted from 1.
    Scene(u8),
    /// Turned by dragging up and down, or by the wheel.
    Knob(Key),
    /// A parameter's line in the panel. A click selects it, and a drag sideways turns it.
    Line(Key),
    /// The value on such a line, which a click opens for typing.
    Value(Key),
    /// The list at the side, which the wheel scrolls.
    List,
    /// Has a tip, and does nothing when clicked.
    Label,
}
