// Starts each worker with PRELUDE, opens its sockets for it, and makes a shared worker one of the page's own.
const NativeWorker = Worker;

function withPrelude(given) {
  const url = new URL(given, document.baseURI);
  // Some bundlers pass parameters in the fragment, and a page that demands trusted types would refuse our string.
  if (url.hash || window.trustedTypes?.isScriptURL(given)) return given;
  if (url.protocol.startsWith("http")) return url.href + MARK;
  try {
    const request = new XMLHttpRequest(); // at once, since the page may revoke the address next
    request.open("GET", url, false);
    request.send();
    const directive = /^\s*["']use strict["']/.test(request.responseText) ? '"use strict";' : "";
    return URL.createObjectURL(new Blob([directive, PRELUDE, request.responseText], { type: "text/javascript" }));
  } catch {
    return given;
  }
}

function relaySocket({ url, protocols }, port) {
  const socket = new WebSocket(url, protocols);
  socket.binaryType = "arraybuffer";
  for (const type of ["open", "message", "error", "close"]) {
    socket.addEventListener(type, ({ data, code }) => port.postMessage({ type, data, code, protocol: socket.protocol }));
  }
  port.onmessage = ({ data }) => (data === null ? socket.close() : socket.send(data));
}

window.Worker = class extends NativeWorker {
  constructor(url, options) {
    super(withPrelude(url), options);
    this.addEventListener("message", (event) => {
      if (!event.data?.newsbeatSocket) return;
      event.stopImmediatePropagation();
      relaySocket(event.data.newsbeatSocket, event.ports[0]);
    });
  }
};

const OwnWorker = window.Worker;
window.SharedWorker = class extends EventTarget {
  constructor(url, options) {
    super();
    const { port1, port2 } = new MessageChannel();
    new OwnWorker(url, typeof options === "string" ? { name: options } : options).postMessage("newsbeat-connect", [port2]);
    this.port = port1;
  }
};
