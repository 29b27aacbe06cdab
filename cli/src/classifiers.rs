//! `keyprint classifiers`: the per-key study of de-Marcos et al. (2021).

use crate::input::InputArgs;
use crate::output::Format;
use anyhow::Result;
use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use indicatif::ProgressBar;
use keyprint::classifiers::{FeatureScaling, Kernel, TrainingConfig};
use keyprint::encoder::Encoder;
use keyprint::evaluation::per_key::{
    ClassifierComparison, FoldStrategy, MAX_KEYS_PER_USER, MIN_ROWS_PER_USER, PerKeyDataset, Protocol, VotingTrials,
    tabulate_voting_errors,
};
use keyprint::table::Table;
use rayon::prelude::*;
use serde::de::DeserializeOwned;
use std::path::PathBuf;

/// Compare seven classifiers of single keys, with each user in turn as the owner
#[derive(clap::Args)]
pub struct Args {
    /// Files, directories or zip archives of keystrokes
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Study only the first N users, who are also each other's impostors [default: all]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(2..))]
    users: Option<usize>,
    /// Which table to print
    #[arg(long, value_enum, default_value_t)]
    show: OutputTable,
    /// Assign keys to the five folds at random, or in time order
    #[arg(long, default_value = "shuffled", value_parser = create_enum_parser::<FoldStrategy>(&["shuffled", "time"]))]
    folds: FoldStrategy,
    /// The paper's raw milliseconds, or asinh-transformed latencies with all features standardised
    #[arg(long, default_value = "raw", value_parser = create_enum_parser::<FeatureScaling>(&["raw", "scaled"]))]
    features: FeatureScaling,
    /// The SVM's kernel. All but rbf give the SVM scaled features
    #[arg(long, default_value = "rbf")]
    #[arg(value_parser = create_enum_parser::<Kernel>(&["rbf", "linear", "polynomial", "sigmoid"]))]
    kernel: Kernel,
    /// Seeds the impostor sample, the folds and the trees
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    input: InputArgs,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum OutputTable {
    /// Each metric's mean and standard deviation over users
    #[default]
    Metrics,
    /// The same with intervals, beside the paper's table 3
    Paper,
    /// Each user's metrics
    Users,
    /// The tree methods' feature importances
    Importances,
    /// Whether the classifiers differ
    Anova,
    /// Which pairs of them differ
    Tukey,
    /// Accuracy with shuffled folds and with folds in time order
    Folds,
    /// Error rates by window length, for voting and for the encoder
    Voting,
    /// Descriptive statistics of the timings
    Timings,
    /// The labelled rows and their folds. They reveal the typed text
    Rows,
}

/// Returns a parser that accepts one of `variant_names`, which are the serialised variants of `T`.
fn create_enum_parser<T>(variant_names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: DeserializeOwned + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(variant_names).try_map(|name| serde_json::from_value(name.into()))
}

/// Runs the subcommand with `args`, and prints its table in `format`.
pub fn run(args: Args, format: Format) -> Result<()> {
    let dataset =
        PerKeyDataset::from_dataset(&args.input.read_dataset(&args.paths)?, args.users.unwrap_or(usize::MAX))?;
    print_omission_warnings(&dataset);
    let training = TrainingConfig { scaling: args.features, kernel: args.kernel, seed: args.seed };
    let run_comparison = |fold_strategy| compare_classifiers(&dataset, Protocol { fold_strategy, training });
    let table = match args.show {
        OutputTable::Metrics => run_comparison(args.folds).tabulate_metrics(),
        OutputTable::Paper => run_comparison(args.folds).tabulate_against_paper(),
        OutputTable::Users => run_comparison(args.folds).tabulate_users(),
        OutputTable::Importances => run_comparison(args.folds).tabulate_importances(),
        OutputTable::Anova => run_comparison(args.folds).tabulate_anova(),
        OutputTable::Tukey => run_comparison(args.folds).tabulate_tukey(),
        OutputTable::Folds => {
            run_comparison(FoldStrategy::Shuffled).tabulate_leakage_bias(&run_comparison(FoldStrategy::Time))
        }
        OutputTable::Voting => evaluate_voting(&dataset, training)?,
        OutputTable::Timings => dataset.tabulate_timings(),
        OutputTable::Rows => dataset.tabulate_rows(Protocol { fold_strategy: args.folds, training }),
    };
    format.print_table(&table)
}

fn print_omission_warnings(dataset: &PerKeyDataset) {
    if dataset.excluded_user_count() > 0 {
        eprintln!(
            "Users left out for having about {MIN_ROWS_PER_USER} keys or fewer: {}.",
            dataset.excluded_user_count()
        );
    }
    if dataset.truncated_user_count() > 0 {
        eprintln!("Users cut to their first {MAX_KEYS_PER_USER} keys: {}.", dataset.truncated_user_count());
    }
}

/// Cross-validates every classifier for every user of `dataset` under `protocol`.
pub fn compare_classifiers(dataset: &PerKeyDataset, protocol: Protocol) -> ClassifierComparison {
    let cross_validate = |owner_index| dataset.create_cross_validation(owner_index, protocol).finish();
    ClassifierComparison { users: map_users_in_parallel(dataset, cross_validate) }
}

/// Tabulates the error rates of ensembles trained with `config`, and of the shipped encoder, pooled over `dataset`.
pub fn evaluate_voting(dataset: &PerKeyDataset, config: TrainingConfig) -> Result<Table> {
    let encoder = Encoder::shipped()?;
    let mut pooled_trials = VotingTrials::default();
    for trials in map_users_in_parallel(dataset, |owner_index| dataset.evaluate_voting(owner_index, config, &encoder)) {
        pooled_trials.merge(trials?);
    }
    Ok(tabulate_voting_errors(&pooled_trials.compute_error_rates()))
}

/// Calls `evaluate_user` with each user index of `dataset`, showing a progress bar.
fn map_users_in_parallel<T: Send>(dataset: &PerKeyDataset, evaluate_user: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let progress_bar = ProgressBar::new(dataset.user_count() as u64);
    let user_indices = (0..dataset.user_count()).into_par_iter().with_max_len(1);
    let results = user_indices.map(&evaluate_user).inspect(|_| progress_bar.inc(1)).collect();
    progress_bar.finish_and_clear();
    results
}
