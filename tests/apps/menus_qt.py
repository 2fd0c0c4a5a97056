"""A Qt menu bar, and a button with a menu. Each menu's one item has the shortcut x."""
import json
import os

os.environ["QT_LINUX_ACCESSIBILITY_ALWAYS_ON"] = "1"
from PyQt5.QtCore import QTimer
from PyQt5.QtWidgets import QApplication, QMainWindow, QMenu, QPushButton


def report(control, value):
    print(json.dumps({"control": control, "value": value}), flush=True)


app = QApplication(["menus"])
window, button, more = QMainWindow(windowTitle="Menus"), QPushButton("More"), QMenu()
for menu in (window.menuBar().addMenu("&File"), more):
    menu.addAction("E&xport", lambda: report("Export", "picked"))
button.setMenu(more)
window.setCentralWidget(button)
window.show()
QTimer.singleShot(0, lambda: report("id", f"w{int(window.winId())}"))
app.exec()
