//! What minifb lacks on Windows: the Alt keys, the screen's density, and filling the screen.

use std::ptr;

use windows_sys::Win32::Foundation::RECT;
use windows_sys::Win32::Graphics::Gdi::{
    GetMonitorInfoW, MONITOR_DEFAULTTONEAREST, MONITORINFO, MonitorFromWindow,
};
use windows_sys::Win32::UI::HiDpi::GetDpiForSystem;
use windows_sys::Win32::UI::Input::KeyboardAndMouse::{GetKeyState, VK_MENU};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    GWL_STYLE, GetWindowLongW, GetWindowRect, SWP_FRAMECHANGED, SWP_NOZORDER, SetProcessDPIAware,
    SetWindowLongW, SetWindowPos, USER_DEFAULT_SCREEN_DPI, WS_POPUP, WS_VISIBLE,
};

/// The enlargement that the user has set. Once it has been asked for, Windows leaves the enlarging
/// to us, where it would otherwise stretch and blur the picture.
pub fn density() -> f32 {
    // SAFETY: neither call takes anything.
    unsafe {
        SetProcessDPIAware();
        GetDpiForSystem() as f32 / USER_DEFAULT_SCREEN_DPI as f32
    }
}

/// Whether an Alt key was down at the message that is being handled.
pub(super) fn holds_alt() -> bool {
    // SAFETY: the call takes only a number.
    unsafe { GetKeyState(VK_MENU.into()) < 0 }
}

/// While a window fills the screen: the style and the place to go back to.
#[derive(Default)]
pub(super) struct FullScreen(Option<(i32, RECT)>);

impl FullScreen {
    pub fn set(&mut self, window: &minifb::Window, is_full: bool) {
        let window = window.get_window_handle();
        // SAFETY: the window is open and this thread's, and each pointer is to a local of the type
        // that the call fills.
        unsafe {
            let (style, place) = match (is_full, self.0) {
                (true, None) => {
                    let mut place = RECT::default();
                    let size = size_of::<MONITORINFO>() as u32;
                    let mut screen = MONITORINFO { cbSize: size, ..MONITORINFO::default() };
                    let monitor = MonitorFromWindow(window, MONITOR_DEFAULTTONEAREST);
                    if GetWindowRect(window, &mut place) == 0
                        || GetMonitorInfoW(monitor, &mut screen) == 0
                    {
                        return;
                    }
                    self.0 = Some((GetWindowLongW(window, GWL_STYLE), place));
                    ((WS_POPUP | WS_VISIBLE) as i32, screen.rcMonitor)
                }
                (false, Some(earlier)) => {
                    self.0 = None;
                    earlier
                }
                _ => return,
            };
            let RECT { left, top, right, bottom } = place;
            let flags = SWP_FRAMECHANGED | SWP_NOZORDER;
            SetWindowLongW(window, GWL_STYLE, style);
            SetWindowPos(window, ptr::null_mut(), left, top, right - left, bottom - top, flags);
        }
    }
}
