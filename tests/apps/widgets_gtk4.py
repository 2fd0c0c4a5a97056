"""What real GTK 4 apps have beyond a form: a menu button, commands, tabs, a list and an entry that hides its text."""
from gtk4 import Gio, Gtk, named, report, run

window, column = Gtk.Window(title="Widgets", default_width=300), Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
commands, model = Gio.SimpleActionGroup(), Gio.Menu()
for name in ("save", "export", "copy"):
    command = Gio.SimpleAction(name=name)
    command.connect("activate", lambda ran, _: report("command", ran.get_name()))
    commands.add_action(command)
    model.append(name.title(), f"page.{name}")
window.insert_action_group("page", commands)
column.append(Gtk.MenuButton(label="More", menu_model=model))
column.append(named(Gtk.Entry(text="sentinel-7f3a9c", visibility=False), "PIN"))
copies = named(Gtk.SpinButton.new_with_range(1, 99, 1), "Copies")
copies.connect("value-changed", lambda _: report("Copies", copies.get_value()))
column.append(copies)

tabs = Gtk.Notebook()
for name in ("First", "Second"):
    button = Gtk.Button(label=f"On {name}")
    button.connect("clicked", lambda pressed: report("pressed", pressed.get_label()))
    tabs.append_page(button, Gtk.Label(label=name))
column.append(tabs)

rows = Gtk.ListBox()
for name in ("Inbox", "Archive"):
    rows.append(Gtk.Label(label=name))
rows.connect("row-selected", lambda _, row: row and report("selected", row.get_child().get_text()))
column.append(rows)
window.set_child(column)
run(window)
