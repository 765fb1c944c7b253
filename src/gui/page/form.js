// The form for a game's board and rules, built from its declared parameters.

import { freshSeed, fromBase64url, presetOf, readSpec, textOf, toBase64url, writeSpec } from "./catalogue.js";
import { button, capitalised, html, options } from "./dom.js";
import { rules } from "./table.js";

const GENERATED_SIZES = ["11", "15", "21", "31", "45", "63"];

/**
 * @typedef {object} Field
 * @property {HTMLElement} element
 * @property {() => string} read The value for a spec. An empty one is left out.
 * @property {(value: string | undefined) => void} write
 */

/**
 * A value as people type it, as a spec has it: `9 × 7` and `6,5` are sizes, and `6,5` is a number too.
 * @param {Parameter["kind"]} kind
 * @param {string} text
 */
function tidied(kind, text) {
  if (kind === "size") return text.replace(/\s*[x×*,]\s*|\s+/gi, "x");
  if (kind === "text") return text.replace(/\s*,\s*/g, "+");
  return text.replaceAll(",", ".").replace("−", "-");
}

/**
 * @param {Parameter} parameter
 * @returns {Field}
 */
function plainField({ name, kind, choices, help, values, default: usual }) {
  const offered = kind === "flag" ? ["false", "true"] : choices;
  const inputmode = kind === "integer" && "numeric";
  // A choice with no default of its own follows the other fields until one is made.
  const automatic = usual ? [] : [html("option", { value: "" }, "automatic")];
  const input = offered
    ? html("select", { name }, ...automatic, ...options(offered, usual ?? ""))
    : html("input", {
        name,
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
    read: () => (offered && input.value === usual ? "" : tidied(kind, input.value.trim())),
    write: (value) => (input.value = offered ? (value?.toLowerCase() ?? usual ?? "") : (value ?? "")),
  };
}

/**
 * A file's text: pasted, opened or, where the game can, generated.
 * @param {Parameter} parameter
 * @param {string} game
 * @returns {Field}
 */
function fileField({ help }, game) {
  const area = html("textarea", {
    name: "file",
    rows: 4,
    wrap: "off",
    spellcheck: "false",
    placeholder: "Paste it here",
    "aria-label": help,
  });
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
    read: () => area.value.trim() && toBase64url(new TextEncoder().encode(area.value)),
    write: (data) => (area.value = data ? textOf(fromBase64url(data)) : ""),
  };
}

/** @param {Parameter} parameter */
const keyOf = ({ kind, name }) => (kind === "file" ? "data" : name);

/** Nothing that was entered is erased. Where two fields name the board, the later counts, and the other fades. */
export class Form {
  /** @type {Map<Parameter, Field>} */
  #fields = new Map();
  /** The fields that a preset leaves as they are, unless it sets them. @type {Set<Parameter>} */
  #entered = new Set();
  /** The names of the fields that are set aside. @type {Set<string>} */
  #idle = new Set();
  #hasOwnSize = false;

  /**
   * @param {GameEntry} entry
   * @param {string} spec
   */
  constructor(entry, spec) {
    this.entry = entry;
    const { values } = readSpec(spec);
    for (const parameter of entry.parameters) {
      const [key, field] = [
        keyOf(parameter),
        parameter.kind === "file" ? fileField(parameter, entry.name) : plainField(parameter),
      ];
      const isPreset =
        key === "seed" ||
        entry.presets.some((preset) => readSpec(preset.spec).values.get(key) === values.get(key));
      const isImplied = entry.parameters.some(
        ({ name, implies }) => values.has(name) && implies?.[key] === values.get(key),
      );
      if (!isPreset && !isImplied) this.#entered.add(parameter);
      field.write(values.get(key));
      field.element.addEventListener("input", () => this.#enter(parameter));
      this.#fields.set(parameter, field);
    }
    this.#redraw();
  }

  get elements() {
    return [...this.#fields.values()].map((field) => field.element);
  }

  get spec() {
    const active = [...this.#fields].filter(([{ name }, field]) => field.read() && !this.#idle.has(name));
    return writeSpec(
      this.entry.name,
      active.map(([parameter, field]) => [keyOf(parameter), field.read()]),
    );
  }

  /** @param {string} spec */
  applyPreset(spec) {
    const { values } = readSpec(spec);
    this.#idle.clear();
    for (const [parameter, field] of this.#fields) {
      const value = values.get(keyOf(parameter));
      const isKept = value === undefined && this.#entered.has(parameter);
      // Every preset names a whole board.
      if (isKept && parameter.replaces && !parameter.choices) this.#idle.add(parameter.name);
      else if (!isKept || parameter.replaces) {
        field.write(value);
        this.#entered.delete(parameter);
      }
    }
    for (const parameter of this.#fields.keys()) this.#imply(parameter, values);
    this.#redraw();
  }

  /** @param {Parameter} parameter */
  #enter(parameter) {
    const [{ name, replaces = [], ownSize, choices }, value] = [
      parameter,
      this.#fields.get(parameter)?.read() ?? "",
    ];
    this.#entered.add(parameter);
    this.#idle.delete(name);
    for (const other of replaces) this.#idle[value || choices ? "add" : "delete"](other);
    this.#imply(parameter, readSpec(presetOf(this.spec)?.spec ?? "").values);
    if (ownSize && (ownSize.includes(value) || this.#hasOwnSize)) this.#resize(ownSize.includes(value));
    this.#redraw();
  }

  /**
   * Fills in the fields that follow from this one, or empties them again.
   * @param {Parameter} parameter
   * @param {Map<string, string>} preset What they hold otherwise.
   */
  #imply(parameter, preset) {
    const isSet = !["", parameter.default].includes(this.#fields.get(parameter)?.read() ?? "");
    for (const [other, field] of this.#fields) {
      const implied = parameter.implies?.[other.name];
      if (implied && !this.#entered.has(other)) field.write(isSet ? implied : preset.get(other.name));
    }
  }

  /**
   * A size does not carry over to or from a board that counts it in its own way.
   * @param {boolean} isOwn
   */
  #resize(isOwn) {
    const usual = readSpec(this.entry.presets[0].spec).values.get("size");
    for (const [{ name }, field] of this.#fields) if (name === "size") field.write(isOwn ? undefined : usual);
    this.#idle.delete("size");
  }

  #redraw() {
    this.#hasOwnSize = [...this.#fields].some(([{ ownSize }, field]) => ownSize?.includes(field.read()));
    for (const [{ name, default: usual }, { element, read }] of this.#fields) {
      element.classList.toggle("idle", this.#idle.has(name) && Boolean(read()));
      if (name === "size")
        element
          .querySelector("input")
          ?.setAttribute("placeholder", this.#hasOwnSize ? "its own" : (usual ?? ""));
    }
  }
}
