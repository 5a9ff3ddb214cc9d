"""Live traces: OTLP/HTTP requests, and folders of growing files.

A request is checked (otlp.py), written to disk (spool.py) and acknowledged. A merge has a fixed cost, so requests
gather (inbox.py) and go into the store in groups (draining.py).
"""
