//! The class round: people take turns on one computer or hand in files, and everyone is tried as everyone else.

mod messages;
mod results;
mod roster;
mod store;
mod turn;

use crate::ui::{self, El, Status};
use keyprint::classroom::Class;
use keyprint::encoder::Encoder;
use keyprint::keystroke::Stroke;
use results::Results;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

const VIEW: &str = "class";

struct Page {
    root: El,
    encoder: Arc<Encoder>,
    class: RefCell<Class>,
    /// The index of the student whose turn it is.
    typist: Cell<Option<usize>>,
    /// Their keys since their last sample. These spell out text, so they are dropped when the turn ends.
    pending: RefCell<Vec<Stroke>>,
    /// Counts erasures, so that files still being read don't enter the next class.
    erasures: Cell<u32>,
    status: Status,
    turn_status: Status,
    results: Rc<Results>,
}

pub fn mount(root: &El) {
    root.child(&ui::page_head(
        "Class round",
        "Who in the room types like whom? Everyone enrols, and is tried as everyone else.",
    ));
    let status = Status::default();
    let encoder = match keyprint_sdk::load_shipped_encoder() {
        Ok(encoder) => encoder,
        Err(error) => {
            root.child(&status.el);
            return status.error(&error.to_string());
        }
    };
    root.markup(include_str!("page.html")).find("#class-status").child(&status.el);
    let (class, errors) = store::load(&encoder);
    if !errors.is_empty() {
        status.error(&errors.join("\n"));
    }
    let page = Rc::new(Page {
        root: root.clone(),
        encoder,
        class: RefCell::new(class),
        typist: Cell::default(),
        pending: RefCell::default(),
        erasures: Cell::default(),
        status,
        turn_status: Status::default(),
        results: Results::mount(root),
    });
    page.mount_roster();
    page.mount_turn();
    page.show();
}

impl Page {
    /// Saves and shows the class after a change to it.
    fn changed(self: &Rc<Self>) {
        let class = self.class.borrow();
        if store::save(&class).is_err() && !class.students().is_empty() {
            self.status
                .error("The browser would not store all of the class, so don't reload this page until you are done.");
        }
        self.show();
    }

    fn show(self: &Rc<Self>) {
        self.results.show(self.class.borrow().score_round(&self.encoder));
        self.show_roster();
        self.show_turn();
    }
}
