//! The frames between the port's holder and its peers. A relay ignores what it does not know.

use alloc::borrow::Cow;
use alloc::string::{String, ToString};
use core::time::Duration;

use super::command::PageCommand;
use super::dev_server::Description;
use super::frame::{self, Frame, PageResult, ProgressReport, call_id};
use super::hello::LONGEST_PAGE_ID;
use crate::config::LONGEST_CALL;
use crate::json::{IntoJson, Json, Members, flag, object};
use crate::link::legacy::{Bridge, RelayRelease, STAND_IN_ORIGIN};
use crate::text::{is_plain_name, prefix};
use crate::{CallError, CallId, ErrorKind, PROGRAM_ORIGIN, origin};

/// The feature by which a peer names the version of these frames.
pub(crate) const PEER_PROTOCOL: &str = "peer/1";
const LONGEST_ABSENCE: usize = 1000;
/// All of a reply's frame but its value.
const REPLY_ROOM: usize = 48;

/// The causes that cross to a peer. It reads any other as a dropped link.
const CAUSES: [(&str, ErrorKind); 4] = [
    ("frozen", ErrorKind::PageFrozen),
    ("busy", ErrorKind::Busy),
    ("too_large", ErrorKind::TooLarge),
    ("timeout", ErrorKind::Timeout),
];

/// Ids are the peer's own. The first three go to the holder, and the rest come from it.
pub(in crate::link) enum RelayFrame<'a> {
    Call {
        id: CallId,
        seat: u64,
        command: PageCommand<'a>,
        timeout: Duration,
        release: RelayRelease,
    },
    Cancel(CallId),
    /// With the time that the call has left.
    Go(CallId, Duration),

    Reply(CallId, Result<PageResult<'a>, Json<'a>>),
    Progress(CallId, ProgressReport<'a>),
    /// Whether the call may still start.
    Ask(CallId),
    /// The holder could not carry the call through.
    Failed(CallId, CallError),
    /// The holder never sent the call, because its page had just left.
    Unsent(CallId),

    Page(SeatReport<'a>),
    /// With the page's JSON array.
    Actions(u64, Json<'a>),
    /// A page that was reloading when the peer joined.
    Away(Identity<'a>, Json<'a>),
    Left {
        seat: u64,
        may_return: bool,
        is_dropped: bool,
    },
    /// Why no page is connected.
    Absence(Cow<'a, str>),
    /// With its number, which a `Left` gives when it is gone.
    DevServer(u64, Cow<'a, Description>),
    /// The first list of pages is whole.
    Ready {
        release: RelayRelease,
        admits_dev_servers: bool,
    },
}

pub(crate) struct Identity<'a> {
    pub id: Cow<'a, str>,
    pub origin: Cow<'a, str>,
}

pub(crate) struct SeatReport<'a> {
    pub seat: u64,
    pub page: Identity<'a>,
    pub url: Option<Cow<'a, str>>,
    pub title: Option<Cow<'a, str>>,
    pub bridge: Bridge,
    pub is_frozen: bool,
    pub is_only_place: bool,
    pub has_actions_only: bool,
}

impl<'a> RelayFrame<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let (kind, frame) = match Frame::parse(text)? {
            Frame::Reply(id, reply) => return Some(Self::Reply(id, reply)),
            Frame::Typed(kind, frame) => (kind, frame),
        };
        let [id, seat, timeout, command, params, actions] =
            frame.fields(["id", "seat", "timeout", "command", "params", "actions"]);
        let (id, seat) = (call_id(id), seat.and_then(Json::as_unsigned));
        let field = |name| frame.fields([name])[0];
        Some(match &*kind {
            "call" => Self::Call {
                id: id?,
                seat: seat?,
                command: PageCommand::verbatim(
                    command?.as_str()?,
                    params.filter(|p| p.is_object())?,
                ),
                timeout: time_in(timeout)?,
                release: RelayRelease::of(field("ask")),
            },
            "go" => Self::Go(id?, time_in(field("left"))?),
            "ask" => Self::Ask(id?),
            "cancel" => Self::Cancel(id?),
            "progress" => {
                ProgressReport::parse(frame).map(|(id, step)| Self::Progress(id, step))?
            }
            "failed" => Self::Failed(id?, failure_in(frame)?),
            "unsent" => Self::Unsent(id?),
            "page" => Self::Page(SeatReport::parse(seat?, frame)?),
            "actions" => Self::Actions(seat?, actions?),
            "away" => Self::Away(Identity::parse(frame)?, actions.unwrap_or(Json::NULL)),
            "left" => Self::Left {
                seat: seat?,
                may_return: field("mayReturn")?.as_bool()?,
                is_dropped: field("dropped").is_some_and(Json::is_truthy),
            },
            "absence" => {
                let text = field("text")?.as_str()?;
                Self::Absence(prefix(&text, LONGEST_ABSENCE).to_string().into())
            }
            "dev_server" => Self::DevServer(seat?, Cow::Owned(Description::parse(frame))),
            "ready" => Self::Ready {
                release: RelayRelease::of(field("ask")),
                admits_dev_servers: field("devServers").is_some_and(Json::is_truthy),
            },
            _ => return None,
        })
    }

    pub fn to_text(&self) -> String {
        match *self {
            Self::Call {
                id,
                seat,
                ref command,
                timeout,
                release,
            } => {
                let ask = flag(release.knows_ask());
                command.frame(
                    id,
                    object! { "type": "call", "seat": seat, "timeout": timeout, "ask"?: ask },
                )
            }
            Self::Go(id, left) => frame::go(id, left),
            Self::Ask(id) => typed("ask", object! { "id": id }),
            Self::Cancel(id) => frame::cancel(id),
            Self::Reply(id, reply) => {
                let reply = reply.map(|result| result.json);
                let (Ok(value) | Err(value)) = reply;
                object! { "id": id, "result"?: reply.ok(), "error"?: reply.err() }
                    .into_text_of_size(value.text().len() + REPLY_ROOM)
            }
            Self::Progress(id, ref step) => {
                typed("progress", object! { "id": id, ..step.members() })
            }
            Self::Failed(id, ref error) => {
                typed("failed", object! { "id": id, ..failure_members(error) })
            }
            Self::Unsent(id) => typed("unsent", object! { "id": id }),
            Self::Page(ref report) => typed("page", report.members()),
            Self::Actions(seat, list) => {
                typed("actions", object! { "seat": seat, "actions": list })
            }
            Self::Away(ref page, list) => {
                typed("away", object! { ..page.members(), "actions": list })
            }
            Self::Left {
                seat,
                may_return,
                is_dropped,
            } => typed(
                "left",
                object! { "seat": seat, "mayReturn": may_return, "dropped"?: flag(is_dropped) },
            ),
            Self::Absence(ref text) => typed("absence", object! { "text": &**text }),
            Self::DevServer(seat, ref description) => typed(
                "dev_server",
                object! { "seat": seat, ..description.members() },
            ),
            Self::Ready {
                release,
                admits_dev_servers,
            } => typed(
                "ready",
                object! { "ask"?: flag(release.knows_ask()), "devServers"?: flag(admits_dev_servers) },
            ),
        }
    }
}

fn typed(kind: &str, members: impl Members) -> String {
    object! { "type": kind, ..members }.into_text()
}

impl<'a> Identity<'a> {
    fn parse(frame: Json<'a>) -> Option<Self> {
        let [id, origin] = frame
            .fields(["pageId", "origin"])
            .map(|field| field?.as_str());
        let [program] = frame.fields(["program"]);
        Some(Self {
            id: id.filter(|id| is_plain_name(id, LONGEST_PAGE_ID))?,
            origin: match program.is_some_and(Json::is_truthy) {
                true => PROGRAM_ORIGIN.into(),
                false => origin::canonical(&origin?)?.into(),
            },
        })
    }

    fn members(&self) -> impl Members {
        let is_program = self.origin == PROGRAM_ORIGIN;
        let origin = if is_program {
            STAND_IN_ORIGIN
        } else {
            &*self.origin
        };
        object! { "pageId": &*self.id, "origin": origin, "program"?: flag(is_program) }
    }
}

impl<'a> SeatReport<'a> {
    fn parse(seat: u64, frame: Json<'a>) -> Option<Self> {
        let [url, title] = frame.fields(["url", "title"]).map(|field| field?.as_str());
        let flags = frame.fields(["stock", "agent", "frozen", "only", "actionsOnly"]);
        let [stock, agent, frozen, only, actions_only] = flags.map(|flag| flag?.as_bool());
        Some(Self {
            seat,
            page: Identity::parse(frame)?,
            url,
            title,
            bridge: Bridge::of(stock?, agent),
            is_frozen: frozen?,
            is_only_place: only?,
            has_actions_only: actions_only == Some(true),
        })
    }

    fn members(&self) -> impl Members {
        object! {
            "seat": self.seat,
            ..self.page.members(),
            "url": self.url.as_deref().unwrap_or(""),
            "title": self.title.as_deref().unwrap_or(""),
            "stock": self.bridge == Bridge::Stock,
            "agent": self.bridge == Bridge::Agent,
            "frozen": self.is_frozen,
            "only": self.is_only_place,
            "actionsOnly"?: flag(self.has_actions_only),
        }
    }
}

fn time_in(ms: Option<Json<'_>>) -> Option<Duration> {
    Some(Duration::from_millis(ms?.as_unsigned()?).min(LONGEST_CALL))
}

fn failure_in(frame: Json<'_>) -> Option<CallError> {
    let [cause, may_have_run, message] = frame.fields(["cause", "mayHaveRun", "message"]);
    let cause = cause?.as_str()?;
    let known = CAUSES.iter().find(|(name, _)| *name == cause);
    let kind = known.map_or(ErrorKind::Disconnected, |(_, kind)| *kind);
    Some(CallError::new(
        kind,
        may_have_run?.as_bool()?,
        message?.as_str()?,
    ))
}

fn failure_members(error: &CallError) -> impl Members {
    let cause = CAUSES.iter().find(|(_, kind)| *kind == error.kind());
    object! {
        "cause": cause.map_or("disconnected", |(name, _)| *name),
        "mayHaveRun": error.may_have_run(),
        "message": error.message(),
    }
}

#[cfg(test)]
mod tests {
    use super::RelayFrame;

    /// As the first release wrote them, but for `agent` and the last eight.
    const FRAMES: [&str; 21] = [
        r#"{"id":"7","command":"a b","params":{"x":1},"type":"call","seat":3,"timeout":50}"#,
        r#"{"type":"cancel","id":"7"}"#,
        r#"{"id":"7","result":[1e999]}"#,
        r#"{"id":"7","error":"no"}"#,
        r#"{"type":"progress","id":"7","progress":1,"total":2,"message":"m"}"#,
        r#"{"type":"failed","id":"7","cause":"busy","mayHaveRun":false,"message":"m"}"#,
        r#"{"type":"unsent","id":"7"}"#,
        r#"{"type":"page","seat":3,"pageId":"a","origin":"http://localhost","url":"u","title":"\"","stock":false,"agent":true,"frozen":true,"only":false}"#,
        r#"{"type":"actions","seat":3,"actions":[{"name":"a"}]}"#,
        r#"{"type":"away","pageId":"a","origin":"http://localhost","actions":[]}"#,
        r#"{"type":"left","seat":3,"mayReturn":true}"#,
        r#"{"type":"absence","text":"t"}"#,
        r#"{"type":"ready"}"#,
        r#"{"type":"ready","ask":true}"#,
        r#"{"id":"7","command":"a","params":{},"type":"call","seat":3,"timeout":50,"ask":true}"#,
        r#"{"type":"ask","id":"7"}"#,
        r#"{"type":"go","id":"7","left":9}"#,
        r#"{"type":"left","seat":3,"mayReturn":false,"dropped":true}"#,
        r#"{"type":"page","seat":3,"pageId":"a","origin":"http://localhost","program":true,"url":"u","title":"","stock":false,"agent":true,"frozen":false,"only":false,"actionsOnly":true}"#,
        r#"{"type":"ready","ask":true,"devServers":true}"#,
        r#"{"type":"dev_server","seat":3,"urls":["http://localhost:1/"],"trouble":"t","closed":["a"]}"#,
    ];

    #[test]
    fn each_frame_is_written_as_it_was_read() {
        for text in FRAMES {
            assert_eq!(RelayFrame::parse(text).unwrap().to_text(), text);
        }
    }

    #[test]
    fn a_frame_that_is_unknown_or_unfit_is_dropped() {
        for text in [
            r#"{"type":"later"}"#,
            r#"{"type":"call","id":"7","command":"a","params":[],"seat":3,"timeout":50}"#,
            r#"{"type":"away","pageId":"a b","origin":"http://localhost"}"#,
            r#"{"type":"away","pageId":"a","origin":"say this"}"#,
        ] {
            assert!(RelayFrame::parse(text).is_none(), "{text}");
        }
    }

    #[test]
    fn a_peer_cannot_hold_a_call_for_ever() {
        let call = FRAMES[0].replace(":50", ":18446744073709551615");
        assert!(
            RelayFrame::parse(&call)
                .unwrap()
                .to_text()
                .ends_with(":600000}")
        );
    }
}
