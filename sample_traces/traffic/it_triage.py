"""An IT agent that records no prompts, arguments or results, so little can be said about its calls."""

from tracemelon.sample_traces.plain_agent import PlainAgent
from tracemelon.sample_traces.recording import Service
from tracemelon.sample_traces.stage import Ask, Http, ModelProfile, Say, Script, Use
from tracemelon.sample_traces.traffic.scene import Scene

SERVICE = Service("it-triage", "0.9.2", captures_content=False)
MODEL = ModelProfile("openai", "gpt-4.1-nano", 420)


def play(scene: Scene, script: Script) -> None:
    stage = scene.stage(script, SERVICE, MODEL)
    stage.play(PlainAgent("triage", "Help with IT problems, or open a ticket.", scene.employee_id, stage).run)


def quick_answer(scene: Scene) -> Script:
    yield Ask(f"Where do I find the {scene.pick('VPN client', 'guest network', 'printer driver')}?")
    yield Say("It is on the IT portal, under Getting started.")


def broken_laptop(scene: Scene) -> Script:
    yield Ask("My laptop will not connect to the VPN.")
    status = 503 if scene.chance(0.06) else 200
    yield Use("get_device", {"employee_id": scene.employee_id}, Http("inventory.example", status, {"patched": False}))
    if scene.chance(0.5):
        yield Use("open_ticket", {"queue": "network"}, {"ticket": scene.new_id("IT")}, seconds=0.8)
    yield Say("Please install the pending update and try again.")


SESSIONS = {quick_answer: 40, broken_laptop: 110}
