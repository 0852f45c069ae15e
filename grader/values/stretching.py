"""Makes a hash slow, so that an answer cannot be found by hashing many guesses."""

import hashlib
import hmac


def stretched(secret: bytes, salt: bytes, rounds: int) -> bytes:
    """PBKDF2 with SHA-256, 32 bytes long."""
    if hasattr(hashlib, "pbkdf2_hmac"):
        return hashlib.pbkdf2_hmac("sha256", secret, salt, rounds)
    # Pyodide's Python has no OpenSSL, and so lacks that function. This is RFC 8018, section 5.2.
    keyed = hmac.new(secret, digestmod="sha256")
    block, total = salt + (1).to_bytes(4), 0
    for _ in range(rounds):
        step = keyed.copy()
        step.update(block)
        block = step.digest()
        total ^= int.from_bytes(block)
    return total.to_bytes(32)
