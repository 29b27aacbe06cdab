//! The worker's side: it runs jobs, and keeps values between them.

use super::{Job, JobError, Payload, Reply, Request};
use gloo_timers::future::TimeoutFuture;
use js_sys::Date;
use serde::Serialize;
use std::any::{Any, TypeId, type_name};
use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::marker::PhantomData;
use std::pin::Pin;
use std::rc::Rc;
use wasm_bindgen::{JsCast, JsValue, UnwrapThrowExt};
use web_sys::DedicatedWorkerGlobalScope;

/// How often a job reports progress and looks for messages. A look costs up to 4 ms, the timers' floor.
const BEAT_MS: f64 = 100.0;

thread_local! {
    static WANTED: RefCell<BTreeSet<u32>> = RefCell::default();
    static KEPT: RefCell<BTreeMap<TypeId, Rc<dyn Any>>> = RefCell::default();
}

/// Keeps a value in the worker for later jobs, in place of the last of its type.
pub fn keep<T: 'static>(value: T) -> Rc<T> {
    let value = Rc::new(value);
    KEPT.with_borrow_mut(|kept| kept.insert(TypeId::of::<T>(), value.clone()));
    value
}

/// The value of this type that an earlier job kept.
pub fn kept<T: 'static>() -> Option<Rc<T>> {
    KEPT.with_borrow(|kept| kept.get(&TypeId::of::<T>()).cloned())?.downcast().ok()
}

/// A running job's line to its page.
pub struct Reporter<Update> {
    id: u32,
    reported: Cell<f64>,
    paused: Cell<f64>,
    update: PhantomData<Update>,
}

/// Whether a beat has passed since `last`, which then moves on.
fn due(last: &Cell<f64>) -> bool {
    let now = Date::now();
    (now - last.get()).abs() >= BEAT_MS && {
        last.set(now);
        true
    }
}

impl<Update: Serialize> Reporter<Update> {
    /// Says what is under way, and what share of the job is done. It is cheap to call often.
    pub fn progress(&self, message: &str, done: f64) {
        if due(&self.reported) {
            reply(self.id, Reply::Progress { message: message.to_owned(), done });
        }
    }

    /// Sends a partial result.
    pub fn update(&self, update: &Update) -> Result<(), JobError> {
        reply(self.id, Reply::Update(Payload::of(update)?));
        Ok(())
    }

    /// Lets other jobs and a cancellation in. It is cheap to call often.
    pub async fn pause(&self) -> Result<(), JobError> {
        if due(&self.paused) {
            TimeoutFuture::new(0).await;
            self.paused.set(Date::now());
        }
        if WANTED.with_borrow(|wanted| wanted.contains(&self.id)) { Ok(()) } else { Err(JobError::Cancelled) }
    }
}

type Running = Pin<Box<dyn Future<Output = Result<Payload, JobError>>>>;

/// How the worker runs one type of job.
pub struct Handler {
    name: fn() -> &'static str,
    run: fn(u32, Payload) -> Running,
}

impl Handler {
    /// The handler of `J`.
    pub const fn of<J: Job>() -> Self {
        Self { name: type_name::<J>, run: |id, job| Box::pin(run::<J>(id, job)) }
    }
}

async fn run<J: Job>(id: u32, job: Payload) -> Result<Payload, JobError> {
    let reporter = Reporter { id, reported: Cell::new(0.0), paused: Cell::new(Date::now()), update: PhantomData };
    Payload::of(&job.open::<J>()?.run(&reporter).await?)
}

/// Handles one message from a page.
pub async fn serve(message: JsValue, handlers: &[Handler]) -> Result<(), serde_wasm_bindgen::Error> {
    let id = match serde_wasm_bindgen::from_value(message)? {
        Request::Cancel { id } => id,
        Request::Start { id, name, job } => {
            WANTED.with_borrow_mut(|wanted| wanted.insert(id));
            let result = match handlers.iter().find(|handler| (handler.name)() == name) {
                Some(handler) => (handler.run)(id, job).await,
                None => Err(JobError::Failed(format!("{name} is not among the worker's jobs"))),
            };
            reply(id, Reply::Finished(result));
            id
        }
    };
    WANTED.with_borrow_mut(|wanted| wanted.remove(&id));
    Ok(())
}

fn reply(id: u32, reply: Reply) {
    let message = serde_wasm_bindgen::to_value(&(id, reply)).unwrap_throw();
    js_sys::global().unchecked_into::<DedicatedWorkerGlobalScope>().post_message(&message).unwrap_throw();
}
