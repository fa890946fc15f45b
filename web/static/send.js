// Buttons and forms with data-post send JSON to the tower, and say what came of it.

const ATTEMPTS = 3;
const DOUBLE_TAP_MS = 350;
const line = document.getElementById("toast");
let toastTimer;

// A modal sheet covers everything outside it.
function bringToFront() {
  const top = document.querySelector("dialog[open]") ?? document.body;
  if (line.parentNode !== top) top.append(line);
}

// Redrawing a sheet, or closing it, would take the line along.
document.addEventListener("tower:update", bringToFront);
document.addEventListener("close", bringToFront, { capture: true });

export function toast(words, fault = false) {
  bringToFront();
  line.classList.toggle("failure", fault);
  line.textContent = words;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => { line.textContent = ""; }, 3000 + 50 * words.length);
}

// Resolves to the answer, or throws an Error that is fit to show.
export async function post(path, body = {}) {
  const isCommand = path.startsWith("/api/commands/");
  const isFile = body instanceof Blob;
  // crypto.randomUUID needs https, which a tower on the LAN lacks.
  const id = isCommand && { request_id: crypto.getRandomValues(new Uint32Array(3)).join("-") };
  const request = {
    method: "POST",
    headers: { "Content-Type": isFile ? "application/octet-stream" : "application/json" },
    body: isFile ? body : JSON.stringify({ ...id, ...body }),
  };
  let response;
  // The request id makes a command safe to send again.
  for (let left = isCommand ? ATTEMPTS : 1; left && !response; left--) {
    const signal = isCommand ? AbortSignal.timeout?.(8000) : undefined;
    response = await fetch(path, { ...request, signal }).catch(() => null);
  }
  if (!response) throw new Error("The tower did not answer.");
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(answer.error ?? `The tower answered ${response.status}.`);
  return answer;
}

function valueOf(field) {
  if (field.type === "checkbox" && !field.hasAttribute("value")) return field.checked;
  const isNumber = field.type === "number" || field.type === "range";
  if (field.value === "" && (isNumber || field.matches("[data-json], [data-optional]"))) return undefined;
  if (isNumber) return field.valueAsNumber;
  return "json" in field.dataset ? JSON.parse(field.value) : field.value;
}

function isSent(field, submitter) {
  if (!field.name || field.disabled) return false;
  if (field.type === "submit") return field === submitter;
  return field.checked || !(field.type === "radio" || (field.type === "checkbox" && field.hasAttribute("value")));
}

function addFields(body, form, submitter) {
  for (const field of [...form.elements].filter((each) => isSent(each, submitter))) {
    const value = valueOf(field);
    if (value === undefined) continue;
    const steps = field.name.replace("[]", "").split(".");
    const last = steps.pop();
    const holder = steps.reduce((outer, step) => (outer[step] ??= {}), body);
    holder[last] = field.name.endsWith("[]") ? [...(holder[last] ?? []), value] : value;
  }
}

function finish(element, answer) {
  const words = [element.dataset.done, ...(answer.remarks ?? [])].filter(Boolean).join(" ");
  element.closest("dialog")?.close();
  if (element.matches("form[data-reset]")) element.reset();
  if (words || line.matches(".failure")) toast(words);
  element.dispatchEvent(new CustomEvent("tower:done", { bubbles: true, detail: answer }));
  const then = element.dataset.then;
  if (then === "reload") location.reload();
  else if (then) location.assign(then.replace(/\{(\w+)\}/g, (_, name) => encodeURIComponent(answer[name])));
}

const busy = new WeakSet();

async function send(element, submitter) {
  if (busy.has(element) || (element.dataset.confirm && !confirm(element.dataset.confirm))) return;
  const body = JSON.parse(element.dataset.body);
  if ("revised" in element.dataset) body.revision ??= Number(document.body.dataset.revision);
  if (element.matches("form")) addFields(body, element, submitter);
  element.dispatchEvent(new CustomEvent("tower:send", { bubbles: true, detail: body }));
  busy.add(element);
  element.ariaBusy = "true";
  try {
    finish(element, await post(element.dataset.post, body));
  } catch (error) {
    toast(error.message, true);
  } finally {
    busy.delete(element);
    element.ariaBusy = null;
  }
}

let lastTap = { at: -Infinity };
let lastTouchAt = -Infinity;
document.addEventListener("touchend", (event) => { lastTouchAt = event.timeStamp; }, { passive: true });

// By the second tap of a double tap, the page may have put another button under the finger.
function isDoubleTap(event) {
  const repeats = event.target.closest("[data-repeats]");
  const near = Math.hypot(event.clientX - lastTap.x, event.clientY - lastTap.y) < 24;
  // A mouse counts its clicks; not every phone counts taps.
  const mayBeSecond = event.detail > 1 || lastTouchAt > lastTap.at;
  return !repeats && mayBeSecond && near && event.timeStamp - lastTap.at < DOUBLE_TAP_MS;
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  const sends = button?.matches("[data-post], form[data-post] button:not([type=button])");
  if (!sends) return;
  if (isDoubleTap(event)) return event.preventDefault();
  lastTap = { x: event.clientX, y: event.clientY, at: event.timeStamp };
  if (button.matches("[data-post]")) {
    event.preventDefault();
    send(button);
  }
});

document.addEventListener("submit", (event) => {
  if (!event.target.matches("[data-post]")) return;
  event.preventDefault();
  send(event.target, event.submitter);
});
