//! A place to drop or choose files.

use super::{El, Status, button, el};
use gloo_timers::future::TimeoutFuture;
use js_sys::{Array, Function, Promise, Reflect};
use keyprint::dataset::{Limits, is_hidden};
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{DragEvent, File};

/// A file, and its path from the folder that was dropped or chosen.
#[derive(Clone, Serialize, Deserialize)]
pub struct Dropped {
    pub path: String,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    pub file: File,
}

// The File and Directory Entries API, with a file's and a folder's members on one type.
#[wasm_bindgen]
extern "C" {
    type Item;
    #[wasm_bindgen(method, js_name = webkitGetAsEntry)]
    fn entry(this: &Item) -> Option<Entry>;
    #[wasm_bindgen(method, js_name = getAsFile)]
    fn file(this: &Item) -> Option<File>;

    type Entry;
    #[wasm_bindgen(method, getter)]
    fn name(this: &Entry) -> String;
    #[wasm_bindgen(method, getter, js_name = fullPath)]
    fn path(this: &Entry) -> String;
    #[wasm_bindgen(method, getter, js_name = isDirectory)]
    fn is_folder(this: &Entry) -> bool;
    #[wasm_bindgen(method)]
    fn file(this: &Entry, found: &Function, failed: &Function);
    #[wasm_bindgen(method, js_name = createReader)]
    fn reader(this: &Entry) -> Reader;

    type Reader;
    #[wasm_bindgen(method, js_name = readEntries)]
    fn read(this: &Reader, found: &Function, failed: &Function);
}

/// A zone that says `words`, and gives `taken` the files dropped on it or chosen with its buttons.
pub fn drop_zone(words: &str, folders: bool, taken: impl Fn(Vec<Dropped>) + 'static) -> El {
    let status = Status::default();
    let taken = Rc::new((status.clone(), taken));
    let take = move |mut files: Vec<Dropped>, folders: Vec<Entry>| {
        let taken = taken.clone();
        spawn_local(async move {
            let (status, taken) = &*taken;
            status.loading("Listing the files…", None);
            match walk(folders, &mut files).await {
                Err(path) => status.error(&format!("The browser was not allowed to open {path}.")),
                Ok(()) if files.len() as u64 > Limits::default().max_files => {
                    status.error(&format!("That is more than {} files.", Limits::default().max_files));
                }
                Ok(()) => {
                    look_up(&files).await;
                    status.clear();
                    taken(files);
                }
            }
        });
    };
    let picker = |(label, kind): (&str, &'static str)| {
        let input = el("input").attr("type", "file").flag(kind, true).visible(false);
        let (chosen, opened, take) = (input.clone(), input.clone(), take.clone());
        input.on("change", move |_| {
            let files: Vec<_> = list(&chosen, "files").map(|file| chosen_file(file.unchecked_into())).collect();
            // The same file can then be chosen again, after it has been corrected.
            chosen.set_value("");
            if !files.is_empty() {
                take(files.into_iter().filter(|file| !file.path.split('/').any(is_hidden)).collect(), Vec::new());
            }
        });
        [button(label, move || opened.click()), input]
    };
    let pickers = [("Choose files", "multiple"), ("Choose a folder", "webkitdirectory")];
    let actions = el("div.actions").children(pickers.into_iter().take(1 + usize::from(folders)).flat_map(picker));
    let zone = el("div.drop").child(&el("p").text(words)).child(&actions).child(&status.el);
    for (event, over) in [("dragover", true), ("dragleave", false), ("drop", false)] {
        let marked = zone.clone();
        zone.on(event, move |event| {
            event.prevent_default();
            marked.class("over", over);
        });
    }
    zone.on("drop", move |event| {
        // The items are gone once this handler returns, so they are taken before anything is awaited.
        let (mut files, mut roots) = (Vec::new(), Vec::new());
        for item in event.unchecked_ref::<DragEvent>().data_transfer().iter().flat_map(|data| list(data, "items")) {
            let item: Item = item.unchecked_into();
            match item.entry().filter(Entry::is_folder) {
                Some(folder) => roots.push(folder),
                None => files.extend(item.file().map(chosen_file)),
            }
        }
        if !(files.is_empty() && roots.is_empty()) {
            take(files, roots);
        }
    })
}

/// Chromium blocks to ask the disk about a file when its size is first read, or else when it is sent to a worker.
/// Asking a few at a time keeps the page alive.
async fn look_up(files: &[Dropped]) {
    for few in files.chunks(16) {
        few.iter().for_each(|dropped| _ = dropped.file.size());
        TimeoutFuture::new(0).await;
    }
}

fn list(owner: &JsValue, name: &str) -> impl Iterator<Item = JsValue> + use<> {
    Reflect::get(owner, &name.into()).map(|items| Array::from(&items)).unwrap_or_default().into_iter()
}

fn chosen_file(file: File) -> Dropped {
    let path = Reflect::get(&file, &"webkitRelativePath".into()).ok().and_then(|path| path.as_string());
    Dropped { path: path.filter(|path| !path.is_empty()).unwrap_or_else(|| file.name()), file }
}

/// Adds the files under `entries`, and stops once there are too many to import. Fails with the path that can't be read.
async fn walk(mut entries: Vec<Entry>, files: &mut Vec<Dropped>) -> Result<(), String> {
    while let Some(entry) = entries.pop().filter(|_| files.len() as u64 <= Limits::default().max_files) {
        let path = entry.path().trim_start_matches('/').to_owned();
        let ask = async |call: &dyn Fn(&Function, &Function)| {
            JsFuture::from(Promise::new(&mut |found, failed| call(&found, &failed))).await.map_err(|_| path.clone())
        };
        if !entry.is_folder() {
            let file = ask(&|found, failed| entry.file(found, failed)).await?.unchecked_into();
            files.push(Dropped { path, file });
            continue;
        }
        // A reader gives a folder's entries in batches, and then an empty one.
        let reader = entry.reader();
        while let batch = Array::from(&ask(&|found, failed| reader.read(found, failed)).await?)
            && batch.length() > 0
        {
            entries.extend(batch.into_iter().map(Entry::unchecked_from_js).filter(|entry| !is_hidden(&entry.name())));
        }
    }
    Ok(())
}
