//! `keyprint study`: error rates of keystrokes, WiFi, GPS and apps by number of enrolment sessions.

use crate::input::InputArgs;
use crate::method::create_method_parser;
use crate::output::Format;
use anyhow::Result;
use clap::builder::RangedU64ValueParser;
use keyprint::comparator;
use keyprint::context::Grid;
use keyprint::dataset::Dataset;
use keyprint::evaluation::multimodal::{
    ChannelResult, DataOrigin, KeystrokeFeatures, Method, Protocol, Study, TrialSet, needs_segmentation, pair_datasets,
    segment_into_sessions, tabulate_results,
};
use rayon::prelude::*;
use std::path::PathBuf;

/// The default of `--sessions`.
pub const DEFAULT_ENROLMENT_SIZES: [usize; 3] = [10, 50, 150];

/// Measures the EER of each channel, and of their fusion, against the number of enrolment sessions
#[derive(clap::Args)]
pub struct Args {
    /// Files, directories or zip archives that together form one data set
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Numbers of enrolment sessions [default: 10,50,150, or fewer if the data is short]
    #[arg(long, value_delimiter = ',', value_name = "M,...", value_parser = create_positive_parser())]
    sessions: Vec<usize>,
    /// Maximum number of probe sessions per user, sampled evenly from those after enrolment
    #[arg(long, default_value_t = Protocol::default().max_probes, value_parser = create_positive_parser())]
    probes: usize,
    /// Time slots per day, for the paper's templates
    #[arg(long, default_value_t = Grid::default().slot_count())]
    slots: usize,
    /// The side of a GPS cell in degrees, for the paper's templates
    #[arg(long, default_value_t = Grid::default().cell_degrees())]
    cell: f64,
    /// Update context templates with their owner's sessions after enrolment
    #[arg(long)]
    update: bool,
    /// Exclude each impostor from the adaptive method's background population
    #[arg(long)]
    strangers: bool,
    /// Pair each user with the keystrokes of a user from this data set, 20 keys per session
    #[arg(long, value_name = "PATH")]
    pair_with: Vec<PathBuf>,
    /// Print every trial's scores under this method, at the highest number of sessions, instead of error rates
    #[arg(long, value_name = "METHOD", value_parser = create_method_parser())]
    scores: Option<comparator::Method>,
    #[command(flatten)]
    input: InputArgs,
}

fn create_positive_parser() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..)
}

/// Runs the subcommand with `args`, and prints its table in `format`.
pub fn run(args: Args, format: Format) -> Result<()> {
    let grid = Grid::new(args.slots, args.cell)?;
    let protocol =
        Protocol { grid, max_probes: args.probes, update_templates: args.update, exclude_impostors: args.strangers };
    let mut dataset = args.input.read_dataset(&args.paths)?;
    if needs_segmentation(&dataset) {
        eprintln!("Most users typed in one or two sittings, so their typing is cut into sessions of 20 keys.");
        dataset = segment_into_sessions(&dataset)?;
    }
    let enrolment_sizes = resolve_enrolment_sizes(&dataset, args.sessions);
    let typing_dataset = if args.pair_with.is_empty() { None } else { Some(args.input.read_dataset(&args.pair_with)?) };
    if let Some(method) = args.scores {
        let enrolment_size = enrolment_sizes[enrolment_sizes.len() - 1];
        if let Some(typing_dataset) = typing_dataset {
            dataset = pair_datasets(&dataset, &typing_dataset, enrolment_size, enrolment_size)?;
        }
        let study =
            Study { dataset: &dataset, keystroke_features: &KeystrokeFeatures::from_dataset(&dataset)?, protocol };
        let trials = study.run_trials(Method::Comparator(method), enrolment_size)?;
        return format.print_rows(&TrialSet::SCORE_COLUMNS, trials.iter_score_rows(&dataset));
    }
    let table = match typing_dataset {
        Some(typing_dataset) => {
            let results = evaluate_paired_datasets(&dataset, &typing_dataset, protocol, &enrolment_sizes)?;
            tabulate_results(&results, DataOrigin::from_pair(&dataset, &typing_dataset))
        }
        None => {
            let results = evaluate_dataset(&dataset, protocol, &enrolment_sizes)?;
            tabulate_results(&results, DataOrigin::from_simulated_flag(dataset.simulated))
        }
    };
    format.print_table(&table)
}

/// Returns the distinct `requested_sizes` in ascending order, or the defaults for `dataset` if there are none.
///
/// A size that is too large for `dataset` is dropped with a warning. If all are too large they are kept, so that the
/// study fails with the cause.
fn resolve_enrolment_sizes(dataset: &Dataset, requested_sizes: Vec<usize>) -> Vec<usize> {
    let mut sizes = if requested_sizes.is_empty() {
        dataset.select_enrolment_sizes(&DEFAULT_ENROLMENT_SIZES)
    } else {
        requested_sizes
    };
    sizes.sort_unstable();
    sizes.dedup();
    let max_size = dataset.max_enrolment_size();
    if sizes[0] <= max_size {
        for size in sizes.extract_if(.., |&mut size| size > max_size) {
            eprintln!("Left out {size} sessions: this data allows at most {max_size}.");
        }
    }
    sizes
}

/// Evaluates every applicable method on `dataset` under `protocol`, at each of `enrolment_sizes`.
pub fn evaluate_dataset(
    dataset: &Dataset,
    protocol: Protocol,
    enrolment_sizes: &[usize],
) -> Result<Vec<ChannelResult>> {
    let study = Study { dataset, keystroke_features: &KeystrokeFeatures::from_dataset(dataset)?, protocol };
    let methods = study.list_methods();
    let tasks: Vec<_> =
        enrolment_sizes.iter().flat_map(|&size| methods.iter().map(move |&method| (method, size))).collect();
    let results = tasks.par_iter().map(|&(method, size)| Ok(study.run_trials(method, size)?.compute_results()));
    Ok(results.collect::<Result<Vec<_>>>()?.concat())
}

/// As [`evaluate_dataset`], with the keystrokes of `typing` paired into the sessions of `context`.
pub fn evaluate_paired_datasets(
    context: &Dataset,
    typing: &Dataset,
    protocol: Protocol,
    enrolment_sizes: &[usize],
) -> Result<Vec<ChannelResult>> {
    let max_size = enrolment_sizes.iter().copied().max().unwrap_or(0);
    let evaluate_size =
        |&size: &usize| evaluate_dataset(&pair_datasets(context, typing, size, max_size)?, protocol, &[size]);
    Ok(enrolment_sizes.iter().map(evaluate_size).collect::<Result<Vec<_>>>()?.concat())
}
