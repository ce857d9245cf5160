import { element, show } from "./elements.js";
import { load, save } from "./state.js";
import { status } from "./status.js";

const pause = element("pause", HTMLButtonElement);
const resume = element("resume", HTMLButtonElement);

pause.addEventListener("click", () => save({ isPaused: true }));
resume.addEventListener("click", () => save({ isPaused: false, wall: null }));
element("options", HTMLButtonElement).addEventListener("click", () => {
  chrome.runtime.openOptionsPage();
});
chrome.storage.local.onChanged.addListener(render);
setInterval(render, 1000);
render();

async function render() {
  const state = await load();
  const { title, detail, badge } = status(state, Date.now());
  show("title", title);
  show("detail", detail);
  show("collected", state.collected);
  show("failed", state.failed);
  show("undelivered", state.report ? 1 : 0);
  show("latest", state.latest ?? "");
  document.body.dataset.badge = badge;
  resume.hidden = !state.isPaused && !state.wall;
  pause.hidden = !state.options || !resume.hidden;
  element("instagram", HTMLElement).hidden = !state.wall;
}
