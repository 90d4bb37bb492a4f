//! The desktop's clipboard, for patterns as text.

/// Connects on first use. On X11, copied text lasts only as long as this does.
#[derive(Default)]
pub struct Clipboard(Option<arboard::Clipboard>);

#[derive(Debug, thiserror::Error)]
pub enum ClipboardError {
    #[error("the clipboard holds no text; copy a pattern as RLE first")]
    NoText,
    #[error("cannot use the clipboard: {0}")]
    Unavailable(arboard::Error),
}

impl From<arboard::Error> for ClipboardError {
    fn from(error: arboard::Error) -> Self {
        match error {
            arboard::Error::ContentNotAvailable => Self::NoText,
            other => Self::Unavailable(other),
        }
    }
}

impl Clipboard {
    pub fn read(&mut self) -> Result<String, ClipboardError> {
        Ok(self.connection()?.get_text()?)
    }

    pub fn write(&mut self, text: &str) -> Result<(), ClipboardError> {
        Ok(self.connection()?.set_text(text)?)
    }

    fn connection(&mut self) -> Result<&mut arboard::Clipboard, arboard::Error> {
        let connection = self.0.take().map_or_else(arboard::Clipboard::new, Ok)?;
        Ok(self.0.insert(connection))
    }
}
