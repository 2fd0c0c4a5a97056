"""What the Qt 5 apps share."""
import os

os.environ["QT_LINUX_ACCESSIBILITY_ALWAYS_ON"] = "1"
from PyQt5 import QtCore, QtGui, QtWidgets

from reporting import report

app = QtWidgets.QApplication(["qt5"])


def run(window):
    window.show()
    QtCore.QTimer.singleShot(0, lambda: report("id", f"w{int(window.winId())}"))
    app.exec()
