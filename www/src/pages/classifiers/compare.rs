//! The comparison, as the worker runs it.

use crate::worker::{Job, JobError, Reporter, kept};
use keyprint::dataset::Dataset;
use keyprint::evaluation::per_key::{
    FoldStrategy, MAX_KEYS_PER_USER, MIN_ROWS_PER_USER, PerKeyDataset, Protocol, UserResult, VotingErrorRates,
    VotingTrials,
};
use keyprint::table::Table;
use serde::{Deserialize, Serialize};

/// Cross-validates with the folds asked for, then tests voting, then cross-validates with the other kind of fold.
#[derive(Serialize, Deserialize)]
pub struct Compare {
    pub people: usize,
    pub protocol: Protocol,
}

#[derive(Serialize, Deserialize)]
pub enum Finding {
    People { simulated: bool, notes: Vec<String>, timings: Table },
    Outcome(FoldStrategy, Box<UserResult>),
    Voting(Vec<VotingErrorRates>),
}

impl Job for Compare {
    type Update = Finding;
    type Output = ();

    async fn run(self, reporter: &Reporter<Finding>) -> Result<(), JobError> {
        let dataset = kept::<Dataset>().unwrap_or_default();
        let (typists, simulated) = (PerKeyDataset::from_dataset(&dataset, self.people)?, dataset.simulated);
        drop(dataset);
        reporter.update(&Finding::People {
            simulated,
            notes: describe_omissions(&typists),
            timings: typists.tabulate_timings(),
        })?;
        cross_validate(&typists, self.protocol, "Step 1 of 3: training seven classifiers for each person…", reporter)
            .await?;

        let (encoder, mut trials) = (keyprint_sdk::load_shipped_encoder()?, VotingTrials::default());
        for owner in 0..typists.user_count() {
            reporter.progress("Step 2 of 3: voting over several keys…", owner as f64 / typists.user_count() as f64);
            reporter.pause().await?;
            trials.merge(typists.evaluate_voting(owner, self.protocol.training, &encoder)?);
        }
        reporter.update(&Finding::Voting(trials.compute_error_rates()))?;

        let folds = if self.protocol.fold_strategy == FoldStrategy::Shuffled {
            FoldStrategy::Time
        } else {
            FoldStrategy::Shuffled
        };
        let other = Protocol { fold_strategy: folds, ..self.protocol };
        cross_validate(&typists, other, "Step 3 of 3: again, with the other kind of fold…", reporter).await
    }
}

/// Returns one sentence for each kind of data that `dataset` omits.
fn describe_omissions(dataset: &PerKeyDataset) -> Vec<String> {
    let omissions = [
        (format!("Users left out for having about {MIN_ROWS_PER_USER} keys or fewer"), dataset.excluded_user_count()),
        (format!("Users cut to their first {MAX_KEYS_PER_USER} keys"), dataset.truncated_user_count()),
    ];
    omissions.iter().filter(|(_, count)| *count > 0).map(|(label, count)| format!("{label}: {count}.")).collect()
}

async fn cross_validate(
    typists: &PerKeyDataset,
    protocol: Protocol,
    message: &str,
    reporter: &Reporter<Finding>,
) -> Result<(), JobError> {
    for owner in 0..typists.user_count() {
        let mut validation = typists.create_cross_validation(owner, protocol);
        while let Some(done) = validation.run_next_fit() {
            reporter.progress(message, (owner as f64 + done) / typists.user_count() as f64);
            reporter.pause().await?;
        }
        reporter.update(&Finding::Outcome(protocol.fold_strategy, Box::new(validation.finish())))?;
    }
    Ok(())
}
