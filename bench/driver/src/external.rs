//! Figures that other programs take.

use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::options::Options;

const HERE: &str = env!("CARGO_MANIFEST_DIR");

pub fn core_alone(_: &Options) -> Result<()> {
    let arguments = ["run", "--quiet", "--release", "-p", "bench-core-alone"];
    let table = output(
        Command::new(env!("CARGO"))
            .current_dir(HERE)
            .args(arguments),
    )?;
    println!("### The core alone\n\n{table}");
    Ok(())
}

fn output(command: &mut Command) -> Result<String> {
    let output = command
        .stderr(Stdio::inherit())
        .output()
        .with_context(|| format!("cannot start {command:?}"))?;
    ensure!(
        output.status.success(),
        "{command:?} failed: {}",
        output.status
    );
    Ok(String::from_utf8(output.stdout)?)
}
