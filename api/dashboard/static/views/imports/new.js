// Pasting or dropping a list, and the imports so far.

import { to } from "../../address.js";
import { request } from "../../api/request.js";
import { fill, h } from "../../dom.js";
import { count } from "../../format.js";
import { collectorNotice } from "../../parts/collector-notice.js";
import { icon } from "../../parts/icons.js";
import { header, section, when } from "../../parts/layout.js";
import { paged, table } from "../../parts/lists.js";
import { empty, region } from "../../parts/states.js";
import { preview } from "./preview.js";
import { RUN, runName, runStatus } from "./run.js";

const RUNS = `query Runs($workspace: ID!, $after: String) {
  workspace(id: $workspace) {
    importRuns(first: 10, after: $after) { nodes { ...Run } pageInfo { hasNextPage endCursor } }
  }
} ${RUN}`;

const EXAMPLE = "https://www.instagram.com/handle/\n@another_handle";

/** @param {Context} context */
export function importView(context) {
  const shown = h("div", { class: "slot", tabindex: -1 });

  /** @param {File | undefined} file */
  function look(file) {
    if (!file) return;
    fill(shown, preview(file, context));
    shown.focus();
  }

  return [
    header("Import", `Add profiles to ${context.workspace.name}`),
    collectorNotice(context, "takingImports"),
    h(
      "div",
      "sections",
      h("div", "halves", dropZone(look, context.signal), pasteBox(look)),
      shown,
      earlier(context),
    ),
  ];
}

/** A file may be dropped anywhere in the window. @param {(file?: File) => void} look @param {AbortSignal} signal */
function dropZone(look, signal) {
  const input = h("input", { type: "file", class: "unseen" });
  const zone = h(
    "label",
    "drop",
    input,
    icon("upload"),
    h("strong", {}, "Drop a file, or choose one"),
    h("span", "note", "CSV, TSV, Excel, a plain list, or Instagram's data export. Up to 20 MiB."),
  );
  input.addEventListener("change", () => {
    look(input.files?.[0]);
    input.value = "";
  });

  /** @param {DragEvent} event */
  function drag(event) {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    zone.classList.toggle("over", event.type === "dragover");
    if (event.type === "drop") look(event.dataTransfer.files[0]);
  }
  addEventListener("dragover", drag, { signal });
  addEventListener("dragleave", drag, { signal });
  addEventListener("drop", drag, { signal });
  return zone;
}

/** Pasted text goes as a file, so that cells from a spreadsheet work too. @param {(file: File) => void} look */
function pasteBox(look) {
  const text = h("textarea", {
    required: true,
    rows: 4,
    placeholder: EXAMPLE,
    spellcheck: "false",
  });
  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    look(new File([text.value], "Pasted list"));
  }
  const field = h("label", "field", "Or paste links or handles", text);
  return h(
    "form",
    { class: "card padded stack", onsubmit },
    field,
    h("div", "actions", h("button", "button", "Preview")),
  );
}

/** @param {Context} context */
function earlier({ workspace, signal }) {
  /** @param {string | null} after @returns {Promise<Page<Run>>} */
  const read = async (after) =>
    (await request(RUNS, { workspace: workspace.id, after })).workspace.importRuns;
  /** @type {import("../../parts/lists.js").Column<Run>[]} */
  const columns = [
    {
      label: "List",
      kind: "main",
      cell: (run) => h("a", { href: to("run", { id: run.id }) }, runName(run)),
    },
    { label: "Status", cell: runStatus },
    { label: "Imported", kind: "number", cell: ({ succeeded }) => count(succeeded) },
    { label: "Skipped", kind: "number wide", cell: ({ skipped }) => count(skipped) },
    { label: "Failed", kind: "number wide", cell: ({ failed }) => count(failed) },
    { label: "Started", kind: "number wide quiet", cell: ({ createdAt }) => when(createdAt) },
  ];
  const none = () => empty("No imports yet", "Drop or paste a list above.");
  return section(
    "Earlier imports",
    null,
    h(
      "div",
      "card",
      region(signal, () => paged(read, table(columns), none)),
    ),
  );
}
