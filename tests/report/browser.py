"""Headless Chromium, driven by a script appended to the page."""

import html
import json
import os
import re
import shutil
import subprocess

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    *["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0),
]
WATCH = "<script>window.errors = []; window.onerror = (message) => errors.push(message)</script>"
TOOLS = """
const text = (id) => document.getElementById(id).innerText;
const rows = (id) => [...document.getElementById(id).rows].map((row) => [...row.cells].map((cell) => cell.textContent));
const canvas = document.getElementById("drawing");
const picture = () => canvas.toDataURL();
const set = (id, state) => Object.assign(document.getElementById(id), state).dispatchEvent(new Event("change"));
const middle = (member) => [0, 1].map((axis) => {
  const [start, end] = design().members[member];
  return (viewer.places[start][axis] + viewer.places[end][axis]) / 2;
});
const colour = ([x, y]) => [...canvas.getContext("2d").getImageData(x, y, 1, 1).data].slice(0, 3);
const pointer = (type, [x, y], buttons = 0) => {
  const { left, top } = canvas.getBoundingClientRect();
  canvas.dispatchEvent(new PointerEvent(type, { clientX: left + x, clientY: top + y, buttons }));
};
"""


def visit(folder, pages):
    """Open each (page, script) in a frame of one browser, and return what each script puts in `seen`."""
    frames = []
    for page, script in pages:
        answer = "parent.document.body.appendChild(document.createElement('pre')).textContent"
        driver = f"""<script>{TOOLS}; const seen = {{}};
            try {{ {script} }} catch (error) {{ errors.push(String(error)) }}
            {answer} = JSON.stringify([{len(frames)}, {{ ...seen, errors }}]);</script>"""
        whole = page.replace("<head>", f"<head>{WATCH}", 1) + driver
        frames.append(f'<iframe width="1100" height="900" srcdoc="{html.escape(whole)}"></iframe>')
    (folder / "frames.html").write_text(f'<meta charset="utf-8"><body>{"".join(frames)}', encoding="utf-8")
    command = [
        CHROMIUM,
        *FLAGS,
        f"--user-data-dir={folder / 'profile'}",
        "--dump-dom",
        (folder / "frames.html").as_uri(),
    ]
    shown = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=180, check=True).stdout
    answers = dict(json.loads(html.unescape(answer)) for answer in re.findall("<pre>(.*?)</pre>", shown))
    return [answers[number] for number in range(len(frames))]
