"""The standard form in GTK."""
from gtk3 import Gdk, GdkX11, Gtk, report, run

window = Gtk.Window(title="Standard form", default_width=420, default_height=700)
column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
scroller = Gtk.ScrolledWindow(child=column)
outcome = Gtk.Label(label="Not sent")


def field(name, widget, signal, read, source=None):
    widget.get_accessible().set_name(name)
    (source or widget).connect(signal, lambda changed: report(name, read(changed)))
    column.add(widget)


def button(name, action=None, **properties):
    widget = Gtk.Button(label=name, **properties)
    widget.connect("clicked", lambda _: (report(name, "pressed"), action and action(widget)))
    column.add(widget)
    return widget


column.add(Gtk.Label(label="Fill in this form"))
field("Name", Gtk.Entry(text="old"), "changed", Gtk.Entry.get_text)
notes = Gtk.TextView(height_request=40)
field("Notes", notes, "changed", lambda buffer: buffer.props.text, notes.get_buffer())
field("Password", Gtk.Entry(text="sentinel-7f3a9c", visibility=False), "changed", Gtk.Entry.get_text)
field("Subscribe", Gtk.CheckButton(label="Subscribe"), "toggled", Gtk.CheckButton.get_active)
colour = Gtk.ComboBoxText()
for option in ("Red", "Green", "Blue"):
    colour.append_text(option)
colour.set_active(0)
field("Colour", colour, "changed", Gtk.ComboBoxText.get_active_text)
button("Submit", lambda _: outcome.set_text("Thanks"))
button("Locked", sensitive=False)
button("Rename", lambda widget: widget.set_label("Renamed"))
button("Remove", Gtk.Widget.destroy)
button("Twin")
button("Twin")
button("Nothing")
button("Pop up", lambda _: Gtk.Window(title="Pop-up").present_with_time(GdkX11.x11_get_server_time(window.get_window())))

cards = [Gtk.TargetEntry.new("UTF8_STRING", 0, 0)]
card, bin_ = button("Card"), button("Bin")
card.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, cards, Gdk.DragAction.COPY)
card.connect("drag-data-get", lambda _widget, _drag, data, *_: data.set_text("Card", -1))
bin_.drag_dest_set(Gtk.DestDefaults.ALL, cards, Gdk.DragAction.COPY)
bin_.connect("drag-data-received", lambda _widget, _drag, _x, _y, data, *_: report("Bin", data.get_text()))
column.add(outcome)
far = button("Far", margin_top=3000)


def on_scroll(view):
    if view.get_value() + view.get_page_size() > far.get_allocation().y:
        report("Far", "shown")


scroller.get_vadjustment().connect("value-changed", on_scroll)
window.connect("key-press-event", lambda _, event: event.keyval == Gdk.KEY_Escape and report("window", "Escape"))
window.add(scroller)
run(window)
