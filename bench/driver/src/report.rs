//! Collects figures, and prints their medians as Markdown.

use std::collections::HashMap;

use crate::kind::Kind;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Unit {
    Seconds,
    Bytes,
    Count,
}

/// What one row of a table measures.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Figure(pub &'static str, pub Unit);

impl Figure {
    fn show(self, value: f64) -> String {
        match self.1 {
            Unit::Seconds if value < 1e-3 => format!("{:.1} µs", value * 1e6),
            Unit::Seconds => format!("{:.2} ms", value * 1e3),
            Unit::Bytes => format!("{:.2} MB", value / 1e6),
            Unit::Count => format!("{value:.0}"),
        }
    }
}

pub fn median(values: &[f64]) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[(sorted.len() - 1) / 2].midpoint(sorted[sorted.len() / 2])
}

/// The median distance from the median, as a share of it.
fn spread(values: &[f64]) -> f64 {
    let middle = median(values);
    let distances: Vec<f64> = values.iter().map(|value| (value - middle).abs()).collect();
    median(&distances) / middle.max(f64::MIN_POSITIVE)
}

#[derive(Default)]
pub struct Samples {
    figures: Vec<Figure>,
    values: HashMap<(Figure, Kind), Vec<f64>>,
}

impl Samples {
    pub fn add(&mut self, figure: Figure, kind: Kind, value: f64) {
        if !self.figures.contains(&figure) {
            self.figures.push(figure);
        }
        self.values.entry((figure, kind)).or_default().push(value);
    }

    pub fn median(&self, figure: Figure, kind: Kind) -> Option<f64> {
        self.values
            .get(&(figure, kind))
            .map(|values| median(values))
    }

    pub fn ratio(&self, measured: (Figure, Kind), base: (Figure, Kind)) -> Option<f64> {
        Some(self.median(measured.0, measured.1)? / self.median(base.0, base.1)?)
    }

    pub fn print(&self, title: &str, kinds: &[Kind]) {
        if self.figures.is_empty() {
            return;
        }
        println!("### {title}\n");
        let header: Vec<&str> = ["Figure"]
            .into_iter()
            .chain(kinds.iter().map(|kind| kind.name()))
            .collect();
        let cell = |figure: Figure, kind| {
            self.values
                .get(&(figure, kind))
                .map_or(String::new(), |values| {
                    format!(
                        "{} ± {:.0}%",
                        figure.show(median(values)),
                        spread(values) * 100.0
                    )
                })
        };
        let rows = self.figures.iter().map(|&figure| {
            [figure.0.to_owned()]
                .into_iter()
                .chain(kinds.iter().map(|&kind| cell(figure, kind)))
                .collect()
        });
        print_table(&header, &rows.collect::<Vec<_>>());
    }
}

#[derive(Default)]
pub struct Targets(Vec<Vec<String>>);

impl Targets {
    /// A target whose figures were not taken in this run is left out.
    pub fn at_most(&mut self, kind: Kind, what: &str, value: Option<f64>, limit: f64, unit: &str) {
        let Some(value) = value else { return };
        let verdict = if value <= limit { "met" } else { "**missed**" };
        let value = (value * 1000.0).round() / 1000.0;
        self.0.push(vec![
            kind.name().into(),
            what.into(),
            format!("{limit} {unit}"),
            format!("{value} {unit}"),
            verdict.into(),
        ]);
    }

    pub fn print(&self) {
        if !self.0.is_empty() {
            print_table(
                &["Relay", "Figure", "At most", "Measured", "Target"],
                &self.0,
            );
        }
    }
}

fn print_table(header: &[&str], rows: &[Vec<String>]) {
    println!(
        "| {} |\n|{}",
        header.join(" | "),
        "---|".repeat(header.len())
    );
    for row in rows {
        println!("| {} |", row.join(" | "));
    }
    println!();
}
