"""A button whose handler waits for the answer to a modal dialog."""
from gtk3 import Gtk, report, run

window, button = Gtk.Window(title="Asks"), Gtk.Button(label="Ask")
dialog = Gtk.MessageDialog(transient_for=window, text="Really?", buttons=Gtk.ButtonsType.YES_NO)
button.connect("clicked", lambda _: report("Really?", dialog.run() == Gtk.ResponseType.YES))
window.add(button)
run(window)
