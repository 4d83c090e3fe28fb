"""The `pcaviewer` program: a command, or else the window."""

import sys


def main() -> int:
    from pcaviewer.cli.start import COMMANDS, collect_rarely, command_first, start_console, window_arguments

    start_console()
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
