"""Files past a limit are refused by a process that may use only 2 GB."""

import gzip
import json
import subprocess
import sys
import tarfile

from ingest import limits
from ingest.formats.files import on_disk
from ingest.formats.markup import parse_xml
from tests.ingest.archives import zipped
from tests.ingest.us.samples import CLERK_XML, LEGISLATORS_YAML, bill, cause, vote, write

READ_UNDER_CAP = """
import json, resource, sys
from pathlib import Path
from ingest.reading import read_path
resource.setrlimit(resource.RLIMIT_AS, (2 * 1024**3, 2 * 1024**3))
paths = Path(sys.argv[1]).iterdir()
print(json.dumps({path.name: [found.cause for found in read_path(path)] for path in paths}))
"""


def tar_header(size, kind=tarfile.REGTYPE):
    entry = tarfile.TarInfo("data.json")
    entry.size, entry.type = size, kind
    return entry.tobuf(tarfile.GNU_FORMAT) + bytes(1024)


def claiming(archive, size):
    """A zip whose last file claims to unpack to ``size`` bytes."""
    at = archive.rindex(b"PK\x01\x02") + 24
    return archive[:at] + size.to_bytes(4, "little") + archive[at + 4 :]


def nested(depth):
    return zipped({"inner.zip": nested(depth - 1)}) if depth else json.dumps(vote())


def test_each_limit_is_kept_under_a_memory_cap(tmp_path):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    aliases = "".join(f"  a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 10}]\n" for n in range(10))
    workbook = zipped({"xl/workbook.xml": "<a/>", "xl/sharedStrings.xml": "<a/>"})
    refused = {
        "big.json": ('{"vote_id": ', "larger than the limit of 100 MB"),
        "big.csv": ("congress,chamber,rollnumber,icpsr,cast_code\n" + "\n" * 20_000, "limit of 1,024 MB"),
        "bomb.json.gz": (gzip.compress(b'{"a":') + gzip.compress(b" " * limits.MB) * 5000, "limit of 100 MB"),
        "bomb.zip": (claiming(zipped({"a.json": "{}"}), 4000 * limits.MB), "unpacks to more than the limit"),
        "bomb.tar.gz": (gzip.compress(tar_header(50_000 * limits.MB)), "unpacks to more than the limit"),
        "header.tar": (tar_header(5000 * limits.MB, tarfile.XHDTYPE), "header larger than the limit"),
        "bomb.xlsx": (claiming(workbook, 4000 * limits.MB), "unpacks to more than the limit"),
        "nested.zip": (nested(limits.ARCHIVE_DEPTH + 1), "nested deeper than the limit"),
        "deep.json": ('{"bill_id": ' + "[" * 100_000, "nested more deeply"),
        "deep.yaml": (LEGISLATORS_YAML + "  extra: " + "[" * 100_000, "nest"),
        "deep.xml": ("<billStatus>" + "<a>" * 100_000, "depth"),
        "wide.json": ('{"bill_id": [' + "{}," * limits.DOCUMENT_PARTS, "limit of 3,000,000 values"),
        "wide.xml": ("<billStatus>" + "<a/>" * limits.DOCUMENT_PARTS, "limit of 3,000,000 tags"),
        "laughs.xml": (
            f'<!DOCTYPE billStatus [<!ENTITY e0 "ha">{entities}]><billStatus>&e10;</billStatus>',
            "entity",
        ),
        "tags.xml": ('<!DOCTYPE billStatus [<!ENTITY e "<a/><a/>">]><billStatus>&e;</billStatus>', "entity"),
        "laughs.yaml": (f"{LEGISLATORS_YAML}  a0: &a0 ha\n{aliases}", "limit of 3,000,000 values"),
        "text.json": (bill(summary={"text": "a" * (limits.TEXT_LENGTH + 1)}), "text longer than the limit"),
        "line.csv": (
            "last_name,first_name,bioguide_id\n" + "a" * limits.TEXT_LENGTH,
            "longer than the limit",
        ),
    }
    for name, (content, _) in refused.items():
        with write(tmp_path / name, content).open("ab") as file:
            if name.startswith("big"):
                file.truncate(5000 * limits.MB)
    process = subprocess.run(
        [sys.executable, "-c", READ_UNDER_CAP, tmp_path], capture_output=True, check=True
    )
    causes = json.loads(process.stdout)
    assert {name: causes[name] for name, (_, words) in refused.items() if words not in causes[name][0]} == {}


def test_declared_entities_load(tmp_path):
    xml = '<!DOCTYPE a [<!ENTITY mdash "&#8212;"><!ENTITY lt "&#38;#60;">]><a>one&mdash;two &lt; three</a>'
    assert parse_xml(on_disk(write(tmp_path / "a.xml", xml))).text == "one—two < three"


def test_external_entities_and_dtds_are_never_read(tmp_path):
    text, dtd = (
        write(tmp_path / "outside.txt", "Outside"),
        write(tmp_path / "outside.dtd", '<!ENTITY e "Outside">'),
    )
    body = CLERK_XML[CLERK_XML.index("<rollcall-vote>") :].replace("Café Lanterns Act", "&e;")
    for declaration in (f'[<!ENTITY e SYSTEM "{text.as_uri()}">]', f'SYSTEM "{dtd.as_uri()}"'):
        assert "Entity 'e' not defined" in cause(
            write(tmp_path / "a.xml", f"<!DOCTYPE rollcall-vote {declaration}>{body}")
        )
