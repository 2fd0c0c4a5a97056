"""An editor that keeps to one copy, which shows each further document in its first window, or in a new one.

Its first argument names the copy. Ctrl+N opens a window. Whoever starts it, it reports to `~/NAME.jsonl`.
"""
import os
import sys

from gtk3 import Gdk, Gtk, report
from gi.repository import Gio, GLib

name = sys.argv.pop(1)
sys.stdout = open(os.path.expanduser(f"~/{name}.jsonl"), "a")
Gdk.set_program_class(name)
windows = []


def when(file, then):
    """The test decides how slow the app is, by when it makes the file."""
    GLib.timeout_add(20, lambda: not os.path.exists(os.path.expanduser(f"~/{file}")) or bool(then()))


def on_key(window, event):
    if event.state & Gdk.ModifierType.CONTROL_MASK:
        show("Untitled")
    elif event.keyval < 128:
        report(f"w{window.get_window().get_xid()}", chr(event.keyval))


def show(title, **properties):
    window = Gtk.Window(application=app, title=f"{title} - Notes", child=Gtk.Entry(), **properties)
    window.connect("key-press-event", on_key)
    window.show_all()
    report("shown", {"id": f"w{window.get_window().get_xid()}", "title": title})
    windows.append(window)
    return window


def on_request(_, request):
    args = request.get_arguments()[1:]
    report("request", args)
    title = next((os.path.basename(arg) for arg in args if arg.startswith("/")), "Untitled")
    if "--splash" in args:
        splash = show("Starting", type_hint=Gdk.WindowTypeHint.SPLASHSCREEN)

        def start():
            main = show(title)
            splash.destroy()
            when("tip", lambda: show("Tip", transient_for=main, modal=True, type_hint=Gdk.WindowTypeHint.DIALOG) and None)

        when("started", start)
    elif "--ask" in args:
        show("Import", type_hint=Gdk.WindowTypeHint.DIALOG)
    elif windows and "--new-window" not in args:
        if title != "Untitled":
            windows[0].set_title(f"{title} - Notes")
        windows[0].present()
    else:
        show(title)
    return 0


app = Gtk.Application(application_id=f"test.hotdesk.{name}", flags=Gio.ApplicationFlags.HANDLES_COMMAND_LINE)
app.connect("command-line", on_request)
app.run(sys.argv)
