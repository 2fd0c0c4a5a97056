// Tells the test what the page's widgets hold, whenever that changes.
globalThis.publish = (read) => {
  let last;
  setInterval(() => {
    const now = JSON.stringify(read());
    if (now !== last) fetch("/state", { method: "POST", body: JSON.stringify({ ...JSON.parse(now), at: Date.now() }) });
    last = now;
  }, 100);
};
