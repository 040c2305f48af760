// What a history entry remembers, so that Back and a reload return to it.
// It goes to the tab's storage, at once: browsers limit how often the history may be written,
// and a reload does not see what is written there as the page goes.

const FACTS = ["address", "leftOut", "scroll", "focus", "pages", "ranked", "limit"];
const PREFIX = "bead-grep place ";
// Safari allows 100 writes in 10 seconds.
const [WINDOW_MS, FREE_WRITES, PAUSE_MS] = [10000, 30, 250];
let entry, addressTimer, scrollTimer;
let writes = [];

const keyOf = (fact) => `${PREFIX}${entry} ${fact}`;
const newEntry = () => `${Date.now()}${Math.random()}`;
const recall = (fact) => JSON.parse(sessionStorage.getItem(keyOf(fact))) ?? undefined;

export const recalled = () => Object.fromEntries(FACTS.map((fact) => [fact, recall(fact)]));

export function forgetPlace() {
  for (const fact of FACTS) sessionStorage.removeItem(keyOf(fact));
}

// Stores facts about this history entry. Returns false if the storage is full.
export function remember(facts) {
  try {
    for (const [fact, value] of Object.entries(facts)) {
      sessionStorage.removeItem(keyOf(fact));
      if (value) sessionStorage.setItem(keyOf(fact), JSON.stringify(value));
    }
    return true;
  } catch {
    return false;
  }
}

// Changes this history entry's address. It is stored at once, but the address bar is updated at a
// limited rate.
export function stayAt(address) {
  const now = performance.now();
  remember({ address });
  clearTimeout(addressTimer);
  writes = writes.filter((at) => now - at < WINDOW_MS);
  if (writes.length >= FREE_WRITES && now - writes.at(-1) < PAUSE_MS) {
    addressTimer = setTimeout(() => stayAt(address), PAUSE_MS);
  } else {
    writes.push(now);
    history.replaceState({ entry }, "", address);
  }
}

export function goTo(address) {
  leave();
  entry = newEntry();
  history.pushState({ entry }, "", address);
}

// Opens another view, as a link to it does.
export function navigate(address) {
  rememberPosition();
  goTo(address);
  dispatchEvent(new Event("navigated"));
}

// An element that can take the focus again has a `data-key`.
export function rememberPosition() {
  remember({ scroll: scrollY, focus: document.activeElement?.getAttribute("data-key") });
}

function settleScroll() {
  if (scrollTimer && !document.querySelector("[aria-busy]")) rememberPosition();
  scrollTimer = clearTimeout(scrollTimer);
}

function leave() {
  settleScroll();
  clearTimeout(addressTimer);
}

function arrive() {
  entry = history.state?.entry ?? newEntry();
  history.replaceState({ entry }, "", recall("address"));
}

// A view takes a moment to load. If the user types or scrolls meanwhile, do not move them back.
let hasInteracted = false;
for (const type of ["keydown", "pointerdown", "wheel", "input"])
  addEventListener(type, () => (hasInteracted = true), { capture: true, passive: true });

/** @param {{scroll?: number, focus?: string}} position */
export function restorePosition({ scroll, focus }) {
  if (hasInteracted) return;
  const focused = focus && document.querySelector(`[data-key="${CSS.escape(focus)}"]`);
  if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
  if (scroll) scrollTo(0, scroll);
}

history.scrollRestoration = "manual";
addEventListener("scroll", () => {
  clearTimeout(scrollTimer);
  scrollTimer = setTimeout(settleScroll, 350);
});
addEventListener("pagehide", settleScroll);
addEventListener("popstate", () => {
  leave();
  arrive();
  hasInteracted = false;
});
arrive();
