"""Drives one headless Chromium through its debugging pipe, as a user's mouse, fingers and keys."""
import fcntl
import json
import os
import subprocess
from pathlib import Path
from typing import Any

KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27, "Home": 36, "ArrowLeft": 37, "ArrowUp": 38,
             "ArrowRight": 39, "ArrowDown": 40}

Point = tuple[float, float]


def above_3_and_4(descriptor: int) -> int:
    moved = fcntl.fcntl(descriptor, fcntl.F_DUPFD_CLOEXEC, 5)
    os.close(descriptor)
    return moved


class Browser:
    def __init__(self, profile: Path) -> None:
        its_input, commands = map(above_3_and_4, os.pipe())
        replies, its_output = map(above_3_and_4, os.pipe())

        def connect() -> None:
            os.dup2(its_input, 3)
            os.dup2(its_output, 4)

        self.process = subprocess.Popen(
            ["chromium", "--headless", "--no-sandbox", "--disable-gpu", "--remote-debugging-pipe",
             "--disable-smooth-scrolling", f"--user-data-dir={profile}",
             "--host-resolver-rules=MAP * ~NOTFOUND", "about:blank"],
            preexec_fn=connect, close_fds=False, stderr=subprocess.DEVNULL)
        os.close(its_input)
        os.close(its_output)
        self.commands = os.fdopen(commands, "wb")
        self.replies = replies
        self.unread = b""
        self.count = 0
        self.session: dict[str, str] = {}
        self.events: list[dict[str, Any]] = []
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        self.call("Page.enable")
        self.call("Runtime.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)

    def close(self) -> None:
        self.commands.close()
        self.process.wait()

    def read(self) -> dict[str, Any]:
        while b"\0" not in self.unread:
            more = os.read(self.replies, 1 << 20)
            if not more:
                raise EOFError("Chromium has ended")
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        message: dict[str, Any] = json.loads(text)
        assert message.get("method") != "Runtime.exceptionThrown", message
        self.events.append(message)
        return message

    def call(self, method: str, **parameters: Any) -> Any:
        self.count += 1
        command = {"id": self.count, "method": method, "params": parameters, **self.session}
        self.commands.write(json.dumps(command).encode() + b"\0")
        self.commands.flush()
        while (reply := self.read()).get("id") != self.count:
            pass
        assert "error" not in reply, reply
        return reply["result"]

    def value(self, expression: str) -> Any:
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True,
                          awaitPromise=True)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def settle(self) -> None:
        self.value("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")

    def set_screen(self, width: int, height: int, is_touch: bool = False) -> None:
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=1, mobile=is_touch)
        self.call("Emulation.setTouchEmulationEnabled", enabled=is_touch, maxTouchPoints=2)

    def set_scheme(self, scheme: str) -> None:
        self.call("Emulation.setEmulatedMedia",
                  features=[{"name": "prefers-color-scheme", "value": scheme}])
        self.settle()

    def open(self, path: str) -> None:
        self.events.clear()
        self.call("Page.navigate", url=Path(path).resolve().as_uri())
        while not any(event.get("method") == "Page.loadEventFired" for event in self.events):
            self.read()
        assert self.value("document.body.dataset.state") == "ready"

    def press(self, *keys: str) -> None:
        for key in keys:
            text = {"Enter": "\r"}.get(key, key if len(key) == 1 else "")
            for kind in "keyDown", "keyUp":
                self.call("Input.dispatchKeyEvent", type=kind, key=key, text=text,
                          windowsVirtualKeyCode=KEY_CODES.get(key, 0))
        self.settle()

    def mouse(self, kind: str, point: Point, **more: Any) -> None:
        self.call("Input.dispatchMouseEvent", type=kind, x=point[0], y=point[1], **more)
        self.settle()

    def touch(self, *moments: list[Point]) -> None:
        """The fingers come down at the first of these, go through the others, and are lifted."""
        for number, fingers in enumerate(moments):
            self.call("Input.dispatchTouchEvent", type="touchMove" if number else "touchStart",
                      touchPoints=[{"x": x, "y": y} for x, y in fingers])
        self.call("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])
        self.settle()
