//! A `wu_run` under way. A step is sent only once the one before it has answered, and each is a
//! tool call like any other, with its own time-out.

use alloc::collections::VecDeque;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::mem;

use super::budget;
use super::envelope::Envelope;
use super::flow_result::FlowResult;
use super::flow_steps::FlowStep;
use super::tool::Answerer;
use crate::link::{ClientLink, ProgressReport};

pub(super) struct Flow {
    waiting: VecDeque<FlowStep>,
    /// The run keeps to it, whatever the client's other calls choose meanwhile.
    page: Option<String>,
    /// The step under way may choose another page.
    may_choose: bool,
    profile: Profile,
    has_mocked: bool,
    under_way: Purpose,
    result: FlowResult,
}

enum Profile {
    Off,
    /// It starts before the first step that goes to a page, which an earlier step may open.
    Wanted,
    Started {
        page: Option<String>,
    },
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Step,
    StartProfile,
    StopProfile,
    ClearMocks,
}

impl Flow {
    pub fn new(steps: Vec<FlowStep>, page: Option<String>, has_profile: bool) -> Self {
        Self {
            waiting: steps.into(),
            page,
            may_choose: false,
            profile: match has_profile {
                true => Profile::Wanted,
                false => Profile::Off,
            },
            has_mocked: false,
            under_way: Purpose::Step,
            result: FlowResult::default(),
        }
    }

    /// Once a step has failed, it gives only those that tidy up.
    pub fn next_step(&mut self, link: &ClientLink<'_>) -> Option<FlowStep> {
        if mem::take(&mut self.may_choose) || self.page.is_none() {
            self.page = link.choice().map(Into::into);
        }
        let Some(next) = self.waiting.front().filter(|_| !self.result.has_failed()) else {
            return self.next_to_tidy_up();
        };
        if matches!(self.profile, Profile::Wanted) && next.is_for_page() {
            let page = next.checked.page.clone().or_else(|| self.page.clone());
            self.profile = Profile::Started { page: page.clone() };
            self.under_way = Purpose::StartProfile;
            return FlowStep::of_profile(false, page);
        }
        let step = self.waiting.pop_front()?;
        self.under_way = Purpose::Step;
        self.has_mocked |= step.is_mock();
        self.may_choose = match step.tool.answerer {
            Answerer::DevServer => true,
            Answerer::Pages => step.checked.params.get("select").is_some(),
            _ => false,
        };
        Some(self.kept_to_page(step))
    }

    /// A run that ends early still stops its profile, and still clears the mocks that it meant to.
    pub fn next_to_tidy_up(&mut self) -> Option<FlowStep> {
        if let Profile::Started { page } = mem::replace(&mut self.profile, Profile::Off) {
            self.under_way = Purpose::StopProfile;
            return FlowStep::of_profile(true, page);
        }
        self.waiting.retain(FlowStep::clears_mocks);
        let step = self.waiting.pop_front().filter(|_| self.has_mocked)?;
        self.under_way = Purpose::ClearMocks;
        Some(self.kept_to_page(step))
    }

    pub fn drop_the_rest(&mut self) {
        self.waiting.clear();
        self.profile = Profile::Off;
    }

    fn kept_to_page(&self, mut step: FlowStep) -> FlowStep {
        if step.is_for_page() && step.checked.page.is_none() {
            step.checked.page.clone_from(&self.page);
        }
        step
    }

    /// For the step that [`next_step`](Self::next_step) gave last, if it is one of the caller's.
    pub fn progress(&self, name: &str) -> Option<ProgressReport<'static>> {
        let done = self.result.count();
        let total = done + 1 + self.waiting.len();
        (self.under_way == Purpose::Step).then(|| ProgressReport {
            done: done as f64,
            total: Some(total as f64),
            message: Some(format!("Step {} of {total}: {name}", done + 1).into()),
        })
    }

    pub fn record(&mut self, envelope: &Envelope<'_>, link: &ClientLink<'_>) {
        let room = budget::room(link.config());
        match self.under_way {
            Purpose::Step => self.result.add(envelope, room),
            Purpose::StartProfile if envelope.is_error => {
                self.profile = Profile::Off;
                self.result.refuse_profile(envelope, room);
            }
            Purpose::StartProfile => {}
            Purpose::StopProfile => self.result.add_profile(envelope, room),
            Purpose::ClearMocks => self.result.note_clearing(!envelope.is_error),
        }
    }

    pub fn finish(mut self) -> Envelope<'static> {
        self.result.finish()
    }
}
