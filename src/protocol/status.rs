//! The state of the devices and files around the music, for whatever shows it.

/// What the window and the status line show besides the [`Snapshot`](super::Snapshot).
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Status {
    pub audio: Link,
    pub midi: Link,
    pub clock: Link,
    pub recording: Link,
    /// The recent peak of the left and right output, where 1 is full scale.
    pub peak: [f32; 2],
    /// Dropouts and late or dropped notes so far, in words.
    pub faults: Option<String>,
    /// What MIDI learn is waiting to map.
    pub learning: Option<String>,
    /// The last message from a controller, in words.
    pub monitor: Option<String>,
    /// The last few, oldest first.
    pub messages: Vec<Message>,
}

/// One connection to the world outside, with a few words about it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Link {
    #[default]
    Off,
    Working(String),
    /// Wanted, but absent or failed.
    Waiting(String),
}

/// A confirmation or an error for the player.
#[derive(Debug, Clone, PartialEq)]
pub struct Message {
    pub text: String,
    pub is_error: bool,
    /// Seconds since it was raised.
    pub age: f32,
}
