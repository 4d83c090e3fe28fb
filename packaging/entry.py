"""Where a frozen build starts."""

import sys
from types import SimpleNamespace

from pcaviewer.__main__ import main
from pcaviewer.files.formats import survey_process
from pcaviewer.files.formats.workbooks import book_process

# pyqtgraph imports these 10 MB, and uses them only when it is told to draw with OpenGL.
sys.modules["PySide6.QtOpenGL"] = sys.modules["PySide6.QtOpenGLWidgets"] = SimpleNamespace(QOpenGLWidget=object)

if sys.argv[1:2] == [survey_process.FLAG]:
    survey_process.main(*sys.argv[2:])
elif sys.argv[1:2] == [book_process.FLAG]:
    book_process.main(*sys.argv[2:])
else:
    sys.exit(main())
