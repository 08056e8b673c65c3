"""Debian's OmegaT on a private X server, driven by keystrokes."""

import os
import subprocess
from contextlib import ExitStack
from xml.etree import ElementTree

from PIL import ImageGrab
from server.servers import wait_for

# Every engine but ours stays off, and nothing looks for updates: OmegaT calls only the test's server.
PREFERENCES = {
    "mt_auto_fetch": "true",
    "project_files_show_on_load": "false",
    "automatically_check_version": "false",
    "allow_auto_spellchecking": "false",
    "lt_disabled": "true",
    "display_segment_sources": "true",
    "wf_noSourceText": "true",
    "team_Author": "translator 1",
    "source_font": "DejaVu Sans",
    "source_font_size": "16",
    "screen_x": "0",
    "screen_y": "0",
    "screen_width": "1000",
    "screen_height": "420",
} | dict.fromkeys(
    (
        "allow_google_translate",
        "allow_google2_translate",
        "allow_belazar_translate",
        "allow_apertium_translate",
        "allow_microsoft_translate",
        "allow_mymemory_human_translate",
        "allow_mymemory_machine_translate",
        "allow_yandex_translate",
    ),
    "false",
)


def make_omegat_project(folder, source="EN-US", target="FA-AF"):
    for name in ("source", "target", "tm", "glossary", "dictionary", "omegat"):
        (folder / name).mkdir(parents=True)
    folders = "".join(
        f"<{n}_dir>__DEFAULT__</{n}_dir>" for n in ("source", "target", "tm", "glossary", "dictionary")
    )
    (folder / "omegat.project").write_text(
        f'<?xml version="1.0" encoding="UTF-8"?><omegat><project version="1.0">{folders}'
        f"<source_lang>{source}</source_lang><target_lang>{target}</target_lang>"
        "<sentence_seg>true</sentence_seg><support_default_translations>true</support_default_translations>"
        "</project></omegat>"
    )
    return folder


def write_preferences(config, **more):
    settings = "".join(f"<{name}>{value}</{name}>\n" for name, value in (PREFERENCES | more).items())
    (config / "omegat.prefs").write_text(
        f'<?xml version="1.0" encoding="UTF-8" ?>\n'
        f'<omegat>\n<preference version="1.0">\n{settings}</preference>\n</omegat>\n'
    )


# The Machine Translation pane starts minimised, unless a layout says otherwise.
LAYOUT = """<?xml version="1.0"?>
<DockingDesktop version="2.0"><DockingPanel><Split orientation="1" location="0.6">
<Dockable><Key dockName="EDITOR"/></Dockable><Dockable><Key dockName="MACHINE_TRANSLATE"/></Dockable>
</Split></DockingPanel><TabGroups/></DockingDesktop>
"""


class OmegaT(ExitStack):
    def __init__(self, config, project):
        super().__init__()
        self.project = project
        try:
            self._open(config)
        except BaseException:
            self.close()
            raise

    def _open(self, config):
        (config / "uiLayout.xml").write_text(LAYOUT)
        self.environment = os.environ | {"LC_ALL": "C.UTF-8", "HOME": str(config)}
        options = ["-displayfd", "1", "-screen", "0", "1000x420x24", "-nolisten", "tcp", "-noreset"]
        screen = self._start("Xvfb", *options, stdout=subprocess.PIPE)
        self.display = self.environment["DISPLAY"] = f":{int(screen.stdout.readline())}"
        # With no Dari keyboard, xdotool remaps a key for each letter, and a busy OmegaT misses some.
        subprocess.run(["setxkbmap", "us,af"], env=self.environment, check=True)
        self._start("openbox")
        self.environment["JAVA_TOOL_OPTIONS"] = f"-XX:TieredStopAtLevel=1 -Duser.home={config}"
        self.process = self._start("omegat", f"--config-dir={config}", self.project)
        log = config / "logs"
        wait_for(
            lambda: any("ENTRY_ACTIVATED" in file.read_text(errors="replace") for file in log.glob("*.log")),
            "OmegaT to open the project",
            seconds=180,
            pause=0.5,
        )

    def _start(self, *command, stdout=subprocess.DEVNULL):
        process = self.enter_context(
            subprocess.Popen(
                command, cwd=self.project, env=self.environment, stdout=stdout, stderr=subprocess.DEVNULL
            )
        )
        self.callback(process.terminate)
        return process

    def xdotool(self, *arguments):
        subprocess.run(["xdotool", *map(str, arguments)], env=self.environment, check=True, timeout=60)

    def press(self, *keys):
        self.xdotool("key", "--delay", 100, *keys)

    def translate(self, text):
        """Type over the open segment, and confirm it."""
        self.press("ctrl+a")
        self.xdotool("type", "--delay", 30, text)
        self.press("Return")

    def screenshot(self, path):
        ImageGrab.grab(xdisplay=self.display).save(path, optimize=True)

    def saved(self):
        """The translations in project_save.tmx, by source."""
        try:
            units = ElementTree.parse(self.project / "omegat" / "project_save.tmx").iter("tu")
        except FileNotFoundError:
            return {}
        return dict([segment.text for segment in unit.iter("seg")] for unit in units)

    def insert_draft(self, source):
        """Put the Machine Translation pane's draft into the open segment, save, and return it."""

        def inserted():
            self.press("ctrl+m", "ctrl+s")
            return self.saved().get(source)

        return wait_for(inserted, f"a draft of {source!r}", pause=0.7)
