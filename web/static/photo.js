// Sends the chosen photo to be read, and shows the reading.

import { post } from "./send.js";

const input = document.getElementById("picture");
const reading = document.getElementById("reading");

function say(words, className) {
  reading.replaceChildren(Object.assign(document.createElement("p"), { className, textContent: words }));
}

input.addEventListener("change", async () => {
  const [file] = input.files;
  const most = Number(input.dataset.mostBytes);
  if (!file) return;
  say("Reading…", "notice");
  try {
    if (file.size > most) throw new Error(`That photo is larger than ${most / 2 ** 20} MB.`);
    reading.innerHTML = (await post("/photo", file)).html;
    reading.scrollIntoView();
  } catch (error) {
    say(error.message, "notice fault");
  }
  input.value = "";
});
