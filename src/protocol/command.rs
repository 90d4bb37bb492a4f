//! What can be asked of the sequencer, whoever asks.

use std::sync::Arc;

use super::{Next, TrackControl};
use crate::life::{Orientation, Pattern};
use crate::music::Tick;
use crate::piece::{Arrangement, DocumentId, Key, Piece, Revision, Value};
use crate::setlist::Turn;

/// An instruction to the sequencer. Those that change the music wait for the step, beat or bar
/// that the piece's `quantize` names. Variants that are hidden from these docs are internal.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Command {
    /// Plays on from where the piece stands.
    Start,
    /// Stops, and ends every note.
    Stop,
    /// Goes back to the first bar, and plays.
    Restart,
    /// Moves at once to so many ticks from the first bar, keeping the current settings. A jump
    /// past what has been played must compute every bar on the way.
    Locate(Tick),
    /// Closes the piece on its tonic within a few bars.
    End,
    /// Sets a parameter; [`Piece::key`] gives its key.
    Set(Key, Value),
    /// Brings a cell to life or kills it, at once. Columns and rows count from the top left.
    SetCell {
        /// The column.
        x: u32,
        /// The row.
        y: u32,
        /// Its new state.
        alive: bool,
    },
    /// Kills every cell.
    Clear,
    /// Starts a new soup from the next seed.
    Reseed,
    /// Moves the world on by one step: a generation, or as many as its `stride`.
    Step,

    #[doc(hidden)]
    StartOrStop,
    /// Ends every note and silences every output.
    #[doc(hidden)]
    Panic,
    /// Sets a parameter at once for this performance alone: it is no edit, and is never saved.
    #[doc(hidden)]
    SetForStage(Key, Value),
    /// Sets a parameter by its knob's position, from 0 to 1.
    #[doc(hidden)]
    Turn(Key, f64),
    /// Moves a parameter by so many notches.
    #[doc(hidden)]
    Nudge(Key, i32),
    /// Flips a parameter that is on or off.
    #[doc(hidden)]
    Toggle(Key),
    /// Changes to another piece and its own cells on the next bar, while old notes ring out. A
    /// document that has played before goes on as it was left.
    #[doc(hidden)]
    Load(Arc<Piece>),
    /// Counts the piece that plays as this turn of a set list.
    #[doc(hidden)]
    BeginSet(Arc<Turn>),
    /// Says what follows the turn with the serial `after`, or with `None` whatever plays.
    #[doc(hidden)]
    Queue { after: Option<u64>, next: Next },
    /// Changes to the piece that is queued, by its transition.
    #[doc(hidden)]
    NextPiece,
    /// Forgets the set list, while the piece plays on.
    #[doc(hidden)]
    LeaveSet,
    /// Forgets a document that has been left.
    #[doc(hidden)]
    Forget(DocumentId),
    /// Takes the changes made to a document's file on the next bar, and keeps the world.
    #[doc(hidden)]
    Revise(Arc<Revision>),
    /// Adds, removes or moves a track, a modulation or a placed pattern, at once.
    #[doc(hidden)]
    Arrange(Arrangement),
    /// A command for one track, aimed at the track of this name instead.
    #[doc(hidden)]
    OnTrack(Arc<str>, Box<Command>),
    /// On the next bar, plays the piece from its first cells and not from where it was saved.
    #[doc(hidden)]
    FromTop,
    /// Gives a document the name that it has been saved under.
    #[doc(hidden)]
    Rename(DocumentId, Arc<str>),
    /// Makes the `SetCell`s that follow one step of undo, as in a stroke of the mouse.
    #[doc(hidden)]
    BeginStroke,
    #[doc(hidden)]
    EndStroke,
    /// Adds a pattern with its top left corner `at` a cell, or in the middle of the board.
    #[doc(hidden)]
    Stamp { pattern: Arc<Pattern>, at: Option<(i32, i32)> },
    /// Moves the cells right and down.
    #[doc(hidden)]
    Shift(i32, i32),
    /// Rotates or mirrors the cells.
    #[doc(hidden)]
    Orient(Orientation),
    /// Moves the board right and down over its world, at once.
    #[doc(hidden)]
    Pan(i32, i32),
    /// Zooms out by so many powers of two, about a cell of the board or else its middle, at once.
    #[doc(hidden)]
    Zoom { steps: i32, at: Option<(u32, u32)> },
    /// In 3D: shows a layer, counted from 0, on which cells are then drawn and stamped.
    #[doc(hidden)]
    SelectLayer(u32),
    #[doc(hidden)]
    Undo,
    #[doc(hidden)]
    Redo,
    /// Keeps the settings and cells as a scene, counted from 1.
    #[doc(hidden)]
    StoreScene(u8),
    /// Changes to a scene on the next bar.
    #[doc(hidden)]
    RecallScene(u8),
    /// From the next bar, loops the last `keep` bars as they were heard, or lets the loop go.
    #[doc(hidden)]
    Loop(bool),
    #[doc(hidden)]
    ToggleLoop,
    /// Plays a fill. A button says when it goes down and up; `None` plays to the end of the bar.
    #[doc(hidden)]
    Fill(Option<bool>),
    /// While this is on, changes to settings and cells are for now, and are taken back after.
    #[doc(hidden)]
    Temp(bool),
    #[doc(hidden)]
    ToggleTemp,
    /// Makes these MIDI keys the harmony on the next beat, or at once just after one.
    /// A single key sets the root.
    #[doc(hidden)]
    HoldChord(Vec<u8>),
    /// Returns from a held chord to the piece's own.
    #[doc(hidden)]
    FollowChords,
    /// Plants a cell, or a glider, ahead of a track's playhead in the row nearest to a MIDI key.
    #[doc(hidden)]
    Plant { track: u8, key: u8, glider: bool },
    /// Plays a MIDI key on a track's voice at once. Velocity 0 releases it.
    #[doc(hidden)]
    Play { track: u8, key: u8, velocity: u8 },
    /// Moves a wheel, pedal or knob of a track's synth, at once.
    #[doc(hidden)]
    Control { track: u8, control: TrackControl, value: u16 },
    /// Sets a parameter while a button is down, and gives the earlier value back on its release.
    #[doc(hidden)]
    Momentary { key: Key, value: Value, is_down: bool },
    /// Tells the time of day, which a piece with `clock` on writes on its board.
    #[doc(hidden)]
    Time { hour: u8, minute: u8 },
}
