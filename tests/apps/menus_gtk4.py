"""A GTK 4 drop-down and menu button."""
import json

import gi

for module in ("Gdk", "GdkX11", "Gtk"):
    gi.require_version(module, "4.0")
from gi.repository import GdkX11, Gio, GLib, Gtk  # GdkX11 adds get_xid


def report(control, value):
    print(json.dumps({"control": control, "value": value}), flush=True)


sizes, model = Gtk.DropDown.new_from_strings(["Small", "Large"]), Gio.Menu()
sizes.connect("notify::selected", lambda *_: report("Size", "picked"))
model.append("E_xport")
window, column = Gtk.Window(title="Menus"), Gtk.Box()
column.append(sizes)
column.append(Gtk.MenuButton(label="More", menu_model=model))
window.set_child(column)
window.connect("map", lambda _: report("id", f"w{window.get_surface().get_xid()}"))
window.present()
GLib.MainLoop().run()
