import { mutate, request } from "../../api/request.js";
import { fill, h } from "../../dom.js";
import { words } from "../../format.js";
import { action, segments, select, setting } from "../../parts/controls.js";
import { IDENTITY, identity } from "../../parts/identity.js";
import { badge, header, outside } from "../../parts/layout.js";
import { paged, table } from "../../parts/lists.js";
import { empty, region } from "../../parts/states.js";

const LINKS = `query Links($status: LinkStatus!, $platform: LinkPlatform, $after: String) {
  profileLinks(status: $status, platform: $platform, first: 50, after: $after) {
    nodes { id url kind status handle profile { ...Identity } target { ...Identity } }
    pageInfo { hasNextPage endCursor }
  }
} ${IDENTITY}`;
const APPROVE = `mutation Approve($id: ID!) {
  approveProfileLink(linkId: $id) { link { status } errors { message } }
}`;
const REJECT = `mutation Reject($id: ID!) {
  rejectProfileLink(linkId: $id) { link { status } errors { message } }
}`;

const STATUSES = { PENDING: "To review", APPROVED: "Approved", REJECTED: "Rejected" };
const PLATFORMS = { INSTAGRAM: "To Instagram", all: "To any site" };

/**
 * @typedef {{
 *   id: string, url: string, kind: string, status: string, handle: string | null,
 *   profile: Identity, target: Identity | null
 * }} Link
 */

/** @type {import("../../parts/lists.js").Column<Link>[]} */
const COLUMNS = [
  { label: "From", kind: "half", cell: ({ profile }) => identity(profile) },
  {
    label: "To",
    kind: "half",
    cell: ({ target, url, handle }) =>
      target
        ? identity(target)
        : h("span", "destination", outside(url, handle ? `@${handle}` : url)),
  },
  { label: "As", kind: "wide quiet", cell: ({ kind }) => (kind === "URL" ? "Address" : "Mention") },
  { label: "Review", kind: "bare", cell: review },
];

/** @param {Context} context */
export function linksView({ signal }) {
  const rows = region(signal, draw);
  const status = setting(segments, "Status", STATUSES, rows.reload);
  const platform = setting(select, "Platform", PLATFORMS, rows.reload);

  function draw() {
    const filter = {
      status: status.value(),
      platform: platform.value() === "all" ? null : platform.value(),
    };
    const read = async (/** @type {string | null} */ after) =>
      (await request(LINKS, { ...filter, after })).profileLinks;
    return paged(read, table(COLUMNS), () =>
      empty("No such links", "Links and mentions are found in bios as profiles are scraped."),
    );
  }

  return [
    header(
      "Links",
      "An approved link relates two profiles more strongly; a rejected one not at all",
    ),
    h("div", "toolbar", status.element, platform.element),
    h("div", "card", rows),
  ];
}

/** The row stays after a verdict, so that a slip can be undone. @param {Link} link */
function review({ id, status }) {
  const verdicts = h("div", { class: "actions verdicts", tabindex: -1 });

  /** @param {string} label @param {string} mutation */
  const verdict = (label, mutation) =>
    action(
      label,
      async () => {
        show((await mutate(mutation, { id })).link.status);
        verdicts.focus();
      },
      { class: "button small" },
    );

  /** @param {string} now */
  function show(now) {
    fill(
      verdicts,
      now === "APPROVED" ? badge(words(now), "good") : verdict("Approve", APPROVE),
      now === "REJECTED" ? badge(words(now), "bad") : verdict("Reject", REJECT),
    );
  }

  show(status);
  return verdicts;
}
