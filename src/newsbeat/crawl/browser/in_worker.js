// Runs in a worker before its own script. workers.js is the other end.
(() => {
  const post = self.postMessage.bind(self);
  const STATES = { CONNECTING: 0, OPEN: 1, CLOSING: 2, CLOSED: 3 };
  const fire = (target, event) => {
    target.dispatchEvent(event);
    target["on" + event.type]?.(event);
  };

  self.onconnect = null;
  self.addEventListener("message", (event) => {
    if (event.data !== "newsbeat-connect") return;
    event.stopImmediatePropagation();
    fire(self, new MessageEvent("connect", { ports: [...event.ports], source: event.ports[0] }));
  });

  self.WebSocket = class extends EventTarget {
    #port;

    constructor(url, protocols) {
      super();
      const { port1, port2 } = new MessageChannel();
      url = new URL(url, location.protocol.startsWith("http") ? location.href : undefined).href.replace(/^http/, "ws");
      Object.assign(this, STATES, { url, readyState: 0, protocol: "", binaryType: "blob", bufferedAmount: 0 });
      this.#port = port1;
      port1.onmessage = ({ data: { type, data, code, protocol } }) => {
        this.protocol = protocol;
        this.readyState = { open: STATES.OPEN, close: STATES.CLOSED }[type] ?? this.readyState;
        if (data instanceof ArrayBuffer && this.binaryType === "blob") data = new Blob([data]);
        fire(this, type === "close" ? new CloseEvent(type, { code }) : new MessageEvent(type, { data }));
      };
      post({ newsbeatSocket: { url, protocols } }, [port2]);
    }

    send(message) {
      this.#port.postMessage(message);
    }

    close() {
      this.#port.postMessage(null);
    }
  };
  Object.assign(self.WebSocket, STATES);
})();
