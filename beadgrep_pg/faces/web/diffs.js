// A list of diffs, of any length. A file's lines are built only when it comes near the screen.

import { diffLines } from "./diff.js";
import { el, someOf } from "./dom.js";
import { documentAddress } from "./hits.js";

// The browser watches, and lays out, groups rather than thousands of files.
const GROUP = 16;
const [HEADING_PX, LINE_PX, MOST_LINES] = [46, 20, 400];

// With `choice`, files and hits can be ticked off: `excluded` maps a hit's id to its path.
export function diffList(choice) {
  const node = el("div", {
    class: "diffs",
    onkeydown: walk,
    onfocusin: ({ target }) => build(target.closest(".diff")),
  });
  const cards = [];
  const unbuilt = new WeakMap();
  const near = new IntersectionObserver(
    (seen) => {
      for (const { target } of seen.filter((each) => each.isIntersecting)) {
        near.unobserve(target);
        [...target.children].forEach(build);
      }
    },
    { rootMargin: "1200px" },
  );

  function build(card) {
    if (!unbuilt.has(card)) return card;
    const make = unbuilt.get(card);
    unbuilt.delete(card);
    card.style.minHeight = "";
    card.append(make());
    return card;
  }

  function cardOf({ uri, path, title, hunks }, hits) {
    const box =
      hits.length > 0 &&
      el("input", {
        type: "checkbox",
        "aria-label": `Change ${path}`,
        "data-key": uri,
        onchange: () => tick(hits, box.checked),
      });
    const count = el("span", { class: "muted count" });
    const card = el(
      "section",
      { class: "card diff" },
      el(
        "div",
        { class: "file" },
        box && el("label", { class: "tick" }, box),
        el(
          "h2",
          {},
          el("a", { href: documentAddress(uri), target: "_blank", tabindex: box && "-1" }, path),
        ),
        el("span", { class: "muted title" }, !path.endsWith(title) && title),
        count,
      ),
    );
    let lines;

    function tick(some, isWanted) {
      for (const hit of some)
        isWanted ? choice.excluded.delete(hit.id) : choice.excluded.set(hit.id, path);
      redraw();
      choice.onChange();
    }

    function redraw() {
      if (!box) return;
      const kept = hits.filter((hit) => !choice.excluded.has(hit.id)).length;
      Object.assign(box, { checked: kept > 0, indeterminate: kept > 0 && kept < hits.length });
      count.textContent = someOf(kept, hits.length, "match");
      lines?.redraw();
    }

    redraw();
    // Reserve about the height that it will have, so that the page does not jump when it is built.
    const rows = Math.min(hunks.flat().length + hits.length, MOST_LINES);
    card.style.minHeight = `${HEADING_PX + LINE_PX * rows}px`;
    unbuilt.set(card, () => {
      const isWanted = (hit) => !choice.excluded.has(hit.id);
      lines = diffLines(hunks, hits, { isWanted, tick }, MOST_LINES);
      return lines.node;
    });
    return card;
  }

  function add(diffs, hits = []) {
    const byPath = Map.groupBy(hits, (hit) => hit.path);
    for (const entry of diffs) {
      if (cards.length % GROUP === 0) node.append(el("div"));
      cards.push(node.lastChild.appendChild(cardOf(entry, byPath.get(entry.path) ?? [])));
      if (cards.length <= GROUP) build(cards.at(-1));
      else near.observe(node.lastElementChild);
    }
  }

  // Keyboard movement between tick boxes, and between files.
  function walk(event) {
    const [step, byFile] =
      { ArrowDown: [1], j: [1], ArrowUp: [-1], k: [-1], n: [1, true], p: [-1, true] }[event.key] ??
      [];
    const card = event.target.closest(".diff");
    if (!step || !choice || !card || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    const stops = (within) => [...build(within).querySelectorAll("input, button")];
    let next = !byFile && stops(card)[stops(card).indexOf(event.target) + step];
    for (let n = cards.indexOf(card) + step; !next && cards[n]; n += step)
      next = stops(cards[n]).at(step > 0 || byFile ? 0 : -1);
    next?.focus({ preventScroll: true });
    next?.scrollIntoView({ block: "center" });
  }

  return { node, add, close: () => near.disconnect() };
}
