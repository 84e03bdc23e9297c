// The files of this folder are joined, in the order of their names, into one module.

const byId = (id) => document.getElementById(id);
const radians = (degrees) => (degrees * Math.PI) / 180;
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** What the baker said, and what the user has chosen since. */
const app = {
  state: null,
  sprites: [],
  pages: [],
  /** The sprites that match the search. */
  found: [],
  selectedKey: null,
  /** The camera of each sprite that was turned, by its key. */
  cameras: new Map(),
  sunMoved: false,
};

/** Strings among the children become text, never markup. */
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

/** Replaces a node's children with a list that may be too long to pass as arguments. */
function fill(node, children) {
  node.replaceChildren();
  for (const child of children) node.append(child);
}

function direction({ yaw, pitch }) {
  const level = Math.cos(radians(pitch));
  return [Math.sin(radians(yaw)) * level, Math.sin(radians(pitch)), Math.cos(radians(yaw)) * level];
}

function matchesSearch(...texts) {
  const text = texts.join(" ").toLowerCase();
  return byId("search").value.toLowerCase().split(/\s+/).every((word) => text.includes(word));
}

const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
const rounded = (value) => String(Number(value.toPrecision(3)));

function bytesText(bytes) {
  const KiB = 1024, MiB = KiB * KiB;
  return bytes < MiB ? `${(bytes / KiB).toFixed(1)} KiB` : `${(bytes / MiB).toFixed(1)} MiB`;
}

function quadText({ quad: [left, bottom, right, top] }) {
  return `${rounded(right - left)} × ${rounded(top - bottom)} m`;
}

const pixelsText = ({ rect }, level = 0) => `${Math.ceil(rect[2] / 2 ** level)} × ${Math.ceil(rect[3] / 2 ** level)} px`;
const levelCount = (page) => page.pictures.color.length;
const chosenLevel = (page) => Math.min(Number(byId("level").value), levelCount(page) - 1);
const pageOf = (sprite) => app.pages[sprite.frames[0].page];
const cameraOf = (sprite) => app.cameras.get(sprite.key) ?? restingCamera(sprite);

function restingCamera(sprite) {
  return sprite.grid ? { yaw: 0, pitch: 0 } : sprite.frames[0];
}

/** The frame that was baked from nearest to where the user has turned the sprite's camera. */
function frameOf(sprite) {
  const camera = cameraOf(sprite);
  const wanted = direction(camera);
  const nearness = (frame) => dot(direction(frame), wanted);
  return sprite.frames.reduce((best, frame) => (nearness(frame) > nearness(best) ? frame : best));
}
