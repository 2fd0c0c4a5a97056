"""Every app prints what it receives as lines of JSON."""
import json


def report(control, value, flush=True):
    print(json.dumps({"control": control, "value": value}), flush=flush)
