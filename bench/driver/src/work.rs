//! The actions that the driver calls, and what its page answers.

use std::fmt::Write;
use std::sync::LazyLock;

#[derive(Clone, Copy)]
pub enum Action {
    Sum,
    /// 0.9 MB of small records.
    Records,
    /// 9 MB of them.
    TenfoldRecords,
}

static RECORDS: LazyLock<String> = LazyLock::new(|| records(900_000));
static TENFOLD_RECORDS: LazyLock<String> = LazyLock::new(|| records(9_000_000));

impl Action {
    pub const ALL: [Self; 3] = [Self::Sum, Self::Records, Self::TenfoldRecords];

    pub fn name(self) -> &'static str {
        match self {
            Self::Sum => "sum_local",
            Self::Records => "some_records",
            Self::TenfoldRecords => "many_records",
        }
    }

    pub fn result(self) -> &'static str {
        match self {
            Self::Sum => r#"{"action":"sum_local","success":true,"result":{"sum":5}}"#,
            Self::Records => &RECORDS,
            Self::TenfoldRecords => &TENFOLD_RECORDS,
        }
    }

    pub fn write_request(self, line: &mut String, id: u64) {
        let name = self.name();
        let _ = writeln!(
            line,
            r#"{{"jsonrpc":"2.0","id":{id},"method":"tools/call","params":{{"name":"wu_execute_action","arguments":{{"action":"{name}","params":{{"a":2,"b":3}}}}}}}}"#
        );
    }

    /// A check cheap enough to make while timed, which any error fails.
    pub fn is_answered_by(self, line: &[u8]) -> bool {
        line.len() > self.result().len() && line.windows(7).take(400).any(|word| word == b"success")
    }
}

/// The id of a command, or of the request that the floor passes on, as JSON text.
pub fn id_in(frame: &str) -> Option<&str> {
    frame.split_once(r#""id":"#)?.1.split([',', '}']).next()
}

/// One byte in seven is a quote, so that 9 MB still fit a line of 10 MiB once they are escaped.
fn records(bytes: usize) -> String {
    let mut json = String::from(r#"{"action":"records","success":true,"result":["#);
    for id in 10_000.. {
        let (price, in_stock) = (id % 97, id % 3 == 0);
        json += &format!(
            r#"{{"id":{id},"name":"Product number {id}","price":{price}.99,"inStock":{in_stock}}}"#
        );
        if json.len() >= bytes {
            break;
        }
        json.push(',');
    }
    json + "]}"
}
