"use strict";
const words = document.getElementById("words");
const wanted = document.getElementById("status");
const unfoldedMatches = 200;
let index;

// Reads each rule's text once, and only when the filter is first used.
function buildIndex() {
  const textOf = (nodes) => Array.from(nodes, (node) => node.textContent).join(" ").toLowerCase();
  return Array.from(document.querySelectorAll(".run")).flatMap((run) => {
    const heading = textOf(run.querySelectorAll("h2"));
    return Array.from(run.querySelectorAll(".rule"), (node) => ({
      node,
      run,
      text: heading + " " + textOf(node.querySelectorAll(".id, .found, p, dd, .groups code")),
    }));
  });
}

function filter() {
  index ??= buildIndex();
  const terms = words.value.toLowerCase().split(/\s+/).filter(Boolean);
  const filtering = terms.length > 0 || wanted.value !== "";
  const folds = new Map(); // each run or batch with a match, and how many matches come before it
  let shown = 0;
  for (const { node, run, text } of index) {
    const hasStatus = !wanted.value || node.dataset.status === wanted.value;
    const matches = hasStatus && terms.every((term) => text.includes(term));
    if (node.hidden === matches) node.hidden = !matches;
    if (!matches) continue;
    for (const fold of [run, node.parentElement]) {
      if (!folds.has(fold)) folds.set(fold, shown);
    }
    shown++;
  }
  for (const fold of document.querySelectorAll(".run, .more")) {
    fold.hidden = filtering && !folds.has(fold);
    fold.open = filtering ? folds.get(fold) < unfoldedMatches : fold.id === "run-1";
  }
  document.body.classList.toggle("filtering", filtering);
  const count = document.getElementById("shown");
  count.textContent = filtering ? count.dataset.text.replace("{shown}", shown).replace("{all}", index.length) : "";
}

// The page holds each statement once, even if many rules share it, and copies it when a rule's SQL is opened.
function showSQL({ target }) {
  const link = target.matches(".sql") && target.querySelector("a");
  if (!link) return;
  const copy = document.getElementById(link.hash.slice(1)).cloneNode(true);
  copy.removeAttribute("id");
  link.replaceWith(copy);
}

// Opens the run that a link of the overview leads to, even if the filter hides it.
function openRun(hash) {
  const run = hash.startsWith("#run-") && document.getElementById(hash.slice(1));
  if (!run) return;
  if (run.hidden) {
    words.value = wanted.value = "";
    filter();
  }
  run.open = true;
}

openRun(location.hash);
document.addEventListener("click", ({ target }) => openRun(target.closest("a")?.getAttribute("href") ?? ""));
document.getElementById("filter").hidden = false;
document.getElementById("filter").addEventListener("input", filter);
document.addEventListener("toggle", showSQL, true);
