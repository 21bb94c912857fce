"""A file server on loopback, and synthetic files in the format of the TCGA cohorts."""

import lzma
import os
import struct
from collections import Counter
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from unittest import mock

import numpy as np


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path.lstrip("/").partition("?")[0]
        self.server.requests.append((self.path, self.headers))
        self.server.hits[name] += 1
        faults = self.server.faults.get(name)
        fault = faults.pop(0) if faults else None
        body = self.server.files.get(name)
        if body is None or isinstance(fault, int):
            self.send_error(fault or 404)
        elif str(fault).startswith("retry after"):
            self.send_response(429)
            self.send_header("Retry-After", fault.split()[-1])
            self.end_headers()
        elif self.headers.get("If-None-Match", "") == self.server.headers.get("ETag"):
            self.send_response(304)
            self.end_headers()
        elif fault != "hang up":
            self.send_response(200)
            for header in self.server.headers.items():
                self.send_header(*header)
            if fault == "cut chunks":
                self.send_header("Transfer-Encoding", "chunked")
                body = b"%x\r\n%b\r\n" % (len(body), body)
            elif fault != "cut unsized":
                self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body[: len(body) // 2] if fault else body)
            if fault == "stall":
                self.server.closing.wait()

    def log_message(self, *_):
        pass


@contextmanager
def serve(files=None, faults=None):
    """Serve `files` (name → bytes) at `server.url/name`. `server.hits` counts the GETs of each name.

    `faults` maps a name to what its first requests meet: an HTTP status, "cut", "cut chunks",
    "cut unsized", "stall", "hang up" or "retry after 70". `server.headers` go with every file, and
    `server.requests` has each request's path and headers.
    """
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.files, server.faults, server.hits = dict(files or {}), dict(faults or {}), Counter()
    server.headers, server.requests = {}, []
    server.url, server.closing = f"http://127.0.0.1:{server.server_port}", Event()
    Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    try:
        with mock.patch.dict(os.environ, no_proxy="127.0.0.1"):
            yield server
    finally:
        server.closing.set()
        server.shutdown()
        server.server_close()


def write_cohort(path, tumours=8, normals=0, metastases=0, genes=40, seed=0, tumour_type="01"):
    """Write CODE.rnaseq.20160128.rda, and return its values for the named genes, tumours first.

    `genes` is a count or a list of `SYMBOL|entrez` ids. Two `?|entrez` columns come before them. The seed
    sets the cohort's profile, each sample type departs from it, and the i-th samples of all types share a
    patient.
    """
    rng = np.random.default_rng(seed)
    if isinstance(genes, int):
        genes = [f"GENE{number}|{900_000_000 + number}" for number in range(genes)]
    columns = ["?|100130426", "?|100133144", *genes]
    profile = rng.normal(6, 1.5, len(columns))
    site = path.name.split(".")[0]
    barcodes, blocks = [], []
    for kind, count in {tumour_type: tumours, "11": normals, "06": metastases}.items():
        barcodes += [f"TCGA-{site[:2]}-{site[-1]}{i:03}-{kind}A-11R-A41I-07" for i in range(count)]
        blocks.append(rng.lognormal(profile + rng.normal(0, 1, len(columns)), 0.2, (count, len(columns))))
    values = np.vstack(blocks).round(4)
    path.write_bytes(lzma.compress(_serialise(path.stem, barcodes, columns, values), preset=0))
    return values[:, 2:]


def _serialise(name, barcodes, columns, values):
    """R's version 2 format for one data frame, with the barcodes as a factor."""
    symbols = []

    def ints(*numbers):
        return struct.pack(f">{len(numbers)}i", *numbers)

    def chars(text):
        return ints(0x40009, len(text)) + text.encode()

    def strings(*texts):
        return ints(16, len(texts)) + b"".join(map(chars, texts))

    def tag(text):
        """A pair list's next name. R spells a name once, and refers back to it after that."""
        if text in symbols:
            return ints(0x402, (symbols.index(text) + 1) << 8 | 255)
        symbols.append(text)
        return ints(0x402, 1) + chars(text)

    levels, end = sorted(barcodes), ints(254)
    return b"".join([
        b"RDX2\nX\n", ints(2, 0x30301, 0x20300), tag(name), ints(0x313, len(columns) + 1),
        ints(0x30D, len(barcodes), *(levels.index(barcode) + 1 for barcode in barcodes)),
        tag("levels"), strings(*levels), tag("class"), strings("factor"), end,
        *(ints(14, len(column)) + column.astype(">f8").tobytes() for column in values.T),
        tag("names"), strings("bcr_patient_barcode", *columns),
        tag("row.names"), ints(13, 2, -(2**31), -len(barcodes)),
        tag("class"), strings("data.frame"), end, end,
    ])  # fmt: skip
