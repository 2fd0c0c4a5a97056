"""A Qt menu bar, and a button with a menu. Each menu's one item has the shortcut x."""
from qt5 import QtWidgets, report, run

window, button, more = QtWidgets.QMainWindow(windowTitle="Menus"), QtWidgets.QPushButton("More"), QtWidgets.QMenu()
for menu in (window.menuBar().addMenu("&File"), more):
    menu.addAction("E&xport", lambda: report("Export", "picked"))
button.setMenu(more)
window.setCentralWidget(button)
run(window)
