//! The editor: the program's own view, in a window inside the host's.

mod handler;
mod input;
#[cfg_attr(target_os = "linux", path = "surface_x11.rs")]
mod surface;

use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};

use baseview::dpi::NativeSize;
use baseview::{Window, WindowSettings};
use clack_extensions::gui::{
    AspectRatioStrategy, GuiApiType, GuiConfiguration, GuiResizeHints, GuiSize, PluginGuiImpl,
    Window as Parent,
};
use clack_plugin::prelude::PluginError;
use lifesynth::Size;
use lifesynth::unstable::view::LONGEST_SIDE;

use crate::main_thread::MainThread;
use handler::Handler;

/// In the host's units.
const SMALLEST: GuiSize = GuiSize { width: 360, height: 260 };

/// The host's sizes are in pixels, except on macOS, where the system scales them.
#[derive(Default)]
pub struct EditorWindow {
    window: RefCell<Option<Window>>,
    /// Pixels to a point, if the host has said.
    scale: Cell<Option<f64>>,
    size: Cell<Option<GuiSize>>,
}

impl EditorWindow {
    fn scale(&self) -> f64 {
        self.scale.get().unwrap_or(1.0)
    }

    fn with(
        &self,
        act: impl FnOnce(&Window) -> Result<(), baseview::Error>,
    ) -> Result<(), PluginError> {
        Ok(self.window.borrow().as_ref().map_or(Ok(()), act)?)
    }

    fn close(&self) {
        let window = self.window.take();
        // Dropping it passes on a panic of its thread.
        let _ = catch_unwind(AssertUnwindSafe(|| drop(window)));
    }
}

impl Drop for EditorWindow {
    fn drop(&mut self) {
        self.close();
    }
}

fn native(size: GuiSize) -> NativeSize<u32> {
    NativeSize::new(size.width, size.height)
}

fn within_limits(size: GuiSize) -> GuiSize {
    GuiSize {
        width: size.width.clamp(SMALLEST.width, LONGEST_SIDE),
        height: size.height.clamp(SMALLEST.height, LONGEST_SIDE),
    }
}

impl PluginGuiImpl for MainThread<'_> {
    fn is_api_supported(&self, configuration: GuiConfiguration) -> bool {
        !configuration.is_floating
            && Some(configuration.api_type) == GuiApiType::default_for_current_platform()
    }

    fn get_preferred_api(&self) -> Option<GuiConfiguration<'_>> {
        let api_type = GuiApiType::default_for_current_platform()?;
        Some(GuiConfiguration { api_type, is_floating: false })
    }

    fn create(&self, configuration: GuiConfiguration) -> Result<(), PluginError> {
        match self.is_api_supported(configuration) {
            true => Ok(()),
            false => Err(PluginError::Message("the editor needs a window of the host's")),
        }
    }

    fn destroy(&self) {
        self.editor.close();
        self.editor.size.set(None);
    }

    fn set_scale(&self, scale: f64) -> Result<(), PluginError> {
        if NativeSize::<u32>::IS_LOGICAL || !(0.5..=8.0).contains(&scale) {
            return Err(PluginError::Message("that scale is not used"));
        }
        self.editor.scale.set(Some(scale));
        Ok(())
    }

    fn get_size(&self) -> Option<GuiSize> {
        self.editor.size.get().or_else(|| {
            let (width, height) = self.shared.instance.with(|it| it.window.first_size())?;
            let scaled = |side: u32| (f64::from(side) * self.editor.scale()).round() as u32;
            Some(within_limits(GuiSize { width: scaled(width), height: scaled(height) }))
        })
    }

    fn can_resize(&self) -> bool {
        true
    }

    fn get_resize_hints(&self) -> Option<GuiResizeHints> {
        Some(GuiResizeHints {
            can_resize_horizontally: true,
            can_resize_vertically: true,
            strategy: AspectRatioStrategy::Disregard,
        })
    }

    fn adjust_size(&self, size: GuiSize) -> Option<GuiSize> {
        Some(within_limits(size))
    }

    fn set_size(&self, size: GuiSize) -> Result<(), PluginError> {
        let size = within_limits(size);
        self.editor.size.set(Some(size));
        let unscaled = |side: u32| (f64::from(side) / self.editor.scale()).round() as u32;
        let kept = Size { width: unscaled(size.width), height: unscaled(size.height) };
        self.shared.instance.with(|instrument| instrument.window.size = Some(kept));
        self.editor.with(|window| window.resize(native(size)))
    }

    fn set_parent(&self, parent: Parent) -> Result<(), PluginError> {
        self.editor.close();
        let size = self.get_size().unwrap_or(SMALLEST);
        self.editor.size.set(Some(size));
        let settings = WindowSettings::new()
            .with_title("lifesynth")
            .with_size(native(size))
            .with_parent(&parent);
        let (instance, scale) = (self.shared.instance.clone(), self.editor.scale.get());
        let window =
            Window::create(settings, move |context| Handler::new(context, instance, scale))?;
        // Some hosts never ask for it to be shown.
        window.show()?;
        self.editor.window.replace(Some(window));
        Ok(())
    }

    fn set_transient(&self, _: Parent) -> Result<(), PluginError> {
        Err(PluginError::Message("the editor does not float"))
    }

    fn show(&self) -> Result<(), PluginError> {
        self.editor.with(Window::show)
    }

    fn hide(&self) -> Result<(), PluginError> {
        self.editor.with(Window::hide)
    }
}
