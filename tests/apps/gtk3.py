"""What the GTK 3 apps share."""
import gi

# A machine that also has GTK 4 would load that version of any module that is not pinned.
for module in ("Gdk", "GdkX11", "Gtk"):
    gi.require_version(module, "3.0")
from gi.repository import Gdk, GdkX11, Gtk  # GdkX11 adds get_xid

from reporting import report


def run(window):
    window.connect("map-event", lambda *_: report("id", f"w{window.get_window().get_xid()}"))
    window.connect("destroy", Gtk.main_quit)
    window.show_all()
    Gtk.main()
