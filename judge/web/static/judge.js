// Every page works without this script. It keeps pages up to date, and saves some typing.
"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const sent = new Map(); // each live part's markup, as the server last sent it
const FULL_DATE = {
  weekday: "short",
  year: "numeric",
  month: "short",
  day: "numeric",
  hour: "numeric",
  minute: "2-digit",
  timeZoneName: "short",
};

function decorate(part) {
  for (const time of all("time", part)) {
    const moment = new Date(time.dateTime);
    const isToday = moment.toDateString() === new Date().toDateString();
    const brief = { timeStyle: "short", dateStyle: isToday ? undefined : "medium" };
    time.textContent = moment.toLocaleString([], time.matches(".date") ? FULL_DATE : brief);
  }
  // A countdown goes by the server's clock, since this machine's may be wrong.
  for (const clock of all("[data-left]", part)) clock.until = Date.now() + 1000 * clock.dataset.left;
}

function tick() {
  for (const clock of all("[data-left]")) {
    const left = Math.max(0, Math.ceil((clock.until - Date.now()) / 1000));
    const days = Math.floor(left / 86400);
    const rest = new Date(1000 * left).toISOString().slice(11, 19).replace(/^0/, "");
    clock.textContent = (days ? `${days} d ` : "") + rest;
  }
}

function replace(old, fresh) {
  const isInUse = all("textarea", old).some((box) => box.value || box === document.activeElement);
  if (!fresh || isInUse || sent.get(old.id) === fresh.outerHTML) return;
  sent.set(old.id, fresh.outerHTML);
  const stops = "a, button, summary, [tabindex]";
  const focused = all(stops, old).indexOf(document.activeElement);
  const scrolled = all(".scroll", old).map((box) => box.scrollLeft);
  old.replaceWith(fresh);
  decorate(fresh);
  all(stops, fresh)[focused]?.focus({ preventScroll: true });
  all(".scroll", fresh).forEach((box, index) => (box.scrollLeft = scrolled[index] ?? 0));
}

// Fetches the page again as often as its parts ask, in seconds, and swaps in those that changed.
async function follow() {
  const url = document.body.dataset.url;
  while (url && all("[data-live]").length) {
    const wait = Math.min(...all("[data-live]").map((part) => part.dataset.live));
    await new Promise((wake) => setTimeout(wake, 1000 * (document.hidden ? 4 * wait : wait)));
    const reply = await fetch(url).catch(() => null);
    const text = reply?.ok && !reply.redirected && (await reply.text().catch(() => ""));
    document.getElementById("offline").hidden = Boolean(text);
    if (!text) {
      await new Promise((wake) => setTimeout(wake, 2000));
      continue;
    }
    const page = new DOMParser().parseFromString(text, "text/html");
    document.title = page.title;
    for (const part of all("[data-live]")) replace(part, page.getElementById(part.id));
  }
}

function addCopyButton(figure) {
  const button = Object.assign(document.createElement("button"), { className: "plain" });
  button.textContent = "Copy";
  button.onclick = () => {
    const text = figure.querySelector("pre");
    getSelection().selectAllChildren(text); // over plain HTTP there is no clipboard but this one
    navigator.clipboard ? navigator.clipboard.writeText(text.textContent) : document.execCommand("copy");
  };
  figure.querySelector("figcaption").append(button);
}

document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.target.closest("details, form")?.querySelector("button")?.click();
});

// A second click on Submit would cost a second try.
document.addEventListener("submit", (event) => {
  if (event.target.sentAt > Date.now() - 1500) event.preventDefault();
  else event.target.sentAt = Date.now();
});

document.querySelector("[name=files]")?.addEventListener("change", ({ target }) => {
  const { code, language } = target.form.elements;
  code.disabled = target.files.length > 0;
  const takes = (option) =>
    option?.dataset.extensions?.split(" ").some((end) => target.files[0]?.name.endsWith(end));
  const fitting = [language.selectedOptions[0], ...language.options].find(takes);
  if (fitting) language.value = fitting.value;
});

for (const part of all("[data-live]")) sent.set(part.id, part.outerHTML);
all("article .sides figure:first-child").forEach(addCopyButton);
decorate(document);
setInterval(tick, 250);
follow();
