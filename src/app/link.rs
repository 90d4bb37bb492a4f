//! Carries readings and changes between the scheduler and the Link session, and tells of peers.

use super::Notices;
use super::clocked_devices::ClockedDevices;
use crate::devices::link::Peer;
use crate::engine::TransportSource;
use crate::text::plural;

#[derive(Default)]
pub struct LinkExchange {
    peer: Peer,
    /// As the player was last told; `None` outside a session.
    peers: Option<u64>,
}

impl LinkExchange {
    /// Call it before the scheduler advances.
    pub fn read(
        &mut self,
        transport: &mut TransportSource,
        devices: &ClockedDevices,
        notices: &Notices,
    ) {
        let peers = transport.link().map(|clock| {
            let (instant, reading) = self.peer.read();
            clock.receive(devices.seconds_at(instant), reading);
            reading.peers
        });
        let before = std::mem::replace(&mut self.peers, peers);
        if before != peers {
            notices.update_status(|status| status.peers = peers);
            if let Some((_, peers)) = before.zip(peers) {
                notices.say(format!("Link: {}", plural(peers, "peer")));
            }
        }
    }

    /// Call it after. The session is joined last, so that the tempo and phase that we start with
    /// are set while no peer can hear of them.
    pub fn write(&mut self, transport: &mut TransportSource) {
        let shares_start = transport.link().map(|clock| {
            clock.take_changes().into_iter().for_each(|(after, it)| self.peer.change(after, it));
            clock.shares_start()
        });
        self.peer.join(shares_start);
    }
}
