"""Draws screen.svg and graph.svg from the real screen, on a copy of the sample: python -m docs.screenshot"""

import asyncio
import os
import tempfile
from pathlib import Path

from tests.support.screen import on_screen
from workbench.project.creating import copy_sample


async def pictures(folder):
    copy_sample(folder)
    async with on_screen(folder, "delivery_times", size=(156, 34)) as user:
        await user.press("r")
        await user.run_ends()
        await user.press("right", "right", "enter", "escape")
        yield "screen", user.app.export_screenshot(title="workbench")
        await user.press("W", "slash")
        await user.answer("stg_orders")
        await user.press("r")
        await user.until(lambda: ", run " in user.text)
        yield "graph", user.app.export_screenshot(title="workbench")


async def main(folder):
    async for name, picture in pictures(folder):
        Path(__file__).with_name(f"{name}.svg").write_text(picture, "utf-8")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CONFIG_HOME"] = scratch
        asyncio.run(main(Path(scratch, "coffee")))
