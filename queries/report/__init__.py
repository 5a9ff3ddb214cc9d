"""The weekly report and the CI gate, as data. `building.build_report` and `gate.run_gate` are the ways in."""
