"""One language's driver, as a child process."""

import json
import queue
import subprocess
import threading
from collections import defaultdict

# Only a test that is failing waits this long, in seconds.
PATIENCE = 60


def take(source, what):
    try:
        return source.get(timeout=PATIENCE)
    except queue.Empty:
        raise AssertionError(f"no {what} came") from None


class Driver:
    def __init__(self, program, address):
        self.process = subprocess.Popen([program, address], cwd=program.parent, encoding="utf-8",
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.lines = defaultdict(queue.SimpleQueue)
        self.lock = threading.Lock()
        self.reader = threading.Thread(target=self.read)
        self.reader.start()

    def read(self):
        for line in map(json.loads, self.process.stdout):
            self.queue(line.get("event", "reply")).put(line)

    def queue(self, kind):
        with self.lock:
            return self.lines[kind]

    def write(self, request):
        print(json.dumps(request), file=self.process.stdin, flush=True)

    def next(self, kind):
        """The next reply, or the next event of a kind."""
        return take(self.queue(kind), kind)

    def close(self):
        self.process.kill()
        self.reader.join()
        self.process.__exit__(None, None, None)
