"""What the neural models share: one training loop, devices, and the text encoder."""

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
