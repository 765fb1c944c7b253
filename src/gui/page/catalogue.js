// The games that the server offers, and game specs as text.

/** @type {Catalogue} */
export const catalogue = await (await fetch(`catalogue.json${location.search}`)).json();

export const freshSeed = () => Math.floor(Math.random() * 1e9);

/** @param {string} spec */
export function readSpec(spec) {
  const [, name, rest] = /^([^:]*):?(.*)$/s.exec(spec) ?? ["", "", ""];
  /** @type {Map<string, string>} */
  const values = new Map();
  for (const [, key, value] of rest.matchAll(/([^=,]+)=([^,]*)/g))
    values.set(key.trim().toLowerCase(), value.trim());
  return { name: name.trim().toLowerCase(), values };
}

/**
 * @param {string} name
 * @param {Iterable<[string, string]>} values
 */
export function writeSpec(name, values) {
  const pairs = [...values].map((pair) => pair.join("="));
  return pairs.length > 0 ? `${name}:${pairs.join(",")}` : name;
}

/** @param {string} spec */
export const entryOf = (spec) =>
  catalogue.games.find((game) => game.name === readSpec(spec).name) ?? catalogue.games[0];

/**
 * The same game, with another seed if it names one.
 * @param {string} spec
 */
export function reseeded(spec) {
  const { name, values } = readSpec(spec);
  return values.has("seed") ? writeSpec(name, values.set("seed", String(freshSeed()))) : spec;
}

/** @param {string} spec */
export function presetOf(spec) {
  const essence = (/** @type {string} */ text) =>
    [...readSpec(text).values]
      .filter(([key]) => key !== "seed")
      .map(String)
      .toSorted()
      .join(" ");
  return entryOf(spec).presets.find((preset) => essence(preset.spec) === essence(spec));
}

/** @param {string} spec */
export function titleOf(spec) {
  const [[first], preset] = [entryOf(spec).presets, presetOf(spec)];
  return preset && preset !== first ? `${first.title} · ${preset.title}` : first.title;
}

/** @param {Uint8Array} bytes */
export function toBase64url(bytes) {
  const letters = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
  return btoa(letters).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** @param {string} data */
export function fromBase64url(data) {
  return Uint8Array.from(atob(data.replaceAll("-", "+").replaceAll("_", "/")), (letter) =>
    letter.charCodeAt(0),
  );
}

/**
 * A file's text, in UTF-8 or, after a byte-order mark, UTF-16.
 * @param {Uint8Array} bytes
 */
export const textOf = (bytes) =>
  new TextDecoder({ 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0]]).decode(bytes);
