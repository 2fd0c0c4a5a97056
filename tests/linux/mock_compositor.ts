const words = (...values) => new Uint8Array(Uint32Array.from(values).buffer);

function event(object, opcode, body = []) {
  return [...words(object, 8 + body.length << 16 | opcode), ...body];
}

function globalEvent(registry, number, [name, version]) {
  const text = new Uint8Array(name.length + 4 & ~3);
  new TextEncoder().encodeInto(name, text);
  return event(registry, 0, [...words(number, name.length + 1), ...text, ...words(version)]);
}

/**
 * A compositor's socket that offers a seat and these `globals` (interface: version), and speaks their idle protocols.
 * Like a real one, it hangs up on a wrong request. `press()` is a key; `keepsAwake` is an idle inhibitor.
 */
export function mockCompositor(path, globals, { keepsAwake = false } = {}) {
  const offered = Object.entries({ wl_compositor: 4, wl_seat: 7, ...globals });
  const listener = Deno.listen({ transport: "unix", path });
  const [clients, notifications] = [new Set(), new Set()];

  function restart(notification) {
    if (keepsAwake && notification.obeysInhibitors) return;
    if (notification.isIdle) notification.send(1);
    notification.isIdle = false;
    clearTimeout(notification.timer);
    notification.timer = setTimeout(() => (notification.isIdle = true, notification.send(0)), notification.timeout);
  }

  async function serve(client) {
    const objects = [undefined, { name: "wl_display" }];
    let writing = Promise.resolve();
    // In two pieces, since a stream keeps no message whole.
    const write = (bytes) =>
      [bytes.slice(0, 5), bytes.slice(5)].forEach((piece) => {
        writing = writing.then(() => client.write(Uint8Array.from(piece))).catch(() => {});
      });
    function create(id, object) {
      if (id !== objects.length) throw new Error(`${id} is not the next id`);
      objects.push(object);
    }
    function notify(id, seat, timeout, obeysInhibitors) {
      if (objects[seat]?.name !== "wl_seat") throw new Error(`${seat} is no seat`);
      const notification = { timeout, obeysInhibitors, send: (opcode) => write(event(id, opcode)) };
      create(id, notification);
      notifications.add(notification);
      restart(notification);
    }
    const requests = {
      "wl_display 0": ([id]) => (create(id, {}), write(event(id, 0, words(0)))),
      "wl_display 1": ([id]) => {
        create(id, { name: "wl_registry" });
        write(offered.flatMap((global, number) => globalEvent(id, number, global)));
      },
      "wl_registry 0": ([number, length, ...rest]) => {
        const [[name, most], [version, id]] = [offered[number], rest.splice(-2)];
        const given = new TextDecoder().decode(words(...rest).subarray(0, length));
        if (given !== `${name}\0` || version > most) throw new Error(`cannot bind ${given} ${version}`);
        create(id, { name, version });
      },
      "org_kde_kwin_idle 0": ([id, seat, timeout]) => notify(id, seat, timeout, true),
      "ext_idle_notifier_v1 1": ([id, timeout, seat]) => notify(id, seat, timeout, true),
      "ext_idle_notifier_v1 2": ([id, timeout, seat], { version }) => {
        if (version < 2) throw new Error("that request needs version 2");
        notify(id, seat, timeout, false);
      },
    };
    for await (const chunk of client.readable) {
      for (const unread = [...new Uint32Array(chunk.slice().buffer)]; unread.length > 0;) {
        const [id, header, ...args] = unread.splice(0, unread[1] >>> 18);
        requests[`${objects[id].name} ${header & 0xffff}`](args, objects[id]);
      }
    }
  }

  function hangUp(client) {
    try {
      client.close();
    } catch {
      // The client has.
    }
  }

  (async () => {
    for await (const client of listener) clients.add(client), serve(client).catch(() => hangUp(client));
  })();
  return {
    press: () => notifications.forEach(restart),
    [Symbol.dispose]() {
      notifications.forEach(({ timer }) => clearTimeout(timer));
      [listener, ...clients].forEach(hangUp);
    },
  };
}
