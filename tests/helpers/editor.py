"""A client of the Debug Adapter Protocol, as an editor is."""
import contextlib
import json
import os
import select
import subprocess

from tools import BUILD


def framed(message):
    text = message if isinstance(message, bytes) else json.dumps(message).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(text), text)


class Refused(Exception):
    pass


class Editor:
    def __init__(self, process):
        self.process, self.unread, self.sent = process, b"", 0
        self.waiting = []  # what has come, and has not been asked for
        self.output = dict.fromkeys(["stdout", "stderr", "console", "important"], "")

    def write(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def read(self, enough):
        while not enough():
            assert select.select([self.process.stdout], [], [], 60)[0], self.waiting
            more = os.read(self.process.stdout.fileno(), 1 << 16)
            assert more, (self.waiting, self.output)
            self.unread += more

    def receive(self):
        self.read(lambda: b"\r\n\r\n" in self.unread)
        header, self.unread = self.unread.split(b"\r\n\r\n", 1)
        length = int(header.removeprefix(b"Content-Length: "))
        self.read(lambda: len(self.unread) >= length)
        message, self.unread = json.loads(self.unread[:length]), self.unread[length:]
        if message.get("event") == "output":
            self.output[message["body"]["category"]] += message["body"]["output"]
        else:
            self.waiting.append(message)

    def take(self, key, value):
        while not (found := [each for each in self.waiting if each.get(key) == value]):
            self.receive()
        self.waiting.remove(found[0])
        return found[0]

    def send(self, command, **arguments):
        self.sent += 1
        self.write(framed({"seq": self.sent, "type": "request", "command": command,
                           "arguments": arguments}))
        return self.sent

    def answer(self, number):
        response = self.take("request_seq", number)
        if not response["success"]:
            raise Refused(response["message"])
        return response["body"]

    def ask(self, command, **arguments):
        return self.answer(self.send(command, **arguments))

    def event(self, name):
        return self.take("event", name)["body"]

    def launch(self, program, machine="vm", **more):
        where = {"model": machine} if machine in ("rtl", "vm") else {"port": str(machine)}
        self.ask("launch", program=str(program), **where, **more)

    def break_at(self, path, *lines):
        wishes = [line if isinstance(line, dict) else {"line": line} for line in lines]
        return self.ask("setBreakpoints", source={"path": str(path)},
                        breakpoints=wishes)["breakpoints"]

    def frames(self, thread=1):
        return self.ask("stackTrace", threadId=thread)["stackFrames"]

    def go(self, command, thread=1):
        """The reason of the next pause, its function and its line."""
        self.ask(command, threadId=thread)
        self.stopped = self.event("stopped")
        self.frame = self.frames(self.stopped["threadId"])[0]
        return self.stopped["reason"], self.frame["name"], self.frame["line"]

    def children(self, parent, **more):
        found = self.ask("variables", variablesReference=parent["variablesReference"], **more)
        return {each["name"]: each for each in found["variables"]}

    def scope(self, index=0, frame=None):
        return self.ask("scopes", frameId=(frame or self.frame)["id"])["scopes"][index]

    def evaluate(self, text, context="watch", frame=None):
        return self.ask("evaluate", expression=text, context=context,
                        frameId=(frame or self.frame)["id"])["result"]

    def finish(self, command="continue"):
        self.ask(command, threadId=1)
        status = self.event("exited")["exitCode"]
        self.event("terminated")
        return status


@contextlib.contextmanager
def editor_in(folder, adapter=BUILD / "bin/osecpu-dap"):
    """It sees no real device, and no display."""
    settings = {"OSECPU_DEVICE_ROOT": str(folder), "DISPLAY": "", "WAYLAND_DISPLAY": ""}
    with subprocess.Popen([adapter], cwd=folder, env=os.environ | settings,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            editor = Editor(process)
            editor.ask("initialize", adapterID="osecpu")
            yield editor
        finally:
            process.kill()
