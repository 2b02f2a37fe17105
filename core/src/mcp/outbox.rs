//! The lines that wait for one client, and the limits on them.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use super::handshake::{Era, STATELESS_MEMBERS, has_errors_without_id};
use super::listing;
use super::output::Output;
use super::rpc::{self, RpcError};
use crate::Config;
use crate::json::Json;

/// The TypeScript clients hang up on a longer line.
const LONGEST_LINE: usize = 10 << 20;
/// More than any one short error, with the longest id.
const ERROR_ROOM: usize = 2048;

/// Where an answer goes.
pub(super) struct ReplyTo {
    /// As the request spelled it.
    pub id: String,
    pub era: Era,
    pub batch: Option<BatchId>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct BatchId(u64);

struct Batch {
    /// The answers so far, each followed by a comma.
    answers: Vec<u8>,
    unanswered: usize,
}

/// Why a result was not written.
pub(super) enum Overflow {
    Line,
    Backlog,
}

pub(super) struct Outbox {
    lines: Output,
    batches: BTreeMap<BatchId, Batch>,
    batch_bytes: usize,
    last_batch: u64,
    limit: usize,
    is_agent: bool,
    /// What stands for an id that is not known.
    unknown_id: Option<&'static str>,
}

impl Outbox {
    pub fn new(config: &Config) -> Self {
        Self {
            lines: Output::new(config.is_agent()),
            batches: BTreeMap::new(),
            batch_bytes: 0,
            last_batch: 0,
            limit: config.max_queued_bytes(),
            is_agent: config.is_agent(),
            unknown_id: None,
        }
    }

    pub fn speak(&mut self, revision: &str) {
        self.unknown_id = (!has_errors_without_id(revision)).then_some("null");
    }

    /// Answers a `subscriptions/listen`. `meta` is the member that names it.
    pub fn end_stream(&mut self, id: &str, meta: &str) {
        _ = self.answer(Some(id), None, usize::MAX, |out| {
            let parts = [r#","result":{"resultType":"complete","#, meta, "}"];
            out.extend_from_slice(parts.concat().as_bytes());
        });
    }

    pub fn is_empty(&self) -> bool {
        self.lines.size() == 0
    }

    pub fn is_full(&self) -> bool {
        self.lines.size() >= self.limit
    }

    pub fn is_full_of_batches(&self) -> bool {
        self.batch_bytes >= self.limit
    }

    /// Progress must never crowd out a result.
    pub fn has_room_to_spare(&self) -> bool {
        self.lines.size() < self.limit / 2
    }

    pub fn output(&mut self) -> &mut Output {
        &mut self.lines
    }

    pub fn notify(&mut self, method: &str, params: &str) {
        for part in [
            r#"{"jsonrpc":"2.0","method":""#,
            method,
            r#"","params":"#,
            params,
            "}\n",
        ] {
            self.lines.end().extend_from_slice(part.as_bytes());
        }
    }

    /// Writes a result whose members `write` gives, unless it would pass a limit.
    pub fn try_result(
        &mut self,
        to: &ReplyTo,
        write: impl FnOnce(&mut Vec<u8>),
    ) -> Result<(), Overflow> {
        if self.is_full() || (to.batch.is_some() && self.is_full_of_batches()) {
            return Err(Overflow::Backlog);
        }
        let room = match to.batch.and_then(|batch| self.batches.get(&batch)) {
            Some(batch) => {
                LONGEST_LINE.saturating_sub(batch.answers.len() + batch.unanswered * ERROR_ROOM)
            }
            None => LONGEST_LINE,
        };
        self.answer(Some(&to.id), to.batch, room, |out| {
            write_result(out, to.era, write)
        })
    }

    /// Writes a result that is known to be short, such as the error in place of a long one.
    pub fn short_result(&mut self, to: &ReplyTo, write: impl FnOnce(&mut Vec<u8>)) {
        _ = self.answer(Some(&to.id), to.batch, usize::MAX, |out| {
            write_result(out, to.era, write)
        });
    }

    pub fn result(&mut self, to: &ReplyTo, members: &str) {
        self.result_or_error(to, |out| out.extend_from_slice(members.as_bytes()));
    }

    /// `rest` follows the built-in tools.
    pub fn tool_list(&mut self, to: &ReplyTo, rest: &str) {
        let (is_agent, mut gap) = (self.is_agent, None);
        let is_written = self.result_or_error(to, |out| {
            out.extend_from_slice(listing::OPENING.as_bytes());
            match to.batch {
                None => gap = Some(out.len()),
                Some(_) => (0..)
                    .map_while(|index| listing::built_in(is_agent, index))
                    .for_each(|tool| out.extend_from_slice(tool.as_bytes())),
            }
            out.extend_from_slice(rest.as_bytes());
        });
        if let Some(place) = gap.filter(|_| is_written) {
            self.lines.leave_gap(place);
        }
    }

    fn result_or_error(&mut self, to: &ReplyTo, write: impl FnOnce(&mut Vec<u8>)) -> bool {
        let is_written = self.try_result(to, write).is_ok();
        if !is_written {
            let error =
                RpcError::internal("Too much is waiting to be read. Ask again, on its own.");
            self.error(Some(&to.id), to.batch, &error);
        }
        is_written
    }

    pub fn error(&mut self, id: Option<&str>, batch: Option<BatchId>, error: &RpcError) {
        _ = self.answer(id.or(self.unknown_id), batch, usize::MAX, |out| {
            out.extend_from_slice(br#","error":"#);
            out.extend_from_slice(error.to_json().as_bytes());
        });
    }

    fn answer(
        &mut self,
        id: Option<&str>,
        batch: Option<BatchId>,
        room: usize,
        write: impl FnOnce(&mut Vec<u8>),
    ) -> Result<(), Overflow> {
        let (out, ending) = match batch.and_then(|batch| self.batches.get_mut(&batch)) {
            Some(batch) => (&mut batch.answers, b"},"),
            None => (self.lines.end(), b"}\n"),
        };
        let start = out.len();
        out.extend_from_slice(br#"{"jsonrpc":"2.0""#);
        if let Some(id) = id {
            out.extend_from_slice(br#","id":"#);
            out.extend_from_slice(id.as_bytes());
        }
        write(out);
        out.extend_from_slice(ending);
        let size = out.len() - start;
        if size > room {
            out.truncate(start);
            return Err(Overflow::Line);
        }
        if batch.is_some() {
            self.batch_bytes += size;
        }
        self.leave_unanswered(batch);
        Ok(())
    }

    /// Each of the `size` messages must then be answered or [left](Self::leave_unanswered).
    pub fn open_batch(&mut self, size: usize) -> BatchId {
        self.last_batch += 1;
        self.batches.insert(
            BatchId(self.last_batch),
            Batch {
                answers: Vec::new(),
                unanswered: size,
            },
        );
        BatchId(self.last_batch)
    }

    /// Says whether a cancel of `id` is meant for `reply_to`, which then gets no answer.
    pub fn withdraw(&mut self, reply_to: &ReplyTo, id: Json<'_>) -> bool {
        let is_named = rpc::is_same_id(&reply_to.id, id);
        self.leave_unanswered(reply_to.batch.filter(|_| is_named));
        is_named
    }

    /// One message of the batch needs nothing more. With the last, the batch's line is written.
    pub fn leave_unanswered(&mut self, batch: Option<BatchId>) {
        let Some((id, batch)) = batch.and_then(|id| Some((id, self.batches.get_mut(&id)?))) else {
            return;
        };
        batch.unanswered -= 1;
        if batch.unanswered == 0 {
            self.batch_bytes -= batch.answers.len();
            if let Some((_comma, answers)) = batch.answers.split_last() {
                [b"[", answers, b"]\n"]
                    .into_iter()
                    .for_each(|part| self.lines.end().extend_from_slice(part));
            }
            self.batches.remove(&id);
        }
    }
}

fn write_result(out: &mut Vec<u8>, era: Era, write: impl FnOnce(&mut Vec<u8>)) {
    out.extend_from_slice(br#","result":{"#);
    if era == Era::Stateless {
        out.extend_from_slice(STATELESS_MEMBERS.as_bytes());
    }
    write(out);
    out.push(b'}');
}
