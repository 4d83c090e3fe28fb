"""A session with its controllers. It outlives its window when a change of language builds that anew."""

from pcaviewer.gui.controllers.adder import Adder
from pcaviewer.gui.controllers.editor import Editor
from pcaviewer.gui.controllers.exporter import Exporter
from pcaviewer.gui.controllers.opener import Opener
from pcaviewer.gui.memory import empty_with
from pcaviewer.gui.model.recovery import Recovery
from pcaviewer.gui.model.scheduler import Scheduler
from pcaviewer.gui.model.session import Session
from pcaviewer.gui.model.watcher import Watcher


class Workbench:
    def __init__(self) -> None:
        self.session = Session()
        self.scheduler, self.recovery = Scheduler(self.session), Recovery(self.session)
        self.watcher = Watcher(self.session)
        self.editor = Editor(self.session, self.scheduler)
        self.opener, self.exporter = Opener(self.editor, self.scheduler, self.recovery), Exporter(self.session)
        self.adder = Adder(self.editor, self.opener)

    def close(self) -> None:
        self.watcher.close()
        self.recovery.close()
        self.session.close()
        empty_with(self.session, *vars(self).values())
        self.session.deleteLater()
