const percent = (share) => `${Math.round(share * 100)}%`;

/** Colour the senses so that, as one divides, its heaviest part keeps its colour. */
function colour(entry) {
  const heirs = new Map();
  let used = 0;
  for (const { method, senses } of entry.clusterings) {
    senses.forEach((sense, index) => {
      if (method !== "hgfc") return (sense.hue = hue(index));
      sense.hue = heirs.get(sense.parent) ?? hue(used++);
      heirs.delete(sense.parent);
      heirs.set(sense.id, sense.hue);
    });
  }
}

/** The sense to which each member belongs most. */
function homes(senses) {
  const best = new Map();
  for (const sense of senses) {
    for (const { text, membership } of sense.members) {
      if (membership > (best.get(text)?.membership ?? 0)) best.set(text, { sense, membership });
    }
  }
  return (text) => best.get(text)?.sense;
}

// Senses

const HEADINGS = new Map([
  ["equivalence", "Synonyms"],
  ["related", "Near"],
  ["forward", "Broader"],
  ["reverse", "Narrower"],
  ["independent", "Loose"],
  [null, "Paraphrases"],
]);

const usageNote = (usage) =>
  usage.length ? [element("i", { className: "usage" }, usage.join(", ")), " "] : [];

/** Each word has a frame, so that a phrase reads as one even when it wraps. */
const framed = (text) => element("span", { className: "chip" }, text);

function memberButton({ text, membership, score, relation, usage }, readout) {
  const figures = [`score ${score.toFixed(2)}`, `membership ${percent(membership)}`, relation];
  const title = figures.filter(Boolean).join(", ");
  const button = element("button", { className: "chip member", title });
  button.append(element("span", {}, text), " ", ...usageNote(usage));
  if (membership < 1) button.append(element("span", { className: "muted" }, percent(membership)));
  button.onclick = () => (readout.textContent = `${text}: ${title}`);
  return button;
}

function senseItem(sense, index) {
  const readout = element("p", { className: "muted", role: "status" });
  const lists = [...HEADINGS].map(([relation, heading]) => {
    const members = sense.members.filter((member) => member.relation === relation);
    return [heading, members.map((member) => memberButton(member, readout))];
  });
  const rows = [...lists, ["Opposites", sense.opposites.map(framed)]]
    .filter(([, words]) => words.length)
    .flatMap(([heading, words]) => [
      element("dt", { className: "muted" }, heading),
      element("dd", { className: "chips" }, ...words),
    ]);
  const origin = sense.origin === "given" ? DATA.given : sense.origin;
  const item = element(
    "article",
    { className: "sense" },
    element("b", { className: "number" }, index + 1),
    element("h3", {}, ...usageNote(sense.usage), sense.definition ?? sense.label),
    ...(sense.example ? [element("q", {}, sense.example)] : []),
    element("dl", {}, ...rows),
    readout,
    element(
      "p",
      { className: "muted facts" },
      element("span", {}, `${percent(sense.weight)} of uses`),
      element("span", { className: "origin" }, origin),
      element("span", {}, sense.id),
    ),
  );
  return styled(item, { hue: sense.hue });
}

// Tree

function path(className, d) {
  const node = document.createElementNS(byId("branches").namespaceURI, "path");
  node.setAttribute("class", className);
  node.setAttribute("d", d);
  return node;
}

/** A dendrogram, one unit wide for each level and one unit high for each leaf. */
function drawTree(entry, shown) {
  const levels = entry.clusterings.filter(({ method }) => method === "hgfc");
  const cut = levels.indexOf(shown);
  const home = homes(shown.senses);
  const paths = cut < 0 ? [] : [path("cut", `M${cut + 0.5} 0V${levels.at(-1).senses.length}`)];
  const leaves = [];

  // In a file upgraded from format 1, the default senses may lack a word that the tree has.
  const hueOf = (members) => members.map(({ text }) => home(text)).find(Boolean)?.hue ?? null;

  function addLeaf({ label, members }, hue = hueOf(members)) {
    const title = members.map(({ text }) => text).join(", ");
    const leaf = element("li", { title }, label);
    leaves.push(hue === null ? styled(leaf, { accent: "var(--muted)" }) : styled(leaf, { hue }));
    return { y: leaves.length - 0.5, hue };
  }

  // A branch has a colour if all its leaves do.
  function place(sense, depth, inherited) {
    const own = depth === cut ? sense.hue : inherited;
    const children = levels[depth + 1]?.senses.filter(({ parent }) => parent === sense.id) ?? [];
    const ends = children.map((child) => place(child, depth + 1, own));
    if (!ends.length) ends.push(addLeaf(sense, own));
    const [top, bottom] = [ends[0].y, ends.at(-1).y];
    const y = (top + bottom) / 2;
    const hue = ends.every((end) => end.hue === ends[0].hue) ? ends[0].hue : null;
    const line = `M${depth} ${y}h1M${depth + 1} ${top}V${bottom}`;
    paths.push(hue === null ? path("trunk", line) : styled(path("twig", line), { hue }));
    return { y, hue };
  }

  levels[0].senses.forEach((root) => place(root, 0));
  byId("branches").setAttribute("viewBox", `0 0 ${levels.length} ${leaves.length}`);
  byId("branches").replaceChildren(...paths);
  byId("leaves").replaceChildren(...leaves);
}

// Heat map

function drawHeatMap({ similarity: { words, values, measure } }, { senses }) {
  const home = homes(senses);
  const order = senses.flatMap((sense) =>
    sense.members
      .filter(({ text }) => home(text) === sense && words.includes(text))
      .map(({ text }) => ({ text, sense, index: words.indexOf(text) })),
  );
  const name = (className, { text, sense }) =>
    styled(element("span", { className }, text), { hue: sense.hue });

  function cell(row, column) {
    const value = values[row.index][column.index];
    const node = element("i", { className: row.sense === column.sense ? "within" : "across" });
    node.onpointerenter = () => {
      const figure = value?.toFixed(2) ?? "unknown";
      byId("readout").textContent = `${row.text} and ${column.text}: ${figure}`;
    };
    node.classList.toggle("unknown", value === null);
    return styled(node, { hue: row.sense.hue, share: percent(Math.max(value ?? 0, 0)) });
  }

  styled(byId("heat"), { size: order.length }).replaceChildren(
    element("span", { className: "top" }),
    ...order.map((column) => name("top", column)),
    ...order.flatMap((row) => [name("side", row), ...order.map((column) => cell(row, column))]),
  );
  byId("measure").textContent = measure;
  byId("readout").textContent = "Stronger is more alike; grey is across senses.";
}

// Controls

function showClustering(entry, index) {
  const shown = entry.clusterings[index];
  const size = count(shown.senses.length, "sense");
  const notes = [shown.method === "hgfc" ? `HGFC level ${shown.level}` : "spectral"];
  if (index === entry.default) notes.push("the default");
  const note = element("span", { className: "muted" }, notes.join(", "));
  byId("clustering").replaceChildren(size, " ", note);
  byId("slider").ariaValueText = size;
  byId("senses").replaceChildren(...shown.senses.map(senseItem));
  drawTree(entry, shown);
  drawHeatMap(entry, shown);
}

function showEntry(entry) {
  byId("word").replaceChildren(entry.word, " ", element("small", {}, PART_OF_SPEECH[entry.pos]));
  tabs.forEach((tab, index) => (tab.ariaPressed = DATA.entries[index] === entry));
  const slider = byId("slider");
  slider.max = entry.clusterings.length - 1;
  slider.value = entry.default;
  byId("granularity").hidden = entry.clusterings.length === 1;
  byId("figures").hidden = entry.similarity.words.length === 1;
  slider.oninput = () => showClustering(entry, slider.valueAsNumber);
  const [summary, list] = byId("tail").children;
  summary.textContent = `${count(entry.tail.length, "weaker paraphrase")}, in no sense`;
  list.replaceChildren(...entry.tail.map(framed));
  byId("tail").hidden = entry.tail.length === 0;
  showClustering(entry, entry.default);
}

const tabs = DATA.entries.map((entry) => {
  const name = `${entry.word} (${PART_OF_SPEECH[entry.pos]})`;
  return element("button", { onclick: () => showEntry(entry) }, name);
});

DATA.entries.forEach(colour);
byId("entries").append(...tabs);
byId("entries").hidden = tabs.length === 1;
byId("licence").textContent = `Made with sensedb.${DATA.licence ? ` Data: ${DATA.licence}.` : ""}`;
byId("origins").textContent =
  `Senses marked “${DATA.given}” come from ${DATA.sheets.join("; ") || "a sense sheet"}. ` +
  "Those marked “induced” were found by clustering. Shares of uses are estimates.";
showEntry(DATA.entries[0]);
