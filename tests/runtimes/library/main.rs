//! One suite, run against each library. The async one takes part through a blocking wrapper.
#![allow(clippy::duplicate_mod)]

mod blocking_smol;
mod executor;
mod panics;

#[path = "."]
mod blocking {
    use std::os::unix::net::UnixStream;

    use wu_mcp_std as library;
    use wu_mcp_std::{Call, Page as Program, Server};

    fn wait_for_cancel(call: &Call) {
        call.wait_for_cancel();
    }

    fn serve(server: &Server, stream: UnixStream) -> std::io::Result<()> {
        server.serve(&stream, &stream)
    }

    mod topics;
}

#[path = "."]
mod smol {
    use wu_mcp_smol as library;

    use crate::blocking_smol::{Program, Server, serve, wait_for_cancel};

    mod topics;
}
