"use strict";

const table = document.getElementById("scores");
const rows = table ? [...table.tBodies] : [];
const filters = [document.getElementById("filter"), document.getElementById("verdict")];

function applyFilter() {
  const words = filters[0].value.toLowerCase().split(/\s+/);
  const verdict = filters[1].value;
  let shown = 0;
  for (const row of rows) {
    const text = row.dataset.search.toLowerCase();
    row.hidden = (verdict !== "" && !row.dataset.verdict.split(" ").includes(verdict)) || !words.every((word) => text.includes(word));
    shown += row.hidden ? 0 : 1;
  }
  const count = document.getElementById("shown");
  count.textContent = `${shown} of ${rows.length} ${count.dataset.of}`;
}

// A link clears the filter, so the address must drop its link once the reader filters again.
function changeFilter() {
  if (location.hash) {
    history.replaceState(null, "", location.href.split("#")[0]);
  }
  applyFilter();
}

const collator = new Intl.Collator("en", { numeric: true });

// The first click on a column puts the worst first. Rows without a value stay last.
function sortBy(button) {
  const header = button.parentElement;
  const key = button.dataset.sort;
  const previous = header.getAttribute("aria-sort");
  const descending = previous ? previous === "ascending" : key === "ratio" || key === "noise";
  table.tHead.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", descending ? "descending" : "ascending");

  const compare = key === "name" ? collator.compare : (a, b) => a - b;
  const keyed = rows.map((row) => ({ row, value: key === "name" ? row.querySelector("button").textContent : row.dataset[key] }));
  keyed.sort((a, b) => (a.value === "") - (b.value === "") || (descending ? -1 : 1) * compare(a.value, b.value));
  table.append(...keyed.map(({ row }) => row));
}

function scrollToHottest(within) {
  for (const hottest of within.querySelectorAll("details[open] .hottest")) {
    const listing = hottest.closest(".listing");
    listing.scrollTop = hottest.offsetTop - (listing.clientHeight - hottest.offsetHeight) / 2;
  }
}

function setOpen(row, open) {
  row.classList.toggle("open", open);
  row.querySelector("button").setAttribute("aria-expanded", open);
  if (open) {
    scrollToHottest(row);
  }
}

// Shows the benchmark that hash names, if there is one.
function followLink(hash) {
  const target = document.getElementById(hash.slice(1));
  if (rows.includes(target)) {
    if (target.hidden) {
      filters.forEach((filter) => (filter.value = ""));
      applyFilter();
    }
    setOpen(target, true);
    target.querySelector("button").focus({ preventScroll: true });
  } else if (target?.matches(".unaffected li")) {
    target.closest("details").open = true;
  } else {
    return;
  }
  target.scrollIntoView();
}

// Where a frame lies when its graph is zoomed out, in percent.
function extent(frame) {
  frame.home ??= { x: parseFloat(frame.getAttribute("x")), width: parseFloat(frame.getAttribute("width")) };
  return frame.home;
}

function zoom(target) {
  const view = extent(target);
  for (const frame of target.parentElement.children) {
    const { x, width } = extent(frame);
    const left = Math.max((x - view.x) / view.width, 0);
    const right = Math.min((x + width - view.x) / view.width, 1);
    // Positions are rounded, so a neighbour may overlap by a sliver.
    frame.toggleAttribute("hidden", (right - left) * view.width < 0.05);
    frame.setAttribute("x", `${100 * left}%`);
    frame.setAttribute("width", `${100 * Math.max(right - left, 0)}%`);
  }
}

// One frame of a graph is in the tab order, and the arrow keys move it.
function focusFrame(frame) {
  frame.parentElement.querySelector('[tabindex="0"]').tabIndex = -1;
  frame.tabIndex = 0;
  frame.focus();
}

const depth = (frame) => Number(frame.getAttribute("y"));

// frames are in depth-first order: each is followed by all that it calls.
function relatives(frame, frames) {
  const at = frames.indexOf(frame);
  const after = frames.slice(at + 1);
  const end = after.findIndex((other) => depth(other) <= depth(frame));
  const below = after.slice(0, end < 0 ? undefined : end);
  const callees = below.filter((other) => depth(other) === depth(below[0]));
  const level = frames.filter((other) => depth(other) === depth(frame));
  return {
    ArrowUp: frames.slice(0, at).findLast((other) => depth(other) < depth(frame)),
    ArrowDown: callees.sort((a, b) => extent(b).width - extent(a).width)[0],
    ArrowLeft: level[level.indexOf(frame) - 1],
    ArrowRight: level[level.indexOf(frame) + 1],
  };
}

function steerFlame(event, frame) {
  const frames = [...frame.parentElement.querySelectorAll(":scope > :not([hidden])")];
  if (event.key.startsWith("Arrow") && !event.altKey) {
    focusFrame(relatives(frame, frames)[event.key] ?? frame);
  } else if (event.key === "Enter" || event.key === " ") {
    zoom(frame);
  } else if (event.key === "Escape") {
    zoom(frames[0]);
  } else {
    return;
  }
  event.preventDefault();
}

const frameOf = (event) => event.target.closest('.flame [role="button"]');

function describeFrame(event) {
  const frame = frameOf(event);
  if (frame) {
    frame.closest(".flame").querySelector(".frame").textContent = frame.querySelector("title").textContent;
  }
}

if (table) {
  filters.forEach((filter) => filter.addEventListener("input", changeFilter));
  table.addEventListener("click", (event) => {
    const frame = frameOf(event);
    if (frame) {
      focusFrame(frame);
      zoom(frame);
    } else if (event.target.matches("[data-sort]")) {
      sortBy(event.target);
    } else if (event.target.closest(".summary")) {
      const row = event.target.closest("tbody");
      setOpen(row, !row.classList.contains("open"));
    }
  });
  table.addEventListener("keydown", (event) => frameOf(event) && steerFlame(event, frameOf(event)));
  table.addEventListener("pointerover", describeFrame);
  table.addEventListener("focusin", describeFrame);
  table.addEventListener("toggle", (event) => scrollToHottest(event.target), true);
}

// After Back or a reload, the browser has restored the filters by now, but has sent no event for them.
addEventListener("pageshow", () => {
  if (table) {
    applyFilter();
  }
  followLink(location.hash);
});
addEventListener("hashchange", () => followLink(location.hash));
// A link to the present address changes no hash.
addEventListener("click", (event) => event.target.closest('a[href^="#"]')?.hash === location.hash && followLink(location.hash));
