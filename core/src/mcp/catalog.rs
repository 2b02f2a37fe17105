//! The one table of tools. The published schemas, the validator and the routing all come from it.

use super::tool::Effect::{Acts, Changes, Reads};
use super::tool::Kind::{
    Any, Bool, Choice, ChoiceList, EventName, Fields, Files, Fraction, Integer, Name, Number,
    Object, Steps, StorePath, Text, TextList, ValueAt,
};
use super::tool::Rule::{Apart, AtLeastOne, Together};
use super::tool::{Answerer, Argument, SOURCE, Since, Tool, optional, required};
use crate::link::Bridge;

pub(super) fn tools(is_agent: bool) -> impl Iterator<Item = &'static Tool> {
    TOOLS
        .iter()
        .filter(move |tool| tool.since.is_offered(is_agent))
}

/// What an entry leaves unsaid.
const CLASSIC: Tool = Tool {
    command: "",
    title: "",
    description: "",
    since: Since::Classic,
    effect: Changes,
    answerer: Answerer::Page,
    arguments: &[],
    rules: &[],
    waits: None,
};
/// A page that lacks the command says so itself.
const AGENT: Tool = Tool {
    since: Since::Agent(Bridge::Stock),
    ..CLASSIC
};

/// Only a page that knows the agent profile has the command.
const RECENT: Tool = Tool {
    since: Since::Agent(Bridge::Agent),
    ..CLASSIC
};

const SELECTOR: &str = "CSS or ref=e12";
const APP_NAME: &str = "From wu_list_apps";
const X: Argument = optional("x", Number, "px from its left").needing(Bridge::Agent);
const Y: Argument = optional("y", Number, "px from its top").needing(Bridge::Agent);
const MODIFIERS: Argument = optional(
    "modifiers",
    ChoiceList(&["Shift", "Control", "Alt", "Meta"]),
    "Keys held",
)
.needing(Bridge::Agent);
const ENTRY_LIMIT: Argument = optional("limit", Integer(1, 500), "The newest N (default 50)");

/// No client calls it. A `wu_run` with `profile` sends it before its steps and after them.
pub(super) static PROFILE: Tool = Tool {
    command: "profile",
    effect: Reads,
    arguments: &[optional("stop", Bool, "")],
    ..RECENT
};

/// No client calls it. `wu_more` sends it for what a page has left unread.
pub(super) static SNAPSHOT_REST: Tool = Tool {
    command: "snapshot_rest",
    effect: Reads,
    ..RECENT
};

static TOOLS: &[Tool] = &[
    Tool {
        command: "conexion",
        title: "Check the connection",
        description: "Tells whether a page is connected (app_conectada), and the relay's address.",
        effect: Reads,
        answerer: Answerer::Connection,
        ..CLASSIC
    },
    Tool {
        command: "list_actions",
        title: "List the app's actions",
        description: "Lists the app's actions and their parameters, for wu_execute_action.",
        effect: Reads,
        ..CLASSIC
    },
    Tool {
        command: "execute_action",
        title: "Run an action",
        description: "Runs one of the app's own actions, which is surer than clicking. Check \
                      `success` in the result: a refused or failed action gives false and a reason.",
        effect: Changes,
        arguments: &[
            required("action", Name, "From wu_list_actions"),
            optional("params", Object, "As its schema says"),
        ],
        ..CLASSIC
    },
    Tool {
        command: "status",
        title: "Get the app's status",
        description: "Gives the page's framework, apps, store keys, and counts of actions and events.",
        effect: Reads,
        ..CLASSIC
    },
    Tool {
        command: "list_apps",
        title: "List micro-apps",
        description: "Lists the page's micro-apps, and whether each is mounted.",
        effect: Reads,
        ..CLASSIC
    },
    Tool {
        command: "list_events",
        title: "List recent events",
        description: "Lists the newest events on the app's event bus, with their data.",
        effect: Reads,
        arguments: &[optional(
            "limit",
            Integer(1, 200),
            "How many to give (default 20)",
        )],
        ..CLASSIC
    },
    Tool {
        command: "get_state",
        title: "Read the store",
        description: "Reads a value from the app's store. Give a path to keep the result small.",
        effect: Reads,
        arguments: &[optional(
            "path",
            Text,
            "A dotted path like user.name; omit for the whole store",
        )],
        ..CLASSIC
    },
    Tool {
        command: "set_state",
        title: "Write to the store",
        description: "Replaces the value at a path in the app's store.",
        effect: Changes,
        arguments: &[
            required("path", StorePath, "A dotted path like user.name"),
            required("value", Any, "Any JSON, null too"),
        ],
        ..CLASSIC
    },
    Tool {
        command: "emit_event",
        title: "Emit an event",
        description: "Emits an event on the app's event bus. This is not a DOM event.",
        effect: Changes,
        arguments: &[
            required(
                "event",
                EventName,
                "A name like cart:add; wu:, system: and app: are reserved",
            ),
            optional("data", Any, "The event's payload"),
        ],
        ..CLASSIC
    },
    Tool {
        command: "navigate",
        title: "Go to a route",
        description: "Emits shell:navigate, for an app that listens for it. It loads no URL.",
        effect: Changes,
        arguments: &[required(
            "route",
            Name,
            "A route inside the app, like /cart",
        )],
        ..CLASSIC
    },
    Tool {
        command: "snapshot",
        title: "Read the page",
        description: "Gives a text outline of what the page shows: headings, text, controls and \
                      their state. Use it before an act, and in place of a screenshot.",
        effect: Reads,
        arguments: &[
            optional("appName", Name, "Only this micro-app"),
            optional("selector", Name, SELECTOR).needing(Bridge::Early),
            optional("interactive", Bool, "Only the controls").needing(Bridge::Early),
        ],
        ..CLASSIC
    },
    Tool {
        command: "screenshot",
        title: "Take a screenshot",
        description: "Draws the page, or one element, as a PNG. For text, use wu_snapshot.",
        effect: Reads,
        arguments: &[
            optional("selector", Name, SELECTOR),
            optional(
                "quality",
                Fraction,
                "0 to 1 (default 0.8); a PNG is not affected",
            ),
        ],
        ..CLASSIC
    },
    Tool {
        command: "click",
        title: "Click",
        description: "Clicks an element. Give selector, text or both.",
        effect: Acts,
        arguments: &[
            optional("selector", Name, SELECTOR),
            optional("text", Name, "Its visible text or name"),
            optional("count", Integer(1, 3), "2 double-clicks").needing(Bridge::Agent),
            optional(
                "button",
                Choice(&["left", "right", "middle"]),
                "Default left",
            )
            .needing(Bridge::Agent),
            MODIFIERS,
            optional("hold", Integer(0, 10_000), "ms to keep it down").needing(Bridge::Agent),
            X,
            Y,
        ],
        rules: &[AtLeastOne(&["selector", "text"])],
        ..CLASSIC
    },
    Tool {
        command: "type",
        title: "Type text",
        description: "Types into a field, an editor or a terminal.",
        effect: Acts,
        arguments: &[
            required("selector", Name, SELECTOR),
            required("text", Text, "The text to type"),
            optional("clear", Bool, "Replace its text"),
            optional("submit", Bool, "Submit its form afterwards"),
        ],
        ..CLASSIC
    },
    Tool {
        command: "console",
        title: "Read the console",
        description: "Gives the page's newest console messages and uncaught errors.",
        effect: Reads,
        arguments: &[
            optional(
                "level",
                Choice(&["all", "log", "warn", "error"]),
                "Only this level (default all)",
            ),
            ENTRY_LIMIT,
            SOURCE,
        ],
        ..CLASSIC
    },
    Tool {
        command: "network",
        title: "Read network requests",
        description: "Lists the page's newest requests.",
        effect: Reads,
        arguments: &[
            optional("method", Name, "Only this HTTP method, like POST"),
            optional("status", Integer(100, 599), "Only this HTTP status"),
            ENTRY_LIMIT,
            optional("url", Name, "A part of the URL").needing(Bridge::Agent),
            optional(
                "id",
                Integer(1, u32::MAX as u64),
                "One request, with headers and bodies",
            )
            .needing(Bridge::Agent),
        ],
        ..CLASSIC
    },
    Tool {
        command: "mount_app",
        title: "Mount a micro-app",
        description: "Mounts a micro-app in a container element.",
        effect: Changes,
        arguments: &[
            required("appName", Name, APP_NAME),
            optional("container", Name, "A CSS selector"),
        ],
        ..CLASSIC
    },
    Tool {
        command: "unmount_app",
        title: "Unmount a micro-app",
        description: "Removes a mounted micro-app from the page.",
        effect: Changes,
        arguments: &[required("appName", Name, APP_NAME)],
        ..CLASSIC
    },
    Tool {
        command: "wait_for",
        title: "Wait for the page",
        description: "Waits for a text or an element, or for a store path that equals a value. \
                      After you edit a file, give it as edit: the answer says what that changed \
                      in the page, with sizes, styles and errors.",
        effect: Reads,
        arguments: &[
            optional("text", Name, "Visible text"),
            optional("selector", Name, SELECTOR),
            optional("gone", Bool, "Wait for it to go"),
            optional("path", Name, "A dotted store path like cart.count"),
            optional("equals", ValueAt("path"), "The value that path must have"),
            optional("edit", Name, "A saved file like src/App.tsx").needing(Bridge::Agent),
            optional(
                "timeout",
                Integer(0, 300_000),
                "How long to wait, in ms (default 10000)",
            ),
        ],
        rules: &[
            AtLeastOne(&["text", "selector", "path", "edit"]),
            Together("path", "equals"),
            Apart("path", "text"),
            Apart("path", "selector"),
            Apart("edit", "text"),
            Apart("edit", "selector"),
            Apart("edit", "path"),
        ],
        waits: Some(("timeout", 10_000)),
        ..AGENT
    },
    Tool {
        command: "press_key",
        title: "Press a key",
        description: "Presses a key in the focused element, or in the one that selector names.",
        effect: Acts,
        arguments: &[
            required(
                "key",
                Name,
                "Like Enter, Escape, Tab, ArrowDown, a or Control+k",
            ),
            optional("selector", Name, SELECTOR),
        ],
        ..AGENT
    },
    Tool {
        command: "hover",
        title: "Hover",
        description: "Moves the pointer over an element, to open a menu or a tooltip.",
        effect: Acts,
        arguments: &[required("selector", Name, SELECTOR), X, Y],
        ..AGENT
    },
    Tool {
        command: "select_option",
        title: "Choose from a list",
        description: "Chooses options in a select element.",
        effect: Acts,
        arguments: &[
            required("selector", Name, SELECTOR),
            required("values", TextList, "The options' values or labels"),
        ],
        ..AGENT
    },
    Tool {
        command: "fill",
        title: "Fill a form",
        description: "Sets several controls of any kind: text, select, combobox, checkbox, radio, date, slider.",
        effect: Acts,
        arguments: &[
            required(
                "fields",
                Fields,
                "In order; an option by its label, a date as 2030-12-31",
            ),
            optional("submit", Bool, "Submit the form afterwards"),
        ],
        ..RECENT
    },
    Tool {
        command: "drag",
        title: "Drag",
        description: "Drags an element onto another, or by dx and dy.",
        effect: Acts,
        arguments: &[
            required("selector", Name, SELECTOR),
            optional("to", Name, "Where to drop it"),
            optional("dx", Number, "px right"),
            optional("dy", Number, "px down"),
            MODIFIERS,
            X,
            Y,
        ],
        rules: &[
            AtLeastOne(&["to", "dx", "dy"]),
            Apart("to", "dx"),
            Apart("to", "dy"),
        ],
        ..RECENT
    },
    Tool {
        command: "scroll",
        title: "Scroll",
        description: "Turns the wheel over an element or the page. With no distance, brings the element into view.",
        effect: Acts,
        arguments: &[
            optional("selector", Name, SELECTOR),
            optional("x", Number, "px right"),
            optional("y", Number, "px down"),
        ],
        rules: &[AtLeastOne(&["selector", "x", "y"])],
        ..RECENT
    },
    Tool {
        command: "upload",
        title: "Upload files",
        description: "Gives files to a file input, a button that opens one, or a drop zone.",
        effect: Acts,
        arguments: &[
            required("selector", Name, SELECTOR),
            required(
                "files",
                Files,
                "Each a path in the project, or a name with text or base64",
            ),
        ],
        ..RECENT
    },
    Tool {
        command: "goto",
        title: "Go to a URL",
        description: "Loads a URL of the app, goes back or forward, or reloads.",
        effect: Acts,
        arguments: &[
            optional("url", Name, "Like /orders/7"),
            optional(
                "history",
                Choice(&["back", "forward", "reload"]),
                "In place of url",
            ),
        ],
        rules: &[AtLeastOne(&["url", "history"]), Apart("url", "history")],
        ..RECENT
    },
    Tool {
        command: "open",
        title: "Open a browser",
        description: "Opens the app in a headless browser, which becomes your page. Use it when no tab is open, or to see a phone or dark mode. Call again to change it.",
        effect: Changes,
        answerer: Answerer::DevServer,
        arguments: &[
            optional("url", Name, "Like /orders/7"),
            optional("width", Integer(200, 4000), "px"),
            optional("height", Integer(200, 4000), "px"),
            optional(
                "device",
                Choice(&["phone", "tablet", "desktop"]),
                "Size and touch",
            ),
            optional("colorScheme", Choice(&["light", "dark"]), "As preferred"),
            optional("reducedMotion", Bool, "As preferred"),
            optional("login", Bool, "Copy the login of the person's tab"),
            optional("visible", Bool, "A window, where a person can log in"),
            optional("close", Bool, "Close it"),
        ],
        ..RECENT
    },
    Tool {
        command: "inspect",
        title: "Inspect",
        description: "Gives an element's box, CSS rules, what hides it, and its component with file, line, props and state. With no selector, the app's stores. The selector `pointed` is what the person Alt+Shift+clicked.",
        effect: Reads,
        arguments: &[
            optional("selector", Name, SELECTOR),
            optional("styles", TextList, "More CSS properties"),
        ],
        ..RECENT
    },
    Tool {
        command: "evaluate",
        title: "Run a script",
        description: "Runs an expression or a function body, which may await.",
        effect: Changes,
        arguments: &[
            required("script", Name, "JavaScript"),
            optional("selector", Name, "Its `element`"),
        ],
        ..RECENT
    },
    Tool {
        command: "run",
        title: "Run a flow",
        description: "Runs several tool calls in order, across reloads. It stops at the first error or unmet wait. Use it for any flow whose steps you know.",
        effect: Changes,
        answerer: Answerer::Flow,
        arguments: &[
            required("steps", Steps, "Up to 50, like wu_history's"),
            optional(
                "profile",
                Bool,
                "Tell what rendered, why, and what was slow",
            ),
        ],
        ..AGENT
    },
    Tool {
        command: "history",
        title: "List recent steps",
        description: "Gives the person's and your last steps, each with the errors that followed. Call it first when they say that something broke. wu_run replays the steps.",
        effect: Reads,
        arguments: &[
            optional("limit", Integer(1, 100), "The newest N"),
            optional(
                "format",
                Choice(&["steps", "playwright"]),
                "playwright gives a test",
            ),
        ],
        ..RECENT
    },
    Tool {
        command: "mock",
        title: "Mock requests",
        description: "Answers the page's fetch and XHR requests, to see an error, empty or slow state. It holds across reloads, so end with clear. No arguments lists the mocks.",
        effect: Changes,
        arguments: &[
            optional("url", Name, "A part of it, or a glob"),
            optional("method", Name, "Like POST"),
            optional("operation", Name, "GraphQL name"),
            optional("status", Integer(200, 599), "Default 200"),
            optional("body", Any, "JSON or text"),
            optional("headers", Object, "Of the answer"),
            optional(
                "delay",
                Integer(0, 300_000),
                "ms; alone it slows the real one",
            ),
            optional("fail", Bool, "A network error"),
            optional("times", Integer(1, 1000), "Then it ends"),
            optional("clear", Bool, "End all"),
        ],
        ..RECENT
    },
    Tool {
        command: "storage",
        title: "Use storage",
        description: "Reads, sets or clears storage and cookies. clear with no area empties all, IndexedDB too.",
        effect: Changes,
        arguments: &[
            optional(
                "area",
                Choice(&["local", "session", "cookies"]),
                "Default all",
            ),
            optional("set", Object, "null removes a key"),
            optional("clear", Bool, "Empty it"),
        ],
        ..RECENT
    },
    Tool {
        command: "check",
        title: "Check the page",
        description: "Finds layout faults at this size (sideways scroll, cut text, overlaps, bad images) and accessibility faults, each with its source line.",
        effect: Reads,
        arguments: &[
            optional("selector", Name, SELECTOR),
            optional("only", Choice(&["layout", "accessibility"]), "Default both"),
        ],
        ..RECENT
    },
    Tool {
        command: "pages",
        title: "List or choose pages",
        description: "Lists the connected tabs. With select, later calls go to that one.",
        effect: Reads,
        answerer: Answerer::Pages,
        arguments: &[optional("select", Name, "A tab's id")],
        ..AGENT
    },
    Tool {
        command: "more",
        title: "Read more of a result",
        description: "Gives the next part of a result that was cut. The parts join into the whole.",
        effect: Reads,
        answerer: Answerer::HeldResults,
        arguments: &[required(
            "cursor",
            Name,
            "The cursor that came with the last part",
        )],
        ..AGENT
    },
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_entry_is_whole_and_its_rules_name_its_own_arguments() {
        let bare = ["conexion", "list_actions", "status", "list_apps"];
        // A list's selection has a bit for each.
        assert!(TOOLS.len() <= 64);
        for tool in TOOLS {
            let command = tool.command;
            assert!(
                ![command, tool.title, tool.description].contains(&""),
                "{command}"
            );
            assert_eq!(
                tool.arguments.is_empty(),
                bare.contains(&command),
                "{command}"
            );
            let named = tool.rules.iter().flat_map(|rule| match *rule {
                AtLeastOne(names) => names.to_vec(),
                Together(one, other) | Apart(one, other) => [one, other].to_vec(),
            });
            for name in named.chain(tool.waits.map(|(name, _)| name)) {
                assert!(
                    tool.arguments.iter().any(|own| own.name == name),
                    "{command}"
                );
            }
        }
    }
}
