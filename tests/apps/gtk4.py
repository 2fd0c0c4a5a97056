"""What the GTK 4 apps share."""
import os

import gi

# The test desktops have no GPU.
os.environ["GSK_RENDERER"] = "cairo"
for module in ("Gdk", "GdkX11", "Gtk"):
    gi.require_version(module, "4.0")
from gi.repository import Gdk, GdkX11, Gio, GLib, GObject, Gtk  # GdkX11 adds get_xid

from reporting import report


GLib.set_prgname("gtk4")


def named(widget, name):
    widget.update_property([Gtk.AccessibleProperty.LABEL], [name])
    return widget


def run(window):
    loop = GLib.MainLoop()
    window.connect("map", lambda _: report("id", f"w{window.get_surface().get_xid()}"))
    window.connect("close-request", lambda _: loop.quit())
    window.present()
    loop.run()
