// Waits at the door until somebody holds the tower's button.

import { post } from "./send.js";

let ticket = "";

async function knock() {
  const answer = !document.hidden && await post("/api/join", { ticket }).catch(() => null);
  if (answer?.standing === "admitted") return location.replace("/");
  document.getElementById("lost").hidden = answer !== null;
  if (answer) {
    ticket = answer.ticket;
    for (const id of ["waiting", "crowded"]) document.getElementById(id).hidden = id !== answer.standing;
  }
  setTimeout(knock, 1000);
}

knock();
