"""A window of buttons and a field that reports the real input that it receives."""
import subprocess
import sys

from gtk3 import Gdk, Gtk, report, run


def on_event(event):
    kinds = {Gdk.EventType.BUTTON_PRESS: "down", Gdk.EventType.BUTTON_RELEASE: "up", Gdk.EventType.KEY_PRESS: "key"}
    if event.type in kinds:
        report("input", kinds[event.type])
    Gtk.main_do_event(event)


def button(name, action=lambda: None):
    widget = Gtk.Button(label=name, height_request=90)
    widget.connect("clicked", lambda _: (report(name, "pressed"), action()))
    column.add(widget)


def confirm():
    dialog = Gtk.MessageDialog(transient_for=window, modal=True, text="Sure?", buttons=Gtk.ButtonsType.YES_NO)
    dialog.connect("response", lambda _, answer: (report("Sure?", answer == Gtk.ResponseType.YES), dialog.destroy()))
    dialog.show()


window = Gtk.Window(title="Input log", default_width=600)
column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
status, field = Gtk.Label(label="Waiting"), Gtk.Entry()
field.get_accessible().set_name("Field")
field.connect("activate", lambda _: status.set_text("Answered"))
column.add(status)
column.add(field)
button("Top")
button("Confirm", confirm)
button("Launch", lambda: subprocess.Popen(["sh", "-c", "sleep 2; exec zenity --info --title=Launched"], stdout=sys.stderr))
button("Bottom")
window.add(column)
Gdk.event_handler_set(on_event)
run(window)
