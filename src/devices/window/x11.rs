//! What minifb lacks on X11: every click in order, a wait that input ends, sending only the
//! pixels that changed, and surviving the loss of the display. `docs/architecture.md` names the
//! test that shows the need for each.

use std::cell::OnceCell;
use std::ffi::{CStr, c_int, c_long, c_uint};
use std::time::Duration;
use std::{mem, ptr, thread};

use crossbeam_channel::Sender;
use minifb::HasWindowHandle;
use raw_window_handle::RawWindowHandle;
use x11_dl::xlib::{self, Display, XEvent, Xlib};

use super::{Happened, WindowError};
use crate::control::window::{Button, Input};
use crate::view::{Painter, Pixels};

/// The widest and tallest that X lets a window be.
const LARGEST: c_uint = 0x7fff;

thread_local! {
    /// Where the window's thread reports how it ended.
    static OUTCOME: OnceCell<Sender<Result<(), WindowError>>> = const { OnceCell::new() };
}

/// Runs the window's work on a thread that can be abandoned: when the display goes, Xlib ends the
/// whole process unless its error handler never returns.
pub fn guarded(
    work: impl FnOnce() -> Result<(), WindowError> + Send + 'static,
) -> Result<(), WindowError> {
    let (sender, outcome) = crossbeam_channel::bounded(1);
    let spawned = thread::Builder::new().name("window".to_owned()).spawn(move || {
        OUTCOME.with(|outcome| drop(outcome.set(sender.clone())));
        if let Ok(xlib) = Xlib::open() {
            // SAFETY: both handlers have the signatures that Xlib calls, and neither unwinds.
            unsafe {
                (xlib.XInitThreads)();
                (xlib.XSetIOErrorHandler)(Some(abandon_thread));
                (xlib.XSetErrorHandler)(Some(ignore_error));
            }
        }
        let _ = sender.send(work());
    });
    spawned.map_err(|cause| WindowError::Unavailable(cause.to_string()))?;
    outcome.recv().unwrap_or(Err(WindowError::Lost))
}

extern "C" fn abandon_thread(_: *mut Display) -> c_int {
    OUTCOME.with(|outcome| drop(outcome.get().map(|sender| sender.send(Err(WindowError::Lost)))));
    loop {
        thread::park();
    }
}

/// Requests fail once another program has destroyed the window, which an event also tells.
extern "C" fn ignore_error(_: *mut Display, _: *mut xlib::XErrorEvent) -> c_int {
    0
}

/// A second connection to the display. Only one client may take a window's clicks, and minifb
/// forgets those that end within a frame, so this one lays an invisible window over minifb's.
pub(super) struct Connection {
    xlib: Xlib,
    /// Open from `new` until `drop`, and used by one thread.
    display: *mut Display,
    window: xlib::Window,
}

impl Connection {
    /// `None` if the display takes no second connection.
    pub fn new(window: &minifb::Window) -> Option<Self> {
        let RawWindowHandle::Xlib(handle) = window.window_handle().ok()?.as_raw() else {
            return None;
        };
        let (xlib, window) = (Xlib::open().ok()?, handle.window);
        // SAFETY: a null name means the default display, and the result is checked before use.
        // All zeros are valid attributes, of which only the event mask is read. The class is only read.
        unsafe {
            let display = Some((xlib.XOpenDisplay)(ptr::null())).filter(|open| !open.is_null())?;
            let mut attributes: xlib::XSetWindowAttributes = mem::zeroed();
            attributes.event_mask = xlib::ButtonPressMask
                | xlib::ButtonReleaseMask
                | xlib::PointerMotionMask
                | xlib::LeaveWindowMask;
            let (class, visual) = (xlib::InputOnly as c_uint, ptr::null_mut());
            #[rustfmt::skip]
            let cover = (xlib.XCreateWindow)(
                display, window, 0, 0, LARGEST, LARGEST, 0, 0, class, visual,
                xlib::CWEventMask, &mut attributes,
            );
            (xlib.XMapWindow)(display, cover);
            // By this class a desktop finds the program's entry, and so its icon.
            let name = c"lifesynth".as_ptr().cast_mut();
            let mut class = xlib::XClassHint { res_name: name, res_class: name };
            (xlib.XSetClassHint)(display, window, &mut class);
            // Keys are read through minifb; here they only end a wait.
            let wanted = xlib::KeyPressMask | xlib::ExposureMask | xlib::StructureNotifyMask;
            (xlib.XSelectInput)(display, window, wanted);
            (xlib.XSync)(display, xlib::False);
            Some(Self { xlib, display, window })
        }
    }

    /// Waits until something happens or the time is up, and adds what has.
    pub fn wait(&self, longest: Duration, happened: &mut Happened) {
        // SAFETY: the display is open; `poll` is given one valid entry; `XNextEvent` fills the
        // event, for which all zeros are valid, and does not block while one is pending.
        unsafe {
            if (self.xlib.XPending)(self.display) == 0 {
                let fd = (self.xlib.XConnectionNumber)(self.display);
                let mut connection = libc::pollfd { fd, events: libc::POLLIN, revents: 0 };
                libc::poll(&mut connection, 1, longest.as_micros().div_ceil(1000) as c_int);
            }
            while (self.xlib.XPending)(self.display) > 0 {
                let mut event: XEvent = mem::zeroed();
                (self.xlib.XNextEvent)(self.display, &mut event);
                translate(event, happened);
            }
        }
    }

    /// Sends some areas of a picture. False if the display cannot take its pixels as they are.
    pub fn show(&self, painter: &Painter, areas: &[Pixels]) -> bool {
        let (xlib, display, whole) = (&self.xlib, self.display, painter.bounds());
        let order = if cfg!(target_endian = "big") { xlib::MSBFirst } else { xlib::LSBFirst };
        // SAFETY: the display is open. The image describes the painter's pixels, four bytes each
        // with no gaps; `XPutImage` only reads them, within areas that are clipped to the picture.
        unsafe {
            let screen = (xlib.XDefaultScreen)(display);
            let mut image = xlib::XImage {
                width: whole.width(),
                height: whole.height(),
                format: xlib::ZPixmap,
                data: painter.pixels().as_ptr().cast_mut().cast(),
                byte_order: order,
                bitmap_unit: 32,
                bitmap_bit_order: order,
                bitmap_pad: 32,
                depth: 24,
                bits_per_pixel: 32,
                ..mem::zeroed()
            };
            if (xlib.XDefaultDepth)(display, screen) != 24 || (xlib.XInitImage)(&mut image) == 0 {
                return false;
            }
            let context = (xlib.XDefaultGC)(display, screen);
            for area in areas.iter().map(|area| area.within(whole)).filter(|area| !area.is_empty())
            {
                let (x, y, width, height) =
                    (area.left, area.top, area.width() as c_uint, area.height() as c_uint);
                (xlib.XPutImage)(
                    display,
                    self.window,
                    context,
                    &mut image,
                    x,
                    y,
                    x,
                    y,
                    width,
                    height,
                );
            }
            (xlib.XFlush)(display);
        }
        true
    }

    /// Asks the window manager to fill the window's screen, or to stop.
    pub fn set_full_screen(&self, is_full: bool) {
        // SAFETY: the display is open, the names end in a zero, and all zeros are a valid message.
        unsafe {
            let atom =
                |name: &CStr| (self.xlib.XInternAtom)(self.display, name.as_ptr(), xlib::False);
            let mut message = xlib::XClientMessageEvent {
                type_: xlib::ClientMessage,
                window: self.window,
                message_type: atom(c"_NET_WM_STATE"),
                format: 32,
                ..mem::zeroed()
            };
            message.data.set_long(0, is_full.into());
            message.data.set_long(1, atom(c"_NET_WM_STATE_FULLSCREEN") as c_long);
            let root = (self.xlib.XDefaultRootWindow)(self.display);
            let mask = xlib::SubstructureRedirectMask | xlib::SubstructureNotifyMask;
            (self.xlib.XSendEvent)(self.display, root, xlib::False, mask, &mut message.into());
            (self.xlib.XFlush)(self.display);
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        // SAFETY: the display is open, and is not used again.
        unsafe { (self.xlib.XCloseDisplay)(self.display) };
    }
}

fn translate(event: XEvent, happened: &mut Happened) {
    let inputs = &mut happened.inputs;
    match event.get_type() {
        kind @ (xlib::ButtonPress | xlib::ButtonRelease) => {
            let event = xlib::XButtonEvent::from(event);
            let is_down = kind == xlib::ButtonPress;
            let input = if is_down { Input::Press } else { Input::Release };
            inputs.push(Input::Move(event.x as f32, event.y as f32));
            inputs.extend(match event.button {
                xlib::Button1 => Some(input(Button::Left)),
                xlib::Button2 => Some(input(Button::Middle)),
                xlib::Button3 => Some(input(Button::Right)),
                xlib::Button4 if is_down => Some(Input::Wheel(1)),
                xlib::Button5 if is_down => Some(Input::Wheel(-1)),
                _ => None,
            });
        }
        xlib::MotionNotify => {
            let event = xlib::XMotionEvent::from(event);
            inputs.push(Input::Move(event.x as f32, event.y as f32));
        }
        xlib::LeaveNotify => inputs.push(Input::Leave),
        xlib::Expose => happened.uncovered = true,
        xlib::DestroyNotify => happened.closed = true,
        _ => {}
    }
}
