// What a history entry remembers besides its address, so that Back and a reload return to it.

export const recalled = () => history.state ?? {};
export const remember = (facts) => history.replaceState({ ...history.state, ...facts }, "");

// An element that can take the focus again has a `data-key`.
export function rememberPosition() {
  remember({ scroll: scrollY, focus: document.activeElement?.dataset.key });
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
let timer;
addEventListener("scroll", () => {
  clearTimeout(timer);
  timer = setTimeout(() => document.querySelector("[aria-busy]") || rememberPosition(), 350);
});
addEventListener("popstate", () => {
  clearTimeout(timer);
  hasGoneOn = false;
});
