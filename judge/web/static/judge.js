// Every page works without this script. It keeps pages up to date, keeps what was typed, and saves
// some typing. A template asks for each of those with an attribute:
//
//   data-live="SECONDS"  on a part with an id: it is fetched again that often
//   data-draft="NAME"    on a field: its value is kept until the server accepts its form
//   data-stays           beside data-draft: it is kept after that too
//   data-shortcut        on a button: Ctrl+Enter presses it. Never give it to one that destroys
//   data-editor          on a textarea: line numbers, Tab and kept indentation
//   data-yields="NAMES"  on a checkbox that stands for files: using one of those fields unticks it
"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const create = (tag, properties) => Object.assign(document.createElement(tag), properties);
const { owner, url } = document.body.dataset; // `owner` stands for the account and its contest
const sent = new Map(); // each live part's markup, as the server last sent it
const TYPED = "textarea, input:not([type=hidden], [type=checkbox], [type=radio])";
const FULL_DATE = {
  weekday: "short",
  year: "numeric",
  month: "short",
  day: "numeric",
  hour: "numeric",
  minute: "2-digit",
  timeZoneName: "short",
};

// Live parts

function decorate(part) {
  for (const time of all("time", part)) {
    const moment = new Date(time.dateTime);
    const isToday = moment.toDateString() === new Date().toDateString();
    const brief = { timeStyle: "short", dateStyle: isToday ? undefined : "medium" };
    time.textContent = moment.toLocaleString([], time.matches(".date") ? FULL_DATE : brief);
  }
  // A countdown goes by the server's clock, since this machine's may be wrong.
  for (const clock of all("[data-left]", part)) clock.until = Date.now() + 1000 * clock.dataset.left;
  all("figure[data-copy]", part).forEach(addCopyButton);
  restoreDrafts(part);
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
  const wouldBeLost = (box) => box.value !== box.defaultValue && !recall(draftKey(box));
  const isInUse = all(TYPED, old).some((box) => box === document.activeElement || wouldBeLost(box));
  if (!fresh || isInUse || sent.get(old.id) === fresh.outerHTML) return;
  sent.set(old.id, fresh.outerHTML);
  const stops = "a, button, select, summary, [tabindex]";
  const focused = all(stops, old).indexOf(document.activeElement);
  const scrolled = all(".scroll", old).map((box) => box.scrollLeft);
  for (const list of all("select[data-draft]", fresh)) fill([list], valuesOf(all("select", old)));
  old.replaceWith(fresh);
  decorate(fresh);
  all(stops, fresh)[focused]?.focus({ preventScroll: true });
  all(".scroll", fresh).forEach((box, index) => (box.scrollLeft = scrolled[index] ?? 0));
}

// Fetches the page again as often as its parts ask, in seconds, and swaps in those that changed.
async function follow() {
  while (url && all("[data-live]").length) {
    const wait = Math.min(...all("[data-live]").map((part) => part.dataset.live));
    await new Promise((wake) => setTimeout(wake, 1000 * (document.hidden ? 4 * wait : wait)));
    const reply = await fetch(url).catch(() => null);
    const isEarly = document.getElementById("early"); // a problem's page is a 404 until the start
    const isPage = reply?.ok || (isEarly && reply?.status === 404);
    const text = isPage && !reply.redirected && (await reply.text().catch(() => ""));
    document.getElementById("offline").hidden = Boolean(text);
    if (!text) {
      await new Promise((wake) => setTimeout(wake, 2000));
      continue;
    }
    const page = new DOMParser().parseFromString(text, "text/html");
    if (page.body.dataset.owner !== owner) return loadAgain();
    if (isEarly && !page.getElementById("early")) return loadAgain();
    document.title = page.title;
    for (const part of all("[data-live]")) replace(part, page.getElementById(part.id));
  }
}

// Drafts
//
// The fields that share a name in data-draft make one draft, as a solution and its language do. It
// is kept in localStorage under its owner, with its `bases`: the text that the server had put in
// those fields when the typing began, and the last copy of the draft that the server sent back.

const draftKey = (field) => `judge ${owner} ${field.dataset.draft}`;
const draftFields = (field) => all("[data-draft]").filter((one) => draftKey(one) === draftKey(field));
const valuesOf = (fields) => Object.fromEntries(fields.map((one) => [one.name, one.value]));
const textOf = (fields, values) =>
  fields.map((one) => (one.matches(TYPED) && values[one.name]) || "").join("\0");

// A browser may refuse storage, or have no room left. This gives undefined then.
function withStorage(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

const recall = (key) => withStorage(() => JSON.parse(localStorage.getItem(key)));

function saveDraft(field) {
  const fields = draftFields(field);
  if (fields.some((one) => one.disabled)) return;
  const draft = { bases: fields[0].draftBases, values: valuesOf(fields) };
  const isKept = withStorage(() => {
    localStorage.removeItem(draftKey(field)); // if the new one does not fit, no older one comes back
    if (field.options || textOf(fields, draft.values) !== draft.bases[0]) {
      localStorage.setItem(draftKey(field), JSON.stringify(draft));
    }
    return true;
  });
  document.getElementById("unkept").hidden = Boolean(isKept);
}

// A choice that its list has lost is put back, for the server to refuse. Falling back on the first
// choice would address a text for one team to everyone.
function fill(fields, values) {
  for (const field of fields) {
    const value = values[field.name];
    const isLost = field.options && ![...field.options].some((one) => one.value === value);
    if (value === undefined || (isLost && !value)) continue;
    if (isLost) field.add(new Option(`${value} (no longer offered)`, value));
    field.value = value;
    field.showLineNumbers?.();
  }
}

// A draft goes back into fields that are empty, or hold one of its bases. If the server has put
// other text there, such as an earlier submission, that is shown, and a button brings the draft back.
function restoreDrafts(part) {
  for (const field of all("[data-draft]", part)) {
    field.setAttribute("autocomplete", "off"); // or Back would refill it, even for another account
    const fields = draftFields(field);
    if (field !== fields.find((one) => part.contains(one))) continue; // once for each draft
    const [served, draft] = [valuesOf(fields), recall(draftKey(field))];
    const text = textOf(fields, served);
    fields[0].draftBases = [text];
    if (!draft) continue;
    const isEmpty = text === textOf(fields, {});
    const isTaken = field.name === "code" && field.form.elements.kept?.checked;
    if (text === textOf(fields, draft.values)) {
      fields[0].draftBases = [draft.bases[0], text];
      fill(fields, draft.values); // for the language
    } else if ((isEmpty || draft.bases.includes(text)) && !isTaken) {
      if (draft.bases.includes(text)) fields[0].draftBases = draft.bases;
      fill(fields, draft.values);
      if (!isEmpty) offer(fields, served, "This is your draft.", "Discard it");
    } else if (textOf(fields, draft.values) !== textOf(fields, {})) {
      offer(fields, draft.values, "You also have a different draft.", "Bring it back");
    }
    field.closest("details")?.setAttribute("open", "");
  }
}

function offer(fields, values, text, action) {
  const note = create("p", { className: "soft", textContent: `${text} ` });
  const button = create("button", { type: "button", className: "plain", textContent: action });
  const box = fields.find((one) => one.matches(TYPED));
  button.onclick = () => {
    fill(fields, values);
    box.dispatchEvent(new Event("input", { bubbles: true }));
    note.remove();
    box.focus();
  };
  note.append(button);
  (box.closest("label") ?? box).after(note);
}

// The server answers a form that it accepts with a redirect, and one that it refuses with a page.
// So a form notes its drafts as it leaves, and the next page drops them if a redirect led to it.
function noteSentDrafts(form) {
  const keys = (selector) => all(selector, form).map(draftKey);
  const ending = keys("[data-draft]").filter((key) => !keys("[data-stays]").includes(key));
  sessionStorage.setItem("judge sent", JSON.stringify(ending));
}

function dropAcceptedDrafts() {
  const keys = JSON.parse(sessionStorage.getItem("judge sent")) ?? [];
  sessionStorage.removeItem("judge sent");
  if (!owner || !performance.getEntriesByType("navigation")[0].redirectCount) return;
  for (const key of keys) localStorage.removeItem(key);
}

function dropAllDrafts() {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(`judge ${owner} `));
  for (const key of keys) localStorage.removeItem(key);
}

document.addEventListener("input", ({ target }) => target.dataset.draft && saveDraft(target));

// Logging out, and Back

function loadAgain() {
  document.body.hidden = true;
  location.reload();
}

// A page that the browser has kept for Back may be of someone who has logged out since. So may one
// in another tab, which learns of that because every page stores its owner.
addEventListener("pageshow", (event) => event.persisted && loadAgain());
addEventListener("storage", ({ key, newValue }) => {
  if (owner && key === "judge owner" && newValue !== owner) loadAgain();
});

// Forms

document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  if (!event.target.closest("form") || event.target.closest("a")) return;
  event.preventDefault(); // the browser itself might press the button that has the focus
  const section = (element) => element.closest("details, form");
  const buttons = all("[data-shortcut]", section(event.target));
  buttons.find((button) => section(button) === section(event.target))?.click();
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  // The server knows a repeated submission however late it comes. This spares the other forms.
  const button = event.submitter ?? form;
  if (button.pressedAt > Date.now() - 1500) return event.preventDefault();
  button.pressedAt = Date.now();
  withStorage(() => (form.id === "logout" ? dropAllDrafts() : noteSentDrafts(form)));
});

// Files that the server has kept from an earlier form give way to what is typed or chosen since.
document.addEventListener("input", ({ target }) => {
  for (const box of all(`[data-yields~="${target.name}"]`)) {
    if (box.form === target.form) box.checked = false;
  }
});

// Files are judged in place of the box's text, so the box is shut for as long as any are chosen.
function followChosenFiles(chooser) {
  const { code, language } = chooser.form.elements;
  const note = document.getElementById("chosen");
  let languageOfCode;
  chooser.onchange = () => {
    if (!code.disabled) languageOfCode = language.value;
    code.disabled = chooser.files.length > 0;
    note.hidden = !code.disabled;
    const takes = (option) =>
      option?.dataset.extensions?.split(" ").some((end) => chooser.files[0]?.name.endsWith(end));
    const fitting = [language.selectedOptions[0], ...language.options].find(takes);
    language.value = fitting?.value ?? languageOfCode;
  };
  note.querySelector("button").onclick = () => {
    chooser.value = "";
    chooser.onchange();
    code.focus();
  };
  chooser.onchange();
}

// The editor

// Unlike a new `value`, this command leaves the browser's undo working.
const type = (text) => document.execCommand(text ? "insertText" : "delete", false, text);
const lineStart = (text, at) => text.slice(0, at).lastIndexOf("\n") + 1;

// One level is what the first indented line begins with: a tab, or two or four spaces.
const indentUnit = (text) => text.match(/^(\t| {4}| {2}(?=\S))/m)?.[0] ?? "    ";

// Moves every line that the selection touches by one level, and keeps the same text selected.
function shiftLines(box, isBackwards) {
  const { value, selectionStart: start, selectionEnd: end } = box;
  const unit = indentUnit(value);
  const from = lineStart(value, start);
  const to = `${value}\n`.indexOf("\n", Math.max(start, end - 1));
  const level = new RegExp(`^(\t| {1,${unit === "\t" ? 4 : unit.length}})`);
  const lines = value.slice(from, to).split("\n");
  const moved = lines.map((line) => (isBackwards ? line.replace(level, "") : line && unit + line));
  const growth = moved.join("\n").length - (to - from);
  if (!growth) return;
  box.setSelectionRange(from, to);
  type(moved.join("\n"));
  const first = start === from ? from : Math.max(from, start + moved[0].length - lines[0].length);
  box.setSelectionRange(first, Math.max(first, end + growth));
}

function makeEditor(box) {
  const frame = box.parentElement;
  const numbers = frame.querySelector(".gutter");
  let isLeaving = false;
  box.onscroll = () => (numbers.scrollTop = box.scrollTop);
  box.showLineNumbers = box.oninput = () => {
    const count = box.value.split("\n").length;
    numbers.dataset.lines = Array.from({ length: count }, (_, index) => index + 1).join("\n");
    frame.style.setProperty("--gutter", `${Math.max(2, String(count).length) + 2}ch`);
    box.onscroll();
  };
  box.onblur = () => (isLeaving = false);
  box.onkeydown = (event) => {
    if (event.key === "Shift") return;
    const mayEdit = !(isLeaving || event.isComposing || event.ctrlKey || event.metaKey || event.altKey);
    isLeaving = event.key === "Escape";
    if (!mayEdit || !["Tab", "Enter"].includes(event.key)) return;
    const { value, selectionStart: start, selectionEnd: end } = box;
    const indentation = value.slice(lineStart(value, start), start).match(/^[ \t]*/)[0];
    if (event.key === "Enter" && !indentation) return;
    event.preventDefault();
    if (event.key === "Enter") type(`\n${indentation}`);
    else if (event.shiftKey || start < end) shiftLines(box, event.shiftKey);
    else type(indentUnit(value));
  };
  box.showLineNumbers();
  document.getElementById(box.getAttribute("aria-describedby")).hidden = false;
}

// Samples

function addCopyButton(figure) {
  const button = create("button", { className: "plain", textContent: "Copy" });
  button.onclick = () => {
    const text = figure.querySelector("pre");
    getSelection().selectAllChildren(text); // over plain HTTP there is no clipboard but this one
    navigator.clipboard ? navigator.clipboard.writeText(text.textContent) : document.execCommand("copy");
  };
  figure.querySelector("figcaption").append(button);
}

// The answer to a form takes its page's address, so that Reload and Back send nothing again.
if (url && "posted" in document.body.dataset) history.replaceState(null, "", url + location.hash);
withStorage(dropAcceptedDrafts);
withStorage(() => localStorage.setItem("judge owner", owner));
for (const part of all("[data-live]")) sent.set(part.id, part.outerHTML);
decorate(document);
all("[data-editor]").forEach(makeEditor);
all("[name=files]").forEach(followChosenFiles);
setInterval(tick, 250);
follow();
