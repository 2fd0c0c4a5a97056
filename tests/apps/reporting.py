"""Every app prints what it receives as lines of JSON."""
import json


def report(control, value):
    print(json.dumps({"control": control, "value": value}), flush=True)
