"""The `pcaviewer` program: a command, or else the window."""

import sys


def main() -> int:
    from pcaviewer.cli.start import COMMANDS, collect_rarely, command_first, start_console, window_arguments
    from pcaviewer.files.leftovers import clean_up_on

    start_console()
    clean_up_on("SIGTERM", "SIGHUP")
    words = command_first(sys.argv[1:])
    if words and words[0] in COMMANDS:
        collect_rarely()
        from pcaviewer.cli.commands import run

        return run(words)
    paths, language = window_arguments(words)
    from pcaviewer.gui.launch import launch

    return launch(paths, language)


if __name__ == "__main__":
    sys.exit(main())
