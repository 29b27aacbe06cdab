//! The profile card: what is stored, and how to export, import and forget it.

use crate::ui::{self, El, Status, download};
use js_sys::Uint8Array;
use keyprint::profile::{Profile, ProfileError};
use keyprint_sdk::{Error, Event, Keyprint};
use std::rc::Rc;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{File, HtmlInputElement};

#[derive(Clone)]
struct Card {
    keyprint: Keyprint,
    status: Status,
    replaced: Rc<dyn Fn()>,
}

/// Fills `card`. `replaced` is called once the profile has been forgotten, or another imported.
pub fn mount(card: &El, keyprint: &Keyprint, replaced: impl Fn() + 'static) {
    let state = Card { keyprint: keyprint.clone(), status: Status::default(), replaced: Rc::new(replaced) };
    let (exporter, importer, forgetter) = (state.clone(), state.clone(), state.clone());
    let picker = card.find("input[type=file]");
    let opener = picker.clone();
    picker.before(&state.status.el);
    card.find(".actions").children([
        ui::button("Export", move || spawn_local(exporter.clone().export())),
        ui::button("Import", move || opener.click()),
        ui::button("Forget me", move || spawn_local(forgetter.clone().forget())).class("danger", true),
    ]);
    picker.clone().on("change", move |_| {
        if let Some(file) = picker.unchecked_ref::<HtmlInputElement>().files().and_then(|files| files.get(0)) {
            spawn_local(importer.clone().import(file));
        }
        // So that choosing the same file again is a change.
        picker.set_value("");
    });

    let (stats, keyprint) = (card.find(".stats"), keyprint.clone());
    show_contents(&stats, &keyprint);
    let mut shown = None;
    std::mem::forget(state.keyprint.subscribe(move |event| {
        let changed = match event {
            Event::Assessment(assessment) => shown.replace(assessment.state) != Some(assessment.state),
            Event::Sample(_) => true,
            Event::Stroke(..) => false,
        };
        if changed {
            show_contents(&stats, &keyprint);
        }
    }));
}

fn show_contents(stats: &El, keyprint: &Keyprint) {
    keyprint.inspect(|authenticator| {
        let profile = authenticator.profile();
        let samples: usize = profile.galleries().iter().map(|gallery| gallery.embeddings().len()).sum();
        let bytes = if samples == 0 { 0 } else { profile.to_bytes().len() };
        stats.clear().children([
            ui::stat("Embeddings", &samples.to_string()),
            ui::stat("Keyboards", &profile.galleries().len().to_string()),
            ui::stat("Size", &format!("{:.1} kB", bytes as f64 / 1000.0)),
        ]);
    });
}

impl Card {
    async fn export(self) {
        match self.keyprint.export().await {
            Ok(bytes) => {
                download::bytes("profile.keyprint", "application/octet-stream", &bytes);
                self.status.notice("Exported. The file is biometric data, so keep it as you would a password.");
            }
            Err(error) => self.status.error(&format!("Nothing was exported: {error}.")),
        }
    }

    async fn import(self, file: File) {
        // One byte too many is enough for the reader to refuse a file as too large.
        let start = file.slice_with_i32_and_i32(0, Profile::MAX_BYTES as i32 + 1);
        let bytes = match start {
            Ok(start) => JsFuture::from(start.array_buffer()).await.ok(),
            Err(_) => None,
        };
        let imported = match bytes {
            Some(bytes) => self.keyprint.import(&Uint8Array::new(&bytes).to_vec()).await,
            None => Err(Error::Profile(ProfileError::NotAProfile)),
        };
        match imported {
            Ok(()) => {
                (self.replaced)();
                self.status.notice(&format!("{} is now your profile.", file.name()));
            }
            Err(error) => {
                self.status.error(&format!("{} was not imported: {error}. Nothing has changed.", file.name()))
            }
        }
    }

    async fn forget(self) {
        let forgotten = self.keyprint.forget().await;
        (self.replaced)();
        match forgotten {
            Ok(()) => self.status.notice("Forgotten. Your profile, your scores and your text are gone."),
            Err(error) => self.status.error(&format!("Forgotten in this page, but {error}.")),
        }
    }
}
