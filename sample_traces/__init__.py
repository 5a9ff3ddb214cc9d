"""The demo's traces and policy. `python -m tracemelon.sample_traces` writes the traces again."""

from pathlib import Path

DUMPS: Path = Path(__file__).parent / "dumps"
POLICY: Path = Path(__file__).parent / "policy.toml"
