"""The person's native windows: two editors and a taskbar. Each prints the keys and clicks that it receives."""
import json
import time

import gi

for module in ("Gdk", "Gtk"):
    gi.require_version(module, "3.0")
from gi.repository import Gdk, Gtk


def report(window, value, event):
    # The X server stamps events with the monotonic clock, in 32 bits.
    age = (int(time.monotonic() * 1000) - event.time) % 2**32
    now = time.time() * 1000
    fact = {"window": window.get_title(), "control": "key", "value": value, "pressedAt": now - age, "at": now}
    print(json.dumps(fact), flush=True)
    return True


def on_click(window, event):
    if event.type == Gdk.EventType.BUTTON_PRESS:
        report(window, "click", event)
    return True


def show(window):
    window.add_events(Gdk.EventMask.BUTTON_PRESS_MASK)
    window.connect("key-press-event", lambda _, event: report(window, Gdk.keyval_name(event.keyval), event))
    window.connect("button-press-event", on_click)
    window.show_all()


Gdk.set_program_class("Editor")
for title in ("letter", "diary"):
    show(Gtk.Window(title=title, default_width=500, default_height=300))
taskbar = Gtk.Window(title="taskbar", type_hint=Gdk.WindowTypeHint.DOCK, default_width=40, default_height=40)
taskbar.move(1240, 860)
show(taskbar)
Gtk.main()
