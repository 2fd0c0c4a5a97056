"""The standard form in GTK 4."""
from gtk4 import Gdk, GObject, Gtk, named, report, run

window = Gtk.Window(title="Standard form", default_width=420, default_height=700)
column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
scroller = Gtk.ScrolledWindow(child=column)
outcome = Gtk.Label(label="Not sent")


def field(name, widget, signal, read, source=None):
    (source or widget).connect(signal, lambda changed, *_: report(name, read(changed)))
    column.append(named(widget, name))


def button(name, action=None, **properties):
    widget = Gtk.Button(label=name, **properties)
    widget.connect("clicked", lambda _: (report(name, "pressed"), action and action(widget)))
    column.append(widget)
    return widget


column.append(Gtk.Label(label="Fill in this form"))
field("Name", Gtk.Entry(text="old"), "changed", Gtk.Entry.get_text)
notes = Gtk.TextView(height_request=40)
field("Notes", notes, "changed", lambda buffer: buffer.props.text, notes.get_buffer())
field("Password", Gtk.PasswordEntry(text="sentinel-7f3a9c"), "changed", Gtk.PasswordEntry.get_text)
field("Subscribe", Gtk.CheckButton(label="Subscribe"), "toggled", Gtk.CheckButton.get_active)
colour = Gtk.DropDown.new_from_strings(["Red", "Green", "Blue"])
# A drop-down goes by its value, unless a label is tied to it.
column.append(Gtk.Label(label="Colour", mnemonic_widget=colour))
field("Colour", colour, "notify::selected", lambda _: colour.get_selected_item().get_string())
button("Submit", lambda _: outcome.set_text("Thanks"))
button("Locked", sensitive=False)
button("Rename", lambda widget: widget.set_label("Renamed"))
button("Remove", column.remove)
button("Twin")
button("Twin")
button("Nothing")
button("Pop up", lambda _: Gtk.Window(title="Pop-up").present())

source = Gtk.DragSource(content=Gdk.ContentProvider.new_for_value("Card"), actions=Gdk.DragAction.COPY)
source.set_propagation_phase(Gtk.PropagationPhase.CAPTURE)
button("Card").add_controller(source)
target = Gtk.DropTarget.new(GObject.TYPE_STRING, Gdk.DragAction.COPY)
target.connect("drop", lambda _target, text, *_: report("Bin", text) or True)
button("Bin").add_controller(target)
column.append(outcome)
far = button("Far", margin_top=3000)


def on_scroll(view):
    if view.get_value() + view.get_page_size() > far.compute_bounds(column)[1].get_y():
        report("Far", "shown")


scroller.get_vadjustment().connect("value-changed", on_scroll)
keys = Gtk.EventControllerKey(propagation_phase=Gtk.PropagationPhase.CAPTURE)
keys.connect("key-pressed", lambda _keys, key, *_: key == Gdk.KEY_Escape and report("window", "Escape"))
window.add_controller(keys)
window.set_child(scroller)
run(window)
