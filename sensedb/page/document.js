const DATA = JSON.parse(document.getElementById("data").textContent);

const byId = (id) => document.getElementById(id);

/** Make an element. Strings among the children become text, never markup. */
function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/** Set an element's CSS variables, and return it. */
function styled(node, variables) {
  for (const [name, value] of Object.entries(variables)) {
    node.style.setProperty(`--${name}`, value);
  }
  return node;
}

/** Steps of the golden angle keep neighbouring senses far apart in colour. */
const hue = (index) => (255 + index * 137.5) % 360;

const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

const PART_OF_SPEECH = { n: "noun", v: "verb", a: "adjective", r: "adverb", x: "other" };
