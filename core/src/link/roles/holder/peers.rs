//! The relays that have joined this one, and our id for each of their calls.

use alloc::collections::BTreeMap;

use crate::{CallId, SocketId};

#[derive(Default)]
pub(super) struct Peers {
    calls: BTreeMap<SocketId, BTreeMap<CallId, CallId>>,
}

impl Peers {
    pub fn join(&mut self, peer: SocketId) {
        self.calls.insert(peer, BTreeMap::new());
    }

    /// Gives our ids of the calls that it leaves behind.
    pub fn part(&mut self, peer: SocketId) -> impl Iterator<Item = CallId> + use<> {
        self.calls.remove(&peer).unwrap_or_default().into_values()
    }

    pub fn all(&self) -> impl Iterator<Item = SocketId> {
        self.calls.keys().copied()
    }

    pub fn have_calls(&self) -> bool {
        self.calls.values().any(|calls| !calls.is_empty())
    }

    /// How many calls the peer has out. Nothing where this id is one of them.
    pub fn load_before(&self, peer: SocketId, theirs: CallId) -> Option<usize> {
        let calls = self.calls.get(&peer)?;
        (!calls.contains_key(&theirs)).then_some(calls.len())
    }

    pub fn begin(&mut self, peer: SocketId, theirs: CallId, ours: CallId) {
        if let Some(calls) = self.calls.get_mut(&peer) {
            calls.insert(theirs, ours);
        }
    }

    /// Our ids of the call, and of the peer's call before it.
    pub fn find(&self, peer: SocketId, theirs: CallId) -> Option<(CallId, Option<CallId>)> {
        let calls = self.calls.get(&peer)?;
        let earlier = calls.range(..theirs).next_back().map(|(_, ours)| *ours);
        Some((*calls.get(&theirs)?, earlier))
    }

    /// Gives our id.
    pub fn finish(&mut self, peer: SocketId, theirs: CallId) -> Option<CallId> {
        self.calls.get_mut(&peer)?.remove(&theirs)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_peer_has_ids_of_its_own_and_uses_none_twice() {
        let (mut peers, [one, other]) = (Peers::default(), [1, 2].map(SocketId));
        for (peer, ours) in [(one, CallId(10)), (other, CallId(20))] {
            peers.join(peer);
            assert_eq!(peers.load_before(peer, CallId(7)), Some(0));
            peers.begin(peer, CallId(7), ours);
        }
        assert_eq!(
            [7, 8].map(|id| peers.load_before(one, CallId(id))),
            [None, Some(1)]
        );
        assert_eq!(
            [7, 7].map(|id| peers.finish(one, CallId(id))),
            [Some(CallId(10)), None]
        );
        assert!(peers.part(other).eq([CallId(20)]) && peers.all().eq([one]));
    }
}
