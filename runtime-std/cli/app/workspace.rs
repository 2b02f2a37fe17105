//! The members of an npm, Yarn, Bun or pnpm workspace.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern};
use serde_json::Value;
use yaml_rust2::YamlLoader;

use crate::files;

/// Packages lie near the top, and `**` must not lead through a whole disk.
const DEEPEST: usize = 6;

/// The folders below `root` that its patterns name.
pub fn members(root: &Path, manifest: &Value) -> BTreeSet<PathBuf> {
    let patterns = patterns(root, manifest);
    let mut members = BTreeSet::new();
    if !patterns.is_empty() {
        packages_below(root, DEEPEST, &mut members);
    }
    let options = MatchOptions {
        require_literal_separator: true,
        ..MatchOptions::new()
    };
    members.retain(|folder| {
        let inside = folder.strip_prefix(root).unwrap_or(folder);
        let last_match = patterns
            .iter()
            .rfind(|(pattern, _)| pattern.matches_path_with(&inside.join("package.json"), options));
        last_match.is_some_and(|(_, is_excluded)| !is_excluded)
    });
    members
}

/// Each pattern for a member's `package.json`, and whether it excludes.
fn patterns(root: &Path, manifest: &Value) -> Vec<(Pattern, bool)> {
    let listed = &manifest["workspaces"];
    let listed = listed.as_array().or(listed["packages"].as_array());
    let pnpm = files::read(&root.join("pnpm-workspace.yaml"))
        .ok()
        .flatten();
    let pnpm = YamlLoader::load_from_str(files::without_bom(&pnpm.unwrap_or_default()));
    let pnpm = pnpm.unwrap_or_default();
    let in_pnpm = pnpm
        .iter()
        .filter_map(|document| document["packages"].as_vec());
    (listed.into_iter().flatten().filter_map(Value::as_str))
        .chain(in_pnpm.flatten().filter_map(|pattern| pattern.as_str()))
        .filter_map(|text| {
            let folder = text.trim_start_matches('!').trim_start_matches("./");
            let pattern = Pattern::new(&format!("{}/package.json", folder.trim_end_matches('/')));
            Some((pattern.ok()?, text.starts_with('!')))
        })
        .collect()
}

fn packages_below(folder: &Path, depth: usize, found: &mut BTreeSet<PathBuf>) {
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let name = entry.file_name();
        let is_own = name != "node_modules" && !name.as_encoded_bytes().starts_with(b".");
        if depth > 0 && is_own && entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            let path = entry.path();
            packages_below(&path, depth - 1, found);
            if path.join("package.json").exists() {
                found.insert(path);
            }
        }
    }
}
