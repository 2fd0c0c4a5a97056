"""A GTK 4 drop-down and menu button."""
from gtk4 import Gio, Gtk, report, run

sizes, model = Gtk.DropDown.new_from_strings(["Small", "Large"]), Gio.Menu()
sizes.connect("notify::selected", lambda *_: report("Size", "picked"))
model.append("E_xport")
window, column = Gtk.Window(title="Menus"), Gtk.Box()
column.append(sizes)
column.append(Gtk.MenuButton(label="More", menu_model=model))
window.set_child(column)
run(window)
