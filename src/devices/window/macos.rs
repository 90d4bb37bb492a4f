//! What minifb lacks or gets wrong on macOS: quitting in order, the focus, the pointer and size of
//! a window without a title bar, and filling the screen.

use std::cell::Cell;

use minifb::HasWindowHandle;
use objc2::rc::Retained;
use objc2::runtime::{NSObject, NSObjectProtocol, ProtocolObject};
use objc2::{DefinedClass, MainThreadMarker, MainThreadOnly, define_class, msg_send};
use objc2_app_kit::{
    NSApplication, NSApplicationDelegate, NSApplicationTerminateReply, NSView, NSWindow,
    NSWindowCollectionBehavior, NSWindowStyleMask,
};
use raw_window_handle::RawWindowHandle;

define_class!(
    /// Notes Cmd-Q and the Dock's Quit, which would otherwise end the process with notes left on.
    // SAFETY: `NSObject` asks nothing of a subclass, and this one has no `Drop`.
    #[unsafe(super(NSObject))]
    #[thread_kind = MainThreadOnly]
    #[ivars = Cell<bool>]
    struct QuitWatcher;

    // SAFETY: the protocol asks nothing more than `NSObject` gives.
    unsafe impl NSObjectProtocol for QuitWatcher {}

    // SAFETY: the one method has the signature that the protocol declares.
    unsafe impl NSApplicationDelegate for QuitWatcher {
        #[unsafe(method(applicationShouldTerminate:))]
        fn should_terminate(&self, _: &NSApplication) -> NSApplicationTerminateReply {
            self.ivars().set(true);
            NSApplicationTerminateReply::TerminateCancel
        }
    }
);

/// AppKit's own objects behind a minifb window.
pub(super) struct Cocoa {
    /// What the picture is drawn in.
    view: Retained<NSView>,
    window: Retained<NSWindow>,
    /// The application does not keep its delegate alive.
    watcher: Retained<QuitWatcher>,
}

impl Cocoa {
    /// `None` off the main thread.
    pub fn new(window: &minifb::Window) -> Option<Self> {
        let main = MainThreadMarker::new()?;
        let RawWindowHandle::AppKit(handle) = window.window_handle().ok()?.as_raw() else {
            return None;
        };
        // SAFETY: the handle is that of the open window's view, and this is the main thread.
        let view: Retained<NSView> = unsafe { Retained::retain(handle.ns_view.as_ptr().cast()) }?;
        let watcher = QuitWatcher::alloc(main).set_ivars(Cell::new(false));
        // SAFETY: this is the signature of `NSObject`'s `init`.
        let watcher: Retained<QuitWatcher> = unsafe { msg_send![super(watcher), init] };
        let window = view.window()?;
        window.setCollectionBehavior(NSWindowCollectionBehavior::FullScreenPrimary);
        NSApplication::sharedApplication(main)
            .setDelegate(Some(ProtocolObject::from_ref(&*watcher)));
        Some(Self { view, window, watcher })
    }

    pub fn is_asked_to_quit(&self) -> bool {
        self.watcher.ivars().get()
    }

    pub fn has_focus(&self) -> bool {
        self.window.isKeyWindow()
    }

    /// In points, which the system enlarges on a dense screen.
    pub fn size(&self) -> (usize, usize) {
        let size = self.view.bounds().size;
        (size.width as usize, size.height as usize)
    }

    /// From the picture's top left corner.
    pub fn pointer(&self) -> (f32, f32) {
        let in_window = self.window.mouseLocationOutsideOfEventStream();
        let from_bottom = self.view.convertPoint_fromView(in_window, None);
        (from_bottom.x as f32, (self.view.bounds().size.height - from_bottom.y) as f32)
    }

    pub fn set_full_screen(&self, is_full: bool) {
        if self.window.styleMask().contains(NSWindowStyleMask::FullScreen) != is_full {
            self.window.toggleFullScreen(None);
        }
    }
}
