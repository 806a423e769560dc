"""A report's weekly charts as a picture, for the README.

Usage: screenshot.py REPORT.html PICTURE.png
"""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

from browser import OFFLINE

report, picture = map(Path, sys.argv[1:])
with sync_playwright() as playwright:
    program = shutil.which("chromium-browser") or shutil.which("chromium")
    chromium = playwright.chromium.launch(executable_path=program, args=OFFLINE)
    page = chromium.new_page(device_scale_factor=1.5)
    page.goto(report.resolve().as_uri())
    page.add_style_tag(content="#weekly { padding: 1rem 1.5rem 0.5rem; display: flow-root }")
    page.locator("#weekly").screenshot(path=picture)
