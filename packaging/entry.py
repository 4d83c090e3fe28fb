"""Where a frozen build starts."""

import sys
from types import SimpleNamespace

from pcaviewer.__main__ import main
from pcaviewer.base import process

# pyqtgraph imports these 10 MB, and uses them only when it is told to draw with OpenGL.
sys.modules["PySide6.QtOpenGL"] = sys.modules["PySide6.QtOpenGLWidgets"] = SimpleNamespace(QOpenGLWidget=object)

if sys.argv[1:] == [process.FLAG]:
    process.serve()
else:
    sys.exit(main())
