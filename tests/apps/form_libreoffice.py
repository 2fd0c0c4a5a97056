"""The standard form as a dialog of LibreOffice's own widgets. Its argument is a folder for the profile."""
import os
import subprocess
import sys
import threading
import time

import uno
import unohelper
from com.sun.star.awt import XActionListener, XCallback, XItemListener, XKeyHandler, XTextListener, XTopWindowListener
from com.sun.star.awt.Key import ESCAPE
from com.sun.star.connection import NoConnectException

from reporting import report

pipe = f"pipe,name=form{os.getpid()};urp;"
subprocess.Popen(
    ["soffice", "--norestore", "--nologo", "--nodefault", f"--accept={pipe}", f"-env:UserInstallation=file://{sys.argv[1]}"],
    env={**os.environ, "SAL_USE_VCLPLUGIN": "gtk3"},
    stdout=sys.stderr,
)
local = uno.getComponentContext()
resolver = local.ServiceManager.createInstanceWithContext("com.sun.star.bridge.UnoUrlResolver", local)
context = None
while not context:
    try:
        context = resolver.resolve(f"uno:{pipe}StarOffice.ComponentContext")
    except NoConnectException:
        time.sleep(0.1)


def create(service):
    return context.ServiceManager.createInstanceWithContext(f"com.sun.star.awt.{service}", context)


class Listener(unohelper.Base, XActionListener, XCallback, XItemListener, XKeyHandler, XTextListener, XTopWindowListener):
    def __init__(self, **handlers):
        self.__dict__.update(handlers)

    def __getattr__(self, _):
        return lambda _event: False


toolkit = create("Toolkit")


def new_dialog(title):
    dialog, model = create("UnoControlDialog"), create("UnoControlDialogModel")
    model.Title, model.Width, model.Height = title, 160, 290
    dialog.setModel(model)
    dialog.addTopWindowListener(Listener(windowClosing=lambda _: dialog.dispose()))
    return dialog


def show(dialog):
    dialog.createPeer(toolkit, None)
    dialog.setVisible(True)


form = new_dialog("Standard form")


def add(kind, **properties):
    model, row = form.Model.createInstance(f"com.sun.star.awt.UnoControl{kind}Model"), len(form.Controls)
    for key, value in {"PositionX": 4, "PositionY": 13 * row, "Width": 150, "Height": 12, **properties}.items():
        setattr(model, key, value)
    form.Model.insertByName(str(row), model)
    return form.getControl(str(row))


def field(name, **properties):
    add("FixedText", Label=name)
    control = add("Edit", **properties)
    control.addTextListener(Listener(textChanged=lambda _: report(name, control.Text)))


def button(name, action=None, **properties):
    control = add("Button", Label=name, **properties)
    control.addActionListener(Listener(actionPerformed=lambda _: (report(name, "pressed"), action and action(control))))


add("FixedText", Label="Fill in this form")
field("Name", Text="old")
field("Notes")
field("Password", Text="sentinel-7f3a9c", EchoChar=ord("*"))
box = add("CheckBox", Label="Subscribe")
box.addItemListener(Listener(itemStateChanged=lambda _: report("Subscribe", box.State == 1)))
add("FixedText", Label="Colour")
colour = add("ListBox", Dropdown=True, StringItemList=("Red", "Green", "Blue"), SelectedItems=(0,))
colour.addItemListener(Listener(itemStateChanged=lambda _: report("Colour", colour.SelectedItem)))
button("Submit", lambda _: outcome.setText("Thanks"))
button("Locked", Enabled=False)
button("Rename", lambda control: control.setLabel("Renamed"))
button("Remove", lambda control: control.setVisible(False))
button("Twin")
button("Twin")
button("Nothing")
button("Pop up", lambda _: show(new_dialog("Pop-up")))
outcome = add("FixedText", Label="Not sent")

# On the main thread. A window that is made from this one while LibreOffice is still starting may never show.
create("AsyncCallback").addCallback(Listener(notify=lambda _: show(form)), None)
toolkit.addKeyHandler(
    Listener(keyPressed=lambda event: event.KeyCode == ESCAPE and (report("window", "Escape") or True))
)
search = ["xdotool", "search", "--sync", "--onlyvisible", "--name", "^Standard form$"]
report("id", f"w{int(subprocess.check_output(search))}")
threading.Event().wait()
