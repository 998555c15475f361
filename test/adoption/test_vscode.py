"""The extension, installed from its .vsix in a real VS Code."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from support import BUILD, ROOT, SAMPLES, run, sample
from vscode import CodeServer, Window, wait_for, write_json

pytestmark = pytest.mark.skipif(
    "CUJIT_CODE_SERVER" not in os.environ,
    reason="code-server needs micromamba or conda",
)
IMMUTABLE = "'ptx' is an immutable bytes object"
TRUSTING = {"security.workspace.trust.enabled": False}


@pytest.fixture(scope="module")
def code(tmp_path_factory):
    home = tmp_path_factory.mktemp("vscode")
    if "CUJIT_VSIX" in os.environ:
        return CodeServer(home, ROOT / os.environ["CUJIT_VSIX"])
    run("cmake", "--install", BUILD, "--prefix", home / "tree")
    run(ROOT / "scripts/build-vsix", "--from", home / "tree", home)
    (vsix,) = home.glob("cujit-tidy-*-linux-*.vsix")
    return CodeServer(home, vsix)


@pytest.fixture(scope="module")
def open_folder(code):
    # Chromium's own services would look for hosts outside.
    flags = [
        "--disable-gpu",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ]
    with code.serving(code.home / "strange/bin") as address, sync_playwright() as play:
        browser = play.chromium.launch(
            executable_path=shutil.which("chromium"), args=flags
        )

        def open_folder(name):
            folder = shutil.copytree(SAMPLES, code.home / name, dirs_exist_ok=True)
            page = browser.new_page(
                viewport={"width": 1200, "height": 700},
                permissions=["clipboard-read", "clipboard-write"],
            )
            return Window(page, address, folder)

        yield open_folder
        browser.close()


@pytest.fixture(scope="class")
def trusted(code, open_folder):
    code.configure(TRUSTING)
    window = open_folder("project")
    yield window
    # Left open, it would act on the settings of later tests.
    window.page.close()


@pytest.fixture
def window(trusted):
    """The tests share one window, because a new one is slow to open."""
    yield trusted
    trusted.screenshot("end")
    trusted.close_all()


@pytest.fixture
def configure(window):
    def configure(**settings):
        named = {f"cujit-tidy.{name}": value for name, value in settings.items()}
        write_json(window.folder / ".vscode/settings.json", named)

    yield configure
    configure()
    window.command("Notifications: Clear All Notifications")


def test_the_bundled_command_is_whole(code):
    bundled = code.extension / "bundled"
    assert os.access(bundled / "bin/cujit-tidy", os.X_OK)
    assert (bundled / "lib/cujit-tidy/clang/include/stddef.h").is_file()
    assert (bundled / "notices/llvm.txt").is_file()
    assert "vscode-languageclient" in (code.extension / "NOTICES.txt").read_text()


def install_spy(path, home):
    """A working server. Returns the file that it makes when it runs."""
    (real,) = home.glob("extensions/*/bundled/bin/cujit-tidy")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f'#!/bin/sh\ntouch "$0.ran"\nexec "{real}" "$@"\n')
    path.chmod(0o755)
    return path.with_name(path.name + ".ran")


class TestTrusted:
    @pytest.mark.parametrize(
        ("name", "message", "fixed"),
        [
            ("jit.py", IMMUTABLE, "bytearray(size)"),
            ("jit.pyx", IMMUTABLE, "bytearray(size)"),
            ("jit.ipynb", IMMUTABLE, "bytearray(size)"),
            ("jit.cpp", "writes through a read-only pointer", "&ptx[0]"),
        ],
        ids=["python", "cython", "notebook", "cxx"],
    )
    def test_a_quick_fix_mends_the_finding(self, window, name, message, fixed):
        window.open(name)
        window.expect_problems(1)
        hover = window.hover(message)
        expect(hover.get_by_text("cujit-const-buffer").first).to_be_visible()
        window.screenshot("hover")
        window.quick_fix()
        window.expect_text(fixed)
        window.expect_problems(0)
        if name.endswith(".ipynb"):
            # VS Code keeps a notebook, and so its findings, after its tab has closed.
            window.command("File: Save")
            wait_for(lambda: fixed in (window.folder / name).read_text())

    def test_a_finding_links_to_its_page(self, window):
        window.open("jit.py")
        window.hover(IMMUTABLE).locator("a.code-link").click()
        expect(window.editor.locator(".tab.active")).to_contain_text("const-buffer.md")
        window.expect_text("read-only")

    def test_an_untitled_buffer_is_checked(self, window):
        window.command("File: New Untitled Text File")
        expect(window.editor.locator(".tab.active")).to_contain_text("Untitled")
        window.command("Change Language Mode")
        # The list is open already, so any harmless key will do.
        window.find("Shift", "Python", "Python").click()
        expect(window.page.locator("[id='status.editor.mode']")).to_have_text("Python")
        window.page.evaluate(
            "text => navigator.clipboard.writeText(text)", sample("jit.py")
        )
        window.page.keyboard.press("Control+v")
        window.expect_problems(1)
        window.quick_fix()
        window.expect_text("bytearray(size)")
        window.expect_problems(0)

    def test_settings_take_effect(self, window, configure):
        window.open("jit.c")
        window.open("jit.py")
        window.expect_problems(2)
        configure(minImpact="corrupts")
        window.expect_problems(1)
        expect(window.squiggles).to_have_count(0)
        configure(checks="-cujit-undersized-buffer")
        expect(window.squiggles).to_have_count(1)
        window.expect_problems(1)
        configure(strict=True)
        expect(window.squiggles).to_have_count(2)
        expect(window.messages).to_have_count(0)

    def test_a_file_changed_outside_is_noticed(self, window):
        window.open("jit.py")
        window.expect_problems(1)
        settings = window.folder / ".cujit-tidy"
        settings.write_text("Checks: '-cujit-const-buffer'\n")
        window.expect_problems(0)
        settings.unlink()
        window.expect_problems(1)

    def test_one_message_says_why_the_server_cannot_start(self, window, configure):
        window.open("jit.py")
        for settings, cause in (
            ({"checks": "cujit-const-bufer"}, "'cujit-const-bufer' matches no check"),
            ({"path": "./jit.c"}, "project/jit.c is not an executable file"),
            ({"path": "no-such-name"}, "'no-such-name' is not on the PATH"),
            ({"path": "tools/missing"}, "project/tools/missing does not exist"),
        ):
            window.command("Notifications: Clear All Notifications")
            configure(**settings)
            message = window.only_message(cause)
            window.screenshot("message")
        message.get_by_role("button", name="Open Settings").click()
        expect(window.page.locator(".settings-editor")).to_contain_text("Min Impact")
        window.command("View: Close Editor")

        install_spy(window.folder / "tools/missing", window.folder.parent)
        window.command("cujit-tidy: Restart Server")
        window.expect_problems(1)


def test_an_untrusted_workspace_runs_none_of_its_programs(code, open_folder):
    folder = code.home / "strange"
    named = install_spy(code.home / "named", code.home)
    on_path = install_spy(folder / "bin/cujit-tidy", code.home)
    write_json(folder / ".vscode/settings.json", {"cujit-tidy.path": "../named"})
    code.set_path("")
    code.configure({})
    window = open_folder("strange")
    try:
        window.open("jit.py")
        window.expect_problems(1)
        expect(window.page.locator(".statusbar")).to_contain_text("Restricted Mode")

        # The user's own setting may not lead into the workspace either.
        for path in ("cujit-tidy", "bin/cujit-tidy"):
            window.command("Notifications: Clear All Notifications")
            code.set_path(path)
            window.only_message("strange/bin/cujit-tidy is in a workspace that is not")
        assert not named.exists()
        assert not on_path.exists()

        window.command("Workspaces: Manage Workspace Trust")
        window.page.get_by_role("button", name="Trust", exact=True).click()
        wait_for(named.exists)
        window.expect_problems(1)
    finally:
        window.screenshot("end")
        window.page.close()
        code.set_path("")
