// Reads another of the dashboard's pages, to take a part of it.

export async function fetchPage(address) {
  // A page opened as http://user:token@host/ passes those on to its addresses, and fetch() refuses such an address.
  const { pathname, search } = new URL(address, location.href);
  const answer = await fetch(location.origin + pathname + search, { headers: { Accept: "text/html" } });
  const page = new DOMParser().parseFromString(await answer.text(), "text/html");
  showWhatNeedsScript(page);
  return page;
}

export function showWhatNeedsScript(within) {
  for (const each of within.querySelectorAll("[data-needs-script]")) each.hidden = false;
}
