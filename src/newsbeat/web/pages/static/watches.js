// The form of a watch, or of the channels for alerts, works without this file. With it, the page stays while the form
// is previewed, tested or refused, so that a secret stays in its field.

const form = document.querySelector("#channels-form");
const search = form.querySelector("#search-fields");
const outcome = form.querySelector("#outcome");

async function post(fields, action) {
  const body = new URLSearchParams([...fields, ["action", action]]);
  // Without the name and password that the page's address may have, which fetch() refuses.
  const answer = await fetch(location.origin + location.pathname, { method: "POST", body, headers: { Accept: "text/html" } });
  return { ok: answer.ok, page: new DOMParser().parseFromString(await answer.text(), "text/html") };
}

function take(page, ...ids) {
  for (const id of ids) {
    const fresh = page.getElementById(id);
    if (fresh) document.getElementById(id).replaceChildren(...fresh.childNodes);
  }
}

function say(text, tone = "") {
  outcome.replaceChildren(Object.assign(document.createElement("p"), { className: `notice ${tone}`, textContent: text }));
}

let previews = 0;
async function preview() {
  const number = ++previews;
  const fields = [...search.querySelectorAll("[name]")].map((each) => [each.name, each.value]);
  const answer = await post(fields, "preview").catch(() => null);
  if (answer && number === previews) take(answer.page, "preview", "reading");
}

let isBusy = false;
let isChecked = false;
form.addEventListener("submit", async (event) => {
  const action = event.submitter?.value ?? "save";
  if (isChecked) return void (isChecked = false);
  event.preventDefault();
  if (action === "preview") return preview().then(() => document.querySelector("#preview").focus());
  if (isBusy) return;
  isBusy = true;
  if (action === "test") say("Sending a test…");
  const answer = await post(new FormData(form), action === "save" ? "check" : action).catch(() => null);
  isBusy = false;
  if (action === "save" && answer?.ok) {
    isChecked = true;
    return form.requestSubmit(event.submitter);
  }
  if (answer?.page.getElementById("outcome")) take(answer.page, "outcome", "preview", "reading");
  else say(answer?.page.querySelector("main p")?.textContent ?? "newsbeat does not answer. Nothing was saved.", "bad");
  outcome.scrollIntoView({ block: "nearest" });
});

let typing;
search?.addEventListener("input", ({ target }) => {
  if (target.name === "name") return;
  clearTimeout(typing);
  typing = setTimeout(preview, 400);
  // A filter always has an empty box for another value.
  const label = target.closest("label");
  const takesSeveral = target.closest(".fields") && !["since", "until", "story"].includes(target.name);
  if (takesSeveral && target.value && !label.nextElementSibling) {
    const another = label.parentElement.appendChild(label.cloneNode(true));
    another.querySelector("span").className = "unseen";
    Object.assign(another.querySelector("input"), { value: "", placeholder: "or…" });
  }
});

// A digest that is yet to be chosen is in the time of this browser.
if (form.elements.when?.value === "once" && !form.elements.timezone.value) {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if ([...form.querySelector("#zones").options].some((each) => each.value === zone)) form.elements.timezone.value = zone;
}

// It is made here, so that no answer of the server ever holds it.
form.querySelector("#make-secret")?.addEventListener("click", () => {
  const field = form.elements.secret;
  field.value = "whsec_" + btoa(String.fromCharCode(...crypto.getRandomValues(new Uint8Array(32))));
  field.focus();
  field.select();
});
