"""What real Qt apps have beyond a form: a menu that runs a dialog, a tool bar, tabs, a spin box and a table."""
from qt5 import QtWidgets, report, run

window, tabs, page = QtWidgets.QMainWindow(windowTitle="Widgets"), QtWidgets.QTabWidget(), QtWidgets.QWidget()
window.menuBar().addMenu("&File").addAction(
    "Re&name...", lambda: report("Rename", QtWidgets.QInputDialog.getText(window, "Rename", "New name")[0])
)
bold = window.addToolBar("Tools").addAction("Bold")
bold.setCheckable(True)
bold.triggered.connect(lambda isOn: report("Bold", isOn))

copies = QtWidgets.QSpinBox(accessibleName="Copies")
copies.valueChanged.connect(lambda number: report("Copies", number))
title = QtWidgets.QLineEdit(accessibleName="Title")
title.editingFinished.connect(lambda: report("Title", title.text()))
notes = QtWidgets.QPlainTextEdit("Zoë", accessibleName="Notes")
notes.textChanged.connect(lambda: report("Notes", notes.toPlainText()))
prices = QtWidgets.QTableWidget(500, 2, accessibleName="Prices")
prices.setSelectionBehavior(QtWidgets.QAbstractItemView.SelectRows)
for row in range(500):
    for column, text in enumerate((f"item {row + 1}", f"{row * 2}")):
        prices.setItem(row, column, QtWidgets.QTableWidgetItem(text))
prices.itemSelectionChanged.connect(lambda: report("selected", [one.text() for one in prices.selectedItems()]))
prices.itemDoubleClicked.connect(lambda one: report("opened", one.text()))

layout = QtWidgets.QVBoxLayout(page)
for widget in (copies, title, notes, prices):
    layout.addWidget(widget)
tabs.addTab(page, "First")
tabs.addTab(QtWidgets.QPushButton("On Second"), "Second")
tabs.currentChanged.connect(lambda at: report("tab", tabs.tabText(at)))
window.setCentralWidget(tabs)
run(window)
