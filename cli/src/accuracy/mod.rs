//! `keyprint accuracy`: the project's measured figures, beside the published ones. Each table has a file.

mod context;
mod continuous;
mod growth;
mod keystroke;
mod mobikey;
mod odd_text;
mod per_key;
mod text_leak;
mod unfamiliar;

use crate::output::Format;
use anyhow::{Context, Result, ensure};
use clap::builder::PossibleValuesParser;
use keyprint::table::Table;
use std::path::{Path, PathBuf};

/// Measures one table on the data sets in a directory.
type Measure = fn(&Path) -> Result<Report>;

/// Each table's name, in the order of printing.
#[rustfmt::skip]
const TABLES: &[(&str, Measure)] = &[
    ("keystroke", keystroke::measure_keystroke),
    ("growth", growth::measure_growth),
    ("odd-text", odd_text::measure_odd_text),
    ("dvorak", unfamiliar::measure_dvorak),
    ("phones", unfamiliar::measure_phones),
    ("text-leak", text_leak::measure_embedding_leaks),
    ("mobikey", mobikey::measure_mobikey),
    ("context", context::measure_context),
    ("paired", context::measure_paired),
    ("classifiers", per_key::measure_classifiers),
    ("voting", per_key::measure_voting),
    ("continuous", continuous::measure_takeovers),
    ("false-matches", continuous::measure_false_matches),
    ("bursts", continuous::measure_bursts),
    ("enrolment", continuous::measure_enrolment),
    ("poisoning", continuous::measure_poisoning),
    ("attacks", continuous::measure_attacks),
    ("flags", continuous::measure_flags),
];

/// Measures accuracy on the public data sets
#[derive(clap::Args)]
pub struct Args {
    /// The tables to print [default: all]
    #[arg(value_parser = PossibleValuesParser::new(TABLES.iter().map(|(name, _)| *name)))]
    tables: Vec<String>,
    /// The directory that holds the data sets
    #[arg(long, env = "KEYPRINT_DATA")]
    data: PathBuf,
    /// Fail if a figure is worse than the one that this release promises
    #[arg(long)]
    check: bool,
}

/// One measured table.
struct Report {
    /// What was measured, and in what unit.
    title: &'static str,
    table: Table,
    failures: Vec<String>,
}

impl Report {
    fn new(title: &'static str, table: Table) -> Self {
        Self { title, table, failures: Vec::new() }
    }

    /// Records a failure if the figure called `name` is above `limit`.
    fn at_most(&mut self, name: &str, measured: f64, limit: f64) {
        if measured.is_nan() || measured > limit {
            self.failures.push(format!("{name} is {measured:.2}, above {limit}"));
        }
    }

    /// Records a failure if the figure called `name` is below `limit`.
    fn at_least(&mut self, name: &str, measured: f64, limit: f64) {
        if measured.is_nan() || measured < limit {
            self.failures.push(format!("{name} is {measured:.2}, below {limit}"));
        }
    }
}

pub fn run(args: Args, format: Format) -> Result<()> {
    ensure!(
        args.data.is_dir(),
        "{} is not a directory: set KEYPRINT_DATA to where the data sets are",
        args.data.display()
    );
    let mut failures = Vec::new();
    for (name, measure) in TABLES {
        if args.tables.is_empty() || args.tables.iter().any(|requested| requested == name) {
            let report = measure(&args.data).with_context(|| format!("can't measure the table `{name}`"))?;
            eprintln!("\n{}", report.title);
            format.print_table(&report.table)?;
            report.failures.iter().for_each(|failure| eprintln!("missed: {failure}"));
            failures.extend(report.failures);
        }
    }
    ensure!(!args.check || failures.is_empty(), "figures were missed:\n{}", failures.join("\n"));
    Ok(())
}
