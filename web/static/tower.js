// What every page loads.

import "./live.js";
import "./pad.js";
import { post } from "./send.js";

document.addEventListener("click", ({ target }) => {
  const opener = target.closest("[data-open]");
  if (opener) document.getElementById(opener.dataset.open).showModal();
  // A tap on the dialog itself is a tap on the backdrop: its sheet covers the rest.
  if (target.matches("dialog") || target.closest("[data-close]")) target.closest("dialog").close();
  if (target.matches("[data-select]")) target.select();
  if (target.closest("[data-print]")) print();
});

if ("wantsTime" in document.body.dataset) {
  // If it fails, the next page that opens offers the time instead.
  post("/api/commands/set-time", { now: Date.now() / 1000 }).catch(() => {});
}
