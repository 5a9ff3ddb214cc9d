"""The demo's dumps, and their generator on the OpenTelemetry SDK."""
