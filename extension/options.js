import { element, show } from "./elements.js";
import { ServerError, whoAmI } from "./postbox.js";
import { DEFAULT_PACE_SECONDS, load, save } from "./state.js";

const server = element("server", HTMLInputElement);
const token = element("token", HTMLInputElement);
const pace = element("pace", HTMLInputElement);
const submit = element("save", HTMLButtonElement);

const saved = (await load()).options;
server.value = saved?.server ?? "http://127.0.0.1:8000";
token.value = saved?.token ?? "";
pace.valueAsNumber = saved?.paceSeconds ?? DEFAULT_PACE_SECONDS;
element("fields", HTMLFieldSetElement).disabled = false;

element("form", HTMLFormElement).addEventListener("submit", async (event) => {
  event.preventDefault();
  submit.disabled = true;
  show("problem", "");
  show("outcome", "Checking…");
  try {
    const options = {
      server: address(server.value),
      token: token.value.trim(),
      paceSeconds: pace.valueAsNumber,
    };
    const { name } = await whoAmI(options);
    await save({ options, outage: null });
    show("outcome", `Saved. This browser collects as ${name}.`);
  } catch (error) {
    if (!(error instanceof ServerError)) throw error;
    show("outcome", "");
    show("problem", `Not saved. ${error.message}`);
  } finally {
    submit.disabled = false;
  }
});

/**
 * People paste the dashboard's link, or the API's.
 * @param {string} text
 */
function address(text) {
  const { origin, pathname } = new URL(text);
  return origin + pathname.replace(/(\/graphql)?\/*$/, "");
}
