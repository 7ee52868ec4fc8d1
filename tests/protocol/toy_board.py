"""A few lines of board on a fake clock. Its purse is its tick count, so a stale STATE shows."""

from collections import deque

REGISTERS = b"FAULT mcause=00000005 mepc=00004a1c mtval=20005000 ra=000049f0 sp=20004f80\n"


class Clock:
    now = 1.0

    def monotonic(self):
        self.now += 1e-6
        return self.now


class ToyBoard:
    """A link. Each write's replies pass through the next of `harms`, a list to a list."""

    def __init__(self, clock, *, greeting=b"CHYD 0.1", old=False, chunk_bytes=64):
        self.clock = clock
        self.greeting = greeting + b"\n"
        self.fault = b"ERR\n" if old else b"FAULT none\n"
        self.chunk_bytes = chunk_bytes
        self.frame = self.purse = 0
        self.crashed = self.mute = self.closed = self.stuck = False
        self.harms = deque()
        self.writes = []
        self.pending = b""
        self.held_until = 0.0

    def write(self, data):
        self.writes.append(data.decode())
        lines = data.decode().split("\n")
        replies = [reply for line in lines if line for reply in self.answer(line)]
        owed = sum(int(line[1:]) for line in lines if line.startswith("N"))
        if owed and not (self.crashed or self.stuck):
            self.frame += owed
            self.purse += owed
            replies.append(b"OK %d\n" % self.frame)
        if self.harms:
            replies = self.harms.popleft()(replies)
        if not self.mute:
            self.pending += b"".join(replies)

    def answer(self, line):
        letter = line[0]
        if letter in "?!N":
            return {"?": [self.greeting], "!": [self.fault], "N": []}[letter]
        if letter == "S":
            return [b"FB %d 8224\n" % self.frame + self.picture()]
        if self.crashed and letter not in "KL":
            return [b"ERR\n"]
        if letter == "H":
            return [b"STATE %d 0 0 3 0 0 2 0 | 1 2 3 4 5 0 | 0 0\n" % self.purse, b"OK\n"]
        if letter == "P":
            return [b"PERF rnd=9000 max=18900 late=2 frames=40 stk=1312 heap=7\n"]
        if letter == "Q":
            return [b"CAL 1 2 3 4 5\n", b"OK\n"]
        if letter == "M":
            self.purse = int(line[1:])
        if letter == "J":
            self.frame = 0
        return [b"OK\n" if letter in "KLRFJMVAC" else b"ERR\n"]

    def picture(self):
        return ((b"\nOK\n" + bytes([self.purse % 256]) * 12) * 514)[:8224]

    def crash(self):
        self.crashed, self.fault = True, REGISTERS

    def stall(self, seconds):
        def harm(replies):
            self.held_until = self.clock.now + seconds
            return replies

        return harm

    def read(self, timeout_s):
        wait_s = max(self.held_until - self.clock.now, 0) if self.pending else timeout_s + 1
        self.clock.now += min(wait_s, timeout_s)
        if wait_s > timeout_s:
            return b""
        data, self.pending = self.pending[: self.chunk_bytes], self.pending[self.chunk_bytes :]
        return data

    def close(self):
        self.closed = True
