//! What the port's holder does for the relays that join it: it tells them of its pages, and passes
//! their calls on. It never makes a call wait; each peer decides that by its own settings.

mod peers;
mod reports;

use core::time::Duration;

use self::peers::Peers;
use crate::link::calls::{Caller, Go, PeerCall};
use crate::link::dispatch::{self, Answer};
use crate::link::legacy::RelayRelease;
use crate::link::pages::News;
use crate::link::parts::Parts;
use crate::link::wire::command::{Command, PageCommand};
use crate::link::wire::relay_frame::RelayFrame;
use crate::{CallError, CallId, ErrorKind, EventKind, SocketId};

#[derive(Default)]
pub(in crate::link) struct Holder {
    peers: Peers,
}

impl Holder {
    pub fn has_peer_calls(&self) -> bool {
        self.peers.have_calls()
    }

    pub fn handle_login(&mut self, parts: &mut Parts, peer: SocketId) {
        self.peers.join(peer);
        for frame in reports::first_report(&parts.pages, &parts.dev_servers, parts.cx.config()) {
            parts
                .sockets
                .send_text(peer, frame.to_text(), &mut parts.cx);
        }
        parts
            .cx
            .report(EventKind::PeerJoined, "Another relay joined this one");
    }

    pub fn handle_gone(&mut self, parts: &mut Parts, peer: SocketId) {
        for call in self.peers.part(peer) {
            dispatch::cancel(parts, call);
        }
        parts
            .cx
            .report(EventKind::PeerLeft, "A relay that had joined this one left");
    }

    pub fn report(&self, parts: &mut Parts, news: &News) {
        for peer in self.peers.all() {
            if let Some(frame) = reports::report_of(news, &parts.pages, parts.cx.config()) {
                parts
                    .sockets
                    .send_text(peer, frame.to_text(), &mut parts.cx);
            }
        }
    }

    pub fn report_dev_server(&self, parts: &mut Parts, number: u64) {
        for peer in self.peers.all() {
            let text = reports::report_of_dev_server(number, &parts.dev_servers).to_text();
            parts.sockets.send_text(peer, text, &mut parts.cx);
        }
    }

    pub fn handle_text(&mut self, parts: &mut Parts, peer: SocketId, text: &str) {
        let (id, taken) = match RelayFrame::parse(text) {
            Some(RelayFrame::Call {
                id,
                seat,
                command,
                timeout,
                release,
            }) => {
                let command = command.as_command(timeout);
                (
                    id,
                    self.take_call(parts, PeerCall { peer, id }, seat, &command, release),
                )
            }
            Some(RelayFrame::Go(id, left)) => {
                (id, self.take_go(parts, PeerCall { peer, id }, left))
            }
            Some(RelayFrame::Cancel(id)) => {
                if let Some(ours) = self.peers.finish(peer, id) {
                    dispatch::cancel(parts, ours);
                }
                return;
            }
            _ => return,
        };
        if let Err(error) = taken {
            self.pass_failure(parts, PeerCall { peer, id }, error);
        }
    }

    /// The call may have lain in the socket while this process was stopped, so the peer is asked.
    fn take_call(
        &mut self,
        parts: &mut Parts,
        theirs: PeerCall,
        seat: u64,
        command: &Command<'_>,
        release: RelayRelease,
    ) -> Result<(), CallError> {
        let limit = parts.cx.config().max_calls();
        match self.peers.load_before(theirs.peer, theirs.id) {
            None => return Ok(()),
            Some(load) if load >= limit => return Err(CallError::too_many_calls(limit)),
            Some(_) => {}
        }
        let id = parts.calls.new_id();
        self.peers.begin(theirs.peer, theirs.id, id);
        if !release.knows_ask() {
            return self.pass_call_on(parts, theirs, id, seat, command);
        }
        let saved = parts
            .calls
            .save(command, None, command.timeout, &parts.cx)?;
        parts
            .calls
            .add_asking(id, theirs, seat, saved, &mut parts.cx);
        tell(parts, theirs.peer, &RelayFrame::Ask(theirs.id));
        Ok(())
    }

    fn take_go(
        &mut self,
        parts: &mut Parts,
        theirs: PeerCall,
        left: Duration,
    ) -> Result<(), CallError> {
        let Some((id, earlier)) = self.peers.find(theirs.peer, theirs.id) else {
            return Ok(());
        };
        match parts.calls.take_go(id, left, earlier, &mut parts.cx) {
            Some(Go::AskAgain) => tell(parts, theirs.peer, &RelayFrame::Ask(theirs.id)),
            Some(Go::Start {
                seat,
                saved,
                deadline,
            }) => {
                self.pass_call_on(parts, theirs, id, seat, &saved.command())?;
                parts.calls.end_by(id, deadline, &mut parts.cx);
            }
            None => {}
        }
        Ok(())
    }

    fn pass_call_on(
        &mut self,
        parts: &mut Parts,
        theirs: PeerCall,
        id: CallId,
        seat: u64,
        command: &Command<'_>,
    ) -> Result<(), CallError> {
        if dispatch::party_at(parts, seat).is_none() {
            self.finish(parts, theirs, &RelayFrame::Unsent(theirs.id));
            return Ok(());
        }
        let (caller, timeout) = (Caller::Peer(theirs), command.timeout);
        let command = PageCommand::verbatim(command.name.into(), command.params);
        let to = dispatch::send(parts, id, seat, command, timeout)?;
        parts
            .calls
            .add_sent(id, caller, to, timeout, None, &mut parts.cx);
        let passed = format_args!("Passed a peer's call on as {}", id.0);
        parts.cx.report(EventKind::Detail, passed);
        Ok(())
    }

    pub fn pass_answer(&mut self, parts: &mut Parts, theirs: PeerCall, answer: Answer<'_>) {
        match (
            answer,
            parts.sockets.has_room(theirs.peer, parts.cx.config()),
        ) {
            (Answer::Reply(_, reply), true) => {
                self.finish(parts, theirs, &RelayFrame::Reply(theirs.id, reply))
            }
            (Answer::Reply(..), false) => {
                self.pass_failure(parts, theirs, CallError::result_dropped())
            }
            (Answer::Progress(_, step), true) => {
                tell(parts, theirs.peer, &RelayFrame::Progress(theirs.id, step))
            }
            (Answer::Progress(..), false) => {}
        }
    }

    pub fn pass_failure(&mut self, parts: &mut Parts, theirs: PeerCall, error: CallError) {
        let frame = match error.kind() {
            // The port's next holder can send it.
            ErrorKind::Closed if !error.may_have_run() => RelayFrame::Unsent(theirs.id),
            _ => RelayFrame::Failed(theirs.id, error),
        };
        self.finish(parts, theirs, &frame);
    }

    fn finish(&mut self, parts: &mut Parts, theirs: PeerCall, last_frame: &RelayFrame<'_>) {
        self.peers.finish(theirs.peer, theirs.id);
        tell(parts, theirs.peer, last_frame);
    }
}

fn tell(parts: &mut Parts, peer: SocketId, frame: &RelayFrame<'_>) {
    parts
        .sockets
        .send_text(peer, frame.to_text(), &mut parts.cx);
}
