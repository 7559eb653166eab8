"""The formats of Open States, which serve Congress and every state alike."""
