//! MOBIKEY: passwords typed on phones, and the only public set here with pressure for the paper's encoder.

use super::Report;
use super::keystroke::format_percent;
use crate::input::InputArgs;
use anyhow::Result;
use keyprint::comparator::{Method, Scorer};
use keyprint::dataset::User;
use keyprint::evaluation::datasets::MOBIKEY;
use keyprint::evaluation::verification::run_trials;
use keyprint::keystroke::{Stroke, concatenate};
use keyprint::metrics::{Trials, compute_global_eer};
use keyprint::row;
use keyprint::table::Table;
use keyprint::training::{Corpus, Trainer, TrainingTypist};
use std::path::Path;

/// Sufficient for the passwords of 27 training users.
const TRAINING_STEPS: usize = 80;

/// Trains the paper's encoder on `users`, with `transform` applied to each stroke. The shipped one was trained without
/// pressure. This model is not saved.
fn train_scorer(users: &[User], transform: fn(&mut Stroke)) -> Result<Scorer> {
    let create_typist = |user: &User| {
        let mut strokes = concatenate(&user.strokes_by_session());
        strokes.iter_mut().for_each(transform);
        TrainingTypist::new(&[&strokes])
    };
    let typists: Vec<_> = users.iter().map(create_typist).collect();
    let mut trainer =
        Trainer::new(Method::Paper, Corpus { training: &typists, held_out: &typists }, 1, TRAINING_STEPS)?;
    while trainer.run_step()?.is_some() {}
    Ok(Scorer::from_bytes(Method::Paper, &trainer.export_model()?[0].1)?)
}

pub(super) fn measure_mobikey(data_directory: &Path) -> Result<Report> {
    let users = InputArgs::default().read_dataset(&[data_directory.join(MOBIKEY.path)])?.users;
    let (test_users, training_users) = MOBIKEY.partition_users(users);
    let splits = MOBIKEY.split_rule.split_users(&test_users);
    let [keep_all, remove_pressure, remove_release]: [fn(&mut Stroke); 3] =
        [|_| (), |stroke| stroke.pressure = None, |stroke| stroke.release = None];
    let [shipped, trained] = ["adaptive, as shipped", "paper, trained on the other users"];
    let rows = [
        (shipped, "holds and intervals", Scorer::shipped(Method::Adaptive)?, keep_all),
        (shipped, "intervals", Scorer::shipped(Method::Adaptive)?, remove_release),
        ("paper, as shipped", "holds and intervals", Scorer::shipped(Method::Paper)?, remove_pressure),
        (trained, "holds and intervals", train_scorer(&training_users, remove_pressure)?, remove_pressure),
        (trained, "holds, intervals and pressure", train_scorer(&training_users, keep_all)?, keep_all),
    ];
    let mut table = Table::new(["encoder", "features", "users", "genuine", "eer", "low", "high", "default_fmr"]);
    for (encoder, features, scorer, transform) in rows {
        let splits: Vec<_> = splits.iter().map(|split| split.clone().transform_strokes(transform)).collect();
        let user_scores = run_trials(&scorer, &splits)?;
        let eer = compute_global_eer(&user_scores)?;
        let default_rates = Trials::pooled(&user_scores)?.rates_at(scorer.match_threshold());
        let mut cells = row![encoder, features, splits.len(), eer.genuine_count];
        cells.extend([eer.rate, eer.interval.low, eer.interval.high, default_rates.fmr].map(format_percent));
        table.push(cells);
    }
    Ok(Report::new("MOBIKEY, every second user: error rates in percent", table))
}
