// Sends the chosen backup file to the tower.

import { post, toast } from "/static/send.js";

const chooser = document.getElementById("backup-file");
const progress = document.getElementById("restoring");

chooser.addEventListener("change", async () => {
  const [file] = chooser.files;
  chooser.value = "";
  if (!file || !confirm(`Replace the log and the sheets with those in ${file.name}? The present ones are kept.`)) return;
  chooser.disabled = true;
  progress.hidden = false;
  try {
    const restored = await post("/api/restore", file);
    location.assign(`/data?restored=${restored.rolls}`);
  } catch (error) {
    toast(error.message, true);
  } finally {
    chooser.disabled = false;
    progress.hidden = true;
  }
});
