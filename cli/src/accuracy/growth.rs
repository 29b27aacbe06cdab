//! The default encoder's EER as a function of gallery size and probe length.

use super::Report;
use super::keystroke::format_percent;
use crate::input::InputArgs;
use anyhow::Result;
use keyprint::comparator::{Method, Scorer};
use keyprint::evaluation::datasets::KLICKE_DEV;
use keyprint::evaluation::split::SplitRule;
use keyprint::evaluation::verification::run_trials;
use keyprint::metrics::Trials;
use keyprint::table::Table;
use std::path::Path;

const GALLERY_KEY_COUNTS: [usize; 5] = [50, 100, 250, 500, 1000];
const PROBE_KEY_COUNTS: [usize; 5] = [10, 25, 50, 100, 150];
/// The longest gallery plus five of the longest probes, so that every cell has the same users.
const MIN_USER_KEYS: usize = 1750;

pub(super) fn measure_growth(data_directory: &Path) -> Result<Report> {
    let users = InputArgs::default().read_dataset(&[data_directory.join(KLICKE_DEV.path)])?.users;
    let scorer = Scorer::shipped(Method::Adaptive)?;
    let probe_columns = PROBE_KEY_COUNTS.map(|key_count| format!("probe_{key_count}"));
    let mut table = Table::new(["gallery_keys".to_owned()].into_iter().chain(probe_columns));
    for gallery_keys in GALLERY_KEY_COUNTS {
        let mut cells = vec![gallery_keys.into()];
        for probe_keys in PROBE_KEY_COUNTS {
            let rule = SplitRule::FirstAndLastKeys { gallery_keys, probe_keys, min_keys: MIN_USER_KEYS };
            let user_scores = run_trials(&scorer, &rule.split_users(&users))?;
            cells.push(format_percent(Trials::pooled(&user_scores)?.eer().rate));
        }
        table.push(cells);
    }
    Ok(Report::new("KLiCKe dev, writers of 1,750 keys or more: EER in percent by gallery size and probe length", table))
}
