"""The course as a lecturer meets it: `nmfcore lab`, a real browser, Run All, and a slider."""

import json
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
PATIENCE = 180_000  # milliseconds

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no chromium or google-chrome on PATH")


def write_settings(folder):
    for plugin, values in {
        "notebook-extension/tracker": {"windowingMode": "none"},  # or only cells in view are on the page
        "apputils-extension/notification": {"fetchNews": "false"},
    }.items():
        path = folder / "jupyter" / "settings" / "@jupyterlab" / f"{plugin}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))


def run_all(page, server, name):
    page.set_default_timeout(PATIENCE)
    page.goto(f"{server.url}lab/workspaces/{name[:2]}/tree/{name}?token={server.token}")
    page.get_by_text("| Idle").wait_for()
    page.evaluate(
        "() => { jupyterapp.commands.execute('notebook:run-all-cells').finally(() => window.done = true) }"
    )
    page.wait_for_function("window.done", polling=200)
    assert page.locator("[data-mime-type='application/vnd.jupyter.stderr']").all_inner_texts() == []


def test_moving_a_slider_redraws_the_picture(tmp_path, lab):
    write_settings(tmp_path)
    with lab(tmp_path) as server, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE).new_page()
        run_all(page, server, "01_pseudo_inverse.ipynb")
        picture, handle = page.locator("img.widget-image"), page.locator(".widget-slider .noUi-handle")
        before, source = picture.screenshot(), picture.get_attribute("src")
        assert picture.evaluate("image => image.naturalWidth") > 300

        handle.scroll_into_view_if_needed()
        handle.drag_to(page.locator(".widget-slider .widget-readout"))
        expect(picture).not_to_have_attribute("src", source, timeout=PATIENCE)
        picture.evaluate("image => image.decode().catch(() => {})")
        assert picture.screenshot() != before

        assert page.locator("mjx-container").count() > 50
        assert page.locator("[data-mjx-error]").count() == 0
