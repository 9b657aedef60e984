// Gives the bench's answers as you type.

function followBench(form) {
  const outcome = document.querySelector("#outcome");
  const asked = () => `${form.action}?${new URLSearchParams([...new FormData(form)].filter(([, value]) => value))}`;
  let timer, busy, shown = asked();

  // One request at a time: the server finishes a preview even if nobody waits for it.
  async function refresh() {
    const address = asked();
    if (busy || address === shown) return;
    outcome.ariaBusy = busy = true;
    outcome.replaceChildren(...(await answerAt(address)));
    for (const each of outcome.querySelectorAll("[data-needs-script]")) each.hidden = false;
    document.querySelector("#spoken").textContent = outcome.querySelector("[data-spoken]")?.textContent ?? "";
    history.replaceState(null, "", address);
    outcome.ariaBusy = busy = false;
    shown = address;
    refresh();
  }

  form.addEventListener("input", () => {
    for (const each of form.querySelectorAll("[data-only-for]")) {
      each.hidden = each.querySelector("input").disabled = each.dataset.onlyFor !== form.elements.field.value;
    }
    clearTimeout(timer);
    timer = setTimeout(refresh, 200);
  });
}

async function answerAt(address) {
  let message = "newsbeat does not answer. See that it is running, then press Try.";
  try {
    const page = new DOMParser().parseFromString(await (await fetch(address)).text(), "text/html");
    if (page.querySelector("#outcome")) return page.querySelector("#outcome").childNodes;
    message = page.querySelector("#problem")?.textContent ?? "The answer was not a page of the bench. Reload this page.";
  } catch {
    // The message says so already.
  }
  const notice = Object.assign(document.createElement("p"), { className: "notice bad", textContent: message });
  notice.dataset.spoken = "";
  return [notice];
}

document.querySelectorAll("#bench").forEach(followBench);
