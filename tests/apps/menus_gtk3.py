"""GTK 3 buttons that open menus. Each menu's one item has the shortcut x."""
from gtk3 import Gdk, Gtk, report, run


def menu():
    item, made = Gtk.MenuItem.new_with_mnemonic("E_xport"), Gtk.Menu()
    item.connect("activate", lambda _: report("Export", "picked"))
    made.append(item)
    made.show_all()
    return made


window, column, hidden = Gtk.Window(title="Menus"), Gtk.Box(), menu()
plain = Gtk.Button(label="Plain")
# Nothing about this button says that it opens a menu.
plain.connect("clicked", lambda _: hidden.popup_at_widget(plain, Gdk.Gravity.SOUTH, Gdk.Gravity.NORTH, None))
for widget in (Gtk.MenuButton(label="More", popup=menu()), plain, Gtk.ToggleButton(label="Bold")):
    column.add(widget)
window.add(column)
run(window)
