// The games that the server offers, and game specs as text.

import { capitalised } from "./dom.js";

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

/**
 * The preset with the same board, whatever the other parameters are.
 * @param {string} spec
 * @param {string[]} [ignored] Further parameters that may differ.
 */
export function presetOf(spec, ignored = []) {
  const { parameters, presets } = entryOf(spec);
  const boardKeys = parameters.filter(({ replaces }) => replaces).map(({ name }) => name);
  const presetKeys = presets.flatMap((preset) => [...readSpec(preset.spec).values.keys()]);
  const keys = [...(boardKeys.length > 0 ? boardKeys : presetKeys), "data"];
  const telling = keys.filter((key) => key !== "seed" && !ignored.includes(key));
  const boardOf = (/** @type {string} */ text) =>
    String(telling.map((key) => readSpec(text).values.get(key)));
  return presets.find((preset) => boardOf(preset.spec) === boardOf(spec));
}

/** @param {string} spec */
export function titleOf(spec) {
  const [first] = entryOf(spec).presets;
  const preset = presetOf(spec) ?? presetOf(spec, ["size"]);
  return preset && preset !== first ? `${first.title} · ${preset.title}` : first.title;
}

/**
 * Such as "Japanese rules", in a game that has several rule sets.
 * @param {string} spec
 */
export function ruleSetOf(spec) {
  const parameter = entryOf(spec).parameters.find(({ name }) => name === "rules");
  const name = parameter && (readSpec(spec).values.get("rules") ?? parameter.default)?.toLowerCase();
  return name ? `${name === "aga" ? "AGA" : capitalised(name)} rules` : "";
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
