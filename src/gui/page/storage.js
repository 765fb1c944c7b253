// The browser's storage of collections, in IndexedDB. A notice shows while it cannot be written.
//
// An id belongs to the tab that read it last. That tab tells the others, and one that was working
// under the id moves to a new one, so no tab writes over another's work.

import { byId } from "./dom.js";

/** Each part is an object store, so that a large file is not written again with every move. */
const PARTS = /** @type {const} */ (["summary", "view", "games", "file", "tournament"]);
/** Of the collections with nothing unsaved, the latest are kept, up to this many and this size. */
const MOST_KEPT = 50;
const MOST_KEPT_BYTES = 64 << 20;
const REFUSED = "This browser refuses to store your games. Save them before you reload or close the page.";
const FULL =
  "The browser's storage is full, so a reload would lose your changes. Save them, or remove some of the earlier games in the menu.";

const channel = new BroadcastChannel("anyply");
/** @type {Promise<IDBDatabase> | undefined} */
let database;
/** What is not in the database yet. It lasts as long as the page in any case. @type {Map<string, Parts>} */
const unwritten = new Map();
/** The ids that wait for a write. @type {Set<string>} */
const due = new Set();
/** The ids whose last write has failed. @type {Set<string>} */
const failed = new Set();
/** The writes under way. @type {Set<Promise<void>>} */
const writes = new Set();
/** What was last read or written. @type {{ id: string, parts: Parts } | undefined} */
let known;

/** @returns {Promise<IDBDatabase>} */
const connect = () =>
  new Promise((resolve, reject) => {
    const request = indexedDB.open("anyply", 1);
    request.addEventListener("upgradeneeded", () => {
      for (const part of PARTS) request.result.createObjectStore(part);
    });
    request.addEventListener("error", () => reject(request.error));
    request.addEventListener("success", () => {
      // The browser closes it when the site's data is cleared.
      request.result.addEventListener("close", () => (database = known = undefined));
      resolve(request.result);
    });
  });

/**
 * The results of some requests, once all of them have taken effect.
 * @param {IDBTransactionMode} mode
 * @param {(transaction: IDBTransaction) => IDBRequest[]} act
 */
async function transact(mode, act) {
  const transaction = (await (database ??= connect())).transaction(PARTS, mode);
  const ended = new Promise((resolve, reject) => {
    transaction.addEventListener("complete", resolve);
    transaction.addEventListener("abort", () => reject(transaction.error));
  });
  const requests = act(transaction);
  // An explicit commit lets the write finish even if the page is closed meanwhile.
  transaction.commit();
  await ended;
  return requests.map((request) => request.result);
}

/** @param {string} id */
async function put(id) {
  const parts = unwritten.get(id);
  if (!parts) return;
  const changed = PARTS.filter((part) => known?.id !== id || known.parts[part] !== parts[part]);
  try {
    await transact("readwrite", (all) => changed.map((part) => all.objectStore(part).put(parts[part], id)));
    known = { id, parts };
    if (unwritten.get(id) === parts) unwritten.delete(id);
    failed.delete(id);
    byId("storage-notice").textContent = "";
  } catch (error) {
    failed.add(id);
    const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
    byId("storage-notice").textContent = isFull ? FULL : REFUSED;
  }
}

/** Starts the writes that wait. */
export function flush() {
  for (const id of due) {
    const writing = put(id).then(() => {
      writes.delete(writing);
      flush();
    });
    writes.add(writing);
  }
  due.clear();
}

/**
 * Changes that come faster than they can be written share a write.
 * @param {string} id
 * @param {Parts} parts
 */
export function write(id, parts) {
  unwritten.set(id, parts);
  due.add(id);
  if (writes.size === 0) flush();
}

/** Waits for the writes, whether they succeed or not. */
export async function written() {
  while (writes.size > 0) await Promise.all(writes);
}

/** Whether closing the page would lose unsaved work, because a write has failed. */
export const isAtRisk = () => [...failed].some((id) => unwritten.get(id)?.summary.isUnsaved);

/**
 * Reads a collection, and takes its id over from any other tab.
 * @param {string} id
 * @returns {Promise<Parts | undefined>}
 */
export async function take(id) {
  if (unwritten.has(id)) return unwritten.get(id);
  const get = (/** @type {IDBTransaction} */ all) => PARTS.map((part) => all.objectStore(part).get(id));
  // The write that follows reports a storage that is out of order.
  const [summary, view, games, file, tournament] = await transact("readonly", get).catch(() => []);
  if (!summary) return undefined;
  channel.postMessage(id);
  known = { id, parts: { summary, view, games, file, tournament } };
  return known.parts;
}

/** @param {(id: string) => void} listener Hears of each id that another tab takes or removes. */
export function onTaken(listener) {
  channel.addEventListener("message", ({ data: id }) => {
    unwritten.delete(id);
    if (known?.id === id) known = undefined;
    listener(id);
  });
}

/** @param {string} id */
export async function remove(id) {
  unwritten.delete(id);
  if (known?.id === id) known = undefined;
  await transact("readwrite", (all) => PARTS.map((part) => all.objectStore(part).delete(id)));
  channel.postMessage(id);
}

/**
 * Those of all collections, the latest first.
 * @returns {Promise<Summary[]>}
 */
export async function summaries() {
  await written();
  /** @type {Summary[][]} */
  const [stored = []] = await transact("readonly", (all) => [all.objectStore("summary").getAll()]).catch(
    () => [],
  );
  const pending = [...unwritten.values()].map(({ summary }) => summary);
  const all = [...stored.filter(({ id }) => !unwritten.has(id)), ...pending];
  return all.toSorted((one, other) => other.time - one.time);
}

/** @param {string} current The id to keep, whatever its size. */
export async function removeOldest(current) {
  const spare = (await summaries()).filter(({ id, isUnsaved }) => !isUnsaved && id !== current);
  let total = 0;
  for (const [rank, { id, bytes }] of spare.entries()) {
    total += bytes;
    if (rank >= MOST_KEPT || (bytes > 0 && total > MOST_KEPT_BYTES)) await remove(id).catch(() => {});
  }
}
