import hashlib


def digest(content: bytes | str) -> str:
    """The hash behind every id: the first 128 bits of SHA-256, in hexadecimal."""
    return hashlib.sha256(content.encode() if isinstance(content, str) else content).hexdigest()[:32]
