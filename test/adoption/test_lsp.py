"""The language server, through Neovim and message by message."""

import json
import os
import signal
from pathlib import Path

import pytest
from lsp_client import EVERYWHERE, Client
from support import TOOL, findings, run, sample

LANGUAGES = ["jit.c", "jit.cpp", "jit.py", "jit.pyx", "jit.ipynb"]


@pytest.fixture
def client():
    with Client(TOOL) as client:
        yield client


def codes(diagnostics):
    return [diagnostic.get("code") for diagnostic in diagnostics]


def actions(client, path, selection=EVERYWHERE, **context):
    """Those that mend."""
    offered = client.actions(path.as_uri(), selection, **context)
    return [each for each in offered if not each["title"].startswith("Suppress")]


@pytest.mark.parametrize("name", LANGUAGES)
def test_neovim_shows_a_diagnostic_and_its_fix_clears_it(name, tmp_path):
    # Before the call and the edit, bytes, UTF-16 units and characters all differ.
    text = (
        sample(name)
        .replace("  nvrtcGetPTX(", "  /* é😀 */ nvrtcGetPTX(")
        .replace("  char *ptx", "  /* é😀 */ char *ptx")
        .replace('ptx = b" "', 'note = "é😀"; ptx = b" "')
    )
    typed, output = tmp_path / "typed", tmp_path / "output"
    typed.write_text(text)
    script = Path(__file__).with_name("neovim.lua")
    unsaved = tmp_path / "a b é" / name
    unsaved.parent.mkdir()
    state = {f"XDG_{kind}_HOME": tmp_path for kind in ("CACHE", "STATE", "DATA")}
    run(
        *("nvim", "--headless", "--clean", "-n", unsaved, "-S", script),
        env={"TOOL": TOOL, "INPUT": typed, "OUTPUT": output, **state},
    )
    assert not unsaved.exists()

    seen = json.loads(output.read_text())
    unsaved.write_text(text)
    expected = findings(unsaved)[0]
    line = text.splitlines()[expected["line"] - 1].encode()
    assert seen["code"] == expected["check"]
    assert seen["from_diagnostic"] == line[expected["column"] - 1 :].decode()
    run(TOOL, "--fix", unsaved)
    assert seen["text"] == unsaved.read_text() != text


@pytest.mark.parametrize("name", LANGUAGES)
def test_half_typed_files_do_not_stop_it(client, name, tmp_path):
    text = sample(name)
    for end in range(0, len(text), 23):
        client.check(tmp_path / name, text[:end])
    (diagnostic,) = client.check(tmp_path / name, text)
    assert diagnostic["code"].startswith("cujit-")


def test_a_crash_of_the_parser_costs_at_most_one_answer(client, tmp_path):
    path, text = tmp_path / "jit.cpp", sample("jit.cpp")
    client.check(path, text)
    (worker,) = run("pgrep", "-P", client.process.pid).stdout.split()
    os.kill(int(worker), signal.SIGKILL)
    (diagnostic,) = client.check(path, text + "\n")
    assert diagnostic["message"].startswith("not checked: ")
    assert codes(client.check(path, text)) == ["cujit-const-buffer"]


def test_a_burst_of_edits_is_checked_once(client, tmp_path):
    path = tmp_path / "jit.py"
    client.process.send_signal(signal.SIGSTOP)
    for blank_lines in range(20):
        client.set_text(path, sample("jit.py") + "\n" * blank_lines)
    client.process.send_signal(signal.SIGCONT)
    assert codes(client.next_diagnostics(path)) == ["cujit-const-buffer"]
    assert [published["version"] for published in client.published] == [20]


def test_finds_the_compilation_database(client, tmp_path):
    text = sample("jit.c").replace("size - 1", "size - SHORTFALL")
    results = []
    for shortfall in (0, 1):
        path = tmp_path / str(shortfall) / "src/jit.c"
        build = tmp_path / str(shortfall) / "build"
        path.parent.mkdir(parents=True)
        build.mkdir()
        path.write_text(text)
        command = ["cc", f"-DSHORTFALL={shortfall}", "-c", str(path)]
        entry = {"directory": str(build), "file": str(path), "arguments": command}
        (build / "compile_commands.json").write_text(json.dumps([entry]))
        results.append(codes(client.check(path, text)))
    assert results == [[], ["cujit-undersized-buffer"]]


def test_saving_picks_up_settings_and_headers(client, tmp_path):
    path, header = tmp_path / "jit.c", tmp_path / "room.h"

    def save(file, text):
        file.write_text(text)
        client.notify("textDocument/didSave", {"textDocument": {"uri": file.as_uri()}})
        return codes(client.next_diagnostics(path))

    header.write_text("#define SHORTFALL 0\n")
    text = sample("jit.c").replace("size - 1", "size - SHORTFALL")
    assert client.check(path, '#include "room.h"\n' + text) == []
    assert save(header, "#define SHORTFALL (1)\n") == ["cujit-undersized-buffer"]
    assert save(tmp_path / ".cujit-tidy", "Checks: -cujit-undersized-buffer\n") == []


PYTHON_CALLER = """\
from cuda.bindings import nvrtc
from room import room_for


def ptx_of(program):
    err, size = nvrtc.nvrtcGetPTXSize(program)
    ptx = room_for(size)
    (err,) = nvrtc.nvrtcGetPTX(program, ptx)
    return ptx
"""
CXX_CALLER = """\
#include "room.h"
#include <nvrtc.h>

char *ptxOf(nvrtcProgram program) {
  size_t size = 0;
  if (nvrtcGetPTXSize(program, &size) != NVRTC_SUCCESS)
    return nullptr;
  char *ptx = roomFor(size);
  nvrtcGetPTX(program, ptx);
  return ptx;
}
"""
CXX_HELPER = "char *roomFor(unsigned long size) { return new char[size - 0]; }\n"
HELPERS = {
    "room.py": "def room_for(size):\n    return bytearray(size - 0)\n",
    "room.h": "inline " + CXX_HELPER,
    "room.cpp": CXX_HELPER,
}
SHORT = ["cujit-undersized-buffer"]


class Helped:
    """An open caller, and on disk a sound helper that makes its buffer."""

    def __init__(self, client, folder, name):
        self.client, self.helper, self.sound = client, folder / name, HELPERS[name]
        # As long as the sound text, so that sizes do not tell them apart.
        self.faulty = self.sound.replace("- 0", "- 1")
        self.caller = folder / ("jit.py" if name == "room.py" else "jit.cpp")
        self.text = PYTHON_CALLER if name == "room.py" else CXX_CALLER
        (folder / "room.h").write_text("char *roomFor(unsigned long size);\n")
        self.helper.write_text(self.sound)
        self.caller.write_text(self.text)

    def check(self):
        return codes(self.client.check(self.caller, self.text))

    def after_typing(self, text):
        self.client.set_text(self.helper, text)
        return codes(self.client.next_diagnostics(self.caller))


@pytest.fixture(params=HELPERS)
def helped(request, client, tmp_path):
    return Helped(client, tmp_path, request.param)


def test_an_unsaved_helper_changes_its_callers_diagnostics(client, helped):
    assert helped.check() == []
    assert helped.after_typing(helped.faulty) == SHORT
    assert helped.after_typing(helped.sound) == []
    assert helped.after_typing(helped.faulty) == SHORT
    document = {"uri": helped.helper.as_uri()}
    client.notify("textDocument/didClose", {"textDocument": document})
    assert client.next_diagnostics(helped.caller) == []


def test_a_helper_that_is_only_in_the_editor_is_found(helped):
    helped.helper.write_text("")
    assert helped.check() == []
    assert helped.after_typing(helped.faulty) == SHORT


def test_unsaved_helpers_outlast_a_crash(client, helped):
    assert helped.check() == []
    assert helped.after_typing(helped.faulty) == SHORT
    for worker in run("pgrep", "-P", client.process.pid).stdout.split():
        os.kill(int(worker), signal.SIGKILL)
    helped.check()
    assert helped.check() == SHORT


def test_nolint_in_the_buffer_counts(client, tmp_path):
    path, text = tmp_path / "jit.py", sample("jit.py")
    path.write_text(text)
    assert client.check(path, text.replace("ptx)\n", "ptx)  # NOLINT\n")) == []


def test_actions_follow_the_selection_and_the_kinds_asked_for(client, tmp_path):
    path = tmp_path / "jit.py"
    text = sample("jit.py") + sample("jit.py").replace("ptx_of", "again")
    first, _ = client.check(path, text)
    top = {"start": EVERYWHERE["start"], "end": EVERYWHERE["start"]}
    assert actions(client, path, top) == []

    quick, everything = actions(client, path, first["range"])
    assert (quick["kind"], quick["diagnostics"]) == ("quickfix", [first])
    assert actions(client, path, first["range"], only=["quickfix"]) == [quick]
    assert actions(client, path, top, only=["source.fixAll"]) == [everything]
    edits = [action["edit"]["changes"][path.as_uri()] for action in (quick, everything)]
    assert len(edits[1]) == 2 * len(edits[0]) > 0


def test_edits_carry_their_version_if_the_client_can_check_it(tmp_path):
    path = tmp_path / "jit.py"
    capabilities = {"workspace": {"workspaceEdit": {"documentChanges": True}}}
    with Client(TOOL, capabilities=capabilities) as client:
        client.check(path, "")
        client.set_text(path, sample("jit.py"))
        (action,) = actions(client, path)
    assert action["edit"]["documentChanges"][0]["textDocument"]["version"] == 2


def test_closing_clears_diagnostics(client, tmp_path):
    path = tmp_path / "jit.py"
    assert client.check(path, sample("jit.py"))
    client.notify("textDocument/didClose", {"textDocument": {"uri": path.as_uri()}})
    assert client.next_diagnostics(path) == []
    assert actions(client, path) == []


def test_bad_messages_are_refused_and_the_server_goes_on(client, tmp_path):
    client.send(b"{not json")
    client.notify("textDocument/didOpen", {"textDocument": {"uri": "untitled:1"}})
    assert client.request("textDocument/rename", {})["error"]["code"] == -32601
    assert client.request("textDocument/codeAction", {})["error"]["code"] == -32602
    assert client.check(tmp_path / "notes.txt", sample("jit.py")) == []
    assert client.check(tmp_path / "jit.py", sample("jit.py"))


@pytest.mark.parametrize(
    ("body", "code"),
    [(b"[]", -32600), (b"[" * 200_000, -32700), (b"{not", -32700), (b"{}", -32600)],
    ids=["empty list", "deep", "broken", "no method"],
)
def test_a_body_that_is_no_message_gets_an_error(client, body, code, tmp_path):
    client.send(body)
    answer = client.receive()
    assert (answer["id"], answer["error"]["code"]) == (None, code)
    assert client.check(tmp_path / "jit.py", sample("jit.py") + "#" + "[" * 999)


def test_requests_are_refused_before_initialize_and_after_shutdown(tmp_path):
    with Client(TOOL, start=False) as client:
        client.set_text(tmp_path / "jit.py", sample("jit.py"))
        assert client.request("shutdown", None)["error"]["code"] == -32002
        assert "result" in client.request("initialize", {})
        assert client.request("initialize", {})["error"]["code"] == -32600
        assert actions(client, tmp_path / "jit.py") == []
        assert client.request("shutdown", None)["result"] is None
        assert client.request("textDocument/hover", {})["error"]["code"] == -32600
        client.notify("exit", None)
        assert client.process.wait(60) == 0


def test_exits_with_0_only_after_shutdown(client):
    client.notify("exit", None)
    assert client.process.wait(60) == 1
    with Client(TOOL) as abandoned:
        abandoned.input.close()
        assert abandoned.process.wait(60) == 2
