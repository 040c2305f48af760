// What a history entry remembers, so that Back and a reload return to it.
// It goes to the tab's storage, at once: browsers limit how often the history may be written,
// and a reload does not see what is written there as the page goes.

const FACTS = ["address", "excluded", "scroll", "focus", "pages", "ranked", "limit"];
const PREFIX = "bead-grep place ";
// Safari allows 100 writes in 10 seconds.
const [WINDOW_MS, UNHURRIED, PAUSE_MS] = [10000, 30, 250];
let entry, addressTimer, scrollTimer;
let writes = [];

const keyOf = (fact) => `${PREFIX}${entry} ${fact}`;
const newEntry = () => `${Date.now()}${Math.random()}`;
const recall = (fact) => JSON.parse(sessionStorage.getItem(keyOf(fact))) ?? undefined;

export const recalled = () => Object.fromEntries(FACTS.map((fact) => [fact, recall(fact)]));
export const forgetPlace = () => FACTS.forEach((fact) => sessionStorage.removeItem(keyOf(fact)));

// Returns whether there was room.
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

// Gives this entry another address. Only the address bar may lag.
export function stayAt(address) {
  const now = performance.now();
  remember({ address });
  clearTimeout(addressTimer);
  writes = writes.filter((at) => now - at < WINDOW_MS);
  if (writes.length >= UNHURRIED && now - writes.at(-1) < PAUSE_MS) {
    addressTimer = setTimeout(() => stayAt(address), PAUSE_MS);
  } else {
    writes.push(now);
    history.replaceState({ entry }, "", address);
  }
}

export function goTo(address) {
  leave();
  history.pushState({ entry: (entry = newEntry()) }, "", address);
}

// An element that can take the focus again has a `data-key`.
export function rememberPosition() {
  remember({ scroll: scrollY, focus: document.activeElement?.dataset.key });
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

// A view takes a moment to load. Someone who has gone on meanwhile is left where they are.
let hasGoneOn = false;
for (const type of ["keydown", "pointerdown", "wheel", "input"]) addEventListener(type, () => (hasGoneOn = true), { capture: true, passive: true });

export function restorePosition({ scroll, focus }) {
  if (hasGoneOn) return;
  if (focus) document.querySelector(`[data-key="${CSS.escape(focus)}"]`)?.focus({ preventScroll: true });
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
  hasGoneOn = false;
});
arrive();
