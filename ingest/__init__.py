"""Source formats: bytes in, records out."""

import sys

from ingest.former_names import FormerNames

sys.meta_path.insert(0, FormerNames())
