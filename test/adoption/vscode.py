"""Drives VS Code, as code-server in Chromium, the way that a user would."""

import contextlib
import json
import os
import re
import signal
import subprocess
import time
from pathlib import Path

from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect
from support import run

PATIENCE = 90
expect.set_options(timeout=PATIENCE * 1000)

# Nothing else may take the focus, show a message or change what is typed.
QUIET = {
    "workbench.startupEditor": "none",
    "workbench.tips.enabled": False,
    "workbench.reduceMotion": "on",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.editor.languageDetection": False,
    "workbench.editor.useModal": "off",
    "chat.disableAIFeatures": True,
    "extensions.ignoreRecommendations": True,
    "extensions.autoCheckUpdates": False,
    "telemetry.telemetryLevel": "off",
    "git.enabled": False,
    "files.autoSave": "off",
    "editor.minimap.enabled": False,
    "security.workspace.trust.startupPrompt": "never",
}


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.1)
    return value


def write_json(path, value):
    """Atomically, since VS Code may read the file at any time."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".new")
    draft.write_text(json.dumps(value))
    draft.replace(path)


class CodeServer:
    """A VS Code with one extension, whose whole state is in `home`."""

    def __init__(self, home, vsix):
        prefix = Path(os.environ["CUJIT_CODE_SERVER"])
        self.home = home
        # The package's own launcher takes any Node, and splits arguments at spaces.
        self.command = [
            prefix / "bin/node",
            prefix / "share/code-server/out/node/entry.js",
            f"--user-data-dir={home / 'data'}",
            f"--extensions-dir={home / 'extensions'}",
        ]
        folders = ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "HOME")
        self.env = dict.fromkeys(folders, str(home)) | {"EXTENSIONS_GALLERY": "{}"}
        run(*self.command, "--install-extension", vsix, env=self.env)
        (self.extension,) = (home / "extensions").glob("cujit-tidy.*")

    def configure(self, settings):
        write_json(self.home / "data/User/settings.json", QUIET | settings)

    def set_path(self, path):
        """The user's own setting, which a remote window keeps with the machine."""
        write_json(self.home / "data/Machine/settings.json", {"cujit-tidy.path": path})

    @contextlib.contextmanager
    def serving(self, path):
        """Yields the address. `path` goes first on the PATH."""
        log = self.home / "log"
        options = ["--auth=none", "--bind-addr=127.0.0.1:0", "--disable-proxy"]
        options += ["--disable-telemetry", "--disable-update-check"]
        # VS Code takes the PATH from a login shell.
        (self.home / ".profile").write_text(f"PATH='{path}':/usr/bin:/bin\n")
        env = os.environ | self.env | {"SHELL": "/bin/bash"}
        # In VS Code's own terminal, this would send the command to that window.
        env.pop("VSCODE_IPC_HOOK_CLI", None)
        with log.open("w") as output:
            process = subprocess.Popen(
                self.command + options,
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )

        def address():
            assert process.poll() is None, log.read_text()
            return re.search(r"http://127\.0\.0\.1:\d+/", log.read_text())

        try:
            yield wait_for(address)[0]
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


class Window:
    def __init__(self, page, address, folder):
        self.page = page
        self.folder = folder
        self.messages = page.locator(".notification-toast").filter(has_text="cujit")
        self.editor = page.locator(".editor-group-container.active")
        # A notebook's cells lie over the editor group, not in it.
        self.code = page.locator(".monaco-editor:visible")
        self.squiggles = self.code.locator(".squiggly-warning, .squiggly-error")
        page.set_default_timeout(PATIENCE * 1000)
        page.goto(f"{address}?folder={folder}")
        page.locator(".explorer-folders-view .monaco-list-row").first.wait_for()
        # Until the extensions are registered, a notebook would open as JSON.
        self.find("F1", ">cujit-tidy", "cujit-tidy: Restart Server")
        page.keyboard.press("Escape")

    def until(self, act, outcome):
        """Repeats an action, since VS Code drops those that come too early."""

        def attempt():
            with contextlib.suppress(PlaywrightTimeout):
                act()
                outcome.first.wait_for(timeout=5000)
                return True
            self.page.keyboard.press("Escape")

        wait_for(attempt)

    def find(self, key, text, label):
        rows = self.page.locator(".quick-input-list .monaco-list-row")
        row = rows.filter(has=self.page.get_by_text(label, exact=True))

        def search():
            # A row under the pointer would show a tooltip that covers the others.
            self.page.mouse.move(0, 0)
            self.page.keyboard.press(key)
            self.page.locator(".quick-input-box input").fill(text, timeout=5000)

        self.until(search, row)
        return row.first

    def command(self, title):
        self.find("F1", f">{title}", title).click()

    def open(self, name):
        explorer = self.page.locator(".explorer-folders-view")
        explorer.get_by_text(name, exact=True).dblclick()
        expect(self.editor.locator(".tab.active")).to_contain_text(name)

    def close_all(self):
        """Also drops the edits, so that the next test starts afresh."""
        self.page.keyboard.press("Escape")
        tabs = self.editor.locator(".tab")
        while count := tabs.count():
            self.command("View: Revert and Close Editor")
            expect(tabs).to_have_count(count - 1)
        self.expect_problems(0)

    def expect_problems(self, count):
        status = self.page.locator("[id='status.problems']")
        wait_for(
            lambda: sum(map(int, re.findall(r"\d+", status.inner_text()))) == count
        )

    def expect_text(self, text):
        expect(self.code.filter(has_text=text)).to_be_visible()

    def point_at_finding(self):
        self.squiggles.first.wait_for(state="attached")
        box = self.squiggles.first.bounding_box(timeout=5000)
        if box:
            self.page.mouse.click(box["x"] + 12, box["y"] + box["height"] / 2)

    def hover(self, text):
        hover = self.page.locator(".monaco-hover:visible").filter(has_text=text)

        def show():
            self.point_at_finding()
            self.page.keyboard.press("Control+k")
            self.page.keyboard.press("Control+i")

        self.until(show, hover)
        return hover

    def quick_fix(self):
        offers = self.page.locator(".action-widget .monaco-list-row.action")
        offer = offers.filter(has_not_text="Suppress")

        def show():
            self.page.keyboard.press("Escape")
            self.point_at_finding()
            self.page.keyboard.press("Control+Period")

        self.until(show, offer)
        self.screenshot("quick-fix")
        # The menu ignores the pointer until it has moved.
        offer.first.hover(force=True)
        offer.first.click()

    def only_message(self, text):
        """Waits for a message, and checks that the extension has shown no other."""
        expect(self.messages.filter(has_text=text)).to_be_visible()
        self.command("Notifications: Show Notifications")
        listed = self.page.locator(".notifications-center .notification-list-item")
        ours = listed.filter(has_text="cujit")
        expect(ours).to_have_count(1)
        return ours

    def screenshot(self, name):
        if folder := os.environ.get("CUJIT_SCREENSHOTS"):
            test = re.search(r"::(test_\w+)", os.environ["PYTEST_CURRENT_TEST"])[1]
            count = len(list(Path(folder).glob(f"{test}-*")))
            self.page.screenshot(path=Path(folder, f"{test}-{count}-{name}.png"))
