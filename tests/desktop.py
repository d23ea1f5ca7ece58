"""A screen of the test's own, with a window manager and a real keyboard."""

import os
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

ROOT = Path(__file__).parents[1]


def wait_for(done):
    for _ in range(1200):
        if found := done():
            return found
        time.sleep(0.05)
    raise AssertionError("the app did not get there")


class Desktop(ExitStack):
    def __init__(self, size="1366x768", scale=1):
        super().__init__()
        self.env = {name: value for name, value in os.environ.items() if name != "WAYLAND_DISPLAY"}
        self.env |= {"QT_QPA_PLATFORM": "xcb", "QT_SCALE_FACTOR": str(scale)}
        screen = self.start("Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", f"{size}x24")
        self.env["DISPLAY"] = f":{screen.stdout.readline().strip()}"
        self.start("openbox")
        wait_for(lambda: self.run("xdotool", "get_num_desktops", check=False))

    def start(self, *command):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        process = self.enter_context(subprocess.Popen([*map(str, command)], env=self.env, cwd=ROOT, **pipes))
        self.callback(process.terminate)
        return process

    def run(self, *command, check=True):
        done = subprocess.run(
            [*map(str, command)], env=self.env, cwd=ROOT, capture_output=True, text=True, timeout=120
        )
        assert not (check and done.returncode), done.stderr
        return done.stdout

    @contextmanager
    def app(self, *arguments):
        """The app, once its window has the keyboard. It must have quit by the end."""
        app = self.start(sys.executable, "-m", "companion", *arguments)
        active = ("xdotool", "getactivewindow", "getwindowpid")
        wait_for(lambda: self.run(*active, check=False).strip() == str(app.pid))
        yield app
        app.errors = app.communicate(timeout=60)[1]
        assert "Traceback" not in app.errors

    def press(self, keys):
        """Keys by their place on a US keyboard, whatever the layout: press("s ctrl+z")"""
        rows = {10: "1234567890-=", 24: "qwertyuiop[]", 38: "asdfghjkl", 52: "zxcvbnm"}
        codes = {key: first + n for first, row in rows.items() for n, key in enumerate(row)}
        codes |= {"ctrl": 37, "enter": 36}
        moves = []
        for chord in keys.split():
            held = [codes[key] for key in chord.split("+")]
            moves += [word for code in held for word in ("keydown", code)]
            moves += [word for code in reversed(held) for word in ("keyup", code)]
        self.run("xdotool", *moves)
