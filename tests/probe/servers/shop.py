# SPDX-License-Identifier: GPL-2.0
"""python shop.py PORT: the tests' asyncio server. Each line is "WORD MILLISECONDS"."""
import asyncio
import ctypes
import subprocess
import sys
import threading
import time


def price_basket(ms):
    end = time.monotonic() + ms / 1000
    while time.monotonic() < end:
        for i in range(1000):
            i *= i


def await_stock(ms):
    time.sleep(ms / 1000)


def 合計(ms):
    price_basket(ms)


def call_out(ms):
    subprocess.run(["/bin/sleep", str(ms / 1000)], capture_output=True)


def hold_gil(ms):
    threading.Thread(target=ctypes.PyDLL(None).usleep, args=(ms * 1000,)).start()
    time.sleep(0.01)


HANDLERS = {b"spin": price_basket, b"sleep": await_stock, b"kinds": 合計, b"child": call_out,
            b"gil": hold_gil}


def route(line):
    words = line.split()
    if words[0] in HANDLERS:
        HANDLERS[words[0]](int(words[1]))


async def serve(reader, writer):
    while line := await reader.readline():
        route(line)
        writer.write(b"ok\n")


async def main():
    server = await asyncio.start_server(serve, "127.0.0.1", int(sys.argv[1]))
    await server.serve_forever()


asyncio.run(main())
