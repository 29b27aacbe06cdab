//! `keyprint inspect`: a summary of a data set, and its skipped rows and files.

use crate::input::{self, InputArgs};
use crate::output::{self, Format};
use anyhow::Result;
use keyprint::table::{Cell, Table, escape_control_characters};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// Files, directories and zips, read as one data set. - is standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// List the rows and files that were skipped, each with its reason
    #[arg(long)]
    skipped: bool,
    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: Args, format: Format) -> Result<()> {
    let dataset = args.input.import_unchecked(&args.paths)?;
    if args.skipped {
        return format.print_table(&dataset.report.to_skipped_table());
    }
    for preview in &dataset.report.unmapped_tables {
        let mut table = Table::new(preview.columns.iter().map(ToString::to_string));
        preview.rows.iter().for_each(|row| table.push(row.iter().cloned().map(Cell::from).collect()));
        eprintln!("{} starts:\n{}", escape_control_characters(&preview.path), output::format_aligned(&table));
    }
    input::require_data(&dataset, &args.paths)?;
    input::print_warnings(&dataset);
    for preview in &dataset.report.unmapped_tables {
        input::print_note(&input::format_proposal(preview));
    }
    eprintln!("read as: {}", dataset.report.list_layouts().join(", "));
    format.print_table(&dataset.to_summary_table())
}
