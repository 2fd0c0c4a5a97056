"""What real GTK 3 apps have beyond a form: menus, a spin button, a location bar, tabs and a long list."""
from gtk3 import Gtk, report, run

ROWS = 50_000
window, column = Gtk.Window(title="Widgets", default_width=400), Gtk.Box(orientation=Gtk.Orientation.VERTICAL)


def add(name, widget):
    widget.get_accessible().set_name(name)
    column.add(widget)
    return widget


def item(label, *items, **properties):
    widget = Gtk.MenuItem(label=label, **properties)
    if items:
        widget.set_submenu(Gtk.Menu())
        for inner in items:
            widget.get_submenu().append(inner)
    else:
        widget.connect("activate", lambda _: report("menu", label.strip()))
    return widget


def fill_late(menu):
    if not menu.get_children():
        menu.append(item("Zoom", visible=True))


bar, view = Gtk.MenuBar(), Gtk.MenuItem(label="View", submenu=Gtk.Menu())
view.connect("select", lambda _: fill_late(view.get_submenu()))
recent = item("Recent", item("notes.txt"))
bar.append(item("File", item("Save All"), item("Save As…   "), item("Print", sensitive=False), recent, item("Quit")))
bar.append(item("Edit", item("Copy"), item("Apply")))
bar.append(view)
column.add(bar)

add("Copies", Gtk.SpinButton.new_with_range(1, 99, 1)).connect("value-changed", lambda spin: report("Copies", spin.get_value()))
add("Location", Gtk.Entry()).connect("activate", lambda entry: report("Location", entry.get_text()))
add("Apply", Gtk.Button(label="Apply")).connect("clicked", lambda _: report("Apply", "pressed"))

notes = add("Notes", Gtk.TextView(height_request=30)).get_buffer()
bold = notes.create_tag("bold", weight=700)
notes.insert_with_tags(notes.get_start_iter(), "Bold", bold)
notes.connect("changed", lambda _: report("Notes", [notes.props.text, notes.get_start_iter().has_tag(bold)]))

tabs = Gtk.Notebook()
for name in ("First", "Second"):
    tabs.append_page(Gtk.Button(label=f"On {name}"), Gtk.Label(label=name))
column.add(tabs)

files = Gtk.ListStore(str, str)
for row in range(ROWS):
    files.append([f"file {row + 1}", f"{row * 2} kB"])
files[0][0], files[999][0], files[1500][0] = "old report.txt", "report.txt", "file 4"
listing, asked = Gtk.TreeView(model=files), set()
listing.get_accessible().set_name("Files")


def show_name(_column, cell, model, row, _data):
    cell.props.text = model[row][0]
    asked.add(model[row][0])


names = Gtk.TreeViewColumn("Name", cell := Gtk.CellRendererText())
names.set_cell_data_func(cell, show_name)
for heading in (names, Gtk.TreeViewColumn("Size", Gtk.CellRendererText(), text=1)):
    heading.set_sizing(Gtk.TreeViewColumnSizing.FIXED)
    heading.set_fixed_width(120)
    listing.append_column(heading)
listing.set_fixed_height_mode(True)
selection = listing.get_selection()
selection.set_mode(Gtk.SelectionMode.MULTIPLE)
selection.connect("changed", lambda _: report("selected", [files[at][0] for at in selection.get_selected_rows()[1]]))
listing.connect("row-activated", lambda _view, at, _column: report("opened", files[at][0]))
column.add(Gtk.ScrolledWindow(child=listing, height_request=130))
add("Count", Gtk.Button(label="Count")).connect("clicked", lambda _: report("rows asked for", len(asked)))

chores = Gtk.ListStore(bool, str)
chores.append([False, "Water the plants"])
checklist, tick = add("Chores", Gtk.TreeView(model=chores, headers_visible=False)), Gtk.CellRendererToggle()
tick.connect("toggled", lambda _, at: (chores.set_value(chores[at].iter, 0, True), report("ticked", chores[at][1])))
checklist.append_column(Gtk.TreeViewColumn("", tick, active=0))
checklist.append_column(Gtk.TreeViewColumn("", Gtk.CellRendererText(), text=1))

tools, paste = Gtk.Toolbar(), Gtk.ToolButton(label="Paste")
paste.connect("clicked", lambda _: report("Paste", "pressed"))
tools.add(paste)
column.add(tools)

grid = Gtk.Grid()
for row, name in enumerate(("User", "PIN")):
    entry = Gtk.Entry(visibility=name == "User")
    entry.connect("changed", lambda changed, name=name: report(name, changed.get_text()))
    grid.attach(Gtk.Label(label=name), 0, row, 1, 1)
    grid.attach(entry, 1, row, 1, 1)
column.add(grid)

window.add(column)
run(window)
