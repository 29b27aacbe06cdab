//! Profiles in IndexedDB: one record for each user.

use js_sys::{Function, Object, Promise, Reflect, Uint8Array};
use std::cell::Cell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{IdbDatabase, IdbFactory, IdbRequest, IdbTransactionMode};

const DATABASE_NAME: &str = "keyprint";
const STORE_NAME: &str = "profiles";

/// What is stored for a user.
#[derive(Clone, PartialEq)]
pub(super) struct ProfileRecord {
    /// Drawn at random when the profile is first stored or imported. It distinguishes a profile that has grown from one
    /// that was forgotten and enrolled again.
    pub lineage: u32,
    pub profile: Vec<u8>,
    /// Whether the session has a mismatch. This copy outlasts a host that clears `localStorage` at sign-out.
    pub mismatch: bool,
}

impl ProfileRecord {
    /// A value of the wrong shape gives no bytes, which then read as a damaged profile.
    fn from_js(value: &JsValue) -> Self {
        let get_field = |name: &str| Reflect::get(value, &name.into()).unwrap_or_default();
        Self {
            lineage: get_field("lineage").as_f64().unwrap_or_default() as u32,
            profile: get_field("profile").dyn_ref().map(Uint8Array::to_vec).unwrap_or_default(),
            mismatch: get_field("mismatch").is_truthy(),
        }
    }

    fn to_js(&self) -> Result<Object, JsValue> {
        let value = Object::new();
        Reflect::set(&value, &"lineage".into(), &self.lineage.into())?;
        Reflect::set(&value, &"profile".into(), &Uint8Array::from(&self.profile[..]))?;
        Reflect::set(&value, &"mismatch".into(), &self.mismatch.into())?;
        Ok(value)
    }
}

/// An open database. Each update has its own, so none stays open to block another tab's upgrade, or for iOS to close
/// in the background.
pub(super) struct Connection(IdbDatabase);

impl Connection {
    /// Opens the database. If it does not exist, it is created only if `may_create`, and otherwise this returns `None`.
    pub async fn open(may_create: bool) -> Result<Option<Self>, JsValue> {
        let factory: IdbFactory = Reflect::get(&js_sys::global(), &"indexedDB".into())?.unchecked_into();
        // With no version given, this also opens a database that a later release has upgraded.
        let request = factory.open(DATABASE_NAME)?;
        let is_missing = Rc::new(Cell::new(false));
        let on_upgrade = Closure::<dyn FnMut()>::new({
            let (request, is_missing) = (request.clone(), Rc::clone(&is_missing));
            move || {
                is_missing.set(true);
                // If either fails, so does the request or the transaction that needs the store.
                if may_create {
                    drop(request.result().and_then(|result| IdbDatabase::from(result).create_object_store(STORE_NAME)));
                } else {
                    // Aborting the first upgrade deletes the database again.
                    drop(request.transaction().map(|transaction| transaction.abort()));
                }
            }
        });
        request.set_onupgradeneeded(Some(on_upgrade.as_ref().unchecked_ref()));
        match await_request(&request).await {
            Ok(database) => Ok(Some(Self(database.unchecked_into()))),
            Err(error) if is_missing.get() && !may_create => {
                // Otherwise Firefox reports the abort to the page's `onerror`.
                error.dyn_ref::<web_sys::Event>().inspect(|event| event.prevent_default());
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }

    /// Replaces the record of `user` with the result of `update`, and returns that once it is committed.
    ///
    /// The read and the write are one transaction, so neither another tab nor a crash comes between them.
    pub async fn update_record(
        &self,
        user: &str,
        update: impl FnOnce(Option<&ProfileRecord>) -> Option<ProfileRecord>,
    ) -> Result<Option<ProfileRecord>, JsValue> {
        let transaction = self.0.transaction_with_str_and_mode(STORE_NAME, IdbTransactionMode::Readwrite)?;
        let commit = create_future(|resolve, reject| {
            transaction.set_oncomplete(Some(resolve));
            transaction.set_onabort(Some(reject));
        });
        let store = transaction.object_store(STORE_NAME)?;
        let key = JsValue::from(user);
        let value = await_request(&store.get(&key)?).await?;
        let stored = (!value.is_undefined()).then(|| ProfileRecord::from_js(&value));
        let updated = update(stored.as_ref());
        if updated != stored {
            match &updated {
                Some(record) => store.put_with_key(&record.to_js()?.into(), &key)?,
                None => store.delete(&key)?,
            };
        }
        commit.await?;
        Ok(updated)
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.0.close();
    }
}

/// Asks the browser not to evict this origin's storage. It may refuse, and nothing depends on its answer.
pub(crate) fn request_persistence() {
    let request = web_sys::window().and_then(|window| window.navigator().storage().persist().ok());
    if let Some(request) = request {
        wasm_bindgen_futures::spawn_local(async { drop(JsFuture::from(request).await) });
    }
}

async fn await_request(request: &IdbRequest) -> Result<JsValue, JsValue> {
    let completion = create_future(|resolve, reject| {
        request.set_onsuccess(Some(resolve));
        request.set_onerror(Some(reject));
    });
    completion.await?;
    request.result()
}

fn create_future(attach_handlers: impl Fn(&Function, &Function)) -> JsFuture {
    JsFuture::from(Promise::new(&mut |resolve, reject| attach_handlers(&resolve, &reject)))
}
