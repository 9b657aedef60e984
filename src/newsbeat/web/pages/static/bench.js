// Gives the bench's answers as you type.

import { fetchPage } from "./fetching.js";

function followBench(form) {
  const outcome = document.querySelector("#outcome");
  // A blank selector is sent too, or the bench would start from the present rule again.
  const asked = () => `?${new URLSearchParams([...new FormData(form)].filter(([key, value]) => value || key === "css"))}`;
  let timer, busy, shown = asked();

  // One request at a time: the server finishes a preview even if nobody waits for it.
  async function refresh() {
    const query = asked();
    if (busy) return;
    if (query !== shown) {
      outcome.ariaBusy = busy = true;
      const page = await fetchPage(`/bench${query}`).catch(() => null);
      busy = false;
      if (query !== asked()) return refresh();
      show(page);
      shown = asked();
      // With no more than a query, the address keeps any user name, without which it would be refused.
      if (location.pathname === "/bench") history.replaceState(null, "", shown);
    }
    outcome.ariaBusy = false;
    allowChanges(true);
  }

  function show(page) {
    if (page?.querySelector("#outcome")) {
      outcome.replaceChildren(...page.querySelector("#outcome").childNodes);
      takeForm(page.querySelector("#bench"));
    } else {
      const message = page
        ? (page.querySelector("#problem")?.textContent ?? "The answer was not a page of the bench. Reload this page.")
        : "newsbeat does not answer. See that it is running, then press Try.";
      const notice = Object.assign(document.createElement("p"), { className: "notice bad", textContent: message });
      notice.dataset.spoken = "";
      outcome.replaceChildren(notice);
    }
    document.querySelector("#spoken").textContent = outcome.querySelector("[data-spoken]")?.textContent ?? "";
  }

  // Another site or field has other rules to start from.
  function takeForm(fresh) {
    if (fresh.elements.of.value !== form.elements.of.value) {
      for (const each of fresh.querySelectorAll("[data-key]")) {
        Object.assign(form.elements[each.name], { value: each.value, checked: each.checked });
      }
      form.querySelector("details").open ||= fresh.querySelector("details").open;
    }
    const focused = document.activeElement.id;
    form.querySelector("#behind").replaceChildren(...fresh.querySelector("#behind").childNodes);
    document.getElementById(focused)?.focus();
  }

  // The buttons apply the rule that was last tried, which is not the one in hand until its answer has come.
  function allowChanges(allowed) {
    for (const each of outcome.querySelectorAll("form button")) each.disabled = !allowed;
  }

  form.addEventListener("input", () => {
    for (const each of form.querySelectorAll("[data-only-for]")) {
      each.hidden = each.querySelector("input").disabled = each.dataset.onlyFor !== form.elements.field.value;
    }
    allowChanges(false);
    clearTimeout(timer);
    timer = setTimeout(refresh, 200);
  });
}

document.querySelectorAll("#bench").forEach(followBench);
