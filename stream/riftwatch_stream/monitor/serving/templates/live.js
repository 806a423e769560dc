// Fetches the page again, and changes only what the monitor has changed since it last served it.
// This keeps the reader's selection, focus, open details, typed dates and scroll position.
const EVERY_MS = 3000;
const PATIENCE_MS = 10000;

// `served` is the page as the monitor last sent it, and `shown` gives the reader's node for each of its nodes.
const shown = new WeakMap();
const served = copyOf(document.getElementById("live"));

function copyOf(node) {
  const copy = node.cloneNode(false);
  shown.set(copy, node);
  for (const child of node.childNodes) copy.append(copyOf(child));
  return copy;
}

function patch(old, fresh) {
  const version = old.dataset?.version;  // the monitor leaves a part empty if we have its version
  if (old.isEqualNode(fresh) || (version && version === fresh.dataset.version)) return;
  if (old.nodeType === Node.ELEMENT_NODE) {
    patchAttributes(old, fresh);
    patchChildren(old, fresh);
  } else {
    patchText(old, fresh.data);
  }
}

// Word by word, because replacing a whole text would end a selection in it.
function patchText(old, text) {
  const [before, after] = [old.data, text].map((each) => each.match(/\s+|\S+/g) ?? []);
  let offset = 0;
  for (let n = 0; n < Math.max(before.length, after.length); n++) {
    const [was, now] = [before[n] ?? "", after[n] ?? ""];
    if (was !== now) for (const node of [old, shown.get(old)]) node.replaceData(offset, was.length, now);
    offset += now.length;
  }
}

function patchAttributes(old, fresh) {
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (value === old.getAttribute(name)) continue;
    for (const node of [old, shown.get(old)]) {
      if (value === null) node.removeAttribute(name);
      else node.setAttribute(name, value);
    }
  }
}

function kindOf(node) {
  return [node.nodeName, node.id, node.dataset?.key, node.classList?.[0]].join(" ");
}

// No node is ever moved, because it would lose the focus.
function patchChildren(old, fresh) {
  const surplus = new Map();  // how many more nodes of each kind there are than there should be
  const count = (node, change) => surplus.set(kindOf(node), (surplus.get(kindOf(node)) ?? 0) + change);
  for (const child of old.childNodes) count(child, +1);
  for (const child of fresh.childNodes) count(child, -1);
  let next = old.firstChild;
  const removeNext = () => {
    const gone = next;
    next = gone.nextSibling;
    count(gone, -1);
    shown.get(gone).remove();
    gone.remove();
  };
  for (const child of [...fresh.childNodes]) {
    while (next && kindOf(next) !== kindOf(child) && surplus.get(kindOf(next)) > 0) removeNext();
    if (next && kindOf(next) === kindOf(child)) {
      patch(next, child);
      next = next.nextSibling;
    } else {
      count(child, +1);
      old.insertBefore(copyOf(child), next);
      shown.get(old).insertBefore(child, next && shown.get(next));
    }
  }
  while (next) removeNext();
}

// Not every browser holds the text still when something above it grows. At the top of the page, a new warning
// is allowed to push the text down, so that it is seen.
function keepingPlace(change) {
  const inSight = [...document.querySelectorAll("#live :is(h2, h3, p, tr, summary, .chart)")]
    .map((node) => [node, node.getBoundingClientRect()])
    .filter(([node, box]) => box.height && box.bottom > 0 && box.top < innerHeight && !node.closest("details:not([open])"));
  change();
  const [node, box] = inSight.find(([node]) => node.isConnected) ?? [];
  if (node && scrollY > 0) scrollBy(0, node.getBoundingClientRect().top - box.top);
}

async function update() {
  const address = new URL(location.href);
  const known = served.querySelector("[data-version]")?.dataset.version;
  if (known) address.searchParams.set("known", known);
  const response = await fetch(address, { signal: AbortSignal.timeout(PATIENCE_MS) });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const fresh = page.querySelector("#live[data-riftwatch]");
  if (!fresh) throw new Error("something else answers on the monitor's port");
  document.title = page.title;
  keepingPlace(() => patch(served, fresh));
}

async function keepUpdating() {
  if (!document.hidden) {
    document.getElementById("unreachable").hidden = await update().then(() => true, () => false);
  }
  setTimeout(keepUpdating, EVERY_MS);
}

setTimeout(keepUpdating, EVERY_MS);

// A tap on a chart shows its values, so it only offers the link, and does not follow it.
addEventListener("chartselect", ({ detail: { day, period, side } }) => {
  const link = document.getElementById("open-days");
  const [name, words] = { day: ["until", "the 7 days to"], week: ["week", "the week of"] }[period] ?? [];
  link.hidden = !name;
  link.textContent = `Open ${words} ${day}`;
  link.href = `days?${new URLSearchParams({ ...(side && { side }), [name]: day })}`;
});
