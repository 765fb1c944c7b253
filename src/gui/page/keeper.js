// Keeps what is on the table. Each collection is stored, and has an entry in the browser's history
// with its id and its link. A reload and Back go by the id, and everyone else by the link.

import { titleOf } from "./catalogue.js";
import { Collection, newId } from "./collection.js";
import { currentLink, readLink } from "./link.js";
import { flush, isAtRisk, onTaken, removeOldest, take, write } from "./storage.js";
import { table, workOf } from "./table.js";
import { lastOf } from "./tree.js";

/** Browsers limit how often the URL may change: here to a burst, and then one change an interval. */
const BURST = 12;
const INTERVAL_MS = 400;
const TAB_KEY = "anyply-entry";
/** A failed download, or a lack of memory. */
const PASSING_FAILURE = /cannot load|memory/;

/** The changes of the URL that still count against the burst. */
let recent = 0;
/** The entry that waits for its turn. @type {{ id: string, link: string } | undefined} */
let due;
/** What the history's present entry holds. @type {{ collection: Collection, parts: Parts } | undefined} */
let present;
/** The URL that the page last read or wrote. */
let known = location.href;
/** The entries that the history has moved to, and that are not on the table yet. */
let arriving = 0;

/** A link or Back may change the history's entry a moment before the page is told. */
const isMoving = () => arriving > 0 || location.href !== known;

/** @param {"pushState" | "replaceState"} how */
function writeEntry(how = "replaceState") {
  if (!due || isMoving()) return;
  history[how]({ id: due.id }, "", due.link);
  known = location.href;
  recent += 1;
  try {
    // A reload that ends on the browser's error page loses the entry's state, but not this.
    sessionStorage.setItem(TAB_KEY, `${due.id} ${location.hash}`);
  } catch {
    // The storage's notice covers this.
  }
  due = undefined;
}

/** @returns {string | undefined} */
function idOfEntry() {
  try {
    const [id, hash] = sessionStorage.getItem(TAB_KEY)?.split(" ") ?? [];
    return history.state?.id ?? (hash === location.hash ? id : undefined);
  } catch {
    return history.state?.id;
  }
}

/** @returns {Summary} */
function summarise() {
  const { collection, draft, spec, root } = table;
  const { id, file, tournament } = collection;
  const hasMore = Boolean(draft?.changes.length || tournament?.isUnsaved);
  return {
    id,
    title: (file?.name ?? titleOf(spec)) + (tournament?.isUnsaved ? ", and a tournament" : ""),
    moves: lastOf(root).ply,
    time: Date.now(),
    bytes: file?.text.size ?? 0,
    isUnsaved: collection.isUnsaved || hasMore,
    isBlank: collection.isBlank && !hasMore,
  };
}

/** Stores the table as it stands. Each announced change does so. */
export function keep() {
  if (!table.scene) return;
  const { collection, view } = table;
  const parts = { ...collection.stored(), view, summary: summarise() };
  const left = !isMoving() && present?.collection !== collection ? present?.parts : undefined;
  // The page has asked before it left that one, so it need no longer be kept for ever.
  if (left) write(left.summary.id, { ...left, summary: { ...left.summary, isUnsaved: false } });
  write(collection.id, parts);
  if (isMoving()) return;
  const isNewEntry = left && !left.summary.isBlank;
  if (isNewEntry) writeEntry();
  if (present?.collection !== collection) removeOldest(collection.id);
  present = { collection, parts };
  due = { id: collection.id, link: currentLink() };
  if (isNewEntry) writeEntry("pushState");
  else if (recent < BURST || history.state?.id !== collection.id) writeEntry();
}

/**
 * @param {string | undefined} id
 * @returns {Promise<import("./table.js").Work | undefined>}
 */
export async function storedWork(id) {
  const parts = id && (await take(id));
  return parts ? { collection: Collection.restored(id, parts), view: parts.view } : undefined;
}

/** Puts what the history's entry names on the table. If that fails, it gives the reason. */
export async function followEntry() {
  const id = idOfEntry();
  const setup = readLink();
  due = present = undefined;
  known = location.href;
  arriving += 1;
  const failure = await table.replace(async () => (await storedWork(id)) ?? (setup && workOf(setup)));
  arriving -= 1;
  // The game on the table would take the entry's place, and a link may be all that holds its moves.
  const mayPass = PASSING_FAILURE.test(failure ?? "");
  if (mayPass) history.pushState(null, "");
  keep();
  return mayPass ? `${failure}. Go back to try again.` : failure;
}

export function watchHistory() {
  table.onChange(keep);
  setInterval(() => {
    recent = Math.max(0, recent - 1);
    writeEntry();
  }, INTERVAL_MS);
  addEventListener("popstate", followEntry);
  onTaken((id) => {
    if (id !== table.collection.id) return;
    table.collection.id = newId();
    keep();
  });
  document.addEventListener("visibilitychange", flush);
  addEventListener("beforeunload", (event) => {
    flush();
    if (isAtRisk()) event.preventDefault();
  });
}
