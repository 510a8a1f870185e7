"""Runs the project `cms` or `shop`, with its database and uploads in the current folder.

`run.py PROJECT prepare` makes the database. `run.py PROJECT serve` prints its origin, then answers
each line of standard input with its records as one line of JSON, and ends when that input does.
"""

import json
import os
import sys
from importlib import import_module
from threading import Thread

import django
from django.contrib.staticfiles.handlers import StaticFilesHandler
from django.core.management import call_command
from django.core.servers.basehttp import ThreadedWSGIServer, WSGIRequestHandler
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver


def prepare(project):
    os.mkdir("generated")
    sys.path.append(os.getcwd())
    call_command("makemigrations", project, verbosity=0)
    call_command("migrate", run_syncdb=True, verbosity=0)
    import_module(f"{project}.seed").seed()


def serve(project):
    # Imports every view now, so that the first page does not wait for that.
    get_resolver().check()
    server = ThreadedWSGIServer(("127.0.0.1", 0), WSGIRequestHandler)
    server.socket.listen(128)
    server.set_app(StaticFilesHandler(get_wsgi_application()))
    Thread(target=server.serve_forever, daemon=True).start()
    print(f"Serving on http://127.0.0.1:{server.server_port}", flush=True)
    records = import_module(f"{project}.records").records
    for _ in sys.stdin:
        print(json.dumps(dict(records()), default=str), flush=True)


if __name__ == "__main__":
    _, name, command = sys.argv
    os.environ["DJANGO_SETTINGS_MODULE"] = f"{name}.settings"
    django.setup()
    {"prepare": prepare, "serve": serve}[command](name)
