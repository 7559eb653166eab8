import time


def eventually(condition, seconds=180):
    """The first true value of ``condition``. The limit only stops a test that would otherwise hang."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return value
