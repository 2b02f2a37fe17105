//! The lines that wait for one client, and the limits on them.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::actions::ListedAction;
use super::handshake::{Era, has_errors_without_id};
use super::listing::{BuiltIn, Selection, ToolList};
use super::output::Output;
use super::rpc::{self, RpcError};
use crate::Config;
use crate::json::{Array, IntoJson, Json, JsonBuf, Members, object};

/// The TypeScript clients hang up on a longer line.
const LONGEST_LINE: usize = 10 << 20;
/// More than any one short error, with the longest id.
const ERROR_ROOM: usize = 2048;

/// Where an answer goes.
pub(super) struct ReplyTo {
    /// As the request spelled it.
    pub id: JsonBuf,
    pub era: Era,
    pub batch: Option<BatchId>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct BatchId(u64);

struct Batch {
    answers: Vec<JsonBuf>,
    /// Of the answers, with a comma each.
    size: usize,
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
    tools: Selection,
    /// What stands for an id that is not known.
    unknown_id: Option<Json<'static>>,
}

impl Outbox {
    pub fn new(config: &Config) -> Self {
        Self {
            lines: Output::new(Selection::of(config)),
            batches: BTreeMap::new(),
            batch_bytes: 0,
            last_batch: 0,
            limit: config.max_queued_bytes(),
            tools: Selection::of(config),
            unknown_id: None,
        }
    }

    pub fn speak(&mut self, revision: &str) {
        self.unknown_id = (!has_errors_without_id(revision)).then_some(Json::NULL);
    }

    /// Answers a `subscriptions/listen`. `meta` is the member that names it.
    pub fn end_stream(&mut self, id: Json<'_>, meta: impl Members) {
        let result = object! { "resultType": "complete", ..meta };
        _ = self.answer(Some(id), None, usize::MAX, object! { "result": result });
    }

    pub fn is_empty(&self) -> bool {
        self.lines.unread() == 0
    }

    /// Whether the client is so far behind that it may ask for nothing more.
    pub fn is_full(&self) -> bool {
        self.lines.unread() >= self.limit
    }

    pub fn is_full_of_batches(&self) -> bool {
        self.batch_bytes >= self.limit
    }

    /// Progress must never crowd out a result.
    pub fn has_room_to_spare(&self) -> bool {
        self.lines.stored() < self.limit / 2
    }

    pub fn output(&mut self) -> &mut Output {
        &mut self.lines
    }

    pub fn notify(&mut self, method: &str, params: impl IntoJson) {
        let notification = object! { "jsonrpc": "2.0", "method": method, "params": params };
        self.lines.push_line(notification);
    }

    /// Writes a result, or an error in its place where it would pass a limit.
    pub fn result(&mut self, to: &ReplyTo, members: impl Members) {
        if self.try_result(to, members).is_err() {
            self.refuse(to);
        }
    }

    /// `only` names the built-in tools to list, where that is not all of them.
    pub fn tool_list(
        &mut self,
        to: &ReplyTo,
        only: Option<&'static [&'static str]>,
        actions: &[ListedAction<'_>],
    ) {
        // Read all at once, each list does take its memory.
        if self.is_full() {
            return self.refuse(to);
        }
        let mut gap = None;
        let built_in = match (only, to.batch) {
            (Some(only), _) => BuiltIn::Written(self.tools.keeping(|tool| only.contains(&tool))),
            (None, None) if !self.tools.is_empty() => BuiltIn::Gap(&mut gap),
            (None, _) => BuiltIn::Written(self.tools),
        };
        let tools = ToolList { built_in, actions };
        match self.try_result(to, object! { "tools": tools, ..to.era.cache_members() }) {
            Ok(()) => gap
                .into_iter()
                .for_each(|place| self.lines.leave_gap(place)),
            Err(_) => self.refuse(to),
        }
    }

    fn refuse(&mut self, to: &ReplyTo) {
        let error = RpcError::internal("Too much is waiting to be read. Ask again, on its own.");
        self.error(Some(to.id.as_json()), to.batch, &error);
    }

    /// Writes a result, unless it would pass a limit.
    pub fn try_result(&mut self, to: &ReplyTo, members: impl Members) -> Result<(), Overflow> {
        let room = self.room_for(to)?;
        self.result_within(to, room, members)
    }

    /// Writes a result that is known to be short, such as the error in place of a long one.
    pub fn short_result(&mut self, to: &ReplyTo, members: impl Members) {
        _ = self.result_within(to, usize::MAX, members);
    }

    pub fn error(&mut self, id: Option<Json<'_>>, batch: Option<BatchId>, error: &RpcError) {
        _ = self.answer(
            id.or(self.unknown_id),
            batch,
            usize::MAX,
            object! { "error": error },
        );
    }

    /// A tool list that is still to be written takes no memory, and so never costs a result its place.
    fn room_for(&self, to: &ReplyTo) -> Result<usize, Overflow> {
        if self.lines.stored() >= self.limit || (to.batch.is_some() && self.is_full_of_batches()) {
            return Err(Overflow::Backlog);
        }
        let batch = to.batch.and_then(|batch| self.batches.get(&batch));
        let taken = batch.map_or(0, |batch| batch.size + batch.unanswered * ERROR_ROOM);
        Ok(LONGEST_LINE.saturating_sub(taken))
    }

    fn result_within(
        &mut self,
        to: &ReplyTo,
        room: usize,
        members: impl Members,
    ) -> Result<(), Overflow> {
        let result = object! { ..to.era.result_members(), ..members };
        self.answer(
            Some(to.id.as_json()),
            to.batch,
            room,
            object! { "result": result },
        )
    }

    /// `room` counts the newline or the comma that follows the message.
    fn answer(
        &mut self,
        id: Option<Json<'_>>,
        batch: Option<BatchId>,
        room: usize,
        body: impl Members,
    ) -> Result<(), Overflow> {
        let message = object! { "jsonrpc": "2.0", "id"?: id, ..body };
        match batch {
            Some(batch) => self.add_to_batch(batch, room, message.into_json()),
            None => {
                (self.lines.push_line_within(room, message).then_some(())).ok_or(Overflow::Line)
            }
        }
    }

    fn add_to_batch(&mut self, id: BatchId, room: usize, answer: JsonBuf) -> Result<(), Overflow> {
        let size = answer.size() + 1;
        if size > room {
            return Err(Overflow::Line);
        }
        if let Some(batch) = self.batches.get_mut(&id) {
            batch.answers.push(answer);
            batch.size += size;
            self.batch_bytes += size;
        }
        self.leave_unanswered(Some(id));
        Ok(())
    }

    /// Each of the `size` messages must then be answered or [left](Self::leave_unanswered).
    pub fn open_batch(&mut self, size: usize) -> BatchId {
        self.last_batch += 1;
        self.batches.insert(
            BatchId(self.last_batch),
            Batch {
                answers: Vec::new(),
                size: 0,
                unanswered: size,
            },
        );
        BatchId(self.last_batch)
    }

    /// Says whether a cancel of `id` is meant for `reply_to`, which then gets no answer.
    pub fn withdraw(&mut self, reply_to: &ReplyTo, id: Json<'_>) -> bool {
        let is_named = rpc::is_same_id(reply_to.id.as_json(), id);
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
            self.batch_bytes -= batch.size;
            if !batch.answers.is_empty() {
                self.lines.push_line(Array(&batch.answers));
            }
            self.batches.remove(&id);
        }
    }
}

#[cfg(test)]
mod tests {
    use alloc::string::String;

    use super::*;

    fn outbox(limit: usize) -> Outbox {
        let config = Config::builder().token("a-token-for-unit-tests");
        Outbox::new(&config.max_queued_bytes(limit).build().unwrap())
    }

    fn reply_to(id: u64, batch: Option<BatchId>) -> ReplyTo {
        ReplyTo {
            id: id.into_json(),
            era: Era::Handshake,
            batch,
        }
    }

    fn read(outbox: &mut Outbox) -> String {
        let mut bytes = Vec::new();
        outbox.output().take_all(&mut bytes);
        String::from_utf8(bytes).unwrap()
    }

    /// Tries a result whose line has `size` bytes.
    fn fits(outbox: &mut Outbox, batch: Option<BatchId>, size: usize) -> bool {
        let rest = r#"{"jsonrpc":"2.0","id":1,"result":{"a":""}}"#.len() + 1;
        let text = "x".repeat(size - rest);
        outbox
            .try_result(&reply_to(1, batch), object! { "a": text })
            .is_ok()
    }

    #[test]
    fn a_line_over_the_limit_leaves_nothing_behind() {
        let outbox = &mut outbox(usize::MAX);
        assert!(!fits(outbox, None, LONGEST_LINE + 1) && outbox.is_empty());
        assert!(fits(outbox, None, LONGEST_LINE));
    }

    #[test]
    fn a_batch_keeps_room_for_an_error_for_each_open_request() {
        let outbox = &mut outbox(usize::MAX);
        let batch = Some(outbox.open_batch(3));
        assert!(fits(outbox, batch, 100));
        let room = LONGEST_LINE - 100 - 2 * ERROR_ROOM;
        assert!(!fits(outbox, batch, room + 1) && fits(outbox, batch, room));
    }

    #[test]
    fn a_batch_is_one_line_once_it_is_whole_and_then_frees_its_room() {
        let outbox = &mut outbox(1024);
        let [silent, batch] = [1, 3].map(|size| Some(outbox.open_batch(size)));
        outbox.leave_unanswered(silent);
        assert!(fits(outbox, batch, 1024) && outbox.is_full_of_batches());
        assert!(!fits(outbox, batch, 100) && outbox.is_empty());
        outbox.short_result(&reply_to(2, batch), object! {});
        outbox.leave_unanswered(batch);
        let line = read(outbox);
        assert!(
            line.starts_with("[{")
                && line.ends_with("},{\"jsonrpc\":\"2.0\",\"id\":2,\"result\":{}}]\n")
        );
        assert!(!outbox.is_full_of_batches());
    }

    #[test]
    fn progress_stops_at_half_the_limit_and_results_at_the_limit() {
        let outbox = &mut outbox(1024);
        assert!(fits(outbox, None, 511) && outbox.has_room_to_spare());
        read(outbox);
        assert!(fits(outbox, None, 512) && !outbox.has_room_to_spare());
        assert!(fits(outbox, None, 512) && outbox.is_full() && !fits(outbox, None, 100));
    }

    #[test]
    fn an_error_with_no_request_has_a_null_id_only_in_the_older_revisions() {
        for (revision, id) in [("2025-06-18", r#""id":null,"#), ("2025-11-25", "")] {
            let outbox = &mut outbox(1024);
            outbox.speak(revision);
            outbox.error(None, None, &RpcError::internal("m"));
            let error = r#""error":{"code":-32603,"message":"m"}}"#;
            assert_eq!(
                read(outbox),
                [r#"{"jsonrpc":"2.0","#, id, error, "\n"].concat()
            );
        }
    }

    #[test]
    fn the_tool_list_is_the_same_in_a_batch_and_alone() {
        let outbox = &mut outbox(usize::MAX);
        let batch = outbox.open_batch(1);
        let [whole, streamed] = [Some(batch), None].map(|batch| {
            outbox.tool_list(&reply_to(1, batch), None, &[]);
            read(outbox)
        });
        assert!(Json::parse(&whole).is_some() && whole.contains("wu_click"));
        assert_eq!(whole, ["[", streamed.trim_end(), "]\n"].concat());
    }
}
