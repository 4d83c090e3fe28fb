# PyInstaller's description of the frozen program. build.py runs it.
import re
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

from pcaviewer.base.version import VERSION

ROOT = Path(SPECPATH).parent
ICONS = ROOT / "build" / "icons"

# pandas serves only the Python API, which a frozen build does not offer. entry.py stands in for OpenGL.
UNUSED_MODULES = [*(ROOT / "packaging" / "unused-modules.txt").read_text("utf-8").split(), "PySide6.QtOpenGL", "PySide6.QtOpenGLWidgets"]
UNUSED_FILES = re.compile(
    r"arrow_(python_)?(flight|s3|gcs|azure)|pyarrow/_(flight|s3fs|gcsfs|azurefs|hdfs|dataset|acero|substrait|orc)"
    r"|libarrow_python\w*\.so(\.\d+\.0\.0)?$|pyarrow/(include|includes|src|tests)/|\.(pyx|pxd|pxi|pyi|h|a|lib)$"
    r"|Qt6?(Network|Qml|Quick|Pdf|VirtualKeyboard|EglFS|EglFs)|opengl32sw"
    r"|plugins/(tls|networkinformation|generic|egldeviceintegrations|xcbglintegrations|wayland-graphics-integration-client)/"
    r"|(ivi|qt|fullscreen|wl)-shell|q(gtk3|vnc|eglfs|linuxfb|vkkhrdisplay|minimal\w*|pdf|tiff|webp|tga|wbmp|gif)\."
    r"|pyqtgraph/(examples|icons/peegee|colors/maps)|translations/qt(?!base_ja)\w+\.qm"
)
# Taken from the system: its drivers and fonts need its own versions of the first, and every system has the rest.
SYSTEM_LIBRARIES = re.compile(
    r"lib(stdc\+\+|gcc_s|fontconfig|freetype|X11|X11-xcb|glib-2\.0|gthread-2\.0|dbus-1|xkbcommon(-x11)?"
    r"|crypto|ssl|z|zstd|lzma)\.so"
)


def needed(entry):
    name = entry[0].replace("\\", "/")
    return not (UNUSED_FILES.search(name) or SYSTEM_LIBRARIES.match(name))


found = Analysis(
    [str(ROOT / "packaging" / "entry.py")],
    pathex=[str(ROOT), str(ROOT / "build" / "modules")],
    datas=[
        (str(ROOT / "build" / "modules" / "pcaviewer_resources"), "pcaviewer_resources"),
        *collect_data_files("chardet"),
        # An app is moved on its own, so it holds them itself.
        *([(str(ROOT / "build" / "licences"), "licences")] if sys.platform == "darwin" else []),
    ],
    # Compiled modules and the registry of formats import these, unseen.
    hiddenimports=[*collect_submodules("pcaviewer.files.formats"), *collect_submodules("chardet"), *collect_submodules("pyreadstat"), "narwhals.stable.v2", "scipy.special", "ssl", "zoneinfo"],
    excludes=UNUSED_MODULES,
    # Its licence, the LGPL, asks that it can be replaced.
    module_collection_mode={"spcfile": "py"},
    optimize=2,
)
binaries, datas = (list(filter(needed, entries)) for entries in (found.binaries, found.datas))
archive = PYZ(found.pure)
(ROOT / "build" / "binaries.txt").write_text("\n".join(entry[1] for entry in binaries), "utf-8")


def program(name, console):
    icon = {"win32": "pcaviewer.ico", "darwin": "pcaviewer.icns"}.get(sys.platform)
    return EXE(archive, found.scripts, exclude_binaries=True, name=name, console=console, icon=icon and str(ICONS / icon))


# On Windows a program either has a console or has none, so there is one of each.
programs = [program("pcaviewer", sys.platform != "darwin")]
programs += [program("pcaviewerw", False)] if sys.platform == "win32" else []
folder = COLLECT(*programs, binaries, datas, name="pcaviewer")

if sys.platform == "darwin":
    PROJECT = "org.pcaviewer.project"
    DATA = [
        "public.comma-separated-values-text", "public.tab-separated-values-text", "public.plain-text",
        "org.openxmlformats.spreadsheetml.sheet", "com.microsoft.excel.xls", "public.png", "public.jpeg", "public.tiff",
    ]
    BUNDLE(
        folder,
        name="pcaviewer.app",
        icon=str(ICONS / "pcaviewer.icns"),
        bundle_identifier="org.pcaviewer.app",
        version=VERSION,
        info_plist={
            "NSHighResolutionCapable": True,
            "CFBundleLocalizations": ["en", "ja"],
            "CFBundleDocumentTypes": [
                {"CFBundleTypeName": "pcaviewer project", "CFBundleTypeRole": "Editor", "LSHandlerRank": "Owner", "LSItemContentTypes": [PROJECT]},
                {"CFBundleTypeName": "Data", "CFBundleTypeRole": "Viewer", "LSHandlerRank": "Alternate", "LSItemContentTypes": DATA},
            ],
            "UTExportedTypeDeclarations": [
                {"UTTypeIdentifier": PROJECT, "UTTypeConformsTo": ["public.data"], "UTTypeTagSpecification": {"public.filename-extension": ["pcav"]}},
            ],
        },
    )
