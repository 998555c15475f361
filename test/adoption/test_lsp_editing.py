"""The language server on what editors do: cells, typing, and many documents."""

import time
from pathlib import Path
from urllib.parse import unquote, urlparse

import pytest
from lsp_client import Client
from support import TOOL, run, sample

BOOK = "file:///nowhere/a%20book.ipynb"
IMPORTS = "%pip install cuda-bindings\nfrom cuda.bindings import nvrtc"
SIZING = 'err, size = nvrtc.nvrtcGetPTXSize(program)\né = "😀\\t"; ptx = b" " * size'
FETCHING = "# The PTX.\n(err,) = nvrtc.nvrtcGetPTX(program, ptx)"
SHORT = "cujit-undersized-buffer"
# The preprocessor would need hours for it.
ENDLESS = "#define A0 +1 +1 +1 +1\n" + "".join(
    f"#define A{n + 1} A{n} A{n} A{n} A{n}\n" for n in range(20)
)
ENDLESS += "#if A20\n#endif\n"


@pytest.fixture
def client():
    with Client(TOOL) as client:
        yield client


def lines_of(diagnostics):
    return [(each["range"]["start"]["line"], each["code"]) for each in diagnostics]


def applied(text, edits):
    def offset(place):
        lines = text.split("\n")
        units = lines[place["line"]].encode("utf-16-le")[: 2 * place["character"]]
        return len("\n".join([*lines[: place["line"]], units.decode("utf-16-le")]))

    spans = [(offset(e["range"]["start"]), offset(e["range"]["end"])) for e in edits]
    ordered = sorted(zip(spans, edits, strict=True), key=lambda pair: pair[0])
    for (start, end), edit in reversed(ordered):
        text = text[:start] + edit["newText"] + text[end:]
    return text


class Notebook:
    def __init__(self, client, *texts):
        self.client = client
        self.texts = {f"cell:{BOOK}#{n}": text for n, text in enumerate(texts)}
        self.cells = list(self.texts)
        document = {"uri": BOOK, "cells": [self.cell(uri) for uri in self.cells]}
        items = [self.item(uri) for uri in self.cells]
        params = {"notebookDocument": document, "cellTextDocuments": items}
        client.notify("notebookDocument/didOpen", params)

    def cell(self, uri, kind=2):
        return {"kind": kind, "document": uri}

    def item(self, uri):
        return {"uri": uri, "languageId": "python", "text": self.texts[uri]}

    def diagnostics(self):
        return [self.client.diagnostics_of(uri, 0) for uri in self.cells]

    def change(self, **cells):
        params = {"notebookDocument": {"uri": BOOK}, "change": {"cells": cells}}
        self.client.notify("notebookDocument/didChange", params)
        return self.diagnostics()

    def apply(self, action):
        typed = []
        for uri, edits in action["edit"]["changes"].items():
            self.texts[uri] = applied(self.texts[uri], edits)
            changes = [{"text": self.texts[uri]}]
            typed.append({"document": {"uri": uri}, "changes": changes})
        return self.change(textContent=typed)


def test_a_finding_its_note_and_its_fix_land_in_their_cells(client):
    book = Notebook(client, IMPORTS, SIZING, "", FETCHING)
    *others, (found,) = book.diagnostics()
    assert others == [[], [], []]
    assert found["range"]["start"] == {"line": 1, "character": len("(err,) = nvrtc.")}
    assert book.cells[1] in [n["location"]["uri"] for n in found["relatedInformation"]]

    assert client.actions(book.cells[1]) == []
    fix, _ = client.actions(book.cells[3])
    assert book.apply(fix) == [[], [], [], []]
    assert book.texts[book.cells[1]] == SIZING.replace('b" " * size', "bytearray(size)")


def test_cells_are_added_moved_removed_and_made_prose(client):
    book = Notebook(client, IMPORTS, FETCHING)
    assert book.diagnostics() == [[], []]

    def splice(start, count, uris, opened=()):
        book.cells[start : start + count] = uris
        cells = [book.cell(uri) for uri in uris]
        array = {"start": start, "deleteCount": count, "cells": cells}
        items = [book.item(uri) for uri in opened]
        found = book.change(structure={"array": array, "didOpen": items})
        return [len(each) for each in found]

    book.texts["cell:new"] = SIZING
    fetching = book.cells[1]
    assert splice(2, 0, ["cell:new"], ["cell:new"]) == [0, 0, 0]
    assert splice(1, 2, ["cell:new", fetching]) == [0, 0, 1]
    assert book.change(data=[book.cell("cell:new", kind=1)]) == [[], [], []]
    assert book.change(data=[book.cell("cell:new")])[2]
    assert splice(2, 1, []) == [0, 0]
    last = [each for each in client.published if each["uri"] == fetching][-1]
    assert last["diagnostics"] == []


def test_a_cell_that_writes_a_c_file_is_checked_as_c(client):
    book = Notebook(client, "%%writefile jit.c\n" + sample("jit.c"))
    ((found,),) = book.diagnostics()
    assert found["code"] == SHORT
    _, suppress = client.actions(book.cells[0])
    assert book.apply(suppress) == [[]]
    assert f"; // NOLINT({SHORT})\n" in book.texts[book.cells[0]]


@pytest.mark.parametrize("uri", ["untitled:Untitled-1", "file:///nowhere/script"])
@pytest.mark.parametrize(
    ("language", "name"),
    [
        ("c", "jit.c"),
        ("cuda-cpp", "jit.cpp"),
        ("python", "jit.py"),
        ("cython", "jit.pyx"),
    ],
)
def test_a_buffer_is_known_by_its_language_alone(client, uri, language, name):
    document = {"uri": uri, "languageId": language, "version": 1, "text": sample(name)}
    client.notify("textDocument/didOpen", {"textDocument": document})
    (found,) = client.diagnostics_of(uri, 1)
    assert {n["location"]["uri"] for n in found["relatedInformation"]} == {uri}
    assert list(client.actions(uri)[0]["edit"]["changes"]) == [uri]


def test_a_change_may_name_its_range(client, tmp_path):
    path = tmp_path / "jit.c"
    text = sample("jit.c").replace("(size - 1)", "(/* é😀 */ size - 1)")
    assert client.check(path, text.replace("\n", "\r\n"))
    before = text.partition(" - 1)")[0].split("\n")
    units = len(before[-1].encode("utf-16-le")) // 2
    start, end = ({"line": len(before) - 1, "character": n} for n in (units, 999))
    change = {"range": {"start": start, "end": end}, "text": ");"}
    document = {"uri": path.as_uri(), "version": 2}
    params = {"textDocument": document, "contentChanges": [change]}
    client.notify("textDocument/didChange", params)
    assert client.diagnostics_of(path.as_uri(), 2) == []


def test_a_diagnostic_links_to_its_page_and_a_hover_explains_it(client, tmp_path):
    path = tmp_path / "jit.c"
    (found,) = client.check(path, sample("jit.c"))
    page = Path(unquote(urlparse(found["codeDescription"]["href"]).path)).read_text()
    assert page == run(TOOL, "--explain", SHORT).stdout

    def hover(position):
        params = {"textDocument": {"uri": path.as_uri()}, "position": position}
        return client.request("textDocument/hover", params)["result"]

    said = hover(found["range"]["start"])["contents"]["value"]
    assert page.split("\n\n")[1] in said
    assert "corrupts" in said
    assert hover({"line": 0, "character": 0}) is None


@pytest.mark.parametrize(
    ("name", "ending"),
    [
        ("jit.c", ""),
        ("jit.c", " /* why */ // more"),
        ("jit.c", " \\\n"),
        ("jit.cpp", ' puts(R"(\n)");'),
        ("jit.py", "  # why"),
        ("jit.py", '; note = """\n"""'),
        ("jit.pyx", ""),
    ],
)
def test_an_action_suppresses_a_finding_on_its_line(client, name, ending, tmp_path):
    path, lines = tmp_path / name, sample(name).split("\n")
    ((line, _),) = lines_of(client.check(path, "\n".join(lines)))
    lines[line] += ending
    assert client.check(path, "\n".join(lines))
    suppress = client.actions(path.as_uri(), only=["quickfix"])[-1]
    assert not suppress["isPreferred"]
    text = applied("\n".join(lines), suppress["edit"]["changes"][path.as_uri()])
    assert client.check(path, text) == []
    assert ending in text


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("jit.c", '  do { report(count[0], "a}b"); } while (0);'),
        ("jit.cpp", "  std::vector<int> v{1, 2}; /* two */"),
        ("jit.py", '    print(f"{size}", [x.y for x in {1: 2}])'),
        ("jit.py", "    if size > 1: pass"),
    ],
)
@pytest.mark.parametrize("above", [0, 1])
def test_a_half_typed_line_clears_nothing(client, name, typed, above, tmp_path):
    path, lines = tmp_path / name, sample(name).split("\n")
    ((line, code),) = lines_of(client.check(path, "\n".join(lines)))
    at = line - above
    for end in range(len(typed) + 1):
        text = "\n".join([*lines[:at], typed[:end], *lines[at:]])
        assert lines_of(client.check(path, text)) == [(line + 1, code)], typed[:end]


@pytest.mark.parametrize(
    ("name", "typed"), [("jit.c", '  printf("a", '), ("jit.py", '    print("a", ')]
)
def test_a_half_typed_line_may_stand_during_edits_elsewhere(
    client, name, typed, tmp_path
):
    path, lines = tmp_path / name, sample(name).split("\n")
    ((line, code),) = lines_of(client.check(path, "\n".join(lines)))
    text = "\n".join([*lines[:line], typed, *lines[line:]])
    client.check(path, text)
    assert lines_of(client.check(path, "\n" + text)) == [(line + 2, code)]
    assert lines_of(client.check(path, "\n" + text + "\n")) == [(line + 2, code)]


def test_an_open_brace_brings_no_new_finding(client, tmp_path):
    text = """#include <nvrtc.h>
void make(int rare) {
  nvrtcProgram program;
  if (nvrtcCreateProgram(&program, "", "k.cu", 0, 0, 0) != NVRTC_SUCCESS)
    return;
  @
  nvrtcDestroyProgram(&program);
}
"""
    path = tmp_path / "jit.c"
    assert client.check(path, text.replace("@", "")) == []
    assert client.check(path, text.replace("@", "if (rare) {")) == []
    assert client.check(path, text.replace("@", "if (rare) { return; }"))


def test_a_file_that_opens_with_a_syntax_error_says_so(client, tmp_path):
    text = sample("jit.py").replace("    ptx =", "    if not\n    ptx =")
    remark = client.check(tmp_path / "jit.py", text)[0]
    assert remark["message"].startswith("read in part: syntax error on line")


def test_a_document_does_not_wait_and_an_edit_cancels_its_check(tmp_path):
    stuck, text = tmp_path / "stuck.c", sample("jit.c")
    with Client(TOOL, "-j1", "--timeout=1000") as client:
        client.set_text(stuck, ENDLESS + text)
        assert client.check(tmp_path / "jit.py", sample("jit.py"))
        assert client.check(tmp_path / "other.c", text)
        assert client.check(stuck, text)
        # Also in the process that has checked it before.
        client.set_text(stuck, ENDLESS + text)
        time.sleep(0.1)
        assert client.check(stuck, text)
    versions = [p["version"] for p in client.published if p["uri"] == stuck.as_uri()]
    assert versions == [2, 4]


def test_an_edit_has_only_the_documents_that_use_it_checked(client, tmp_path):
    first, second = tmp_path / "first.py", tmp_path / "second.c"
    client.check(second, sample("jit.c"))
    client.check(first, sample("jit.py"))
    client.check(first, sample("jit.py") + "\n")
    client.actions(second.as_uri())
    assert [each["uri"] for each in client.published].count(second.as_uri()) == 1


def test_a_large_file_gets_an_early_answer_and_then_its_fixes(client, tmp_path):
    path = tmp_path / "large.c"
    head, brace, body = sample("jit.c").partition("char *")
    sound = (brace + body).replace("size - 1", "size")
    functions = [sound.replace("(", f"{n}(", 1) for n in range(400)]
    functions[-1] = functions[-1].replace("(size)", "(size - 1)")
    (last,) = lines_of(client.check(path, head + "".join(functions)))

    functions[0] = functions[0].replace("(size)", "(\nsize - 1)")
    early = lines_of(client.check(path, head + "".join(functions)))
    assert early[1:] == [(last[0] + 1, SHORT)]
    assert len(early) == 2
    assert sum(each["isPreferred"] for each in client.actions(path.as_uri())) == 2
    assert [each["version"] for each in client.published] == [1, 2, 2]
    assert lines_of(client.published[-1]["diagnostics"]) == early

    functions[0] = functions[0].replace("size - 1", "size")
    assert lines_of(client.check(path, head + "".join(functions))) == early[1:]
