//! Figures that other programs take.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::Options;
use crate::relay::{Kind, node};
use crate::report::Targets;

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

pub fn snapshot(options: &Options) -> Result<()> {
    let root = Path::new(HERE).join("../..");
    let npm = |package, arguments: &[&str]| {
        output(
            Command::new("npm")
                .current_dir(root.join(package))
                .args(arguments),
        )
    };
    for package in ["bridge", "tests"] {
        if !root.join(package).join("node_modules").exists() {
            npm(package, &["ci"])?;
        }
    }
    npm("bridge", &["run", "--silent", "build"])?;

    let line = output(node("page/main.mjs").env("WU_MCP_BIN_DIR", &options.bin_dir))?;
    println!("### In Chromium\n\n{line}");
    let median = line
        .split_once(" ms")
        .and_then(|(before, _)| before.rsplit(' ').next()?.parse().ok());
    let mut targets = Targets::default();
    targets.at_most(
        Kind::Std,
        "snapshot of 2,000 rows",
        Some(median.context("the line has no time")?),
        300.0,
        "ms",
    );
    targets.print();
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
