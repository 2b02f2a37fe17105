//! Random operations on several relays, pages, dev servers and clients.

use std::collections::BTreeMap;
use std::time::Duration;

use wu_mcp_core::{CallId, LogLevel, Profile};

use crate::client::{Books, Client};
use crate::dev_server::DevServer;
use crate::page::Page;
use crate::{Dice, Network, Process, config, without_token};

const TIMEOUT: Duration = Duration::from_secs(7);
/// A wait for the port, one for the page, then the time-out.
const LONGEST_CALL: Duration = Duration::from_millis(250 + 5000 + 7000);
const MAX_CALLS: usize = 6;
const MAX_QUEUED: usize = 3000;
const MAX_PAYLOAD: usize = 2048;
/// The limit, one command past it, and the cancels of those that gave up.
const MOST_QUEUED_FOR_PAGE: usize = 2 * MAX_QUEUED + 2 * MAX_PAYLOAD;
/// The limit, the tool list past it, unfinished batches, and an error for each call in flight.
const MOST_QUEUED_FOR_CLIENT: usize = 3 * MAX_QUEUED + 20_000 + MAX_CALLS * 1000;

/// What a run came to, so that a test can tell that it was not idle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Calls that gave their page's result.
    pub results: usize,
    /// Calls that failed.
    pub errors: usize,
    /// Calls that were cancelled in flight.
    pub cancels: usize,
}

/// Plays until the dice are spent, then winds everything down. Panics where a promise is broken.
pub fn simulate(dice: Dice) -> Tally {
    let (net, pages, dev_servers, clients, direct_calls, books) = Default::default();
    let mut world = World {
        dice,
        net,
        pages,
        dev_servers,
        clients,
        direct_calls,
        books,
    };
    world.start_relay();
    while !world.dice.is_spent() {
        world.step();
    }
    world.wind_down()
}

struct World {
    dice: Dice,
    net: Network,
    pages: Vec<Page>,
    dev_servers: Vec<DevServer>,
    clients: Vec<Client>,
    /// The request number of each.
    direct_calls: BTreeMap<(Process, CallId), u64>,
    books: Books,
}

impl World {
    fn step(&mut self) {
        match self.dice.roll(35) {
            32.. => self.dev_server_acts(),
            0..12 => self.client_acts(),
            12..20 => self.page_acts(),
            20..23 => self.deliver_everything(),
            23..25 if self.pages.len() < 12 => {
                self.pages.extend(Page::open(&mut self.net, &mut self.dice))
            }
            25..27 => {
                let links = self.net.links();
                self.dice
                    .index(links.len())
                    .map(|index| self.net.carry(links[index]));
            }
            27..29 => self.pass_time(),
            29 => self.host_acts(),
            _ => self.process_acts(),
        }
        self.pages
            .retain(|page| self.net.is_open(page.wire) || !page.owed.is_empty());
        self.take_outcomes();
    }

    fn start_relay(&mut self) {
        let config = config()
            .profile(self.dice.pick(&[Profile::Classic, Profile::Agent]))
            .reload_grace(Duration::from_secs(self.dice.pick(&[5, 5, 1, 0])))
            .log_level(LogLevel::Debug)
            .timeout(TIMEOUT)
            .max_calls(MAX_CALLS)
            .max_queued_bytes(MAX_QUEUED)
            .max_payload(MAX_PAYLOAD)
            .max_pending_sockets(4);
        let process = self.net.start(config.build().unwrap());
        self.clients
            .push(Client::open(&mut self.net, process, MOST_QUEUED_FOR_CLIENT));
    }

    fn client_acts(&mut self) {
        let Self {
            dice,
            net,
            clients,
            books,
            ..
        } = self;
        let Some(index) = dice.index(clients.len()) else {
            return;
        };
        let client = &mut clients[index];
        match dice.roll(64) {
            0..24 => {
                client.request(books, dice);
                client.write(net, dice.pick(&[usize::MAX, usize::MAX, usize::MAX, 1, 70]));
            }
            24..34 => client.write(net, dice.roll(256) * 8 + 1),
            34..52 => client.read(net, books),
            52..57 => client.cancel(net, books, dice),
            57..62 => client.chatter(dice),
            last => {
                let (process, client) = (client.process, clients.remove(index));
                if last == 62 {
                    client.end(net, books)
                } else {
                    client.vanish(net)
                }
                clients.push(Client::open(net, process, MOST_QUEUED_FOR_CLIENT));
            }
        }
    }

    fn page_acts(&mut self) {
        let Self {
            dice,
            net,
            pages,
            books,
            ..
        } = self;
        let Some(index) = dice.index(pages.len()) else {
            return;
        };
        match dice.roll(32) {
            0..8 if !pages[index].is_stalled => {
                pages[index].read(net, &mut books.delivered, MOST_QUEUED_FOR_PAGE)
            }
            0..22 => pages[index].answer(net, dice),
            22..26 => {
                let victim = &pages[index];
                for (forger, (id, _)) in pages
                    .iter()
                    .filter(|page| page.wire != victim.wire)
                    .zip(&victim.owed)
                {
                    forger.forge(net, id);
                }
            }
            26..29 => pages[index].chatter(net, dice),
            29 => pages[index].is_stalled ^= true,
            _ => pages.remove(index).leave(net, dice),
        }
    }

    fn dev_server_acts(&mut self) {
        let Self {
            dice,
            net,
            dev_servers,
            books,
            ..
        } = self;
        match (dice.roll(16), dice.index(dev_servers.len())) {
            (0..11, Some(index)) => {
                dev_servers[index].read(net, &mut books.delivered);
                dev_servers[index].answer(net, dice);
            }
            (11..13, Some(index)) => dev_servers[index].describe(net, dice),
            (13..15, Some(index)) => net.hang_up(dev_servers.remove(index).wire),
            _ if dev_servers.len() < 3 => dev_servers.extend(DevServer::open(net, dice)),
            _ => {}
        }
        dev_servers.retain(|server| net.is_open(server.wire));
    }

    fn host_acts(&mut self) {
        let processes = self.net.processes();
        let Some(process) = self
            .dice
            .index(processes.len())
            .map(|index| processes[index])
        else {
            return;
        };
        if self.dice.one_in(4) {
            if let Some(((process, call), _)) = self.direct_calls.pop_last() {
                self.net.with(process, |relay, now| relay.cancel(now, call));
            }
            return;
        }
        let (number, params) = self.books.next_request(&mut self.dice);
        match self.net.with(process, |relay, now| {
            relay.call(now, "execute_action", &params.to_string())
        }) {
            Ok(call) => _ = self.direct_calls.insert((process, call), number),
            Err(error) => self.books.note_error(number, error.may_have_run()),
        }
    }

    fn take_outcomes(&mut self) {
        for process in self.net.processes() {
            while let Some((call, outcome)) =
                self.net.with(process, |relay, _| relay.poll_outcome())
            {
                let number = self
                    .direct_calls
                    .remove(&(process, call))
                    .expect("one outcome for a live call");
                match outcome {
                    Ok(reply) => self.books.note_result(number, reply.as_str()),
                    Err(error) => self.books.note_error(number, error.may_have_run()),
                }
            }
        }
    }

    fn process_acts(&mut self) {
        let processes = self.net.processes();
        match (self.dice.roll(16), self.dice.index(processes.len())) {
            (12, _) => self.net.is_squatted = self.dice.one_in(3),
            (13, _) => self
                .net
                .links()
                .into_iter()
                .take(1)
                .for_each(|link| self.net.hang_up(link)),
            (kind @ 14.., Some(index)) => self.end_process(processes[index], kind == 14),
            _ if processes.len() < 3 => self.start_relay(),
            _ => {}
        }
    }

    fn end_process(&mut self, process: Process, is_graceful: bool) {
        let clients: Vec<Client> = self
            .clients
            .extract_if(.., |client| client.process == process)
            .collect();
        if is_graceful {
            self.net.shut_down(process);
            self.take_outcomes();
            assert!(self.direct_calls.keys().all(|(owner, _)| *owner != process));
            clients
                .into_iter()
                .for_each(|client| client.end(&mut self.net, &mut self.books));
            self.deliver_everything();
        }
        self.direct_calls.retain(|(owner, _), _| *owner != process);
        self.net.kill(process);
    }

    fn deliver_everything(&mut self) {
        for _ in 0..2 {
            self.net.settle();
            for server in &mut self.dev_servers {
                server.read(&mut self.net, &mut self.books.delivered);
            }
            for page in self.pages.iter_mut().filter(|page| !page.is_stalled) {
                page.read(
                    &mut self.net,
                    &mut self.books.delivered,
                    MOST_QUEUED_FOR_PAGE,
                );
            }
        }
    }

    fn pass_time(&mut self) {
        let ms = self
            .dice
            .pick(&[1, 10, 30, 30, 100, 100, 300, 600, 1100, 2100, 5100, 12_300]);
        if self.dice.one_in(32) {
            self.net.jump_to(self.net.now + Duration::from_secs(3600));
            // One jump ends one of those three stages.
            self.clients
                .iter_mut()
                .for_each(|client| client.restart_clocks(self.net.now));
        } else {
            self.wait(Duration::from_millis(ms));
        }
        if ms > 1000 {
            self.assert_deadlines_kept();
        }
    }

    fn wait(&mut self, time: Duration) {
        let until = self.net.now + time;
        while self.net.tick(until) {
            self.deliver_everything();
        }
    }

    fn assert_deadlines_kept(&mut self) {
        for client in &mut self.clients {
            client.read(&mut self.net, &mut self.books);
            client.assert_none_older_than(LONGEST_CALL, self.net.now);
        }
    }

    fn wind_down(mut self) -> Tally {
        self.clients
            .iter_mut()
            .for_each(|client| client.write_all(&mut self.net, &mut self.books));
        self.pages
            .iter_mut()
            .for_each(|page| page.is_stalled = false);
        self.net.is_squatted = false;
        self.deliver_everything();
        self.wait(LONGEST_CALL + Duration::from_millis(1));
        self.assert_deadlines_kept();
        self.take_outcomes();
        assert!(
            self.direct_calls.is_empty(),
            "a direct call missed its deadline"
        );
        let ran_after_all = self
            .books
            .said_unsent
            .iter()
            .find(|n| self.books.delivered.contains_key(n));
        assert_eq!(
            ran_after_all, None,
            "a call reached a page, yet its error did not say so"
        );

        self.clients
            .drain(..)
            .for_each(|client| client.end(&mut self.net, &mut self.books));
        self.pages
            .drain(..)
            .for_each(|page| self.net.hang_up(page.wire));
        self.dev_servers
            .drain(..)
            .for_each(|server| self.net.hang_up(server.wire));
        self.wait(Duration::from_secs(40));
        let processes = self.net.processes();
        assert_eq!(
            self.net.holder().is_some(),
            !processes.is_empty(),
            "someone takes the port"
        );
        for &process in &processes {
            self.assert_state(
                process,
                &[
                    "clients: 0",
                    "direct_calls: 0",
                    "pages: 0",
                    "dev_servers: 0",
                    " calls: 0",
                    "kept_bytes: 0",
                ],
            );
            self.net.shut_down(process);
        }
        self.wait(Duration::from_secs(40));
        for process in processes {
            self.assert_state(process, &["sockets: 0", "timers: 0"]);
            assert!(self.net.with(process, |relay, _| relay.is_finished()
                && relay.poll_timeout().is_none()));
        }
        Tally {
            results: self.books.results,
            errors: self.books.errors,
            cancels: self.books.cancels,
        }
    }

    fn assert_state(&mut self, process: Process, counts: &[&str]) {
        let state = self.net.with(process, |relay, _| {
            format!("{relay:?} {:?}", relay.config())
        });
        assert!(
            counts
                .iter()
                .all(|count| without_token(&state).contains(count)),
            "not all is freed: {state}"
        );
    }
}
