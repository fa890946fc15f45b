"""Starts the installed demo, presses its throw button, and expects a roll on the page."""

import subprocess
import sys
import time
from pathlib import Path

import httpx

program = Path(sys.executable).with_name("gilded-tower")
words = ["run", "--camera", "demo", "--host", "127.0.0.1", "--port", "0"]
with subprocess.Popen([program, *words], stdout=subprocess.PIPE, encoding="utf-8") as tower:
    try:
        link = next(line for line in tower.stdout or () if line.startswith("Players:")).split()[1]
        address, key = link.split("/?key=")
        with httpx.Client(
            base_url=address, headers={"Authorization": f"Bearer {key}"}, trust_env=False
        ) as api:
            api.post("/api/demo/throw").raise_for_status()
            deadline = time.monotonic() + 60
            while not (rolls := api.get("/api/rolls").json()["rolls"]):
                if time.monotonic() > deadline:
                    sys.exit("The installed demo logged no roll")
                time.sleep(0.2)
            for page in ("/", "/play", "/history", "/static/tower.css"):
                api.get(page, follow_redirects=True).raise_for_status()
    finally:
        tower.terminate()
print("The installed demo rolled", *(die["value"] for die in rolls[0]["dice"]))
