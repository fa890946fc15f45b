// Keeps every [data-live] part of the page current, and says when the tower is lost.

import { morph } from "./morph.js";

const SILENCE_MS = 12000; // over two missed heartbeats
const RETRY_MS = 1500;

const parts = [...document.querySelectorAll("[data-live]")];
const query = new URLSearchParams(parts.map((part) => ["part", part.dataset.live]));
let source, timer, failures = 0, said = saying();

function saying() {
  return [...document.querySelectorAll("[data-say]")].map((speaker) => [speaker.id, speaker.dataset.say]);
}

function announce() {
  const now = saying();
  const news = now.filter((line) => !said.some((old) => String(old) === String(line)));
  said = now;
  // A new node, so that the same outcome twice running is spoken twice.
  const words = document.createTextNode(news.map(([, text]) => text).join(" "));
  if (news.length) document.getElementById("announcer").replaceChildren(words);
}

function showLost(lost) {
  document.body.classList.toggle("lost", lost);
  document.getElementById("lost").hidden = !lost;
}

function heard() {
  failures = 0;
  showLost(false);
  clearTimeout(timer);
  timer = setTimeout(() => { showLost(true); connect(); }, SILENCE_MS);
}

function receive(event) {
  const news = JSON.parse(event.data);
  for (const part of parts) {
    if (part.dataset.live in news.parts) morph(part, news.parts[part.dataset.live]);
  }
  document.body.dataset.revision = news.revision;
  document.body.dataset.connected = "";
  heard();
  announce();
  document.dispatchEvent(new Event("tower:update"));
}

function disconnect() {
  source?.close();
  clearTimeout(timer);
  delete document.body.dataset.connected;
}

async function fail() {
  const refused = source.readyState === EventSource.CLOSED;
  disconnect();
  // The tower ends streams on purpose now and then, so one break is not yet a loss.
  if (failures++) showLost(true);
  timer = setTimeout(connect, failures > 1 ? RETRY_MS : 200);
  const answer = refused && await fetch("/api/me").catch(() => null);
  if (answer?.status === 401) location.assign("/join?stale=1");
}

function connect() {
  disconnect();
  // A sleeping phone loses its stream without any error, so it is closed then and opened on waking.
  if (document.hidden) return;
  source = new EventSource(`/live?${query}`);
  source.onmessage = receive;
  source.onerror = fail;
  source.addEventListener("beat", heard);
  timer = setTimeout(() => { showLost(true); connect(); }, SILENCE_MS);
}

if (parts.length) {
  connect();
  document.addEventListener("visibilitychange", connect);
  addEventListener("online", connect);
  addEventListener("pagehide", disconnect);
  addEventListener("pageshow", (event) => event.persisted && connect());
}
