//! One suite, run against each binary through its pipes and its port.
#![allow(clippy::duplicate_mod)]

mod examples;

#[path = "."]
mod blocking {
    const BINARY: wu_mcp_tests::Binary = wu_mcp_tests::Binary::Std;
    mod topics;
}

#[path = "."]
mod smol {
    const BINARY: wu_mcp_tests::Binary = wu_mcp_tests::Binary::Smol;
    mod topics;
}

#[path = "."]
mod node {
    const BINARY: wu_mcp_tests::Binary = wu_mcp_tests::Binary::Node;
    mod topics;
}

#[path = "."]
mod mio {
    const BINARY: wu_mcp_tests::Binary = wu_mcp_tests::Binary::Mio;
    #[path = "topics/of_any_loop.rs"]
    mod topics;
}
