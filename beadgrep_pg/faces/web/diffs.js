// A list of diffs, of any length. A file's lines are built only when it comes near the screen.

import { diffLines, withContext } from "./diff.js";
import { documentAddress } from "./documents.js";
import { el, someOf } from "./dom.js";

// The browser watches, and lays out, groups rather than thousands of files.
const GROUP = 16;
const [HEADING_PX, LINE_PX, MOST_LINES] = [46, 20, 400];

/**
 * With a `choice`, files and hits can be ticked off, and `onChange` is told of that.
 *
 * @param {{choice?: any, onChange?: () => void}} [ticking]
 */
export function diffList({ choice, onChange } = {}) {
  const node = el("div", {
    class: "diffs",
    onkeydown: walk,
    onfocusin: ({ target }) => build(target.closest(".diff")),
  });
  const cards = [];
  const files = new Map();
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

  // `hits` grows to all that any plan has had for this file, so that each keeps its tick box.
  function fileOf(entry, hits, isLater) {
    const { uri, path, title } = entry;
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
    const idsOf = (some) => new Set(some.map((hit) => hit.id));
    const firstIds = idsOf(isLater ? [] : hits);
    let [diff, rows, planned] = [entry.diff, entry.hunks.flat(), idsOf(hits)];
    // Ticked, but not in the plan: links whose heading is left as it is.
    let needless = new Set();
    let leftOut, lines;
    const ticks = {
      isWanted: (hit) => !leftOut.has(hit.id) && !needless.has(hit.id),
      isNeedless: (hit) => needless.has(hit.id),
      isPlanned: (hit) => planned.has(hit.id),
      tick,
    };

    function tick(some, isWanted) {
      const changed = some.filter((hit) => !needless.has(hit.id));
      choice.set(entry, changed, isWanted);
      redraw();
      onChange();
    }

    function redraw() {
      leftOut = idsOf(choice?.leftOut(entry, hits) ?? []);
      if (!box) return;
      const kept = hits.filter(ticks.isWanted).length;
      Object.assign(box, { checked: kept > 0, indeterminate: kept > 0 && kept < hits.length });
      box.ariaDisabled = `${needless.size === hits.length}`;
      count.textContent = someOf(kept, hits.length, "match");
      lines?.redraw();
    }

    function follow(later, laterHits, excluded) {
      const before = planned;
      planned = idsOf(laterHits);
      hits = [...laterHits, ...hits.filter((hit) => !planned.has(hit.id))];
      hits.sort((a, b) => a.line - b.line || a.col - b.col);
      needless = idsOf(hits.filter(({ id }) => !planned.has(id) && !excluded.has(id)));
      const hasChanged = later?.diff !== diff || before.size !== planned.size;
      if (hasChanged) [diff, rows] = [later?.diff, withContext(later?.hunks.flat() ?? [], rows)];
      redraw();
      if (!hasChanged || !lines) return;
      const [old, focus] = [lines, document.activeElement];
      lines = diffLines(rows, hits, ticks, MOST_LINES, old.reached());
      const hadFocus = old.node.contains(focus);
      old.node.replaceWith(lines.node);
      const again =
        hadFocus && card.querySelector(`[data-key="${focus.getAttribute("data-key")}"]`);
      if (again instanceof HTMLElement) again.focus({ preventScroll: true });
    }

    function dropLaterHits(ids) {
      const dropped = hits.filter(({ id }) => ids.includes(id) && !firstIds.has(id));
      if (dropped.length) choice.set(entry, dropped, true);
      for (const { id } of dropped) needless.add(id);
      redraw();
      return dropped.length > 0;
    }

    redraw();
    // Reserve about the height that it will have, so that the page does not jump when it is built.
    const height = Math.min(rows.length + hits.length, MOST_LINES);
    card.style.minHeight = `${HEADING_PX + LINE_PX * height}px`;
    unbuilt.set(card, () => {
      lines = diffLines(rows, hits, ticks, MOST_LINES);
      return lines.node;
    });
    return { card, follow, dropLaterHits, leftOutIds: () => [...leftOut] };
  }

  function add(diffs, hits = [], isLater = false) {
    const byPath = Map.groupBy(hits, (hit) => hit.path);
    for (const entry of diffs) {
      const file = fileOf(entry, byPath.get(entry.path) ?? [], isLater);
      files.set(entry.path, file);
      if (cards.length % GROUP === 0) node.append(el("div"));
      cards.push(node.lastChild.appendChild(file.card));
      if (cards.length <= GROUP) build(file.card);
      else near.observe(node.lastElementChild);
    }
  }

  // Shows the diffs of a plan that was made without the hits in `excludedIds`.
  function follow({ diffs, hits }, excludedIds) {
    const unknown = diffs.filter(({ path }) => !files.has(path));
    add(unknown, hits, true);
    const later = new Map(diffs.map((entry) => [entry.path, entry]));
    const [byPath, excluded] = [Map.groupBy(hits, (hit) => hit.path), new Set(excludedIds)];
    for (const [path, file] of files)
      file.follow(later.get(path), byPath.get(path) ?? [], excluded);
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

  return {
    node,
    add,
    follow,
    leftOutIds: () => [...files.values()].flatMap((file) => file.leftOutIds()),
    // Stops leaving out those of these hits that the first plan lacked. Returns whether any did.
    dropLaterHits: (ids) =>
      [...files.values()].filter((file) => file.dropLaterHits(ids)).length > 0,
    close: () => near.disconnect(),
  };
}
