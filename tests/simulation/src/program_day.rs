//! A random day of the core's page against its relay.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use serde_json::{Value, json};
use wu_mcp_core::{ActionCall, Profile};

use crate::{Dice, Program, Scene, Tally, config};

const TIMEOUT: Duration = Duration::from_secs(3);

struct Day {
    scene: Scene,
    program: Program,
    /// The requests that are owed an answer.
    open: BTreeSet<u64>,
    /// When each request got its error, or was cancelled at the relay that has the page.
    ended: BTreeMap<u64, Duration>,
    started: BTreeSet<u64>,
    running: Vec<ActionCall>,
    tally: Tally,
}

/// Plays calls, cancels, stalls and broken links. Each request gets one answer, which is its own.
/// No call starts twice, or long after it has ended, and in the end the page serves as before.
pub fn simulate_program(mut dice: Dice) -> Tally {
    let relay = || config().profile(Profile::Agent).timeout(TIMEOUT);
    let scene = match dice.one_in(3) {
        true => Scene::as_peer(relay(), relay()),
        false => Scene::new(relay()),
    };
    let mut day = Day {
        scene,
        program: Program::new(config().max_calls(dice.pick(&[2, 64])), "device"),
        open: BTreeSet::new(),
        ended: BTreeMap::new(),
        started: BTreeSet::new(),
        running: Vec::new(),
        tally: Tally::default(),
    };
    let mut last = 0;
    while !dice.is_spent() {
        last += 1;
        day.step(last, &mut dice);
        day.read_answers();
    }
    day.end(last + 1)
}

impl Day {
    fn step(&mut self, number: u64, dice: &mut Dice) {
        let (net, program) = (&mut self.scene.net, &mut self.program);
        match dice.roll(16) {
            0..=1 => self.request(number),
            2 => _ = program.send(net),
            3 => _ = program.receive(net),
            4..=6 => program.settle(&mut self.scene),
            7..=9 => self.start_call(),
            10..=11 => {
                if let Some(index) = dice.index(self.running.len()) {
                    let call = self.running.swap_remove(index);
                    program.page.answer(call.id(), Ok(call.params()));
                }
            }
            12 => {
                if let Some(call) = self.running.first() {
                    (program.page).report_progress(call.id(), number as f64, None, None);
                }
            }
            13 => self.scene.wait(dice.pick(&[1, 10, 60, 120, 900, 3500])),
            14 if dice.one_in(6) => program
                .wire()
                .into_iter()
                .for_each(|wire| net.hang_up(wire)),
            15 if dice.one_in(2) => self.cancel(),
            _ => {}
        }
        self.scene.net.settle();
    }

    fn request(&mut self, number: u64) {
        self.open.insert(number);
        let arguments = json!({"action": "write", "params": {"n": number}});
        self.scene.call(number, "wu_execute_action", arguments);
    }

    fn cancel(&mut self) {
        if let Some(number) = self.open.pop_last() {
            let params = json!({"requestId": number});
            let method = "notifications/cancelled";
            (self.scene).write(json!({"jsonrpc": "2.0", "method": method, "params": params}));
            self.ended.insert(number, self.scene.net.now);
        }
    }

    fn start_call(&mut self) {
        let (page, now) = (&mut self.program.page, self.scene.net.now);
        while let Some(id) = page.poll_cancel() {
            assert!(!page.is_wanted(id));
            self.running.retain(|call| call.id() != id);
            self.tally.cancels += 1;
        }
        if let Some(call) = page.poll_call(now) {
            let number = call.parse::<Value>().unwrap()["n"].as_u64().unwrap();
            assert!(self.started.insert(number), "{number} ran twice");
            // The page's patience grows, but never past what the call had left.
            let is_late = self
                .ended
                .get(&number)
                .is_some_and(|at| now > *at + TIMEOUT);
            assert!(!is_late, "{number} started late");
            self.running.push(call);
        }
    }

    fn read_answers(&mut self) {
        for line in self.scene.lines() {
            let number = line["id"].as_u64().unwrap();
            assert!(self.open.remove(&number), "nobody awaits {line}");
            if line["result"]["isError"] == true {
                self.ended.insert(number, self.scene.net.now);
                self.tally.errors += 1;
            } else {
                let text = line["result"]["content"][0]["text"].as_str().unwrap();
                let answer: Value = serde_json::from_str(text).unwrap();
                assert_eq!(answer["result"]["n"], number);
                self.tally.results += 1;
            }
        }
    }

    fn end(mut self, number: u64) -> Tally {
        self.program.wait(&mut self.scene, 20_000);
        self.read_answers();
        assert!(self.open.is_empty(), "unanswered: {:?}", self.open);
        assert!(format!("{:?}", self.program.page).contains("calls: 0"));
        self.request(number);
        let calls = self.program.calls(&mut self.scene);
        self.program.page.answer(calls[0].id(), Ok("1"));
        self.program.settle(&mut self.scene);
        self.scene.answer().unwrap();
        self.tally
    }
}
