"""The standard form in Qt 5."""
from qt5 import QtCore, QtGui, QtWidgets, report, run

page = QtWidgets.QWidget()
column = QtWidgets.QVBoxLayout(page)
column.setSpacing(0)
window = QtWidgets.QScrollArea(windowTitle="Standard form", widgetResizable=True)
outcome = QtWidgets.QLabel("Not sent")
pop_up = QtWidgets.QWidget(windowTitle="Pop-up")


class Card(QtWidgets.QPushButton):
    def mouseMoveEvent(self, _):
        drag, data = QtGui.QDrag(self), QtCore.QMimeData()
        data.setText("Card")
        drag.setMimeData(data)
        drag.exec()


class Bin(QtWidgets.QPushButton):
    def dragEnterEvent(self, event):
        event.accept()

    def dropEvent(self, event):
        report("Bin", event.mimeData().text())


def field(name, widget, signal, read=lambda value: value):
    widget.setAccessibleName(name)
    getattr(widget, signal).connect(lambda *values: report(name, read(*values)))
    column.addWidget(widget)


def button(name, action=None, kind=QtWidgets.QPushButton, **properties):
    widget = kind(name, **properties)
    widget.clicked.connect(lambda: (report(name, "pressed"), action and action(widget)))
    column.addWidget(widget)
    return widget


column.addWidget(QtWidgets.QLabel("Fill in this form"))
field("Name", QtWidgets.QLineEdit("old"), "textChanged")
notes = QtWidgets.QPlainTextEdit(maximumHeight=60)
field("Notes", notes, "textChanged", notes.toPlainText)
field("Password", QtWidgets.QLineEdit("sentinel-7f3a9c", echoMode=QtWidgets.QLineEdit.Password), "textChanged")
field("Subscribe", QtWidgets.QCheckBox("Subscribe"), "toggled")
colour = QtWidgets.QComboBox()
colour.addItems(["Red", "Green", "Blue"])
label = QtWidgets.QLabel("Colour")
label.setBuddy(colour)
column.addWidget(label)
field("Colour", colour, "currentTextChanged")
button("Submit", lambda _: outcome.setText("Thanks"))
button("Locked", enabled=False)
button("Rename", lambda widget: widget.setText("Renamed"))
button("Remove", QtWidgets.QWidget.deleteLater)
button("Twin")
button("Twin")
button("Nothing")
button("Pop up", lambda _: pop_up.show())
button("Card", kind=Card)
button("Bin", kind=Bin, acceptDrops=True)
column.addWidget(outcome)
column.addSpacing(3000)
far = button("Far")

window.verticalScrollBar().valueChanged.connect(lambda top: top + window.height() > far.y() and report("Far", "shown"))
QtWidgets.QShortcut("Escape", window, lambda: report("window", "Escape"))
window.setWidget(page)
window.resize(420, 700)
run(window)
