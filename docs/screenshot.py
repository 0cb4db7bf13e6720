"""Draws screen.svg from the real screen, on a copy of the sample: python -m docs.screenshot"""

import asyncio
import os
import tempfile
from pathlib import Path

from tests.support.screen import on_screen
from workbench.project.creating import copy_sample


async def picture(folder):
    copy_sample(folder)
    async with on_screen(folder, "delivery_times", size=(156, 34)) as user:
        await user.press("r")
        await user.run_ends()
        await user.press("right", "right", "enter", "escape")
        return user.app.export_screenshot(title="workbench")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CONFIG_HOME"] = scratch
        Path(__file__).with_name("screen.svg").write_text(asyncio.run(picture(Path(scratch, "coffee"))), "utf-8")
