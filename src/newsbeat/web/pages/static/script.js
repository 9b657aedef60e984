// Every page works without this file. It adds "/" to search, copying, and progress that keeps itself current.

import { fetchPage, showWhatNeedsScript } from "./fetching.js";

showWhatNeedsScript(document);

document.addEventListener("keydown", (event) => {
  const typing = event.target.closest("input, select, textarea");
  const box = document.querySelector("#search");
  if (event.key !== "/" || typing || !box || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  box.focus();
  box.select();
});

document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-copies]");
  if (!button) return;
  const source = document.getElementById(button.dataset.copies);
  try {
    await navigator.clipboard.writeText(source.textContent);
    button.textContent = "Copied";
  } catch {
    // There is no clipboard over plain HTTP, except on loopback.
    getSelection().selectAllChildren(source);
    button.textContent = "Selected";
  }
});

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// An element with an id and `data-live` takes its content from the same page, until it comes without that attribute.
async function keepCurrent(element) {
  while (element.isConnected && "live" in element.dataset) {
    await new Promise((resolve) => setTimeout(resolve, 1000));
    const page = document.hidden ? null : await fetchPage(location.href).catch(() => null);
    if (!page) continue;
    const fresh = page.getElementById(element.id);
    if (!fresh) return location.reload();
    if (!("live" in fresh.dataset)) delete element.dataset.live;
    if (fresh.innerHTML !== element.innerHTML) replaceKeepingFocus(element, fresh);
  }
}

function replaceKeepingFocus(element, fresh) {
  const controls = () => [...element.querySelectorAll("a, button, input, select, summary")];
  const focused = controls().find((each) => each === document.activeElement);
  element.replaceChildren(...fresh.childNodes);
  if (focused) controls().find((each) => each.outerHTML === focused.outerHTML)?.focus({ preventScroll: true });
}

document.querySelectorAll("[data-live]").forEach(keepCurrent);
