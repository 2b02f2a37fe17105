//! A connection's way in: the upgrade and the login, as the listener and as the dialer.

use alloc::boxed::Box;
use alloc::string::String;
use core::mem::discriminant;

use super::challenge::{self, Step};
use super::stage::{Close, Stage};
use super::{HEARTBEAT, News, PROBE_PATIENCE, Sockets};
use crate::json::Json;
use crate::link::absence::Absence;
use crate::link::context::Context;
use crate::link::dev_servers::MOST_DEV_SERVERS;
use crate::link::port::Obstacle;
use crate::link::wire::hello::{Hello, Welcome};
use crate::link::wire::login::{Login, LoginError, LoginStep};
use crate::link::wire::proof::Role;
use crate::link::wire::relay_frame::PEER_PROTOCOL;
use crate::link::wire::upgrade::{Refusal, Upgrade};
use crate::origin::{self, PEER_ORIGIN};
use crate::{Config, EventKind, SocketId};

const MOST_PEERS: usize = 128;
const LONGEST_SHOWN_ORIGIN: usize = 100;

impl Sockets {
    pub fn upgrade(
        &mut self,
        id: SocketId,
        upgrade: &Upgrade,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        let socket = self.all.get_mut(&id).ok_or(Refusal::FORBIDDEN)?;
        let Stage::Accepted { from_loopback } = socket.stage else {
            return Err(Refusal::FORBIDDEN);
        };
        let refusal = match upgrade.origin() {
            Ok(Some(PEER_ORIGIN)) if from_loopback => {
                (socket.role, socket.stage) = (Role::Peer, Stage::Upgraded);
                return Ok(());
            }
            Ok(Some(origin)) if cx.config().allows_origin(origin) => {
                (socket.origin, socket.stage) = (origin.into(), Stage::Upgraded);
                if !cx.config().requires_token() {
                    self.apply(id, Hello::stock(Welcome::Unasked), cx);
                }
                return Ok(());
            }
            Ok(origin) => {
                let shown = origin.and_then(|origin| showable(origin, cx.config()));
                self.turn_away(Absence::Origin(shown), cx);
                Refusal::FORBIDDEN
            }
            Err(refusal) => refusal,
        };
        self.wind_down(id, cx);
        Err(refusal)
    }

    pub(super) fn take_login_text(&mut self, id: SocketId, text: &str, cx: &mut Context) {
        let Some(socket) = self.all.get(&id) else {
            return;
        };
        let frame = Json::parse(text).unwrap_or(Json::NULL);
        let proofs = match &socket.stage {
            Stage::Challenged(proofs) => Some(&**proofs),
            _ => None,
        };
        let step = match challenge::token_of(cx) {
            Ok(_) => challenge::step(frame, socket.role, proofs, cx),
            Err(why) => Err(why),
        };
        self.take_step(id, frame, step, cx);
    }

    /// A login frame from a page that is in. It counts only if the page was let in unasked.
    pub fn take_late_login(&mut self, id: SocketId, frame: Json<'_>, cx: &mut Context) {
        if self.all.get(&id).is_some_and(|socket| socket.is_unasked) {
            self.take_step(id, frame, challenge::late_step(frame), cx);
        }
    }

    fn take_step(
        &mut self,
        id: SocketId,
        frame: Json<'_>,
        step: Result<Step, Absence>,
        cx: &mut Context,
    ) {
        match step {
            Ok(Step::Challenge(proofs, challenge)) => {
                if let Some(socket) = self.all.get_mut(&id) {
                    socket.stage = Stage::Challenged(Box::new(proofs));
                }
                self.send_text(id, challenge, cx);
            }
            Ok(Step::Page(hello)) => self.apply(id, hello, cx),
            Ok(Step::Peer(welcome)) => {
                if self.admit(id, Stage::Peer, MOST_PEERS, &welcome, cx) {
                    self.news.push_back(News::PeerLoggedIn(id));
                }
            }
            Ok(Step::DevServer(welcome)) => {
                self.admit(id, Stage::DevServer, MOST_DEV_SERVERS, &welcome, cx);
            }
            Ok(Step::PeerOfOtherRelease) => self.close(id, Close::BAD_LOGIN, cx),
            Err(why @ Absence::NotUnderstood) => {
                cx.report(
                    EventKind::Refused,
                    challenge::describe_unknown(frame, cx.config()),
                );
                self.refuse(id, Close::BAD_LOGIN, why, cx);
            }
            Err(why) => {
                self.send_text(id, challenge::refusal_frame(&why), cx);
                self.refuse(id, Close::WRONG_TOKEN, why, cx);
            }
        }
    }

    fn apply(&mut self, id: SocketId, hello: Hello, cx: &mut Context) {
        if let Some(socket) = self.enter(id, Stage::Applying, PROBE_PATIENCE * 2, cx) {
            socket.is_unasked = hello.welcome == Welcome::Unasked;
            let origin = socket.origin.clone();
            self.news.push_back(News::PageLoggedIn(id, origin, hello));
        }
    }

    /// Gives a page that has logged in its place.
    pub fn seat(&mut self, id: SocketId, welcome: &Welcome, page_id: &str, cx: &mut Context) {
        if self.own == Some(id) {
            return;
        }
        self.enter(id, Stage::Page, HEARTBEAT, cx);
        if let Some(frame) = welcome.frame(cx.config().max_payload(), Some(page_id)) {
            self.send_text(id, frame, cx);
        }
    }

    /// Says whether there was a place among the `most` of this stage.
    fn admit(
        &mut self,
        id: SocketId,
        stage: Stage,
        most: usize,
        welcome: &Welcome,
        cx: &mut Context,
    ) -> bool {
        let stages = self.all.values().map(|socket| discriminant(&socket.stage));
        if stages
            .filter(|other| *other == discriminant(&stage))
            .count()
            >= most
        {
            self.close(id, Close::NO_PLACE, cx);
            return false;
        }
        self.enter(id, stage, HEARTBEAT, cx);
        if let Some(frame) = welcome.frame(cx.config().max_payload(), None) {
            self.send_text(id, frame, cx);
        }
        true
    }

    fn refuse(&mut self, id: SocketId, close: Close, why: Absence, cx: &mut Context) {
        self.close(id, close, cx);
        if self
            .all
            .get(&id)
            .is_some_and(|socket| socket.role == Role::Page)
        {
            self.turn_away(why, cx);
        } else {
            cx.report(
                EventKind::Refused,
                format_args!("Another relay, or a dev server, was refused: {}", close.1),
            );
        }
    }

    /// Records a refused attempt, for the log and for the next call that finds no page.
    pub(super) fn turn_away(&mut self, why: Absence, cx: &mut Context) {
        cx.report(EventKind::Refused, &why);
        self.news.push_back(News::TurnedAway(why));
    }

    pub fn dialed(&mut self, id: SocketId, cx: &mut Context) {
        let socket = self.all.get_mut(&id);
        let Some(socket) = socket.filter(|socket| matches!(socket.stage, Stage::Dialing)) else {
            return;
        };
        let nonce = cx.draw();
        let token = cx.config().token().unwrap_or_default();
        let login = Login::in_role(Role::Peer, token, nonce).features(&[PEER_PROTOCOL]);
        let hello = login.hello();
        socket.stage = Stage::Joining(Box::new(login));
        self.send_text(id, hello, cx);
    }

    pub(super) fn take_joining_text(&mut self, id: SocketId, text: &str, cx: &mut Context) {
        let Some(Stage::Joining(login)) = self.all.get_mut(&id).map(|socket| &mut socket.stage)
        else {
            return;
        };
        match login.handle_text(text) {
            Ok(LoginStep::Send(proof)) => self.send_text(id, proof, cx),
            Ok(LoginStep::Done { max_payload, .. }) => {
                self.enter(id, Stage::Holder, HEARTBEAT, cx);
                self.news.push_back(News::Joined(id, max_payload));
            }
            Err(LoginError::Refused) => self.give_up_dial(id, Obstacle::OtherToken, cx),
            Err(_) => self.give_up_dial(id, Obstacle::Foreign, cx),
        }
    }

    pub(super) fn give_up_dial(&mut self, id: SocketId, obstacle: Obstacle, cx: &mut Context) {
        self.wind_down(id, cx);
        self.cut(id, cx);
        self.news.push_back(News::DialFailed(obstacle));
    }
}

/// A stranger chose this text, and a model will read it.
fn showable(origin: &str, config: &Config) -> Option<String> {
    origin::canonical(origin)
        .filter(|shown| shown.len() <= LONGEST_SHOWN_ORIGIN && !config.is_given_away_by(shown))
}
