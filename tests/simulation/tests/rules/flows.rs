//! `wu_run`: all is checked first, a step is sent once and only in its turn, and the result fits.

use serde_json::{Value, json};
use wu_mcp_core::{Incoming, Profile};
use wu_mcp_simulation::{Scene, Wire, config};

fn with_page() -> (Scene, Wire) {
    let mut scene = Scene::new(config().profile(Profile::Agent));
    let page = scene.agent_page("a");
    scene.say(
        page,
        json!({"type": "actions", "actions": [{"name": "add"}]}),
    );
    scene.wait(3000);
    scene.output();
    (scene, page)
}

fn commands(scene: &mut Scene, page: Wire) -> Vec<Value> {
    let mut frames = scene.texts(page);
    frames.retain(|frame| frame["command"].is_string());
    frames
}

/// Answers the page's one command, and gives it.
fn reply(scene: &mut Scene, page: Wire, result: Value) -> Value {
    let [command] = <[Value; 1]>::try_from(commands(scene, page)).unwrap();
    scene.say(page, json!({"id": command["id"], "result": result}));
    command
}

fn click(text: &str) -> Value {
    json!({"tool": "wu_click", "args": {"text": text}})
}

fn run(scene: &mut Scene, steps: impl IntoIterator<Item = Value>) {
    scene.call(1, "wu_run", json!({"steps": Vec::from_iter(steps)}));
}

fn parsed(text: String) -> Value {
    serde_json::from_str(&text).unwrap()
}

fn leaves() -> Value {
    json!({"$follow": {"from": 1}, "$otherwise": {"settled": false}})
}

#[test]
fn steps_run_in_turn_across_a_reload() {
    let (mut scene, page) = with_page();
    let from_history = json!({"by": "person", "tool": "mcp__wu__app_add", "errors": ["x"]});
    let as_text = json!({"tool": "wu_get_state", "args": r#"{"path":"n"}"#});
    run(
        &mut scene,
        [
            click("Next"),
            json!({"tool": "wu_conexion"}),
            from_history,
            as_text,
        ],
    );
    reply(&mut scene, page, leaves());
    scene.send(page, Incoming::Close(Some(1001)));
    let page = scene.apply_as_agent("a");
    assert_eq!(
        reply(&mut scene, page, json!({"clicked": "a"}))["command"],
        "follow"
    );
    assert_eq!(
        reply(&mut scene, page, json!({"success": true}))["params"]["action"],
        "add"
    );
    assert_eq!(reply(&mut scene, page, json!(7))["params"]["path"], "n");
    let result = parsed(scene.answer().unwrap());
    assert_eq!((&result["ran"], result.get("failed")), (&json!(4), None));
    assert_eq!(result["steps"][0], json!({"clicked": "a"}));
    assert_eq!(result["steps"][1]["app_conectada"], true);
    assert_eq!(result["steps"][3], 7);
}

#[test]
fn a_fault_in_any_step_runs_nothing() {
    let (mut scene, page) = with_page();
    let secret = json!({"fields": [{"selector": "a", "value": "[REDACTED]"}]});
    for (step, cause) in [
        (
            json!({"tool": "wu_run", "args": {"steps": [click("a")]}}),
            "wu_run cannot be a step",
        ),
        (
            json!({"tool": "wu_more", "args": {"cursor": "1-1"}}),
            "wu_more cannot be a step",
        ),
        (json!({"tool": "wu_clik"}), r#"no tool "wu_clik""#),
        (json!({"tool": "app_later"}), "use wu_execute_action"),
        (json!({"args": {}}), "needs `tool`"),
        (
            json!({"tool": "wu_status", "arguments": {}}),
            r#"the key "arguments""#,
        ),
        (
            json!({"tool": "wu_status", "args": [1]}),
            "`args` must be an object",
        ),
        (
            json!({"tool": "wu_type", "args": {"text": "a"}}),
            "`selector` is required",
        ),
        (
            json!({"tool": "wu_click", "args": {"text": "a", "cuont": 2}}),
            r#"no such argument: "cuont""#,
        ),
        (
            json!({"tool": "wu_fill", "args": secret}),
            "in place of a secret",
        ),
        (
            json!({"tool": "app_add", "args": {"key": "a[REDACTED]"}}),
            "in place of a secret",
        ),
    ] {
        run(&mut scene, [click("First"), step]);
        let error = scene.answer().unwrap_err();
        assert!(
            error.starts_with("Nothing ran, because of step 2.") && error.contains(cause),
            "{error}"
        );
    }
    for count in [0, 51] {
        run(&mut scene, vec![click("a"); count]);
        assert!(scene.answer().unwrap_err().contains("an array of 1 to 50"));
    }
    assert_eq!(commands(&mut scene, page).len(), 0);
}

#[test]
fn it_stops_at_the_first_failure_and_repeats_no_act() {
    let failures: [fn(&mut Scene, Wire); 4] = [
        |scene, page| _ = reply(scene, page, json!({"error": "Timed out", "met": false})),
        |scene, page| _ = reply(scene, page, json!({"success": false})),
        |scene, page| scene.send(page, Incoming::Close(Some(1001))),
        |scene, _| scene.wait(60_000),
    ];
    for fail in failures {
        let (mut scene, page) = with_page();
        run(&mut scene, ["One", "Two", "Three"].map(click));
        reply(&mut scene, page, json!({}));
        fail(&mut scene, page);
        let result = parsed(scene.answer().unwrap_err());
        assert_eq!((&result["ran"], &result["failed"]), (&json!(2), &json!(2)));
        scene.send(page, Incoming::Close(Some(1001)));
        let page = scene.apply_as_agent("a");
        assert_eq!(commands(&mut scene, page).len(), 0);
    }
}

#[test]
fn a_cancel_or_the_end_of_input_starts_no_further_step() {
    let (mut scene, page) = with_page();
    run(&mut scene, ["One", "Two"].map(click));
    let id = commands(&mut scene, page)[0]["id"].take();
    let params = json!({"requestId": 1});
    scene.write(json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": params}));
    scene.say(page, json!({"id": id, "result": {}}));
    assert_eq!(scene.texts(page), [json!({"type": "cancel", "id": id})]);
    assert_eq!(scene.output(), "");

    run(&mut scene, ["One", "Two"].map(click));
    reply(&mut scene, page, leaves());
    assert_eq!(commands(&mut scene, page)[0]["command"], "follow");
    let client = scene.client;
    (scene.net).with(scene.process, |relay, now| {
        relay.handle_input_end(now, client)
    });
    scene.net.settle();
    assert_eq!(parsed(scene.answer().unwrap_err())["failed"], 1);
    assert_eq!(commands(&mut scene, page).len(), 0);
}

#[test]
fn it_keeps_to_its_page_unless_a_step_chooses_another() {
    let (mut scene, a) = with_page();
    let b = scene.agent_page("b");
    let select = json!({"tool": "wu_pages", "args": {"select": "b"}});
    let steps = [click("One"), click("Two"), select, click("Three")];
    scene.call(1, "wu_run", json!({"steps": steps, "page": "a"}));
    scene.call(2, "wu_pages", json!({"select": "b"}));
    scene.output();
    for page in [a, a, b] {
        reply(&mut scene, page, json!({}));
    }
    assert_eq!(parsed(scene.answer().unwrap())["ran"], 4);
}

#[test]
fn progress_counts_the_steps() {
    let (mut scene, page) = with_page();
    let arguments = json!({"steps": [click("One"), click("Two")]});
    let params = json!({"name": "wu_run", "arguments": arguments, "_meta": {"progressToken": "p"}});
    scene.write(json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}));
    let id = commands(&mut scene, page)[0]["id"].take();
    scene.say(page, json!({"type": "progress", "id": id, "progress": 99}));
    scene.say(page, json!({"id": id, "result": {}}));
    let reports: Vec<_> = scene
        .lines()
        .iter()
        .map(|line| line["params"].clone())
        .collect();
    let report = |done: u64| {
        let message = format!("Step {} of 2: wu_click", done + 1);
        json!({"progressToken": "p", "progress": done, "total": 2, "message": message})
    };
    assert_eq!(reports, [report(0), report(1)]);
}

#[test]
fn results_that_overflow_keep_their_errors_and_the_last_step_whole() {
    let (mut scene, page) = with_page();
    run(&mut scene, vec![click("a"); 50]);
    let long = |step: usize| json!({"changes": {"dom": "é".repeat(3000), "errors": [step]}});
    for step in 0..49 {
        reply(&mut scene, page, long(step));
    }
    let failure = json!({"error": "x".repeat(15_000)});
    reply(&mut scene, page, failure.clone());
    let lines = scene.lines();
    let [block] = &lines[0]["result"]["content"].as_array().unwrap()[..] else {
        panic!("it came in parts")
    };
    let result = parsed(block["text"].as_str().unwrap().into());
    assert_eq!(
        (&result["failed"], &result["steps"][49]),
        (&json!(50), &failure)
    );
    for step in 0..49 {
        assert_eq!(result["steps"][step]["changes"]["errors"][0], step);
    }
    assert_eq!(result["steps"][20]["omitted"], long(20).to_string().len());
}

#[test]
fn the_newest_pictures_come_along_and_the_others_are_counted() {
    let (mut scene, page) = with_page();
    run(&mut scene, vec![json!({"tool": "wu_screenshot"}); 7]);
    for letter in 'A'..='G' {
        reply(&mut scene, page, json!({"base64": format!("{letter}AAA")}));
    }
    let content = scene.lines()[0]["result"]["content"].take();
    let pictures: Vec<_> = content.as_array().unwrap()[1..]
        .iter()
        .map(|one| &one["data"])
        .collect();
    assert_eq!(pictures, ["CAAA", "DAAA", "EAAA", "FAAA", "GAAA"]);
    assert_eq!(
        parsed(content[0]["text"].as_str().unwrap().into())["imagesOmitted"],
        2
    );
}

#[test]
fn a_client_has_at_most_eight_runs_at_a_time() {
    let (mut scene, page) = with_page();
    for _ in 0..9 {
        run(&mut scene, [click("a")]);
    }
    assert!(scene.answer().unwrap_err().contains("busy"));
    assert_eq!(commands(&mut scene, page).len(), 8);
}

fn mock(args: Value) -> Value {
    json!({"tool": "wu_mock", "args": args})
}

fn answer_of(scene: &mut Scene) -> Value {
    parsed(scene.answer().unwrap_or_else(|failure| failure))
}

#[test]
fn a_profile_is_started_before_the_steps_and_stopped_after_a_failure_too() {
    let (mut scene, page) = with_page();
    let steps = [click("A"), click("B")];
    scene.call(1, "wu_run", json!({"steps": steps, "profile": true}));
    let start = reply(&mut scene, page, json!({}));
    assert_eq!(
        (&start["command"], start["params"].get("stop")),
        (&json!("profile"), None)
    );
    reply(&mut scene, page, json!({"error": "no A"}));
    let stop = reply(&mut scene, page, json!({"renders": []}));
    assert_eq!(stop["params"]["stop"], true);
    assert_eq!(
        answer_of(&mut scene),
        json!({"ran": 1, "failed": 1, "profile": {"renders": []}, "steps": [{"error": "no A"}]})
    );
}

#[test]
fn no_step_runs_where_the_profile_is_refused() {
    let (mut scene, page) = with_page();
    scene.call(1, "wu_run", json!({"steps": [click("A")], "profile": true}));
    reply(&mut scene, page, json!({"error": "denied"}));
    assert_eq!(
        answer_of(&mut scene),
        json!({"ran": 0, "profile": {"error": "denied"}, "steps": []})
    );
    assert!(commands(&mut scene, page).is_empty());
}

#[test]
fn a_run_that_fails_clears_mocks_only_if_it_has_set_one() {
    let (set, clear) = (
        mock(json!({"url": "/a", "status": 500})),
        mock(json!({"clear": true})),
    );
    let (mut scene, page) = with_page();
    run(
        &mut scene,
        [
            set.clone(),
            click("A"),
            click("B"),
            set.clone(),
            clear.clone(),
        ],
    );
    reply(&mut scene, page, json!({}));
    reply(&mut scene, page, json!({"error": "no A"}));
    assert_eq!(
        reply(&mut scene, page, json!({"mocks": []}))["params"]["clear"],
        true
    );
    let answer = answer_of(&mut scene);
    assert_eq!(
        (&answer["ran"], &answer["mocksCleared"]),
        (&json!(2), &json!(true))
    );

    run(&mut scene, [click("A"), set, clear]);
    reply(&mut scene, page, json!({"error": "no A"}));
    assert_eq!(answer_of(&mut scene).get("mocksCleared"), None);
    assert!(commands(&mut scene, page).is_empty());
}

#[test]
fn a_cancelled_run_tidies_up_and_gets_no_answer() {
    let (mut scene, page) = with_page();
    let steps = [
        mock(json!({"url": "/a", "fail": true})),
        click("A"),
        click("B"),
        mock(json!({"clear": true})),
    ];
    scene.call(1, "wu_run", json!({"steps": steps, "profile": true}));
    reply(&mut scene, page, json!({}));
    reply(&mut scene, page, json!({}));
    assert_eq!(commands(&mut scene, page).len(), 1);
    let params = json!({"requestId": 1});
    scene.write(json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": params}));
    let sent = commands(&mut scene, page);
    let names: Vec<&Value> = sent.iter().map(|frame| &frame["command"]).collect();
    assert_eq!(names, ["profile", "mock"]);
    for frame in &sent {
        scene.say(page, json!({"id": frame["id"], "result": {}}));
    }
    assert!(scene.output().is_empty());
}
