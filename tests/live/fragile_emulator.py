"""PCSX2's end of PINE as older builds have it: answering a client that has gone kills it with SIGPIPE.

    fragile_emulator.py SOCKET N

It answers N requests of one client. It then prints "asked" when the next arrives, and goes on only after a line on its
input. It prints "survived" once the client has left. It runs a game whose memory is all zeros.
"""
import signal, socket, struct, sys

signal.signal(signal.SIGPIPE, signal.SIG_DFL)
listener = socket.socket(socket.AF_UNIX)
listener.bind(sys.argv[1])
listener.listen()
print("listening", flush=True)
client = listener.accept()[0]
requests = client.makefile("rb")
for number in range(1 << 30):
    if number == int(sys.argv[2]):
        requests.peek(1)
        print("asked", flush=True)
        sys.stdin.readline()
    head = requests.read(4)
    if len(head) < 4:
        break
    length = struct.unpack("<I", head)[0] - 4
    request = requests.read(length)
    if len(request) < length:
        break
    results = bytes(length // 5 * 8 if request[0] == 3 else 4)
    client.sendall(struct.pack("<IB", 5 + len(results), 0) + results)
print("survived", flush=True)
