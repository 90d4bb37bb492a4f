//! Pad grids and fader boxes that are known by name.

mod device;
mod lights;
mod role;
mod steps;

use std::sync::Arc;
use std::time::Duration;

pub use device::Device;
pub use lights::LIGHTS_INTERVAL;

use super::binding::Binding;
use super::{Control, Input};
use crate::life::Size;
use crate::protocol::{Command, Request, Snapshot};
use role::Role;
use steps::StepPage;

/// A press of at least this long stores a scene, or clears the board.
const LONG_PRESS: Duration = Duration::from_millis(700);

/// What the pads are while they are buttons, in the order in which the arrows pass them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum ButtonPage {
    /// A pad for each piece of the set list.
    Pieces,
    Controls,
    Steps,
}

/// A button that is down.
#[derive(Debug, Clone)]
struct Press {
    control: Control,
    role: Role,
    since: Duration,
    /// Whether its action has been carried out, so that its release does nothing.
    is_spent: bool,
}

/// One connected device.
#[derive(Debug)]
pub struct Surface {
    device: Arc<Device>,
    bindings: Vec<Binding>,
    /// The board's column and row, from the bottom left, under the bottom left pad.
    corner: (u32, u32),
    /// Whether the pads are buttons for now, and not cells.
    shows_controls: bool,
    /// Which buttons those are.
    page: ButtonPage,
    steps: StepPage,
    presses: Vec<Press>,
    /// The colour that each light was last given.
    lit: Vec<Option<u8>>,
    /// The light at which the next update starts, so that on a slow device each gets its turn.
    next_light: usize,
}

impl Surface {
    pub fn new(device: Arc<Device>) -> Self {
        Self {
            bindings: device.mappings.iter().cloned().map(Binding::new).collect(),
            corner: (0, 0),
            shows_controls: false,
            page: ButtonPage::Controls,
            steps: StepPage::default(),
            presses: Vec::new(),
            lit: vec![None; device.lamps.len()],
            next_light: 0,
            device,
        }
    }

    /// Takes an input, with the plain message that was its last `part`.
    pub fn receive(
        &mut self,
        [input, part]: [Input; 2],
        now: Duration,
        snapshot: &Snapshot,
        requests: &mut Vec<Request>,
    ) {
        self.tend(now, requests);
        for binding in &mut self.bindings {
            if let Some(heard) = [input, part].into_iter().find(|it| binding.mapping.hears("", *it))
            {
                binding.receive(heard, now, snapshot, requests);
            }
        }
        let Some(control) = Control::of(part) else { return };
        let released = self.presses.extract_if(.., |press| press.control == control).last();
        if !control.read(part, None).is_down {
            return released.into_iter().for_each(|press| self.release(&press, now, requests));
        }
        match (self.role_of(control).cloned(), self.device.pad_of(control)) {
            (Some(role), _) => {
                self.press(&role, now, snapshot, requests);
                self.presses.push(Press { control, role, since: now, is_spent: false });
            }
            (None, Some(pad)) if !self.shows_controls => {
                let cell = self.cell_under(pad, snapshot.board.size());
                let flip =
                    |(x, y)| Command::SetCell { x, y, alive: !snapshot.board.is_alive(x, y) };
                requests.extend(cell.map(flip).map(Request::from));
            }
            _ => {}
        }
    }

    /// Lets go of what its buttons hold, as the device has gone.
    pub fn abandon(mut self, requests: &mut Vec<Request>) {
        self.bindings.iter_mut().for_each(|binding| binding.abandon(requests));
        requests.extend(self.presses.iter().filter_map(|press| press.role.when_let_go()));
    }

    /// Acts on the buttons that have been held for a long press.
    pub fn tend(&mut self, now: Duration, requests: &mut Vec<Request>) {
        for press in
            self.presses.iter_mut().filter(|it| !it.is_spent && now >= it.since + LONG_PRESS)
        {
            press.is_spent = true;
            requests.extend(press.role.when_held());
        }
    }

    fn role_of(&self, control: Control) -> Option<&Role> {
        let on_page = || self.device.page_role(self.device.pad_of(control)?, self.page);
        let button = self.device.buttons.iter().find(|(button, _)| *button == control);
        button.map(|(_, role)| role).or_else(|| on_page().filter(|_| self.shows_controls))
    }

    fn press(
        &mut self,
        role: &Role,
        now: Duration,
        snapshot: &Snapshot,
        requests: &mut Vec<Request>,
    ) {
        match role {
            Role::Controls => self.shows_controls ^= true,
            Role::Steps => {
                self.shows_controls = !(self.shows_controls && self.page == ButtonPage::Steps);
                self.page =
                    if self.shows_controls { ButtonPage::Steps } else { ButtonPage::Controls };
            }
            Role::Select(track) => {
                self.steps.select(*track, self.device.grid().width as usize, snapshot)
            }
            Role::Rhythm(edit) => requests.extend(self.steps.edit(*edit, now, snapshot)),
            Role::Page(way) if self.shows_controls => self.page = self.page.turned(*way, snapshot),
            Role::Page(way) => self.corner = self.paged(*way, snapshot.board.size()),
            Role::Action(action)
                if role.when_held().is_none() && !action.misses(&snapshot.piece) =>
            {
                let held = action.held(true).filter(|_| action.lasts_while_held());
                requests.push(held.unwrap_or_else(|| action.request.clone()));
            }
            _ => {}
        }
    }

    fn release(&mut self, press: &Press, now: Duration, requests: &mut Vec<Request>) {
        requests.extend(press.role.when_let_go());
        // Held like a shift key, the page lasts only as long as the press.
        if matches!(press.role, Role::Controls | Role::Steps) && now >= press.since + LONG_PRESS / 2
        {
            self.shows_controls = false;
        } else if let (Role::Scene(number), false) = (&press.role, press.is_spent) {
            requests.push(Command::RecallScene(*number).into());
        }
    }

    /// The corner after so many pages to the right and up, kept on a board that may have shrunk.
    fn paged(&self, (right, up): (i32, i32), board: Size) -> (u32, u32) {
        let grid = self.device.grid();
        let moved = |from: u32, pages: i32, pads: u32, cells: u32| {
            let last = cells.saturating_sub(pads);
            from.min(last).saturating_add_signed(pages * pads as i32).min(last)
        };
        (
            moved(self.corner.0, right, grid.width, board.width),
            moved(self.corner.1, up, grid.height, board.height),
        )
    }

    /// The cell, from the board's top left, under a pad counted from the bottom left.
    fn cell_under(&self, (column, row): (u32, u32), board: Size) -> Option<(u32, u32)> {
        let (left, bottom) = self.paged((0, 0), board);
        let y = board.height.checked_sub(bottom + row + 1)?;
        (left + column < board.width).then_some((left + column, y))
    }
}

impl ButtonPage {
    /// The page that an arrow leads to, which is given to the right and up.
    fn turned(self, (right, up): (i32, i32), snapshot: &Snapshot) -> Self {
        match (self, right > up) {
            (Self::Controls | Self::Steps, true) => Self::Steps,
            (Self::Controls | Self::Pieces, false) if snapshot.set.is_some() => Self::Pieces,
            _ => Self::Controls,
        }
    }
}
