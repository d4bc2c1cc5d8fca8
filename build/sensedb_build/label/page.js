// Mechanical Turk passes the first three to an external question; `task` picks one target.
const query = new URLSearchParams(location.search);
const [assignment, worker, turk] = ["assignmentId", "workerId", "turkSubmitTo"].map((name) =>
  query.get(name),
);
const previewing = assignment === "ASSIGNMENT_ID_NOT_AVAILABLE";
const only = DATA.tasks[query.get("task") - 1];
const tasks = only ? [only] : DATA.tasks;
const storageKey = `sensedb ${DATA.round} ${query.get("task")} ${assignment}`;

// A sorting's senses list the known senses that they stand for, and the words added to them.
const unsorted = (task) => ({
  tray: [...task.words],
  bin: [],
  senses: task.senses.map((_, index) => ({ known: [index], words: [] })),
});

let sortings = tasks.map(unsorted);
let current = 0;
let history = [];
let chosen = null; // {place, index}; a place is "tray", "bin" or a sense's index
let merging = null; // while merging, the senses picked so far

const sorting = () => sortings[current];
const wordsAt = (place) => sorting()[place] ?? sorting().senses[place].words;
const isDone = ({ tray }) => tray.length === 0;
const spaced = (word) => word.replaceAll("_", " ");

// Sorting

function change(edit) {
  history.push(structuredClone(sorting()));
  edit(sorting());
  sorting().senses = sorting().senses.filter(({ known, words }) => known.length + words.length);
  settle();
}

function settle() {
  chosen = isDone(sorting()) ? null : { place: "tray", index: 0 };
  merging = null;
  remember();
  draw();
}

function moveChosen(place) {
  if (!chosen || place === chosen.place) return;
  change(({ senses }) => {
    const [word] = wordsAt(chosen.place).splice(chosen.index, 1);
    if (place === "new") senses.push({ known: [], words: [word] });
    else if (!wordsAt(place).includes(word)) wordsAt(place).push(word);
  });
}

/** Whichever copies are unsorted come first, so that they are placed one after the other. */
function duplicate() {
  if (!chosen) return;
  change(({ tray }) => {
    const word = wordsAt(chosen.place)[chosen.index];
    if (chosen.place === "tray") tray.unshift(...tray.splice(chosen.index, 1));
    tray.unshift(word);
  });
}

function toggleMerging() {
  merging = merging || sorting().senses.length < 2 ? null : [];
  draw();
}

function pick(place) {
  if (!merging) return moveChosen(place);
  if (!sorting().senses[place] || merging.includes(place)) return;
  merging.push(place);
  if (merging.length < 2) return draw();
  change(({ senses }) => {
    const kept = senses[Math.min(...merging)];
    const [gone] = senses.splice(Math.max(...merging), 1);
    kept.known.push(...gone.known);
    kept.words = [...new Set([...kept.words, ...gone.words])];
  });
}

function undo() {
  if (history.length) sortings[current] = history.pop();
  settle();
}

function chooseNext(step) {
  const places = ["tray", ...sorting().senses.keys(), "bin"];
  const all = places.flatMap((place) => wordsAt(place).map((_, index) => ({ place, index })));
  const at = all.findIndex(isChosen);
  chosen = all.at(at < 0 ? Math.min(step, 0) : (at + step) % all.length);
  draw();
}

function turnTo(index) {
  if (!tasks[index]) return;
  current = index;
  history = [];
  settle();
}

// Saving

function remember() {
  try {
    localStorage.setItem(storageKey, JSON.stringify({ sortings, current }));
  } catch {
    // A framed or private page may have no storage; it then forgets on reload.
  }
}

function recall() {
  try {
    ({ sortings, current } = JSON.parse(localStorage.getItem(storageKey)));
  } catch {
    // Nothing was stored.
  }
}

function submission(person) {
  const answers = sortings.map(({ senses, bin }, index) => {
    const placed = senses.flatMap(({ words }) => words);
    return { target: tasks[index].name, senses, bin: bin.filter((word) => !placed.includes(word)) };
  });
  const finished = answers.filter((_, index) => isDone(sortings[index]));
  return JSON.stringify({ round: DATA.round, person, sortings: finished });
}

function send(event) {
  if (assignment) {
    byId("answers").value = submission(worker ?? assignment);
    return;
  }
  event.preventDefault();
  const person = byId("person").value.trim();
  const href = URL.createObjectURL(new Blob([submission(person), "\n"]));
  element("a", { href, download: `round${DATA.number}-${person}.json` }).click();
}

// Drawing

const isChosen = ({ place, index }) => chosen?.place === place && chosen.index === index;

function wordButtons(place) {
  return wordsAt(place).map((word, index) => {
    const button = element("button", { className: "word", draggable: true }, spaced(word));
    button.id = `word-${place}-${index}`;
    button.ariaPressed = !merging && isChosen({ place, index });
    button.onclick = (event) => {
      if (merging) return;
      event.stopPropagation();
      chosen = { place, index };
      draw();
    };
    button.ondragstart = (event) => {
      event.dataTransfer.setData("text/plain", word);
      chosen = { place, index };
    };
    return button;
  });
}

function acceptDrops(node, place) {
  node.ondragover = (event) => {
    event.preventDefault();
    node.classList.add("over");
  };
  node.ondragleave = () => node.classList.remove("over");
  node.ondrop = (event) => {
    event.preventDefault();
    node.classList.remove("over");
    const word = chosen && wordsAt(chosen.place)[chosen.index];
    if (event.dataTransfer.getData("text/plain") === word) moveChosen(place);
  };
}

function box(place, title, ...contents) {
  const heading = element("button", { id: `put-${place}` }, title);
  const node = element("section", { className: "card box", id: place }, heading, ...contents);
  node.onclick = () => pick(place);
  acceptDrops(node, place);
  return node;
}

const wordRow = (place) => element("div", { className: "row words" }, ...wordButtons(place));

function senseBox({ known }, index) {
  const settled = [...new Set(known.flatMap((number) => tasks[current].senses[number]))];
  const note = element("p", { className: "settled" }, settled.map(spaced).join(" · "));
  const node = box(index, `Sense ${index + 1}`, note, wordRow(index));
  node.classList.add("sense");
  node.classList.toggle("chosen", Boolean(merging?.includes(index)));
  return styled(node, { hue: hue(index) });
}

function hint() {
  if (previewing) return "This is a preview. Accept the task before you start.";
  if (merging) return merging.length ? "Choose the second sense." : "Choose two senses to merge.";
  if (chosen) return `Where does “${spaced(wordsAt(chosen.place)[chosen.index])}” belong?`;
  return sortings.every(isDone) ? "Everything is sorted. Hand it in below." : "This one is sorted.";
}

function draw() {
  const focused = document.activeElement.id;
  const { word, pos } = tasks[current];
  const done = sortings.filter(isDone).length;
  byId("target").replaceChildren(spaced(word), " ", element("small", {}, PART_OF_SPEECH[pos]));
  byId("position").textContent = `${current + 1} of ${tasks.length}`;
  byId("unsorted").replaceChildren(...wordButtons("tray"));
  byId("boxes").replaceChildren(
    ...sorting().senses.map(senseBox),
    box("new", "+ New sense"),
    box("bin", "Bin", wordRow("bin")),
  );
  byId("hint").textContent = hint();
  byId("progress").textContent = `${done} of ${count(tasks.length, "target")} sorted`;
  byId("previous").disabled = current === 0;
  byId("next").disabled = current === tasks.length - 1;
  byId("duplicate").disabled = !chosen;
  byId("merge").disabled = sorting().senses.length < 2;
  byId("merge").ariaPressed = Boolean(merging);
  byId("undo").disabled = history.length === 0;
  byId("send").disabled = previewing || done < (assignment ? tasks.length : 1);
  if (focused) byId(focused)?.focus({ preventScroll: true });
}

// Controls

const KEYS = {
  arrowleft: () => chooseNext(-1),
  arrowright: () => chooseNext(1),
  n: () => pick("new"),
  b: () => pick("bin"),
  d: duplicate,
  m: toggleMerging,
  u: undo,
  escape: settle,
  "[": () => turnTo(current - 1),
  "]": () => turnTo(current + 1),
};

document.onkeydown = (event) => {
  if (event.target.matches("input") || event.ctrlKey || event.metaKey || event.altKey) return;
  if (/^[1-9]$/.test(event.key) && sorting().senses[event.key - 1]) pick(event.key - 1);
  else KEYS[event.key.toLowerCase()]?.();
};

byId("previous").onclick = KEYS["["];
byId("next").onclick = KEYS["]"];
byId("duplicate").onclick = duplicate;
byId("merge").onclick = toggleMerging;
byId("undo").onclick = undo;
byId("finish").onsubmit = send;
byId("restart").onclick = () => {
  if (!confirm("Discard everything that you have sorted?")) return;
  sortings = tasks.map(unsorted);
  turnTo(0);
};
acceptDrops(byId("tray"), "tray");

byId("steps").hidden = tasks.length === 1;
if (assignment) {
  byId("signature").remove();
  byId("send").textContent = "Submit";
  byId("assignment").value = assignment;
  byId("finish").action = `${turk}/mturk/externalSubmit`;
}
recall();
settle();
