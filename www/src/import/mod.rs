//! The data set panel: simulated people to begin with, or files, a folder or a zip that the visitor brings.
//!
//! The worker keeps one data set, so there is one panel, which moves to whichever page is showing.

mod blob;
mod jobs;
mod mapper;
mod report;
mod settings;

pub use jobs::{Import, Simulate, TryMapping};

use crate::ui::{self, Dropped, El, address, el};
use crate::worker::{JobError, Runner};
use jobs::Overview;
use keyprint::dataset::Options;
use mapper::Mapper;
use settings::{Crowd, Reading};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

const LAYOUTS: &str = "Keyprint knows its own plain CSVs, KLiCKe, Aalto, BB-MAS, Monaco, MOBIKEY, HMOG, StudentLife \
    and AWARE, and asks about the columns of any other table. Files stay in this tab's memory and go nowhere.";

thread_local!(static PANEL: &'static Panel = Panel::build());

struct Panel {
    card: El,
    runner: Runner,
    crowd: Crowd,
    reading: Rc<Reading>,
    files: RefCell<Vec<Dropped>>,
    mappers: RefCell<Vec<Rc<Mapper>>>,
    pages: RefCell<Vec<Rc<Page>>>,
    /// Counts the data sets that the worker has had.
    version: Cell<u32>,
}

/// A page that shows the panel.
struct Page {
    view: &'static str,
    slot: El,
    changed: RefCell<Box<dyn FnMut()>>,
    /// The version of the data set that the page was last told of.
    told: Cell<u32>,
}

/// The panel's place in the page named `view`. `changed` is called, while that page shows, whenever the worker has
/// a data set that is new to it: the page's jobs get it from `kept::<Dataset>()`.
pub fn panel(view: &'static str, changed: impl FnMut() + 'static) -> El {
    let panel = PANEL.with(|panel| *panel);
    let page = Rc::new(Page { view, slot: el("div"), changed: RefCell::new(Box::new(changed)), told: Cell::new(0) });
    panel.pages.borrow_mut().push(page.clone());
    let slot = page.slot.clone();
    let arrive = move || panel.arrive(&page);
    // Not at once, so that the page has finished mounting when it first hears of the data.
    let first = arrive.clone();
    wasm_bindgen_futures::spawn_local(async move { first() });
    address::on_change(view, arrive);
    slot
}

impl Page {
    fn showing(&self) -> bool {
        matches!(self.slot.closest("[hidden]"), Ok(None))
    }
}

impl Panel {
    fn build() -> &'static Self {
        let panel: &Self = Box::leak(Box::new(Self {
            card: el("section.card").attr("id", "import").markup(include_str!("panel.html")),
            runner: Runner::default(),
            crowd: Crowd::new(),
            reading: Rc::new(Reading::new()),
            files: RefCell::default(),
            mappers: RefCell::default(),
            pages: RefCell::default(),
            version: Cell::new(0),
        }));
        let Self { card, crowd, reading, .. } = panel;
        let zone = ui::drop_zone("Drop your own data here: files, a folder or a zip", true, |files| {
            panel.choose(files);
            panel.import();
        });
        card.find("#import-drop").child(&zone.child(&el("p.note").text(LAYOUTS)));
        card.find("#import-status").child(&panel.runner.status.el);
        card.find("#import-crowd").children(crowd.controls().map(|control| control.on_change(|_| panel.simulate()).el));
        card.find("#import-reading .controls").children(reading.elements()).on("change", |_| {
            panel.mappers.borrow().iter().for_each(|mapper| mapper.try_out());
            panel.import();
        });
        panel
    }

    fn arrive(&'static self, page: &Page) {
        if !page.showing() {
            return;
        }
        if !page.slot.has_child_nodes() {
            page.slot.child(&self.card);
        }
        let before = self.crowd.population();
        self.crowd.follow(page.view);
        self.crowd.publish(page.view);
        if self.files.borrow().is_empty() && (self.version.get() == 0 || self.crowd.population() != before) {
            return self.simulate();
        }
        self.tell(page);
    }

    fn tell(&self, page: &Page) {
        if page.showing() && page.told.replace(self.version.get()) != self.version.get() {
            page.changed.borrow_mut()();
        }
    }

    /// New files take the place of the last, and of their mappings.
    fn choose(&self, files: Vec<Dropped>) {
        self.card.find("#import-reading").visible(!files.is_empty());
        self.card.find("#import-mappers").clear().visible(false);
        self.card.find("#import-left-out").visible(false);
        self.mappers.take();
        self.files.replace(files);
    }

    fn simulate(&'static self) {
        self.choose(Vec::new());
        self.pages.borrow().iter().for_each(|page| self.crowd.publish(page.view));
        self.runner.start(&Simulate(self.crowd.population()), drop, |result| self.finished(result));
    }

    fn import(&'static self) {
        let mappings = self.mappers.borrow().iter().filter_map(|mapper| mapper.accepted.borrow().clone()).collect();
        let job =
            Import { files: self.files.borrow().clone(), options: Options { mappings, ..self.reading.options() } };
        self.runner.start(&job, drop, |result| self.finished(result));
    }

    fn finished(&'static self, result: Result<Overview, JobError>) {
        let overview = match result {
            Ok(overview) => overview,
            // One of these settings may be what the error asks for.
            Err(error) => return drop(self.card.find("#import-reading").flag("open", error != JobError::Cancelled)),
        };
        report::show_left_out(&self.card, &overview);
        self.offer_mappers(&overview);
        match (overview.users, overview.unmapped.is_empty()) {
            (0, true) => return self.runner.status.error(&report::why_empty(&overview)),
            (0, false) => return self.runner.status.notice("These columns are new to Keyprint. Say what they hold."),
            _ => report::show_found(&self.card, &overview, || self.simulate()),
        }
        self.version.set(self.version.get() + 1);
        let pages = self.pages.borrow().clone();
        pages.iter().for_each(|page| self.tell(page));
    }

    /// Keeps the mappers that were accepted or are still needed, and adds those that are missing.
    fn offer_mappers(&'static self, overview: &Overview) {
        let mut mappers = self.mappers.borrow_mut();
        let needed = |mapper: &Mapper| overview.unmapped.iter().any(|preview| preview.path == mapper.preview.path);
        let unwanted = mappers.extract_if(.., |mapper| mapper.accepted.borrow().is_none() && !needed(mapper));
        unwanted.for_each(|mapper| mapper.el.remove());
        let list = self.card.find("#import-mappers");
        for preview in &overview.unmapped {
            if mappers.iter().all(|mapper| mapper.preview.path != preview.path) {
                let mapper = Mapper::new(preview.clone(), self.reading.clone(), || self.import());
                // Where other files gave data, these may be no more than side tables.
                list.child(&mapper.el.flag("open", overview.users == 0 && mappers.len() < 4));
                mappers.push(mapper);
            }
        }
        list.visible(!mappers.is_empty());
    }
}

/// `1 file`, `2 files`.
fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The engine's messages are phrases, to follow `error:` in a terminal.
fn sentence(phrase: &str) -> String {
    let mut characters = phrase.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).chain(['.']).collect()
}
