// The forms whose fields are not yet in the shape that their command takes, and importing a sheet.

import { post, toast } from "/static/send.js";

// Only what was edited is sent, so that drive spent while the form was open stays spent.
function changes(now, was) {
  const isMapping = (value) => value?.constructor === Object;
  const canonical = (value) => JSON.stringify([value].flat().map((each) => (isMapping(each) ? Object.entries(each).sort() : each)));
  return Object.fromEntries(Object.entries(now).flatMap(([key, value]) => {
    if (isMapping(value)) return [[key, changes(value, was[key])]];
    return canonical(value) === canonical(was[key]) ? [] : [[key, value]];
  }));
}

const shapers = {
  sheet(body, form) {
    body.sheet.scars = Object.values(body.sheet.scars).filter((scar) => scar.harm || scar.text);
    if (form.dataset.was) body.sheet = changes(body.sheet, JSON.parse(form.dataset.was));
  },
  circle(body) {
    body.milestones = (body.milestones.match(/\d+/g) ?? []).map(Number);
  },
  "end-assignment"(body, form) {
    body.yes_answers = form.querySelectorAll("[type=checkbox]:checked").length;
  },
};

document.addEventListener("tower:send", ({ target, detail }) => shapers[target.getAttribute("id")]?.(detail, target));

// A phone keyboard's Enter key would send the sheet after its first line.
document.getElementById("sheet")?.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("input")) return;
  event.preventDefault();
  event.target.blur();
});

document.getElementById("import")?.addEventListener("change", async ({ target }) => {
  try {
    const receipt = await post("/api/investigators", target.files[0]);
    location.assign(`/play/${receipt.investigator_id}`);
  } catch (error) {
    toast(error.message, true);
    target.value = "";
  }
});
