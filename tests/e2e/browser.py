"""Pages in headless Chromium."""

import json
import os
import shutil
import subprocess

import pytest
from lxml import html

WIDTHS = {"laptop": 1280, "phone": 375}

# A page allows no script of its own, so this one measures it from outside.
FRAMES = """<body>{frames}<script>onload = () => {{
  const excess = {{}};
  for (const frame of document.querySelectorAll("iframe")) {{
    const page = frame.contentDocument;
    page.querySelectorAll("details").forEach(folded => folded.open = true);
    const parts = frame.id == "laptop" ? [...page.querySelectorAll(".scrolls")] : [];
    const over = Math.max(...[page.documentElement, ...parts].map(e => e.scrollWidth - e.clientWidth));
    if (over > 0) excess[frame.id] = over;
  }}
  document.body.textContent = JSON.stringify(excess);
}}</script>"""


def in_browser(page):
    browser = shutil.which("chromium") or pytest.skip("chromium is not installed")
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync"
    flags += " --disable-background-networking --disable-component-update"
    flags += " --allow-file-access-from-files"
    command = [browser, *flags.split(), f"--user-data-dir={page.parent / 'profile'}", "--dump-dom"]
    if os.geteuid() == 0:
        command.append("--no-sandbox")
    dom = subprocess.run([*command, page.as_uri()], capture_output=True, text=True, check=True)
    return html.fromstring(dom.stdout)


def overflow_of(page):
    """By how many pixels the page is too wide for each window. On a phone, tables may scroll."""
    frames = "".join(
        f'<iframe id="{name}" width="{width}" height="800" src="{page.name}"></iframe>'
        for name, width in WIDTHS.items()
    )
    outer = page.with_name("frames.html")
    outer.write_text(FRAMES.format(frames=frames))
    return json.loads(in_browser(outer).xpath("string(//body)"))
