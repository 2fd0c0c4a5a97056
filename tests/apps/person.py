"""A window with one text field. It reports each key and focus event that it receives."""
import sys

from gtk3 import Gdk, Gtk, report, run


def on_key(_, event):
    name = Gdk.keyval_name(event.keyval)
    if not name.endswith(("_L", "_R")):  # Shift, Control and the like
        # In one write, so that a test never sees the text without its key.
        report("text", chr(Gdk.keyval_to_unicode(event.keyval)).strip("\0"), flush=False)
        report("key", name)


Gdk.set_program_class("Person")
window = Gtk.Window(title=sys.argv[1], default_width=int(sys.argv[2]), default_height=int(sys.argv[3]))
window.add(Gtk.Entry())
window.connect("key-press-event", on_key)
window.connect("focus-in-event", lambda *_: report("focus", "in"))
window.connect("focus-out-event", lambda *_: report("focus", "out"))
run(window)
