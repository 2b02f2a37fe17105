//! Checks a call's arguments against the catalog, and writes the command's parameters.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::params::{Params, Value};
use super::tool::{Argument, Kind, MOST_STEPS, PAGE, Rule, SOURCE, Tool};
use crate::json::{Array, IntoJson, Json, quoted};
use crate::link::Bridge;
use crate::text::prefix;

const LONGEST_EVENT_NAME: usize = 200;
const MOST_UNKNOWN_NAMES: usize = 8;
const LONGEST_UNKNOWN_NAME: usize = 40;

/// Whether an event belongs to the framework, so that no agent may emit it.
#[doc(alias = "isReservedEvent")]
pub fn is_reserved_event(name: &str) -> bool {
    ["wu:", "system:", "app:"]
        .iter()
        .any(|prefix| name.starts_with(prefix))
}

/// A call's arguments, once they are valid.
pub(super) struct Checked<'a> {
    pub params: Params<'a>,
    pub page: Option<String>,
    /// The oldest page that knows all that was given.
    pub needs: Bridge,
}

impl Checked<'_> {
    pub fn is_for_server_log(&self) -> bool {
        (self.params.get(SOURCE.name)).is_some_and(|source| source.is_str("server"))
    }

    pub fn is_set(&self, flag: &str) -> bool {
        self.params.get(flag).and_then(Json::as_bool) == Some(true)
    }

    pub fn into_owned(self) -> Checked<'static> {
        Checked {
            params: self.params.into_owned(),
            page: self.page,
            needs: self.needs,
        }
    }
}

/// Gives what is wrong, if anything is.
pub(super) fn check<'a>(
    tool: &Tool,
    arguments: Json<'a>,
    is_agent: bool,
) -> Result<Checked<'a>, String> {
    let known = tool.arguments(is_agent);
    let mut checked = Checked {
        params: Params::pick(known.clone().map(|argument| argument.name), arguments),
        page: None,
        needs: tool.since.bridge(),
    };
    let params = &mut checked.params;
    for (index, argument) in known.enumerate() {
        let keeps_null = argument.is_required
            || matches!(argument.kind, Kind::ValueAt(place) if params.get(place).is_some());
        let value = match params.slot(index).take() {
            Some(Value::Given(value)) if keeps_null || !means_absent(argument, value) => value,
            _ if argument.is_required => {
                return Err(complaint(tool, argument, "is required and must be"));
            }
            _ => continue,
        };
        if argument.name == PAGE.name {
            // An id of digits alone is easily sent as a number.
            let id = value
                .as_str()
                .or(value.as_number().map(|_| value.text().into()));
            let id = id.ok_or_else(|| complaint(tool, argument, "must be"))?;
            checked.page = Some(id.trim().into());
            continue;
        }
        checked.needs = checked.needs.max(argument.since.bridge());
        let valid = valid(argument.kind, value)
            .or_else(|| unquoted(argument.kind, value).filter(|_| is_agent));
        *params.slot(index) = Some(valid.ok_or_else(|| complaint(tool, argument, "must be"))?);
    }
    match tool.rules.iter().find_map(|rule| breach(rule, params)) {
        Some(problem) => Err(format!(
            "Invalid arguments for wu_{}: {problem}.",
            tool.command
        )),
        None => Ok(checked),
    }
}

/// Tells a model of the arguments that it made up, or it would believe that they took effect.
pub(super) fn note_on_unknown(tool: &Tool, arguments: Json<'_>) -> Option<String> {
    let known = tool.arguments(true).map(|argument| argument.name);
    let mut unknown = arguments
        .members()
        .filter(|(name, _)| known.clone().all(|known| known != name))
        .map(|(name, _)| quoted(prefix(&name, LONGEST_UNKNOWN_NAME)));
    let named: Vec<String> = unknown.by_ref().take(MOST_UNKNOWN_NAMES).collect();
    if named.is_empty() {
        return None;
    }
    let others = match unknown.count() {
        0 => String::new(),
        count => format!(" and {count} more"),
    };
    let real = match known.collect::<Vec<_>>().join(", ") {
        list if list.is_empty() => "It takes no arguments.".into(),
        list => format!("Its arguments are: {list}."),
    };
    Some(format!(
        "wu_{} has no such argument: {}{others}. {real}",
        tool.command,
        named.join(", ")
    ))
}

fn means_absent(argument: &Argument, value: Json<'_>) -> bool {
    value.is_null() || (matches!(argument.kind, Kind::Name) && value.text() == r#""""#)
}

/// The value as it is sent, unless it is not of this kind.
fn valid(kind: Kind, value: Json<'_>) -> Option<Value<'_>> {
    let string_is = |test: &dyn Fn(&str) -> bool| value.as_str().is_some_and(|text| test(&text));
    let is_valid = match kind {
        Kind::Integer(least, most) => {
            let number = value
                .as_unsigned()
                .filter(|number| (least..=most).contains(number));
            return number.map(|number| Value::Written(number.into_json()));
        }
        Kind::Text => value.is_string(),
        Kind::Name => value.is_string() && value.is_truthy(),
        Kind::EventName => string_is(&|name| {
            (1..=LONGEST_EVENT_NAME).contains(&name.chars().count()) && !is_reserved_event(name)
        }),
        Kind::StorePath => string_is(&|path| !path.is_empty() && !reaches_a_prototype(path)),
        Kind::Choice(words) => string_is(&|word| words.contains(&word)),
        Kind::Fraction => value
            .as_number()
            .is_some_and(|number| (0.0..=1.0).contains(&number)),
        Kind::Number => value.as_number().is_some_and(f64::is_finite),
        Kind::Bool => value.as_bool().is_some(),
        Kind::Object => value.is_object(),
        Kind::TextList => value.is_array() && value.elements().all(Json::is_string),
        Kind::ChoiceList(words) => {
            let is_listed = |item: Json<'_>| words.iter().any(|word| item.is_str(word));
            value.is_array() && value.elements().all(is_listed)
        }
        Kind::Fields => is_list_of(value, is_field),
        Kind::Files => is_list_of(value, |file| file.is_object() || file.is_string()),
        Kind::Steps => {
            is_list_of(value, |step| step.is_object()) && value.elements().count() <= MOST_STEPS
        }
        Kind::Any | Kind::ValueAt(_) => true,
    };
    is_valid.then_some(Value::Given(value))
}

fn is_list_of(value: Json<'_>, is_item: fn(Json<'_>) -> bool) -> bool {
    value.is_array() && value.elements().next().is_some() && value.elements().all(is_item)
}

fn is_field(field: Json<'_>) -> bool {
    let [selector, value] = field.fields(["selector", "value"]);
    let is_simple = |value: Json<'_>| !value.is_null() && !value.is_object() && !value.is_array();
    selector.is_some_and(|selector| selector.is_string() && selector.is_truthy())
        && value.is_some_and(|value| {
            is_simple(value) || (value.is_array() && value.elements().all(is_simple))
        })
}

/// Some hosts send every value as a string.
fn unquoted(kind: Kind, value: Json<'_>) -> Option<Value<'static>> {
    let text = value.as_str()?;
    let inside = Json::parse(&text).filter(|inside| !inside.is_string());
    let written = match (inside.and_then(|inside| valid(kind, inside)), kind) {
        (Some(inside), _) => inside.as_json().into_json(),
        (None, Kind::TextList) => Array([value]).into_json(),
        (None, Kind::ChoiceList(words)) if words.contains(&&*text) => Array([value]).into_json(),
        (None, _) => return None,
    };
    Some(Value::Written(written))
}

/// Stores differ in whether they read `a["b"]`, so brackets and quotes count as separators too.
fn reaches_a_prototype(path: &str) -> bool {
    let mut segments = path.split(['.', '[', ']', '"', '\'']).map(str::trim);
    segments.any(|segment| matches!(segment, "__proto__" | "constructor" | "prototype"))
}

fn breach(rule: &Rule, params: &Params<'_>) -> Option<String> {
    let given = |name: &str| params.get(name).is_some();
    match *rule {
        Rule::AtLeastOne(names) => (!names.iter().copied().any(given))
            .then(|| format!("give `{}`, and not an empty one", names.join("` or `"))),
        Rule::Together(one, other) => {
            (given(one) != given(other)).then(|| format!("`{one}` and `{other}` go together"))
        }
        Rule::Apart(one, other) => {
            (given(one) && given(other)).then(|| format!("give `{one}` or `{other}`, not both"))
        }
    }
}

fn complaint(tool: &Tool, argument: &Argument, verb: &str) -> String {
    let valid = match argument.kind {
        Kind::Text => "a string".into(),
        Kind::Name => "a string that is not empty".into(),
        Kind::EventName => format!(
            "a string of 1 to {LONGEST_EVENT_NAME} characters that does not start with a reserved \
             prefix (wu:, system: or app:)"
        ),
        Kind::StorePath => {
            "a dotted path, not empty, with no __proto__, constructor or prototype segment".into()
        }
        Kind::Choice(words) => format!("one of {}", words.join(", ")),
        Kind::Integer(least, most) => format!("an integer from {least} to {most}"),
        Kind::Fraction => "a number from 0 to 1".into(),
        Kind::Number => "a number".into(),
        Kind::ChoiceList(words) => format!("an array of {}", words.join(", ")),
        Kind::Bool => "a boolean: true or false".into(),
        Kind::Object => "an object".into(),
        Kind::TextList => "an array of strings".into(),
        Kind::Fields => "an array of one or more {selector, value}, where a value is a text, a number, a boolean or a list".into(),
        Kind::Files => "an array of one or more {path}, or {name} with text or base64".into(),
        Kind::Steps => format!("an array of 1 to {MOST_STEPS} {{tool, args}}"),
        Kind::Any | Kind::ValueAt(_) => "any JSON value, null too".into(),
    };
    format!(
        "Invalid arguments for wu_{}: `{}` {verb} {valid}.",
        tool.command, argument.name
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mcp::catalog;

    fn tool(command: &str) -> &'static Tool {
        catalog::tools(true)
            .find(|tool| tool.command == command)
            .unwrap()
    }

    fn sent(command: &str, arguments: &str, is_agent: bool) -> Result<String, String> {
        let checked = check(tool(command), Json::parse(arguments).unwrap(), is_agent)?;
        Ok(checked.params.to_json_without(None).into_text())
    }

    #[test]
    fn each_kind_takes_its_own_values_and_no_others() {
        let longest = format!("\"{}\"", "é".repeat(LONGEST_EVENT_NAME));
        let too_long = longest.replacen('é', "ab", 1);
        let field = |value| format!(r#"[{{"selector":"a","value":{value}}}]"#);
        let cases: [(Kind, &[&str], &[&str]); 13] = [
            (Kind::Text, &[r#""""#], &["1"]),
            (Kind::Name, &[r#""a""#], &[r#""""#, "1"]),
            (
                Kind::EventName,
                &[&longest],
                &[&too_long, r#""""#, r#""wu:a""#],
            ),
            (
                Kind::StorePath,
                &[r#""a.b""#],
                &[r#""""#, r#""a['__proto__']""#],
            ),
            (Kind::Choice(&["a"]), &[r#""a""#], &[r#""b""#]),
            (Kind::Integer(1, 3), &["1", "3.0"], &["0", "4", "1.5"]),
            (Kind::Fraction, &["0", "1"], &["1.1", "-0.1"]),
            (Kind::Number, &["-1.5"], &["1e999", "true"]),
            (Kind::Bool, &["false"], &["0"]),
            (Kind::TextList, &["[]", r#"["a"]"#], &["[1]", "1"]),
            (Kind::ChoiceList(&["a"]), &[r#"["a"]"#], &[r#"["b"]"#, "1"]),
            (Kind::Files, &[r#"[{},"a"]"#], &["[]", "[1]", "{}"]),
            (
                Kind::Fields,
                &[&field("1"), &field("[true]")],
                &[
                    &field("null"),
                    &field("{}"),
                    &field("[[]]"),
                    r#"[{"selector":"","value":1}]"#,
                ],
            ),
        ];
        for (kind, good, bad) in cases {
            let is_valid = |text: &&str| valid(kind, Json::parse(text).unwrap()).is_some();
            assert!(good.iter().all(is_valid), "{good:?}");
            assert!(!bad.iter().any(is_valid), "{bad:?}");
        }
    }

    #[test]
    fn null_and_an_empty_name_mean_absent_unless_null_is_the_value() {
        for (command, given, expected) in [
            (
                "click",
                r#"{"text":"a","selector":"","count":null}"#,
                r#"{"text":"a"}"#,
            ),
            (
                "set_state",
                r#"{"value":null,"path":"a"}"#,
                r#"{"path":"a","value":null}"#,
            ),
            (
                "wait_for",
                r#"{"equals":null,"path":"a"}"#,
                r#"{"path":"a","equals":null}"#,
            ),
            (
                "wait_for",
                r#"{"equals":null,"text":"a"}"#,
                r#"{"text":"a"}"#,
            ),
            ("get_state", r#"{"path":""}"#, r#"{"path":""}"#),
        ] {
            assert_eq!(sent(command, given, true).unwrap(), expected);
        }
    }

    #[test]
    fn only_the_agent_profile_reads_a_value_that_was_sent_as_a_string() {
        let click = r#"{"text":"1","count":"2.0","modifiers":"Alt"}"#;
        assert_eq!(
            sent("click", click, true).unwrap(),
            r#"{"text":"1","count":2,"modifiers":["Alt"]}"#
        );
        assert_eq!(
            sent("inspect", r#"{"styles":"top"}"#, true).unwrap(),
            r#"{"styles":["top"]}"#
        );
        assert!(sent("click", &click.replace("Alt", "Fn"), true).is_err());
        assert!(sent("list_events", r#"{"limit":"2"}"#, false).is_err());
    }

    #[test]
    fn a_broken_rule_is_named() {
        for (command, given, problem) in [
            (
                "type",
                r#"{"selector":"a"}"#,
                "`text` is required and must be a string",
            ),
            (
                "click",
                "{}",
                "give `selector` or `text`, and not an empty one",
            ),
            (
                "wait_for",
                r#"{"path":"a"}"#,
                "`path` and `equals` go together",
            ),
            (
                "goto",
                r#"{"url":"a","history":"back"}"#,
                "give `url` or `history`, not both",
            ),
        ] {
            let expected = format!("Invalid arguments for wu_{command}: {problem}.");
            assert_eq!(sent(command, given, true), Err(expected));
        }
    }

    #[test]
    fn at_most_eight_unknown_names_are_told() {
        let note = |count| {
            let names = crate::json::Entries((0..count).map(|n| (format!("{n}"), true)));
            note_on_unknown(tool("conexion"), names.into_json().as_json())
        };
        assert_eq!(note(0), None);
        assert!(note(8).unwrap().ends_with(r#""7". It takes no arguments."#));
        assert!(note(10).unwrap().contains(r#""7" and 2 more."#));
    }
}
