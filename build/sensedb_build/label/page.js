const { tasks } = DATA;

// A sorting's senses list the known senses that they stand for, and the words added to them.
// Once changed, it also holds the sorting from `before`, for Undo.
const unsorted = (task) => ({
  tray: [...task.words],
  bin: [],
  senses: task.senses.map((_, index) => ({ known: [index], words: [] })),
});

const emptyWork = () => ({ sortings: tasks.map(unsorted), current: 0, person: "", saved: false });

let work = emptyWork();
let chosen = null; // {place, index}; a place is "tray", "bin" or a sense's index
let merging = null; // while merging, the senses picked so far
let usingKeys = true;

const sorting = () => work.sortings[work.current];
const wordsAt = (place) => sorting()[place] ?? sorting().senses[place].words;
const wordAt = ({ place, index }) => wordsAt(place)[index];
const isDone = ({ tray }) => tray.length === 0;
const spaced = (word) => word.replaceAll("_", " ");
const progress = ({ sortings }) =>
  `${sortings.filter(isDone).length} of ${count(tasks.length, "target")} sorted`;

/** The word that an action moves: the one that Tab has reached, or else the one last chosen. */
const active = () => (usingKeys && document.activeElement.position) || chosen;

// Sorting

function change(edit) {
  const { tray, bin, senses } = sorting();
  work.sortings[work.current] = { ...structuredClone({ tray, bin, senses }), before: sorting() };
  edit(sorting());
  sorting().senses = sorting().senses.filter(({ known, words }) => known.length + words.length);
  work.saved = false;
}

/** With a mouse or finger the next word is not chosen unasked, so a click can take any word. */
function carryOn(chooseFirst = usingKeys) {
  chosen = chooseFirst && !isDone(sorting()) ? { place: "tray", index: 0 } : null;
  merging = null;
  remember();
  draw();
}

function move(from, place) {
  if (!from || place === from.place) return;
  const word = wordAt(from);
  change(({ senses }) => {
    wordsAt(from.place).splice(from.index, 1);
    if (place === "new") senses.push({ known: [], words: [word] });
    else if (!wordsAt(place).includes(word)) wordsAt(place).push(word);
  });
  carryOn(usingKeys || sorting().tray[0] === word);
}

/** Whichever copies are unsorted come first, so that they are placed one after the other. */
function duplicate() {
  const from = active();
  if (!from) return;
  const word = wordAt(from);
  change(({ tray }) => {
    if (from.place === "tray") tray.unshift(...tray.splice(from.index, 1));
    tray.unshift(word);
  });
  carryOn(true);
}

function toggleMerging() {
  merging = merging || sorting().senses.length < 2 ? null : [];
  draw();
}

function pick(place) {
  if (!merging) return move(active(), place);
  if (!sorting().senses[place] || merging.includes(place)) return;
  merging.push(place);
  if (merging.length < 2) return draw();
  change(({ senses }) => {
    const kept = senses[Math.min(...merging)];
    const [gone] = senses.splice(Math.max(...merging), 1);
    kept.known.push(...gone.known);
    kept.words = [...new Set([...kept.words, ...gone.words])];
  });
  carryOn();
}

function undo() {
  if (!sorting().before) return;
  work.sortings[work.current] = sorting().before;
  work.saved = false;
  carryOn();
}

function chooseNext(step) {
  const places = ["tray", ...sorting().senses.keys(), "bin"];
  const all = places.flatMap((place) => wordsAt(place).map((_, index) => ({ place, index })));
  const at = all.findIndex((position) => isSame(position, active()));
  chosen = all.at(at < 0 ? Math.min(step, 0) : (at + step) % all.length);
  draw();
}

function turnTo(index) {
  if (!tasks[index]) return;
  work.current = index;
  carryOn(true);
}

// Keeping work
//
// A tab keeps its own work in sessionStorage, so no other tab or person can disturb it. Until all
// of it is saved, a copy in localStorage outlives the tab, and is offered on an empty page.

const ROUND_KEY = `sensedb work ${DATA.round}`;
const COPY_KEY = `${ROUND_KEY} ${crypto.getRandomValues(new Uint32Array(2))}`;

const isStarted = () => work.sortings.some(({ before }) => before);

/** Use the browser's storage, which its settings may forbid. The page works without it. */
function withStorage(use) {
  try {
    return use();
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
    byId("forgetful").hidden = false;
  }
}

function remember() {
  withStorage(() => {
    const text = JSON.stringify({ ...work, key: COPY_KEY, time: Date.now() });
    const isHandedIn = work.saved && work.sortings.every(isDone);
    sessionStorage.setItem(ROUND_KEY, text);
    if (isStarted() && !isHandedIn) localStorage.setItem(COPY_KEY, text);
    else localStorage.removeItem(COPY_KEY);
  });
}

function takeUp(other) {
  work = other;
  byId("person").value = work.person;
  withStorage(() => localStorage.removeItem(other.key));
  carryOn(true);
}

function workBeforeReload() {
  const [{ type }] = performance.getEntriesByType("navigation");
  return type === "navigate" ? null : JSON.parse(sessionStorage.getItem(ROUND_KEY));
}

function unfinishedWork() {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(ROUND_KEY));
  return keys.map((key) => JSON.parse(localStorage.getItem(key))).sort((a, b) => b.time - a.time);
}

function save(event) {
  event.preventDefault();
  const unfinished = tasks.filter((_, index) => !isDone(work.sortings[index]));
  const warning =
    `The file will leave out ${count(unfinished.length, "unfinished target")}, ` +
    `starting with “${spaced(unfinished[0]?.word ?? "")}”. Save it anyway?`;
  if (unfinished.length && !confirm(warning)) return;
  const sortings = work.sortings.flatMap(({ tray, senses, bin }, index) => {
    const placed = senses.flatMap(({ words }) => words);
    const binned = bin.filter((word) => !placed.includes(word));
    return tray.length ? [] : [{ target: tasks[index].name, senses, bin: binned }];
  });
  const person = work.person.trim();
  const text = JSON.stringify({ round: DATA.round, person, sortings });
  const href = URL.createObjectURL(new Blob([text, "\n"]));
  element("a", { href, download: `round${DATA.number}-${person}.json` }).click();
  work.saved = true;
  carryOn();
}

// Drawing

const isSame = (one, other) => one.place === other?.place && one.index === other.index;
const wordId = ({ place, index }) => `word-${place}-${index}`;

function wordButtons(place) {
  return wordsAt(place).map((word, index) => {
    const position = { place, index };
    const properties = { className: "word", id: wordId(position), draggable: true, position };
    const button = element("button", properties, spaced(word));
    button.onclick = (event) => {
      // While a word is chosen, all of another box is a place to put it, even that box's words.
      const isPlacing = !usingKeys && chosen && place !== "tray" && place !== chosen.place;
      if (merging || isPlacing || event.detail > 1) return;
      event.stopPropagation();
      chosen = position;
      draw();
    };
    button.ondragstart = (event) => {
      event.dataTransfer.setData("text/plain", word);
      chosen = position;
    };
    return button;
  });
}

/** Let words be put in `node` by a click or a drop. */
function acceptWords(node, place) {
  node.onclick = (event) => {
    if (event.detail < 2) pick(place); // A double click counts once.
  };
  node.ondragover = (event) => {
    event.preventDefault();
    node.classList.add("over");
  };
  node.ondragleave = () => node.classList.remove("over");
  node.ondrop = (event) => {
    event.preventDefault();
    node.classList.remove("over");
    if (chosen && event.dataTransfer.getData("text/plain") === wordAt(chosen)) move(chosen, place);
  };
}

function box(place, title, ...contents) {
  const heading = element("button", { id: `put-${place}` }, title);
  const node = element("section", { className: "card box", id: place }, heading, ...contents);
  acceptWords(node, place);
  return node;
}

const wordRow = (place) => element("div", { className: "row words" }, ...wordButtons(place));

function senseBox({ known }, index) {
  const settled = [...new Set(known.flatMap((number) => tasks[work.current].senses[number]))];
  const note = element("p", { className: "settled" }, settled.map(spaced).join(" · "));
  const node = box(index, `Sense ${index + 1}`, note, wordRow(index));
  node.classList.add("sense");
  node.classList.toggle("chosen", Boolean(merging?.includes(index)));
  return styled(node, { hue: hue(index) });
}

function offer(other) {
  const time = new Date(other.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const details = [other.person.trim(), time, progress(other)].filter(Boolean).join(", ");
  return element("button", { onclick: () => takeUp(other) }, `Continue: ${details}`);
}

function hint() {
  if (merging) return merging.length ? "Choose the second sense." : "Choose two senses to merge.";
  if (active()) return `Where does “${spaced(wordAt(active()))}” belong?`;
  if (!isDone(sorting())) return "Choose a word.";
  if (!work.sortings.every(isDone)) return "This one is sorted.";
  return work.saved ? "Saved. Send the file back." : "Everything is sorted. Save it below.";
}

function markActive() {
  for (const button of document.querySelectorAll(".word")) {
    button.ariaPressed = !merging && isSame(button.position, active());
  }
  byId("hint").textContent = hint();
  byId("duplicate").disabled = !active();
}

function draw() {
  const focused = document.activeElement;
  const { word, pos } = tasks[work.current];
  byId("target").replaceChildren(spaced(word), " ", element("small", {}, PART_OF_SPEECH[pos]));
  byId("position").textContent = `${work.current + 1} of ${tasks.length}`;
  byId("unsorted").replaceChildren(...wordButtons("tray"));
  byId("boxes").replaceChildren(
    ...sorting().senses.map(senseBox),
    box("new", "+ New sense"),
    box("bin", "Bin", wordRow("bin")),
  );
  const offers = isStarted() ? [] : (withStorage(unfinishedWork) ?? []).map(offer);
  byId("offers").replaceChildren(...offers);
  byId("earlier").hidden = offers.length === 0;
  byId("progress").textContent = progress(work);
  byId("previous").disabled = work.current === 0;
  byId("next").disabled = work.current === tasks.length - 1;
  byId("merge").disabled = sorting().senses.length < 2;
  byId("merge").ariaPressed = Boolean(merging);
  byId("undo").disabled = !sorting().before;
  byId("send").disabled = !work.sortings.some(isDone);
  // The buttons are new. Focus that was on a word goes to the chosen word.
  byId(focused.position ? chosen && wordId(chosen) : focused.id)?.focus({ preventScroll: true });
  markActive();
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
  escape: () => carryOn(false),
  "[": () => turnTo(work.current - 1),
  "]": () => turnTo(work.current + 1),
};

document.onkeydown = (event) => {
  usingKeys = true;
  if (event.target.matches("input") || event.ctrlKey || event.metaKey || event.altKey) return;
  // A key that is held down moves one word.
  if (event.repeat && /^([1-9nbd]|enter)$/i.test(event.key)) event.preventDefault();
  else if (/^[1-9]$/.test(event.key) && sorting().senses[event.key - 1]) pick(event.key - 1);
  else KEYS[event.key.toLowerCase()]?.();
};

// A press takes the focus from the highlighted word, or gives it to another, before the click.
document.onpointerdown = () => {
  chosen = active();
  usingKeys = false;
};
document.addEventListener("focusin", markActive);

byId("previous").onclick = KEYS["["];
byId("next").onclick = KEYS["]"];
byId("duplicate").onclick = duplicate;
byId("merge").onclick = toggleMerging;
byId("undo").onclick = undo;
byId("finish").onsubmit = save;
byId("person").oninput = ({ target }) => {
  work.person = target.value;
  remember();
};
byId("restart").onclick = () => {
  if (confirm("Discard everything that you have sorted?")) takeUp(emptyWork());
};
acceptWords(byId("unsorted"), "tray");

byId("steps").hidden = tasks.length === 1;
takeUp(withStorage(workBeforeReload) ?? emptyWork());
