"""A small language-server client, for the server's benchmark and tests."""

from __future__ import annotations

import json
import os
import select
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

PATIENCE_SECONDS = 120
EVERYWHERE = {
    "start": {"line": 0, "character": 0},
    "end": {"line": 999_999, "character": 0},
}


class Client:
    def __init__(
        self, tool: Path, *flags: str, capabilities: Any = None, start: bool = True
    ) -> None:
        self.process = subprocess.Popen(
            [tool, "--lsp", *flags], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        assert self.process.stdin and self.process.stdout
        self.input = self.process.stdin
        self.output = self.process.stdout.fileno()
        self.unread = b""
        self.last_id = 0
        self.versions: dict[Path, int] = {}
        self.published: list[Any] = []
        if start:
            self.request("initialize", {"capabilities": capabilities or {}})
            self.notify("initialized", {})

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *_: object) -> None:
        with self.process:
            self.process.kill()

    def send(self, body: bytes) -> None:
        self.input.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.input.flush()

    def notify(self, method: str, params: Any, **more: Any) -> None:
        message = {"jsonrpc": "2.0", "method": method, "params": params, **more}
        self.send(json.dumps(message).encode())

    def request(self, method: str, params: Any) -> Any:
        """Returns the whole response, with its result or its error."""
        self.last_id += 1
        self.notify(method, params, id=self.last_id)
        while (message := self.receive()).get("id") != self.last_id:
            pass
        return message

    def read_until(self, is_enough: Callable[[], bool]) -> None:
        while not is_enough():
            if not select.select([self.output], [], [], PATIENCE_SECONDS)[0]:
                raise TimeoutError("the server did not answer")
            if not (chunk := os.read(self.output, 1 << 16)):
                raise EOFError("the server closed its output")
            self.unread += chunk

    def receive(self) -> Any:
        self.read_until(lambda: b"\r\n\r\n" in self.unread)
        header, _, self.unread = self.unread.partition(b"\r\n\r\n")
        size = int(header.removeprefix(b"Content-Length: "))
        self.read_until(lambda: len(self.unread) >= size)
        message = json.loads(self.unread[:size])
        self.unread = self.unread[size:]
        if message.get("method") == "textDocument/publishDiagnostics":
            self.published.append(message["params"])
        return message

    def set_text(self, path: Path, text: str) -> None:
        """Opens or changes a document, and does not wait."""
        version = self.versions[path] = self.versions.get(path, 0) + 1
        document = {"uri": path.as_uri(), "version": version}
        if version == 1:
            document |= {"languageId": path.suffix[1:], "text": text}
            self.notify("textDocument/didOpen", {"textDocument": document})
        else:
            change = {"textDocument": document, "contentChanges": [{"text": text}]}
            self.notify("textDocument/didChange", change)

    def diagnostics_of(self, uri: str, version: int) -> Any:
        """Waits until the server publishes for that version."""
        while True:
            params = self.receive().get("params", {})
            if (params.get("uri"), params.get("version")) == (uri, version):
                return params["diagnostics"]

    def next_diagnostics(self, path: Path) -> Any:
        return self.diagnostics_of(path.as_uri(), self.versions[path])

    def actions(self, uri: str, selection: Any = EVERYWHERE, **context: Any) -> Any:
        """Its answer waits for the whole check of the document."""
        params = {
            "textDocument": {"uri": uri},
            "range": selection,
            "context": {"diagnostics": [], **context},
        }
        return self.request("textDocument/codeAction", params)["result"]

    def check(self, path: Path, text: str) -> Any:
        self.set_text(path, text)
        return self.next_diagnostics(path)
