//! A player's wheels, pedals and knobs, and the controllers that go with each note.

use super::{Routed, Router};
use crate::midi::Message;
use crate::midi::cc::{DATA_HIGH, DATA_LOW, NRPN_HIGH, NRPN_LOW};
use crate::protocol::{Note, TrackControl};

/// A control of one channel, as one track moves it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct ChannelControl {
    track: u8,
    destination: usize,
    channel: u8,
    control: TrackControl,
}

impl Router {
    /// Puts every wheel and pedal back, as at the end of a file.
    pub fn rest_controls(&mut self, out: &mut Vec<Routed>) {
        self.rest_where(|_| true, out);
    }

    pub(super) fn move_control(
        &mut self,
        track: u8,
        control: TrackControl,
        value: u16,
        out: &mut Vec<Routed>,
    ) {
        let Some(state) = self.tracks.get_mut(usize::from(track)) else { return };
        state.controls.retain(|(earlier, _)| *earlier != control);
        let is_of_channel =
            !matches!(control, TrackControl::KeyPressure(_) | TrackControl::Nrpn(_));
        if is_of_channel && control.rest() != Some(value) {
            state.controls.push((control, value));
        }
        let mut places = self.places(track, control);
        if !control.is_off_rest(value) {
            let moved = self.moved.iter().filter(|it| (it.track, it.control) == (track, control));
            places.extend(moved.filter(|it| !places.contains(it)).collect::<Vec<_>>());
        }
        places.into_iter().for_each(|place| self.send_control(place, value, out));
    }

    /// Puts back the wheels and pedals on the channels that a track has left.
    pub(super) fn rest_left_channels(&mut self, track: u8, out: &mut Vec<Routed>) {
        let mut left = self.moved.clone();
        left.retain(|it| it.track == track && !self.places(track, it.control).contains(it));
        let controls = &mut self.tracks[usize::from(track)].controls;
        controls.retain(|(control, _)| left.iter().all(|it| it.control != *control));
        self.rest_where(|it| left.contains(it), out);
    }

    /// Gives a channel that a track's bent notes have just reached the controls of that track.
    pub(super) fn bring_controls(
        &mut self,
        track: u8,
        destination: usize,
        channel: u8,
        out: &mut Vec<Routed>,
    ) {
        let port_of = |destination: usize| self.destinations[destination].1;
        let mut others = self.moved.clone();
        others
            .retain(|it| (port_of(it.destination), it.channel) == (port_of(destination), channel));
        self.rest_where(|it| others.contains(it), out);
        for (control, value) in self.tracks[usize::from(track)].controls.clone() {
            self.send_control(ChannelControl { track, destination, channel, control }, value, out);
        }
    }

    /// Sends the controllers that take their values from a note. Those for which the cable has no
    /// time now wait their turn, so that they delay no note further.
    pub(super) fn send_note_controllers(
        &mut self,
        note: &Note,
        destination: usize,
        channel: u8,
        out: &mut Vec<Routed>,
    ) {
        let route = self.tracks[usize::from(note.track)].route.clone();
        let (Some(traits), Some(list)) = (note.traits, &route.controllers) else { return };
        let (port, seconds) = (self.destinations[destination].1, self.tempo.seconds_at(self.now));
        // A channel has one value at a time, so the first note of a chord decides.
        let of_chord = (channel, note.track, self.now);
        if self.ports[port].keys_down.iter().any(|it| (it.channel, it.track, it.start) == of_chord)
        {
            return;
        }
        for (controller, source) in &list.0 {
            let Some(value) = traits.value_for(source) else { continue };
            let message = Message::Control { channel, controller: *controller, value };
            let routed = self.address(destination, note.track, message);
            let thinner = &mut self.ports[port].thinner;
            if thinner.is_crowded(seconds) {
                thinner.offer(routed);
            } else {
                thinner.withdraw(message);
                self.send(destination, note.track, message, out);
            }
        }
    }

    /// Where a control of a track goes now.
    fn places(&self, track: u8, control: TrackControl) -> Vec<ChannelControl> {
        let Some(destination) = self.tracks[usize::from(track)].destination else {
            return Vec::new();
        };
        let place = |channel| ChannelControl { track, destination, channel, control };
        self.channels_of(track).into_iter().map(place).collect()
    }

    fn rest_where(&mut self, chosen: impl Fn(&ChannelControl) -> bool, out: &mut Vec<Routed>) {
        for place in self.moved.clone().into_iter().filter(chosen) {
            self.send_control(place, place.control.rest().unwrap_or(0), out);
        }
    }

    fn send_control(&mut self, place: ChannelControl, value: u16, out: &mut Vec<Routed>) {
        let ChannelControl { track, destination, channel, control } = place;
        self.moved.retain(|moved| *moved != place);
        self.moved.extend(control.is_off_rest(value).then_some(place));
        let (high, low) = (|wide: u16| (wide >> 7) as u8, |wide: u16| (wide & 0x7F) as u8);
        let cc = |controller, value| Message::Control { channel, controller, value };
        let port = &mut self.ports[self.destinations[destination].1];
        let messages = match control {
            TrackControl::Bend => vec![port.channels.turn_wheel(channel, value)],
            TrackControl::Pressure => vec![Message::Pressure { channel, value: low(value) }],
            TrackControl::KeyPressure(key) => {
                vec![Message::KeyPressure { channel, key, value: low(value) }]
            }
            TrackControl::Cc(controller) => vec![cc(controller, low(value))],
            TrackControl::Nrpn(number) => vec![
                cc(NRPN_HIGH, high(number)),
                cc(NRPN_LOW, low(number)),
                cc(DATA_HIGH, high(value)),
                cc(DATA_LOW, low(value)),
            ],
        };
        messages.into_iter().for_each(|message| self.send(destination, track, message, out));
    }
}
