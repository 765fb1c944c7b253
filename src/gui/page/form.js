// The form for a game's board and rules, built from its declared parameters.

import { freshSeed, fromBase64url, readSpec, textOf, toBase64url, writeSpec } from "./catalogue.js";
import { button, capitalised, html, options } from "./dom.js";
import { rules } from "./table.js";

const GENERATED_SIZES = ["11", "15", "21", "31", "45", "63"];

/** @typedef {{ element: HTMLElement, read: () => [string, string] }} Field An empty value is left out. */

/**
 * @param {Parameter} parameter
 * @param {string | undefined} value
 * @returns {Field}
 */
function plainField({ name, kind, choices, help, values, default: usual }, value) {
  const offered = kind === "flag" ? ["false", "true"] : choices;
  const inputmode = kind === "integer" && "numeric";
  const input = offered
    ? html("select", { name }, ...options(offered, value?.toLowerCase() ?? usual ?? ""))
    : html("input", {
        name,
        value,
        inputmode,
        placeholder: usual ?? "",
        title: values,
        autocapitalize: "off",
        spellcheck: "false",
      });
  return {
    element: html(
      "label",
      { class: "field" },
      html("span", {}, capitalised(name)),
      input,
      html("small", {}, capitalised(help)),
    ),
    read: () => [name, offered && input.value === usual ? "" : input.value.trim()],
  };
}

/**
 * A file's text: pasted, opened or, where the game can, generated.
 * @param {Parameter} parameter
 * @param {string} game
 * @param {string | undefined} data
 * @returns {Field}
 */
function fileField({ help }, game, data) {
  const area = html("textarea", {
    name: "file",
    rows: 4,
    wrap: "off",
    spellcheck: "false",
    placeholder: "Paste it here",
    "aria-label": help,
  });
  area.value = data ? textOf(fromBase64url(data)) : "";
  const fill = (/** @type {string} */ text) => {
    area.value = text;
    area.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const chooser = html("input", { type: "file", hidden: true });
  chooser.addEventListener("change", async () => {
    const [file] = chooser.files ?? [];
    if (file) fill(textOf(new Uint8Array(await file.arrayBuffer())));
    chooser.value = "";
  });
  const size = html("select", { "aria-label": "Size to generate" }, ...options(GENERATED_SIZES, "15"));
  const generate = async () =>
    fill(
      (
        await rules.ask({ spec: game, start: null, moves: [] }, [`generate ${size.value} ${freshSeed()}`])
      ).join("\n"),
    );
  const generator = html(
    "span",
    { class: "generator" },
    button({ class: "action" }, generate, "Generate"),
    size,
  );
  const tools = html(
    "div",
    { class: "row" },
    button({ class: "action" }, () => chooser.click(), "Open a file"),
    generator,
    chooser,
  );
  return {
    element: html(
      "div",
      { class: "field wide" },
      html("span", {}, "File"),
      tools,
      area,
      html("small", {}, capitalised(help)),
    ),
    read: () => ["data", area.value.trim() && toBase64url(new TextEncoder().encode(area.value))],
  };
}

/**
 * Fills `parent` with the fields of `entry` as `spec` sets them, and gives a way to read the spec back.
 * @param {HTMLElement} parent
 * @param {GameEntry} entry
 * @param {string} spec
 */
export function buildForm(parent, entry, spec) {
  const { values } = readSpec(spec);
  const fields = entry.parameters.map((parameter) =>
    parameter.kind === "file"
      ? fileField(parameter, entry.name, values.get("data"))
      : plainField(parameter, values.get(parameter.name)),
  );
  parent.replaceChildren(...fields.map((field) => field.element));
  return () =>
    writeSpec(
      entry.name,
      fields.map((field) => field.read()).filter(([, value]) => value),
    );
}
