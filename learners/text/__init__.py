"""Text to vectors, with any Hugging Face encoder."""

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
