//! Puts pixels in a window on Windows and macOS.

use std::num::NonZeroU32;

use baseview::{HandlerError, WindowContext};
use lifesynth::unstable::view::{Painter, Pixels};
use softbuffer::{Context, Rect};

pub struct Surface(softbuffer::Surface<WindowContext, WindowContext>);

impl Surface {
    pub fn new(window: &WindowContext) -> Result<Self, HandlerError> {
        Ok(Self(softbuffer::Surface::new(&Context::new(window.clone())?, window.clone())?))
    }

    pub fn show(&mut self, picture: &Painter, changes: &[Pixels]) -> Result<(), HandlerError> {
        let changes: Vec<Rect> = changes.iter().filter_map(rect_of).collect();
        if let Some(whole) = rect_of(&picture.bounds()).filter(|_| !changes.is_empty()) {
            self.0.resize(whole.width, whole.height)?;
            let mut buffer = self.0.buffer_mut()?;
            buffer.copy_from_slice(picture.pixels());
            buffer.present_with_damage(&changes)?;
        }
        Ok(())
    }
}

fn rect_of(area: &Pixels) -> Option<Rect> {
    let side = |from: i32, to: i32| NonZeroU32::new((to - from).try_into().ok()?);
    let (width, height) = (side(area.left, area.right)?, side(area.top, area.bottom)?);
    Some(Rect { x: area.left.try_into().ok()?, y: area.top.try_into().ok()?, width, height })
}
