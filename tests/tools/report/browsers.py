"""Headless browsers that take real input: Chromium by its DevTools pipe, Firefox by Marionette."""

import base64
import fcntl
import json
import os
import pathlib
import socket
import subprocess
import time
from typing import Any

Point = tuple[float, float]

PATIENCE = 120  # Seconds.
# Errors in a handler would otherwise go unseen.
WATCH_ERRORS = "window.errors = [], addEventListener('error', e => errors.push(e.message))"
# Marionette's own scripts cannot see the constants of a page, and the page allows no eval.
RUN_IN_PAGE = """
  const script = document.createElement('script');
  script.textContent = `window.answer = (async () => (${arguments[0]}))()`;
  window.answer = Promise.reject('the script is wrong');
  document.documentElement.appendChild(script).remove();
  return window.answer;
"""


class Browser:
    """Points are in the window's coordinates. Each action returns when the page has drawn it."""

    process: subprocess.Popen[bytes]

    def navigate(self, url: str) -> None:
        raise NotImplementedError

    def evaluate(self, script: str) -> Any:
        raise NotImplementedError

    def pointer(self, action: str, point: Point) -> None:
        """`action` is move, down or up."""
        raise NotImplementedError

    def double_click(self, point: Point) -> None:
        raise NotImplementedError

    def turn_wheel(self, point: Point, pixels: int, control: bool) -> None:
        raise NotImplementedError

    def type_key(self, key: str) -> None:
        raise NotImplementedError

    def set_size(self, width: int, height: int) -> None:
        raise NotImplementedError

    def screenshot(self) -> bytes:
        raise NotImplementedError

    def close(self) -> None:
        raise NotImplementedError

    def settle(self) -> None:
        self.evaluate("new Promise(r => requestAnimationFrame(() => requestAnimationFrame(r)))")

    def until(self, condition: str) -> None:
        """For what the browser does in its own time, such as scrolling."""
        deadline = time.monotonic() + PATIENCE
        while not self.evaluate(condition):
            assert time.monotonic() < deadline, condition
            self.settle()
        self.settle()

    def open(self, page: pathlib.Path) -> None:
        self.navigate("about:blank")
        self.navigate(page.as_uri())
        self.evaluate(WATCH_ERRORS)
        self.settle()

    def hover(self, point: Point) -> None:
        self.pointer("move", point)
        self.settle()

    def drag(self, *points: Point) -> None:
        self.pointer("move", points[0])
        self.pointer("down", points[0])
        for point in points[1:]:
            self.hover(point)
        self.pointer("up", points[-1])
        self.settle()

    def click(self, point: Point) -> None:
        self.drag(point)

    def wheel(self, point: Point, pixels: int, control: bool = False) -> None:
        self.turn_wheel(point, pixels, control)
        self.settle()

    def press(self, keys: str) -> None:
        for key in keys.split():
            self.type_key(key)
        self.settle()

    def resize(self, width: int, height: int) -> None:
        self.set_size(width, height)
        self.until(f"innerWidth === {width}")


class Chromium(Browser):
    def __init__(self, program: str, profile: pathlib.Path) -> None:
        its_input, our_output = os.pipe()
        our_input, its_output = os.pipe()

        def take_pipes() -> None:
            ends = [fcntl.fcntl(end, fcntl.F_DUPFD_CLOEXEC, 10) for end in (its_input, its_output)]
            for number, end in enumerate(ends, 3):
                os.dup2(end, number)

        self.process = subprocess.Popen(
            [
                program,
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--disable-smooth-scrolling",
                "--host-resolver-rules=MAP * ~NOTFOUND",
                "--remote-debugging-pipe",
                f"--user-data-dir={profile}",
                *(["--no-sandbox"] if os.geteuid() == 0 else []),  # Root cannot start it otherwise.
                "about:blank",
            ],
            close_fds=False,
            preexec_fn=take_pipes,  # noqa: PLW1509
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        os.close(its_input)
        os.close(its_output)
        self.output, self.input = os.fdopen(our_output, "wb", 0), os.fdopen(our_input, "rb", 0)
        self.unread = b""
        self.count = 0
        self.buttons = 0
        self.session: dict[str, str] = {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        self.call("Page.enable")

    def receive(self) -> Any:
        while b"\0" not in self.unread:
            more = self.input.read(1 << 20)
            assert more, "Chromium has ended"
            self.unread += more
        message, self.unread = self.unread.split(b"\0", 1)
        return json.loads(message)

    def call(self, method: str, until: str = "", **params: Any) -> Any:
        """`until` is an event that must come too."""
        self.count += 1
        request = {"id": self.count, "method": method, "params": params} | self.session
        self.output.write(json.dumps(request).encode() + b"\0")
        reply = None
        while reply is None or until:
            message = self.receive()
            reply = message if message.get("id") == self.count else reply
            until = "" if message.get("method") == until else until
        assert "error" not in reply, reply
        return reply["result"]

    def navigate(self, url: str) -> None:
        self.call("Page.navigate", until="Page.loadEventFired", url=url)

    def evaluate(self, script: str) -> Any:
        reply = self.call(
            "Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def mouse(self, kind: str, point: Point, **more: Any) -> None:
        self.call(
            "Input.dispatchMouseEvent", type=kind, x=round(point[0]), y=round(point[1]), **more
        )

    def pointer(self, action: str, point: Point, count: int = 1) -> None:
        self.buttons = {"move": self.buttons, "down": 1, "up": 0}[action]
        kind = {"move": "mouseMoved", "down": "mousePressed", "up": "mouseReleased"}[action]
        button = "left" if self.buttons or action == "up" else "none"
        self.mouse(kind, point, button=button, buttons=self.buttons, clickCount=count)

    def double_click(self, point: Point) -> None:
        self.click(point)
        self.pointer("down", point, 2)
        self.pointer("up", point, 2)
        self.settle()

    def turn_wheel(self, point: Point, pixels: int, control: bool) -> None:
        self.mouse("mouseWheel", point, deltaX=0, deltaY=pixels, modifiers=2 * control)

    def type_key(self, key: str) -> None:
        code = {"Escape": 27, "ArrowDown": 40}.get(key) or ord(key.upper())
        text = key if len(key) == 1 else ""
        for kind in ("keyDown", "keyUp"):
            self.call(
                "Input.dispatchKeyEvent", type=kind, key=key, text=text, windowsVirtualKeyCode=code
            )

    def set_size(self, width: int, height: int) -> None:
        self.call(
            "Emulation.setDeviceMetricsOverride",
            width=width,
            height=height,
            deviceScaleFactor=1,
            mobile=False,
        )

    def screenshot(self) -> bytes:
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])

    def close(self) -> None:
        self.output.close()  # That ends it.
        self.process.wait(PATIENCE)
        self.input.close()


# Marionette turns off updates and most reports, but only once it runs.
FIREFOX_SETTINGS = {
    "marionette.port": 0,
    "browser.startup.page": 0,
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.trr.mode": 5,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "app.normandy.enabled": False,
    "browser.region.network.url": "",
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.usage.uploadEnabled": False,
    "toolkit.telemetry.enabled": False,
    "dom.push.connection.enabled": False,
    "general.smoothScroll": False,
}


class Firefox(Browser):
    def __init__(self, program: str, profile: pathlib.Path) -> None:
        profile.mkdir()
        (profile / "user.js").write_text(
            "".join(f'user_pref("{k}", {json.dumps(v)});\n' for k, v in FIREFOX_SETTINGS.items())
        )
        self.process = subprocess.Popen(
            [program, "--headless", "--marionette", "--no-remote", "--profile", profile],
            env=os.environ | {"HOME": str(profile), "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        port = profile / "MarionetteActivePort"
        deadline = time.monotonic() + PATIENCE
        while not (port.exists() and port.read_text()):
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.process.kill()
                raise RuntimeError("Firefox does not start")
            time.sleep(0.05)
        with socket.create_connection(("127.0.0.1", int(port.read_text())), PATIENCE) as line:
            self.line = line.makefile("rwb")
        self.receive()
        self.call("WebDriver:NewSession")
        self.navigate("about:blank")

    def receive(self) -> Any:
        length = b""
        while (digit := self.line.read(1)) != b":":
            assert digit, "Firefox has ended"
            length += digit
        return json.loads(self.line.read(int(length)))

    def call(self, command: str, **params: Any) -> Any:
        request = json.dumps([0, 1, command, params]).encode()
        self.line.write(b"%d:%s" % (len(request), request))
        self.line.flush()
        _, _, error, result = self.receive()
        assert not error, error
        return (result or {}).get("value")

    def navigate(self, url: str) -> None:
        self.call("WebDriver:Navigate", url=url)

    def evaluate(self, script: str) -> Any:
        return self.call("WebDriver:ExecuteScript", script=RUN_IN_PAGE, args=[script])

    def act(self, kind: str, *actions: dict[str, Any]) -> None:
        self.call(
            "WebDriver:PerformActions", actions=[{"type": kind, "id": kind, "actions": actions}]
        )

    def pointer(self, action: str, point: Point) -> None:
        where = {"x": round(point[0]), "y": round(point[1])} if action == "move" else {"button": 0}
        self.act("pointer", {"type": "pointer" + action.title()} | where)

    def double_click(self, point: Point) -> None:
        self.pointer("move", point)
        self.act("pointer", *({"type": t, "button": 0} for t in 2 * ["pointerDown", "pointerUp"]))
        self.settle()

    def turn_wheel(self, point: Point, pixels: int, control: bool) -> None:
        if control:
            self.act("key", {"type": "keyDown", "value": "\ue009"})
        x, y = map(round, point)
        self.act("wheel", {"type": "scroll", "x": x, "y": y, "deltaX": 0, "deltaY": pixels})
        self.call("WebDriver:ReleaseActions")

    def type_key(self, key: str) -> None:
        value = {"Escape": "\ue00c", "ArrowDown": "\ue015"}.get(key, key)
        self.act("key", *({"type": kind, "value": value} for kind in ("keyDown", "keyUp")))

    def set_size(self, width: int, height: int) -> None:
        frame = self.evaluate("[outerWidth - innerWidth, outerHeight - innerHeight]")
        self.call("WebDriver:SetWindowRect", width=width + frame[0], height=height + frame[1])

    def screenshot(self) -> bytes:
        return base64.b64decode(self.call("WebDriver:TakeScreenshot", full=False))

    def close(self) -> None:
        self.call("Marionette:Quit")
        self.line.close()
        self.process.wait(PATIENCE)
