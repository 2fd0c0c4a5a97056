"""A window with one menu. It reports when that opens, and when its item is picked."""
from gtk3 import Gtk, report, run

item, menu, title, bar = Gtk.MenuItem(label="Export"), Gtk.Menu(), Gtk.MenuItem(label="File"), Gtk.MenuBar()
item.connect("activate", lambda _: report("Export", "picked"))
menu.connect("map", lambda _: report("File", "open"))
menu.append(item)
title.set_submenu(menu)
bar.append(title)
window = Gtk.Window(title="Menu")
window.add(bar)
run(window)
