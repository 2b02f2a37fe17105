//! The relays that can be measured.

use clap::ValueEnum;

#[derive(Clone, Copy, PartialEq, Eq, Hash, ValueEnum)]
pub enum Kind {
    Std,
    Smol,
    /// Our core as WebAssembly, on Node
    Wasm,
    Floor,
    Node,
    Rmcp,
    /// The binary that --other names
    Other,
}

impl Kind {
    pub fn is_ours(self) -> bool {
        matches!(self, Self::Std | Self::Smol)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Std => "wu-mcp-server",
            Self::Smol => "wu-mcp-server-smol",
            Self::Wasm => "ours on Node",
            Self::Floor => "floor",
            Self::Node => "Node",
            Self::Rmcp => "rmcp",
            Self::Other => "other",
        }
    }
}
