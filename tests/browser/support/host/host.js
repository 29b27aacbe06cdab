import * as sdk from "/sdk/index.js";

globalThis.sdk = sdk;

/** Loads `keyprint`, watches the form, and gathers its assessments in `assessments`. */
globalThis.loadSdk = async (options) => {
  const keyprint = await sdk.load({ user: "owner", ...options });
  const assessments = [];
  keyprint.addEventListener("assessment", ({ detail }) => assessments.push(detail));
  Object.assign(globalThis, { keyprint, assessments, stopWatching: keyprint.watch(document.forms[0]) });
  document.querySelector("textarea").focus();
};

/** The code and message with which `operation` fails. */
globalThis.captureError = async (operation) => {
  try {
    await operation();
  } catch ({ name, code, message }) {
    return { name, code, message };
  }
};

const awaitRequest = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** Makes one request of the SDK's object store, bypassing the SDK. */
globalThis.requestFromStore = async (request) => {
  const database = await awaitRequest(indexedDB.open("keyprint"));
  const result = await awaitRequest(request(database.transaction("profiles", "readwrite").objectStore("profiles")));
  database.close();
  return result;
};
