//! Random stalls of the holder and the page, between any two frames.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use serde_json::{Value, json};
use wu_mcp_core::Incoming;
use wu_mcp_simulation::{Dice, Scene, Wire, config};

const TIMEOUT: Duration = Duration::from_millis(1500);
/// Longer than any patience that the few stalls of one run lead to.
const STALLS: [u64; 3] = [900, 1400, 4000];

/// It asks before each start, as the bridge does, or starts at once, as a stock page does.
struct Page {
    wire: Wire,
    socket: VecDeque<Value>,
    /// Each command's number, and when the page last asked about it.
    asking: BTreeMap<String, (u64, Duration)>,
}

struct Run {
    scene: Scene,
    page: Page,
    /// When each caller gives up, or gave up.
    given_up: BTreeMap<u64, Duration>,
    started: Vec<u64>,
}

impl Run {
    fn call(&mut self) {
        let (number, now) = (self.given_up.len() as u64, self.scene.net.now);
        self.given_up.insert(number, now + TIMEOUT);
        let params =
            json!({"name": "wu_execute_action", "arguments": {"action": number.to_string()}});
        self.write(
            json!({"jsonrpc": "2.0", "id": number, "method": "tools/call", "params": params}),
        );
    }

    fn cancel(&mut self, number: u64) {
        let now = self.scene.net.now;
        self.given_up
            .entry(number)
            .and_modify(|time| *time = now.min(*time));
        self.write(json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": number}}));
    }

    fn write(&mut self, message: Value) {
        let (client, line) = (self.scene.client, format!("{message}\n"));
        (self.scene.net).with(self.scene.process, |relay, now| {
            _ = relay.handle_input(now, client, line.as_bytes())
        });
    }

    fn fill_socket(&mut self) {
        self.page.socket.extend(self.scene.texts(self.page.wire));
    }

    fn page_reads(&mut self) {
        self.fill_socket();
        let Some(frame) = self.page.socket.pop_front() else {
            return;
        };
        let (id, now) = (frame["id"].as_str().unwrap().to_owned(), self.scene.net.now);
        let number = match (frame["type"].as_str(), self.page.asking.remove(&id)) {
            (None, _) => frame["params"]["action"].as_str().unwrap().parse().unwrap(),
            (Some("go"), Some((number, asked))) => {
                let left = Duration::from_millis(frame["left"].as_u64().unwrap());
                if now - asked < left.min(Duration::from_millis(100)) {
                    return self.start(&id, number);
                }
                number
            }
            _ => return,
        };
        if frame["ask"] != true && frame["type"] != "go" {
            return self.start(&id, number);
        }
        // While the page has its turn, a running holder reads what lies in its other sockets.
        self.scene.net.settle();
        self.say(json!({"type": "ask", "id": id}));
        self.page.asking.insert(id, (number, now));
    }

    fn say(&mut self, frame: Value) {
        self.scene
            .net
            .send(self.page.wire, Incoming::Text(&frame.to_string()));
    }

    fn start(&mut self, id: &str, number: u64) {
        assert!(
            self.scene.net.now <= self.given_up[&number],
            "{number} started late"
        );
        assert!(!self.started.contains(&number), "{number} started twice");
        self.started.push(number);
        self.say(json!({"id": id, "result": 1}));
    }

    fn carry(&mut self, dice: &mut Dice) {
        let links = self.scene.net.links();
        dice.index(links.len())
            .map(|index| self.scene.net.carry(links[index]));
    }

    /// The caller goes on, with a retry and perhaps a cancel, and all that reaches the socket stays there.
    fn stall(&mut self, of_holder: bool, dice: &mut Dice) {
        self.scene.net.stopped = self.scene.net.holder().filter(|_| of_holder);
        self.call();
        for is_second in [false, true] {
            self.scene.net.settle();
            if !of_holder {
                self.fill_socket();
            }
            if is_second && dice.one_in(2) {
                self.cancel(dice.roll(self.given_up.len()) as u64);
                self.scene.net.settle();
            }
            self.scene.wait(dice.pick(&STALLS) / 2);
        }
        self.scene.net.stopped = None;
    }

    fn run_dry(&mut self) {
        for _ in 0..200 {
            self.scene.net.settle();
            self.page_reads();
        }
    }
}

#[test]
fn no_command_starts_after_its_caller_has_given_up() {
    let (mut started, mut dropped) = (0, 0);
    for seed in 0..300 {
        let (mut dice, does_ask) = (Dice::from_seed(seed, 500), seed % 3 > 0);
        let mut scene = Scene::as_peer(config(), config().timeout(TIMEOUT));
        let wire = scene.apply_with("a", &["cancel", "ask"][..1 + usize::from(does_ask)]);
        scene.texts(wire);
        let page = Page {
            wire,
            socket: VecDeque::new(),
            asking: BTreeMap::new(),
        };
        let mut run = Run {
            scene,
            page,
            given_up: BTreeMap::new(),
            started: Vec::new(),
        };
        for _ in 0..3 {
            for _ in 0..dice.roll(24) {
                match dice.roll(8) {
                    0 => run.call(),
                    1..6 => run.carry(&mut dice),
                    _ => run.page_reads(),
                }
            }
            // A page that does not ask can be kept only from what has not reached it.
            if !does_ask {
                run.fill_socket();
                (0..run.page.socket.len()).for_each(|_| run.page_reads());
            }
            run.stall(!does_ask || dice.one_in(2), &mut dice);
        }
        run.call();
        run.run_dry();
        assert!(
            run.started.contains(&(run.given_up.len() as u64 - 1)),
            "seed {seed}"
        );
        started += run.started.len();
        dropped += run.given_up.len() - run.started.len();
    }
    assert!(started > 500 && dropped > 500, "{started} and {dropped}");
}

#[test]
fn a_go_tells_how_long_the_caller_will_still_wait() {
    let mut scene = Scene::new(config().timeout(TIMEOUT));
    let page = scene.apply_with("a", &["cancel", "ask"]);
    scene.wait(100);
    scene.call(1, "wu_execute_action", json!({"action": "pay"}));
    let id = scene.texts(page).pop().unwrap()["id"].take();
    scene.wait(400);
    scene.say(page, json!({"type": "ask", "id": id}));
    assert_eq!(scene.texts(page).pop().unwrap()["left"], 1100);
}
