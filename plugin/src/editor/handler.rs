//! Carries pixels and events between a window and the editor.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use baseview::dpi::NativeSize;
use baseview::{
    DamageArea, Event, EventStatus, HandlerError, WindowContext, WindowHandler, WindowSize,
};
use keyboard_types::KeyState;
use lifesynth::unstable::control::Editor;
use lifesynth::unstable::control::window::{Effect, Input};
use lifesynth::unstable::view::{SCALES, WindowAction, WindowSettings};

use super::input;
use super::surface::Surface;
use crate::instance::Instance;

/// The wait for another try at a frame that could not be drawn.
const RETRY: Duration = Duration::from_millis(250);

#[derive(Debug, thiserror::Error)]
#[error("the instrument does not answer")]
struct NoAnswer;

struct Shown {
    instance: Arc<Instance>,
    surface: Surface,
    editor: Editor,
    /// Pixels to a point. The scale that a project keeps is the player's own, without this.
    density: f32,
    /// On X11, copied text lasts only as long as this does.
    clipboard: Option<arboard::Clipboard>,
    mouse: input::Mouse,
    opened: Instant,
}

pub struct Handler {
    window: WindowContext,
    shown: RefCell<Shown>,
}

impl Handler {
    pub fn new(
        window: WindowContext,
        instance: Arc<Instance>,
        host_scale: Option<f64>,
    ) -> Result<Self, HandlerError> {
        let surface = Surface::new(&window)?;
        let system = NativeSize::<u32>::IS_LOGICAL.then(|| window.scale_factor());
        let density = system.or(host_scale).unwrap_or(1.0) as f32;
        let settings = instance.with(|instrument| instrument.window).ok_or(NoAnswer)?;
        let (snapshot, status) = instance.view().ok_or(NoAnswer)?;
        let settings = WindowSettings { scale: settings.scale * density, ..settings };
        let (editor, opened) = (Editor::new(settings, &snapshot, &status), Instant::now());
        let shown = Shown {
            instance,
            surface,
            editor,
            density,
            clipboard: None,
            mouse: Default::default(),
            opened,
        };
        Ok(Self { window, shown: RefCell::new(shown) })
    }

    /// On macOS and Windows the system calls the handler, and a panic must not unwind into it.
    fn guarded<T>(&self, act: impl FnOnce(&mut Shown) -> T) -> Option<T> {
        let mut shown = self.shown.try_borrow_mut().ok()?;
        catch_unwind(AssertUnwindSafe(|| act(&mut shown))).ok()
    }
}

impl WindowHandler for Handler {
    fn draw(&self) -> Result<(), HandlerError> {
        let size = self.window.size().physical;
        let wait = self.guarded(|shown| shown.draw((size.width, size.height))).transpose()?;
        self.window.request_redraw_after(wait.unwrap_or(RETRY));
        Ok(())
    }

    fn damage(&self, _: DamageArea) {
        self.guarded(|shown| shown.editor.uncover());
    }

    fn resized(&self, _: WindowSize) -> Result<(), HandlerError> {
        self.guarded(|shown| shown.editor.uncover());
        Ok(())
    }

    fn on_event(&self, event: Event) -> EventStatus {
        let input = self.guarded(|shown| shown.input_of(&event)).flatten();
        let Some(input) = input else { return EventStatus::Ignored };
        // Keys come only to a window that has taken the focus.
        if matches!(input, Input::Press(_)) && !self.window.has_focus() {
            let _ = self.window.focus();
        }
        self.guarded(|shown| shown.take(input));
        self.window.request_redraw();
        EventStatus::Captured
    }
}

impl Shown {
    /// `None` for what is left to the host, as the space bar is.
    fn input_of(&mut self, event: &Event) -> Option<Input> {
        match event {
            Event::Mouse(event) => self.mouse.input_of(event),
            Event::Keyboard(event) if event.state == KeyState::Down => {
                let keystroke = input::keystroke(event)?;
                let action = WindowAction::of_key(&keystroke.to_string());
                let is_ours =
                    self.editor.is_typing() || !action.is_some_and(|it| it.belongs_to_host());
                is_ours.then_some(Input::Key(keystroke))
            }
            _ => None,
        }
    }

    fn take(&mut self, input: Input) {
        let Some((snapshot, _)) = self.instance.view() else { return };
        for effect in self.editor.handle(input, &snapshot, self.opened.elapsed()) {
            match effect {
                Effect::Ask(request) => self.instance.ask(request),
                Effect::Say(text) => self.say(text, false),
                Effect::Warn(text) => self.say(text, true),
                Effect::Copy(text) => {
                    if self.with_clipboard(|clipboard| clipboard.set_text(text)).is_some() {
                        self.say("copied".to_owned(), false);
                    }
                }
                Effect::Paste => {
                    let text = self.with_clipboard(arboard::Clipboard::get_text);
                    text.into_iter().for_each(|text| self.take(Input::Pasted(text)));
                }
            }
        }
        let WindowSettings { theme, colouring, calm, scale, .. } = self.editor.settings();
        let scale = (scale / self.density).clamp(SCALES.0, SCALES.1);
        self.instance
            .with(|it| it.window = WindowSettings { theme, colouring, calm, scale, ..it.window });
    }

    fn say(&self, text: String, is_error: bool) {
        self.instance.with(|instrument| instrument.say(text, is_error));
    }

    fn with_clipboard<T>(
        &mut self,
        act: impl FnOnce(&mut arboard::Clipboard) -> Result<T, arboard::Error>,
    ) -> Option<T> {
        let clipboard = self.clipboard.take().map_or_else(arboard::Clipboard::new, Ok);
        let result = clipboard.and_then(|clipboard| act(self.clipboard.insert(clipboard)));
        result.map_err(|error| self.say(format!("cannot use the clipboard: {error}"), true)).ok()
    }

    /// Gives the time until the next frame is due.
    fn draw(&mut self, size: (u32, u32)) -> Result<Duration, HandlerError> {
        let Some((snapshot, status)) = self.instance.view() else { return Ok(RETRY) };
        let frame = self.editor.frame(&snapshot, &status, size, self.opened.elapsed());
        self.surface.show(frame.picture, &frame.changes)?;
        Ok(self.editor.next_frame_due().saturating_sub(self.opened.elapsed()))
    }
}
