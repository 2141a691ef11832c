"""A board keeps its bitstream while the tools move on, and they know it only by two numbers."""
import re
import zlib

from tools import BUILD, ROOT

# For each released pair of revision and protocol, a checksum of what such a board holds. A second
# is for sources that differ in nothing that a host or a stored program can see.
RELEASED = {(1, 1): [0xd50b1542, 0xd850f3f1], (2, 2): [0xc1ac914], (3, 2): [0x219722d6]}


def test_a_change_that_boards_would_notice_raises_a_number():
    headers = "".join((ROOT / path).read_text() for path in
                      ("rtl/core/osecpu_machine.vh", "rtl/core/osecpu_encoding.vh",
                       "rtl/soc/osecpu_devices.vh"))
    encoding = dict(re.findall(r"^`define (\w+) +(.*?)(?: //.*)?$", headers, re.M))
    loader = re.findall(r"32'h(\w+);", (BUILD / "generated/osecpu_loader.vh").read_text())
    protocol = re.search(r"PROTOCOL_VERSION (\d+)",
                         (ROOT / "host/target/runtime/protocol.h").read_text())[1]
    checksum = zlib.crc32(repr((sorted(encoding.items()), loader)).encode())
    assert checksum in RELEASED.get((int(encoding["OSE_REVISION"]), int(protocol)), []), \
        f"raise OSE_REVISION or PROTOCOL_VERSION, and record {checksum:#x} for the new pair"
