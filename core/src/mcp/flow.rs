//! A `wu_run` under way. A step is sent only once the one before it has answered, and each is a
//! tool call like any other, with its own time-out.

use alloc::format;
use alloc::string::String;
use alloc::vec::{IntoIter, Vec};

use super::budget;
use super::envelope::Envelope;
use super::flow_result::FlowResult;
use super::flow_steps::FlowStep;
use super::tool::Answerer;
use crate::link::{ClientLink, ProgressReport};

pub(super) struct Flow {
    waiting: IntoIter<FlowStep>,
    /// The run keeps to it, whatever the client's other calls choose meanwhile.
    page: Option<String>,
    /// The step under way may choose another page.
    may_choose: bool,
    result: FlowResult,
}

impl Flow {
    pub fn new(steps: Vec<FlowStep>, page: Option<String>) -> Self {
        Self {
            waiting: steps.into_iter(),
            page,
            may_choose: false,
            result: FlowResult::default(),
        }
    }

    /// Gives nothing once a step has failed.
    pub fn next_step(&mut self, link: &ClientLink<'_>) -> Option<FlowStep> {
        let mut step = self.waiting.next().filter(|_| !self.result.has_failed())?;
        if self.may_choose || self.page.is_none() {
            self.page = link.choice().map(Into::into);
        }
        self.may_choose = match step.tool.answerer {
            Answerer::DevServer => true,
            Answerer::Pages => step.checked.params.get("select").is_some(),
            _ => false,
        };
        let is_for_page = step.tool.answerer == Answerer::Page && !step.checked.is_for_server_log();
        if is_for_page && step.checked.page.is_none() {
            step.checked.page.clone_from(&self.page);
        }
        Some(step)
    }

    /// For the step that [`next_step`](Self::next_step) gave last.
    pub fn progress(&self, name: &str) -> ProgressReport<'static> {
        let done = self.result.count();
        let total = done + 1 + self.waiting.len();
        ProgressReport {
            done: done as f64,
            total: Some(total as f64),
            message: Some(format!("Step {} of {total}: {name}", done + 1).into()),
        }
    }

    pub fn record(&mut self, envelope: &Envelope<'_>, link: &ClientLink<'_>) {
        self.result.add(envelope, budget::room(link.config()));
    }

    pub fn finish(mut self) -> Envelope<'static> {
        self.result.finish()
    }
}
