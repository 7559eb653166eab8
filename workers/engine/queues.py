"""Training has a queue of its own, so that it can run on other machines and never holds up a forecast."""

DEFAULT_QUEUE = "default"
TRAIN_QUEUE = "train"
QUEUES = (DEFAULT_QUEUE, TRAIN_QUEUE)
