// Every view's state is in the address: #/watchers?search=food&workspace=ID.

export function current() {
  const [, path, query] = location.hash.match(/^#\/?([^?]*)\??(.*)$/) ?? [];
  return { path: path || "watchers", params: new URLSearchParams(query) };
}

/**
 * The address of a view, in the current workspace.
 * @param {string} path
 * @param {Params} [params]
 */
export function to(path, params = {}) {
  return address(path, { workspace: current().params.get("workspace"), ...params });
}

/** Notes a view's state without opening the view again. @param {Params} changes */
export function remember(changes) {
  const { path, params } = current();
  history.replaceState(null, "", address(path, { ...Object.fromEntries(params), ...changes }));
}

/** @param {string} path @param {Params} params */
function address(path, params) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(params)) if (value) query.set(name, value);
  return `#/${path}${query.size ? `?${query}` : ""}`;
}

/**
 * A parameter that must be one of a few.
 * @param {string} name
 * @param {Record<string, unknown>} choices
 * @param {string} [usual] By default the first.
 */
export function choice(name, choices, usual = Object.keys(choices)[0]) {
  return Object.keys(choices).find((key) => key === current().params.get(name)) ?? usual;
}
