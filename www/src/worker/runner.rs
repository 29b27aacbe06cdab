//! The page's side: it starts jobs, shows their progress and cancels them.

use super::{Job, JobError, Payload, Reply, Request};
use crate::ui::{self, Status};
use gloo_events::EventListener;
use std::any::type_name;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use wasm_bindgen::{JsCast, UnwrapThrowExt};
use web_sys::{MessageEvent, Worker, WorkerOptions, WorkerType};

const STOPPED: &str = "The background worker stopped, most likely for lack of memory. Imported files were let go: \
    import them again, or try fewer.";

type Listener = Box<dyn FnMut(Reply)>;

thread_local! {
    static WORKER: RefCell<Option<Worker>> = RefCell::default();
    static LISTENERS: RefCell<BTreeMap<u32, Rc<RefCell<Listener>>>> = RefCell::default();
    static LAST_ID: Cell<u32> = const { Cell::new(0) };
}

/// Runs one job at a time, with a progress bar, a Cancel button and the error if there is one.
#[derive(Clone)]
pub struct Runner {
    /// Put `status.el` in the page.
    pub status: Status,
    current: Rc<Cell<u32>>,
}

impl Default for Runner {
    fn default() -> Self {
        let runner = Self { status: Status::default(), current: Rc::default() };
        let current = runner.current.clone();
        runner.status.el.child(&ui::button("Cancel", move || {
            post(&Request::Cancel { id: current.get() });
            deliver(current.get(), Reply::Finished(Err(JobError::Cancelled)));
        }));
        runner
    }
}

impl Runner {
    /// Starts `job`, in place of one that is still running, whose callbacks are then never called.
    pub fn start<J: Job>(
        &self,
        job: &J,
        mut updated: impl FnMut(J::Update) + 'static,
        finished: impl FnOnce(Result<J::Output, JobError>) + 'static,
    ) {
        self.stop();
        let id = LAST_ID.get() + 1;
        LAST_ID.set(id);
        self.current.set(id);
        self.status.loading("Working…", None);

        let (status, mut finished) = (self.status.clone(), Some(finished));
        let listener: Listener = Box::new(move |reply| match reply {
            Reply::Progress { message, done } => status.loading(&message, Some(done)),
            Reply::Update(update) => updated(update.open().expect("the worker is the same build")),
            Reply::Finished(result) => {
                let result = result.and_then(Payload::open);
                match &result {
                    Ok(_) => status.clear(),
                    Err(JobError::Cancelled) => status.notice("Cancelled."),
                    Err(JobError::Failed(cause)) => status.error(cause),
                }
                finished.take().expect("a job finishes once")(result);
            }
        });
        LISTENERS.with_borrow_mut(|listeners| listeners.insert(id, Rc::new(RefCell::new(listener))));
        match Payload::of(job) {
            Ok(job) => post(&Request::Start { id, name: type_name::<J>().to_owned(), job }),
            Err(error) => deliver(id, Reply::Finished(Err(error))),
        }
    }

    /// Stops the job that is running, if any, without calling its callbacks.
    pub fn stop(&self) {
        let id = self.current.get();
        if LISTENERS.with_borrow_mut(|listeners| listeners.remove(&id)).is_some() {
            post(&Request::Cancel { id });
            self.status.clear();
        }
    }
}

fn deliver(id: u32, reply: Reply) {
    let listener = LISTENERS.with_borrow_mut(|listeners| match reply {
        Reply::Finished(_) => listeners.remove(&id),
        _ => listeners.get(&id).cloned(),
    });
    if let Some(listener) = listener {
        listener.borrow_mut()(reply);
    }
}

fn post(request: &Request) {
    let message = serde_wasm_bindgen::to_value(request).unwrap_throw();
    WORKER.with_borrow_mut(|worker| worker.get_or_insert_with(spawn).post_message(&message)).unwrap_throw();
}

fn spawn() -> Worker {
    let options = WorkerOptions::new();
    options.set_type(WorkerType::Module);
    let worker = Worker::new_with_options("worker.js", &options).unwrap_throw();
    EventListener::new(&worker, "message", |event| {
        let (id, reply) = serde_wasm_bindgen::from_value(event.unchecked_ref::<MessageEvent>().data()).unwrap_throw();
        deliver(id, reply);
    })
    .forget();
    // A trap leaves the worker's memory in an unknown state, so the next job gets a new worker.
    EventListener::once(&worker, "error", |_| {
        WORKER.take().inspect(Worker::terminate);
        for id in LISTENERS.with_borrow(|listeners| Vec::from_iter(listeners.keys().copied())) {
            deliver(id, Reply::Finished(Err(JobError::Failed(STOPPED.to_owned()))));
        }
    })
    .forget();
    worker
}
