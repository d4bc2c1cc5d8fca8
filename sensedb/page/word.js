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

function memberRow({ text, membership, score, relation }) {
  const title = [`score ${score.toFixed(2)}`, relation].filter(Boolean).join(", ");
  return element(
    "li",
    { className: "member", title },
    element("span", {}, text),
    styled(element("span", { className: "bar" }), { share: percent(membership) }),
    element("span", { className: "muted" }, percent(membership)),
  );
}

function senseCard(sense) {
  const card = element(
    "article",
    { className: "card sense" },
    element("h3", {}, sense.label),
    element("div", { className: "muted" }, `${sense.id} · ${percent(sense.weight)} of the word`),
    element("ul", {}, ...sense.members.map(memberRow)),
  );
  return styled(card, { hue: sense.hue });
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

  // The default senses may leave out a stray word that the tree has.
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
  styled(byId("tree"), { leaves: leaves.length });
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
    styled(element("span", { className, title: text }, text), { hue: sense.hue });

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
  byId("senses").replaceChildren(...shown.senses.map(senseCard));
  drawTree(entry, shown);
  drawHeatMap(entry, shown);
}

function showEntry(entry) {
  byId("word").replaceChildren(entry.word, " ", element("small", {}, PART_OF_SPEECH[entry.pos]));
  tabs.forEach((tab, index) => (tab.ariaPressed = DATA.entries[index] === entry));
  const slider = byId("slider");
  slider.max = entry.clusterings.length - 1;
  slider.value = entry.default;
  slider.disabled = entry.clusterings.length === 1;
  slider.oninput = () => showClustering(entry, slider.valueAsNumber);
  const [summary, list] = byId("tail").children;
  summary.textContent = `${count(entry.tail.length, "weaker paraphrase")}, not clustered`;
  list.textContent = entry.tail.join(" · ");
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
showEntry(DATA.entries[0]);
