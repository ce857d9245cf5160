// What an import would do, before anything is stored.

import { ApiError, mutate } from "../../api/request.js";
import { h } from "../../dom.js";
import { count, plural } from "../../format.js";
import { action } from "../../parts/controls.js";
import { badge, section, stats } from "../../parts/layout.js";
import { table } from "../../parts/lists.js";
import { notice, region } from "../../parts/states.js";
import { PROBLEM_COLUMNS, startImport } from "./run.js";

const PREVIEW = `mutation Preview($input: ImportWatchersInput!) {
  previewImport(input: $input) {
    preview {
      sheet column nameColumn total profiles alreadyWatched repeats invalid handles
      problems { row input message }
    }
    errors { code message field }
  }
}`;

const MAX_BYTES = 20 * 2 ** 20;
const PLACES = { sheet: "Sheet", column: "Column", nameColumn: "Name column" };

/** @param {File} file @param {Context} context */
export function preview(file, { workspace, signal }) {
  const heading = `Preview: ${file.name}`;
  if (file.size > MAX_BYTES) {
    return section(
      heading,
      null,
      notice("bad", "The file is over 20 MiB. Split it, or import it with postbox import."),
    );
  }
  /** @type {Params} Where in the file the user says the profiles are. */
  let chosen = {};

  const result = region(signal, async () => {
    const input = { workspaceId: workspace.id, file: null, ...chosen };
    try {
      const { preview } = await mutate(PREVIEW, { input }, file);
      const isTable = preview.column || preview.sheet;
      return h("div", "stack", isTable && places(preview, false), findings(preview, input, file));
    } catch (error) {
      if (!(error instanceof ApiError) || error.code === "UNAVAILABLE") throw error;
      return h(
        "div",
        "stack",
        notice("bad", error.message),
        places({}, /column|sheet/i.test(`${error.field} ${error.message}`)),
      );
    }
  });

  /** @param {Params} found @param {boolean} open */
  function places(found, open) {
    const fields = Object.entries(PLACES).map(([name, label]) =>
      h(
        "label",
        "field",
        label,
        h("input", { name, value: chosen[name], placeholder: found[name] }),
      ),
    );
    const form = h("form", "toolbar", fields, h("button", "button", "Read again"));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      chosen = Object.fromEntries(
        [...new FormData(form)].map(([name, text]) => [name, String(text).trim() || null]),
      );
      result.reload();
    });
    const source = Object.entries(PLACES).flatMap(([name, label]) =>
      found[name] ? [`${label}: ${found[name]}`] : [],
    );
    return h(
      "details",
      { open },
      h("summary", "quiet", source.join(" · ") || "Choose a sheet or column"),
      form,
    );
  }

  return section(heading, null, result);
}

/**
 * @param {{ profiles: number, alreadyWatched: number, repeats: number, invalid: number,
 *   handles: string[], problems: import("./run.js").Problem[] }} preview
 * @param {object} input
 * @param {File} file
 */
function findings({ profiles, alreadyWatched, repeats, invalid, handles, problems }, input, file) {
  const fresh = profiles - alreadyWatched;
  const further = profiles - handles.length;
  // If the answer is lost and the user clicks again, the server gives the same run.
  const idempotencyKey = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const start = () => startImport({ ...input, idempotencyKey }, file);
  const label = fresh ? `Import ${plural(fresh, "profile")}` : "Import anyway";
  return [
    stats(
      ["New profiles", count(fresh)],
      ["Already watched", count(alreadyWatched)],
      ["Repeats", count(repeats)],
      ["Not a profile", count(invalid)],
    ),
    profiles > 0 && h("div", {}, action(label, start, { class: "button primary" })),
    h(
      "p",
      "terms",
      handles.map((handle) => badge(`@${handle}`)),
      further > 0 && h("span", "note", `and ${count(further)} more`),
    ),
    invalid > 0 && [
      h(
        "h3",
        {},
        invalid > problems.length
          ? `The first ${problems.length} rows that will fail`
          : "Rows that will fail",
      ),
      h("div", "card", table(PROBLEM_COLUMNS, problems).element),
    ],
  ];
}
