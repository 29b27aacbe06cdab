//! Saving a file that was made in the page.

use super::{El, button, el};
use gloo_timers::callback::Timeout;
use js_sys::{Array, Uint8Array};
use keyprint::metrics::{ScoreFile, Trials};
use keyprint::table::Table;
use wasm_bindgen::UnwrapThrowExt;
use web_sys::{Blob, BlobPropertyBag, Url};

/// The browser reads the file some time after the click, so its address has to outlive it.
const KEPT_MS: u32 = 60_000;

/// Saves `contents` under `file_name`.
pub fn bytes(file_name: &str, media_type: &str, contents: &[u8]) {
    let options = BlobPropertyBag::new();
    options.set_type(media_type);
    let parts = Array::of1(&Uint8Array::from(contents));
    blob(file_name, &Blob::new_with_u8_array_sequence_and_options(&parts, &options).unwrap_throw());
}

/// Saves a table as CSV under `file_name`.
pub fn csv(file_name: &str, table: &Table) {
    bytes(file_name, "text/csv", table.to_csv().as_bytes());
}

/// Saves a blob under `file_name`.
pub fn blob(file_name: &str, blob: &Blob) {
    let address = Url::create_object_url_with_blob(blob).unwrap_throw();
    el("a").attr("href", &address).attr("download", file_name).click();
    Timeout::new(KEPT_MS, move || Url::revoke_object_url(&address).unwrap_throw()).forget();
}

/// A row of buttons that save the scores of the moment for bob.measure and pyeer, in files named after `stem`.
/// Hide it while `trials` has none to give.
pub fn score_buttons(stem: &'static str, trials: impl Fn() -> Option<Trials> + Clone + 'static) -> El {
    let files = [
        (ScoreFile::Bob, "Scores for bob.measure"),
        (ScoreFile::PyeerGenuine, "Genuine scores for pyeer"),
        (ScoreFile::PyeerImpostor, "Impostor scores for pyeer"),
    ];
    el("div.actions").children(files.map(|(file, label)| {
        let trials = trials.clone();
        button(label, move || {
            if let Some(trials) = trials() {
                bytes(&file.format_file_name(stem), "text/plain", file.format_scores(&trials).as_bytes());
            }
        })
    }))
}
