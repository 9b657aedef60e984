// Reads the page from a world of its own, where the page's scripts have changed no built-in.
(() => {
  const UNSEEN = new Set(["script", "style", "noscript", "template", "svg", "nav", "footer", "aside", "dialog"]);
  // A form's fields hide the properties whose names they have.
  const getter = (kind, name) => Function.prototype.call.bind(Object.getOwnPropertyDescriptor(kind.prototype, name).get);
  const childNodes = getter(Node, "childNodes");
  const localName = getter(Element, "localName");
  const shadowRoot = getter(Element, "shadowRoot");

  // As they are shown: an open shadow root stands for its host's children, and a slot for what it was given.
  function children(element) {
    const given = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
    return given.length ? given : childNodes(shadowRoot(element) ?? element);
  }

  function look(horizon) {
    let characters = 0;
    let hash = 0;
    for (const pending = document.body ? [document.body] : []; pending.length; ) {
      for (const node of children(pending.pop())) {
        if (node instanceof Element) {
          if (!UNSEEN.has(localName(node))) pending.push(node);
        } else if (node instanceof Text) {
          const text = node.data.trim();
          characters += text.length;
          // Without digits and dots, a clock or a "Loading..." stays the same.
          for (let at = 0; at < text.length; at++) {
            const code = text.charCodeAt(at);
            if (code > 64) hash = (hash * 31 + code) | 0;
          }
        }
      }
    }
    const has = (name) => !dispatchEvent(new CustomEvent(`newsbeat-${name}`, { detail: horizon, cancelable: true }));
    return { characters, hash, working: has("timers") || document.readyState === "loading", polling: has("polls") };
  }

  function isLeftOut(element) {
    if (element instanceof HTMLMetaElement) {
      return element.hasAttribute("charset") || /^(content-type|refresh)$/i.test(element.httpEquiv);
    }
    return localName(element) === "noscript";
  }

  // Gives no HTML if it has more than `most` characters.
  function serialize(most) {
    const inert = document.implementation.createHTMLDocument("");
    const root = document.documentElement ?? inert.documentElement;
    const copy = inert.importNode(root);
    for (const pending = [[root, copy]]; pending.length; ) {
      const [from, to] = pending.pop();
      const shown = [...children(from)].reverse();
      while (shown.length) {
        const node = shown.pop();
        if (node instanceof HTMLSlotElement) {
          for (const child of [...children(node)].reverse()) shown.push(child);
        } else if (!(node instanceof Element)) {
          Node.prototype.appendChild.call(to, inert.importNode(node));
        } else if (!isLeftOut(node)) {
          const isTemplate = node instanceof HTMLTemplateElement;
          const twin = Node.prototype.appendChild.call(to, inert.importNode(node, isTemplate));
          if (!isTemplate) pending.push([node, twin]);
        }
      }
    }
    const charset = inert.createElement("meta");
    charset.setAttribute("charset", "utf-8");
    copy.querySelector("head")?.prepend(charset);
    const html = "<!DOCTYPE html>" + copy.outerHTML;
    return { url: location.href, html: html.length > most ? null : html.toWellFormed() };
  }

  globalThis.newsbeat = { look, serialize };
})();
