// Runs in each frame before the page's own scripts. It keeps track of timers, and takes away what could stall us.
(() => {
  const REPEATS = 3; // a callback that has run this often is a poll or an animation
  const [MAX_SOCKETS, MAX_MESSAGES, MAX_MESSAGE] = [20, 500, 65536];
  const now = performance.now.bind(performance);
  const pending = new Map();
  const runs = new Map();

  for (const [name, once] of [["setTimeout", true], ["setInterval", false]]) {
    const set = window[name].bind(window);
    window[name] = (callback, delay, ...rest) => {
      const code = typeof callback === "function" ? Function.prototype.toString.call(callback) : String(callback);
      const action = typeof callback === "function" ? callback : () => (0, eval)(code);
      const wait = Number(delay) || 0;
      // A poll may vary its delay a little.
      const timer = { key: Math.round(Math.log2(wait + 1)) + code.slice(0, 200), due: now() + wait };
      const id = set(() => {
        runs.set(timer.key, (runs.get(timer.key) ?? 0) + 1);
        if (once) pending.delete(id);
        timer.hasRun = true;
        action.apply(window, rest);
      }, delay);
      pending.set(id, timer);
      return id;
    };
  }
  for (const name of ["clearTimeout", "clearInterval"]) {
    const clear = window[name].bind(window);
    window[name] = (id) => {
      pending.delete(id);
      clear(id);
    };
  }
  // read.js asks from a world of its own, which shares only the DOM with this one.
  addEventListener("newsbeat-timers", (question) => {
    for (const { key, due, hasRun } of pending.values()) {
      if (due - now() <= question.detail && !hasRun && (runs.get(key) ?? 0) < REPEATS) question.preventDefault();
    }
  });
  addEventListener("newsbeat-polls", (question) => pending.size && question.preventDefault());

  // To another site, a download would begin as a navigation.
  const click = HTMLElement.prototype.click;
  HTMLAnchorElement.prototype.click = function () {
    if (!this.hasAttribute("download")) click.call(this);
  };

  Object.assign(window, { alert() {}, print() {}, confirm: () => false, prompt: () => null, open: () => null });
  // The driver would keep every message.
  for (const name of Object.keys(console)) {
    if (typeof console[name] === "function" && name !== "createTask" && name !== "context") console[name] = () => {};
  }
  for (const name of ["error", "unhandledrejection"]) addEventListener(name, (event) => event.preventDefault());
  if (window.ServiceWorkerContainer) {
    ServiceWorkerContainer.prototype.register = () => Promise.reject(new DOMException("Not allowed", "SecurityError"));
  }

  // Each socket and each message passes through the driver, which all pages share.
  let sockets = 0;
  let messages = 0;
  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (message) {
    const size = message?.length ?? message?.byteLength ?? message?.size;
    if (++messages <= MAX_MESSAGES && !(size > MAX_MESSAGE)) send.call(this, message);
  };
  window.WebSocket = class extends WebSocket {
    constructor(...given) {
      if (++sockets > MAX_SOCKETS) throw new DOMException("Too many sockets", "SecurityError");
      super(...given);
    }
  };
})();
