"""Small files that could take all memory or time, read in a process that has little of either."""

import gzip
import json
import subprocess
import sys

import pytest

READER = """
import json, resource, sys, psutil
from nmfcore import read_corpus, read_matrix

room = psutil.Process().memory_info().data + 400 * 10**6
resource.setrlimit(resource.RLIMIT_DATA, (room, room))
used = int(sum(psutil.Process().cpu_times()[:2]))
resource.setrlimit(resource.RLIMIT_CPU, (used + 30, used + 30))
for path in sys.argv[1:]:
    try:
        print(read_matrix(path).values.shape if "matrix" in path.rpartition("/")[2] else read_corpus(path))
    except ValueError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap on memory")
def test_each_is_read_or_refused_under_a_cap(tmp_path):
    newlines = gzip.compress(b"\n" * 10**6) * 200
    keyed = (json.dumps({"text": "cat dog" if i % 2 else "ant", "by": {i: 1}}) for i in range(20_000))
    cases = {
        "a.txt.gz": (newlines, "over 200 times its size"),
        "matrix.csv.gz": (newlines, "over 200 times its size"),
        "a.json": (b"[" * 100_000, "nested"),
        "a.jsonl": ("\n".join(keyed).encode(), "20,000 documents"),
        "wide-matrix.csv": (b"1," * 10**6, "the limit is 500,000"),
        "ragged-matrix.csv": (b"1," * 400_000 + b"\n1,2" * 400_000, "would need"),
        "quotes.csv": (b"id,text\n" + b'1," ' * 200_001, "quotation mark"),
        "spaces.csv": (b'id,text\n1,"a"\n2,' + b" " * 10**6 + b'x "', "no word"),
        "digits-matrix.csv": (b"1/" + b"1" * 10**5 + b",2\n3,4", "too long"),
    }
    for name, (data, _) in cases.items():
        (tmp_path / name).write_bytes(data)
    command = [sys.executable, "-c", READER, *(tmp_path / name for name in cases)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    for line, (_, expected) in zip(done.stdout.splitlines(), cases.values(), strict=True):
        assert expected in line
